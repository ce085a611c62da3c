"""Measures each speed target beside its peer, and exits with 1 if one is missed.

Usage: bench.py PROGRAM, where PROGRAM is the window-less build. Both sides load
the ONNX Runtime library of the Python that runs this.
"""
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnx
import onnxruntime
from onnx import helper

ROOT = Path(__file__).resolve().parent.parent
CORPUS = Path(os.environ.get("TENSORSCOPE_CORPUS", ROOT.parent / "shared" / "corpus"))
LIBRARY = next((Path(onnxruntime.__file__).parent / "capi").glob("libonnxruntime.*"))
PROGRAM = sys.argv[1]

LOAD_SCRIPT = """
import sys, time, onnx
start = time.perf_counter()
onnx.load(sys.argv[1])
print(time.perf_counter() - start)
"""
RUN_SCRIPT = """
import sys, numpy, onnxruntime
session = onnxruntime.InferenceSession(sys.argv[1], providers=["CPUExecutionProvider"])
print(session.run(None, {"Input3": numpy.random.rand(1, 1, 28, 28).astype("float32")}))
"""
# A child's peak counts the memory of the process that forked it, so a small one does.
PEAK_SCRIPT = """
import os, sys
pid = os.fork() or os.dup2(2, 1) and os.execv(sys.argv[1], sys.argv[1:])
print(os.wait4(pid, 0)[2].ru_maxrss * 1024)
"""


def output(*command, **environment):
    done = subprocess.run(command, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def seconds(*command):
    start = time.perf_counter()
    output(*command)
    return time.perf_counter() - start


def peak_bytes(*command):
    return int(output(sys.executable, "-S", "-c", PEAK_SCRIPT, *command))


def in_turns(rounds, ours, peer):
    """Returns both medians. Taking turns spreads the machine's moods over both."""
    pairs = [(ours(), peer()) for _ in range(rounds)]
    return map(statistics.median, zip(*pairs))


def go_seconds(package, name, length, unit="ns/op", **environment):
    text = output("go", "test", package, "-run=^$", f"-bench={name}", f"-benchtime={length}", **environment)
    return float(re.search(rf"([\d.]+) {unit}", text)[1]) / 1e9


def inspect(folder):
    wide = folder / "wide.onnx"
    output(sys.executable, CORPUS.parent / "tools" / "scale_models.py", wide)
    ours, peer = in_turns(5, lambda: seconds(PROGRAM, "inspect", wide), lambda: float(output(sys.executable, "-c", LOAD_SCRIPT, wide)))
    yield "inspect 1 GiB, against onnx.load", ours, peer, "s", 1 / 50
    yield "  its peak memory, against 64 MB", peak_bytes(PROGRAM, "inspect", wide), 64e6, "B", 1


def prepared(folder):
    x, y = (helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [60]) for name in "xy")
    graph = helper.make_graph([helper.make_node("Relu", ["x"], ["y"])], "tiny", [x], [y])
    path = str(folder / "tiny.onnx")
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9), path)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    names = {"run": onnxruntime.InferenceSession(path, options).run, "feed": {"x": np.zeros(60, np.float32)}}
    count = 200_000
    ours, peer = in_turns(
        7,
        lambda: go_seconds("./bench", "Prepared", f"{count}x", BENCH_MODEL=path, TENSORSCOPE_ORT=str(LIBRARY), CGO_ENABLED="0"),
        lambda: timeit.timeit("run(['y'], feed)", globals=names, number=count) / count,
    )
    yield "prepared run, against Python's", ours, peer, "s", 0.4


def whole_run(_):
    mnist = CORPUS / "onnx" / "mnist" / "mnist.onnx"
    ours, peer = in_turns(21, lambda: seconds(PROGRAM, "run", mnist, "--runtime", LIBRARY), lambda: seconds(sys.executable, "-c", RUN_SCRIPT, mnist))
    yield "run mnist, against a Python script", ours, peer, "s", 0.5


def transport(_):
    ours, peer = in_turns(5, *(lambda name=name: go_seconds("./bench", name, "5x", CGO_ENABLED="0") for name in ("Worker", "BarePipe")))
    yield "400 MB there and back, against a bare pipe", ours, peer, "s", 2


def scrolling(_):
    ours, peer = in_turns(3, *(lambda size=size: go_seconds("./ui", f"Scroll/^{size}$", "1x", "cpu-ns/page") for size in (10**8, 10**4)))
    yield "scrolling 100 million, against 10,000", ours, peer, "s", 2


def show(value, unit):
    for prefix, size in (("M", 1e6), ("", 1), ("m", 1e-3), ("µ", 1e-6)):
        if value >= size:
            break
    return f"{value / size:.3g} {prefix}{unit}"


def main():
    if not CORPUS.is_dir():
        sys.exit(f"make bench needs the corpus, and {CORPUS} is missing; see docs/contributing.md")
    print(f"ONNX Runtime {onnxruntime.__version__}, {os.cpu_count()} cores")
    print(f"{'':44}{'ours':>10}{'peer':>10}{'ratio':>9}{'target':>8}")
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        for measure in (inspect, prepared, whole_run, transport, scrolling):
            for name, ours, peer, unit, target in measure(Path(folder)):
                met = ours / peer <= target
                missed |= not met
                print(f"{name:44}{show(ours, unit):>10}{show(peer, unit):>10}{ours / peer:9.3g}{target:8.3g}  {'met' if met else 'MISSED'}", flush=True)
    sys.exit(missed)


main()
