package workbench_test

import (
	"context"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/tensorscope/tensorscope/assets"
	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/onnx"
	"github.com/tensorscope/tensorscope/internal/testkit"
	"github.com/tensorscope/tensorscope/internal/testkit/check"
	"github.com/tensorscope/tensorscope/internal/workbench"
	"github.com/tensorscope/tensorscope/tensor"
)

func open(t *testing.T, path string) *workbench.Workbench {
	t.Helper()
	return openWith(t, path, workbench.Config{Runtime: testkit.Runtime(t)})
}

func openWith(t *testing.T, path string, config workbench.Config) *workbench.Workbench {
	t.Helper()
	bench, err := workbench.Open(t.Context(), path, config)
	check.OK(t, err)
	t.Cleanup(bench.Close)
	return bench
}

func give(t *testing.T, bench *workbench.Workbench, name, source string) {
	t.Helper()
	check.OK(t, bench.Change(func(in *workbench.Inputs) (*workbench.Inputs, error) {
		return in.WithSource(name, workbench.ParseSource(source, 0))
	}))
}

func runOn(t *testing.T, bench *workbench.Workbench, unit backend.Unit) *workbench.Run {
	t.Helper()
	run, err := bench.Run(t.Context(), workbench.RunRequest{Options: backend.Options{Unit: unit}})
	check.OK(t, err)
	return run
}

func TestOtherSizesAreTried(t *testing.T) {
	needs := func(length int) *workbench.Workbench {
		model := testkit.Model("x float32 batch samples", "y float32 batch 1", onnx.NewNode("Tanh", "t", "x"), onnx.NewNode("MatMul", "y", "t", "w"))
		model.Graph.Weights = []*onnx.Weight{onnx.NewWeight("w", check.Must(tensor.New(tensor.Float32, tensor.Shape{length, 1})))}
		return open(t, testkit.Save(t, model))
	}
	model := testkit.Model("x float32 n, at int64 1", "y float32 1", onnx.NewNode("Gather", "y", "x", "at"))
	indexing := open(t, testkit.Save(t, model))
	give(t, indexing, "at", "300")
	// Another size would hide that the index is wrong.
	check.Fails(t, check.Err(indexing.Run(t.Context(), workbench.RunRequest{})), "idx=300")

	bench := needs(224)
	check.Equal(t, runOn(t, bench, "").Resized, true)
	check.Equal(t, bench.Inputs().GuessedDims(), "batch=1, samples=224")
	check.Equal(t, runOn(t, bench, "").Resized, false)

	// A size that the user chose is never replaced.
	check.OK(t, bench.Change(func(in *workbench.Inputs) (*workbench.Inputs, error) { return in.WithDim("samples", 256) }))
	check.As[*backend.RuntimeError](t, check.Err(bench.Run(t.Context(), workbench.RunRequest{})))
	check.Fails(t, check.Err(needs(7).Run(t.Context(), workbench.RunRequest{})), "MatMul", "guessed", "samples=256")
}

func TestRefusalsSayWhatToDo(t *testing.T) {
	newIR, newOpset := testkit.Unary("Identity", "float32 1"), testkit.Unary("Identity", "float32 1")
	newIR.IRVersion, newOpset.Opsets[0].Version = 99, 27
	for model, want := range map[*onnx.Model][]string{
		newIR:                              {"IR version 99", "up to version", "Export it"},
		newOpset:                           {"opset 27", "up to opset", "Export it"},
		testkit.Unary("Abs", "bfloat16 2"): {"no kernel", "Abs", "bfloat16"},
		testkit.InDomain("my.ops", testkit.Unary("Foo", "float32 1")): {"my.ops:Foo", "--op-library"},
		testkit.ExternalAdd("w.bin"):                                  {"w.bin is missing"},
	} {
		for _, library := range []string{testkit.Runtime(t), testkit.OldRuntime(t)} {
			bench := openWith(t, testkit.Save(t, model), workbench.Config{Runtime: library})
			check.Equal(t, bench.Model.Inputs[0].Name, "x")
			check.Fails(t, check.Err(bench.Run(t.Context(), workbench.RunRequest{})), want...)
		}
	}
}

func TestInputsSurviveALostWorker(t *testing.T) {
	model, library := testkit.Misbehaving(t)
	bench := open(t, model)
	request := workbench.RunRequest{Options: backend.Options{OpLibraries: []string{library}}}
	for behaviour, kind := range map[int]workbench.ErrorKind{
		testkit.Crashes: workbench.KindWorkerLost, testkit.IsKilled: workbench.KindWorkerLost, testkit.Hangs: workbench.KindCancelled,
	} {
		give(t, bench, "x", "21")
		check.Must(bench.Run(t.Context(), request))
		give(t, bench, "x", strconv.Itoa(behaviour))
		before := bench.Inputs()
		ctx, cancel := context.WithCancel(t.Context())
		if behaviour == testkit.Hangs {
			time.AfterFunc(200*time.Millisecond, cancel)
		}
		check.Equal(t, workbench.KindOf(check.Err(bench.Run(ctx, request))), kind)
		cancel()
		check.Equal(t, bench.Inputs() == before, true)

		bench.Undo()
		run := check.Must(bench.Run(t.Context(), request))
		check.Equal(t, testkit.Text(run.Outputs[0].Value), "float32 1: 42")
		check.Equal(t, run.First, true)
	}
}

func TestRunsAreCappedInBytes(t *testing.T) {
	// The input is counted once, and each run adds 100 bytes.
	bench := openWith(t, testkit.Save(t, testkit.Unary("Neg", "float32 25")), workbench.Config{Runtime: testkit.Runtime(t), KeepBytes: 400})
	for range 5 {
		runOn(t, bench, "")
	}
	var numbers []int
	for _, run := range bench.Runs() {
		numbers = append(numbers, run.Number)
	}
	check.Equal(t, numbers, []int{3, 4, 5})
}

func TestSamplesRun(t *testing.T) {
	for _, sample := range assets.Samples() {
		for _, library := range []string{testkit.Runtime(t), testkit.OldRuntime(t)} {
			path := testkit.Write(t, filepath.Join(t.TempDir(), sample.File), sample.Content)
			check.Equal(t, len(runOn(t, openWith(t, path, workbench.Config{Runtime: library}), "").Outputs), 2)
		}
	}
}

func TestAnAcceleratorThatTakesNoNodeIsReported(t *testing.T) {
	testkit.UseSwiftShader(t)
	strings := runOn(t, open(t, testkit.Save(t, testkit.Unary("Identity", "string 1"))), backend.UnitWebGPU)
	check.Equal(t, strings.FellBack(), true)
	check.Equal(t, strings.Where(), "CPU")

	model := testkit.Model("x float32 2 2", "y float32", onnx.NewNode("MatMul", "square", "x", "x"), onnx.NewNode("Det", "y", "square"))
	split := runOn(t, open(t, testkit.Save(t, model)), backend.UnitGPU)
	check.Equal(t, split.FellBack(), false)
	check.Contains(t, split.DescribePlacement(), " on WebGPU", "1 on CPU")
}

func TestWebGPUWithNoAdapterIsRefused(t *testing.T) {
	testkit.HideGPUs(t)
	bench := open(t, testkit.Save(t, testkit.Unary("Neg", "float32 1")))
	for _, unit := range []backend.Unit{backend.UnitWebGPU, backend.UnitGPU} {
		_, err := bench.Run(t.Context(), workbench.RunRequest{Options: backend.Options{Unit: unit}})
		check.Contains(t, check.As[*backend.UnitError](t, err).Reason, "no supported adapter")
	}
	check.Equal(t, runOn(t, bench, backend.UnitAll).Where(), "CPU")
}
