package main

import (
	"errors"
	"math"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/onnx"
	"github.com/tensorscope/tensorscope/internal/testkit"
	"github.com/tensorscope/tensorscope/locate"
	"github.com/tensorscope/tensorscope/tensor"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"tensorscope": main})
}

// TestCommandLine runs the scripts in testdata/script on the real program.
func TestCommandLine(t *testing.T) {
	library, oldLibrary := testkit.Runtime(t), testkit.OldRuntime(t)
	misbehaving, opLibrary := testkit.Misbehaving(t)
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			for name, value := range map[string]string{
				locate.EnvVar: library, "ORT": library, "OLD_ORT": oldLibrary, "OPLIB": opLibrary, "ORT_DISABLE_TELEMETRY": "1",
				"SAMPLES": testkit.Root("assets", "samples"), "MISBEHAVING": misbehaving,
				"XDG_DATA_HOME": filepath.Join(env.WorkDir, "data"), "XDG_CONFIG_HOME": filepath.Join(env.WorkDir, "config"),
			} {
				env.Setenv(name, value)
			}
			writeFixtures(t, env.WorkDir)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits STATUS ARG... runs tensorscope, and wants that exit status.
func exits(script *testscript.TestScript, _ bool, args []string) {
	status := 0
	if failure, failed := errors.AsType[*exec.ExitError](script.Exec("tensorscope", args[1:]...)); failed {
		status = failure.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		script.Fatalf("the exit status is %d, want %s", status, args[0])
	}
}

func writeFixtures(t *testing.T, folder string) {
	t.Helper()
	hostile := testkit.Model("", "y float32 1", onnx.NewNode("Identity", "y", "a=b\x1b[31m"))
	hostile.Graph.Inputs = []backend.Spec{{Name: "a=b\x1b[31m", Type: tensor.TypeOf(tensor.Float32, tensor.Dim{Size: 1})}}
	optional := testkit.Model("", "y bool", onnx.NewNode("OptionalHasElement", "y", "x"))
	optional.Graph.Inputs = []backend.Spec{testkit.Wrap(tensor.KindOptional, testkit.Spec("x float32 2"))}
	value := func(name string, values ...float32) []byte { return onnx.MarshalValue(name, testkit.Vector(values...)) }
	neg := testkit.Unary("Neg", "float32 n").Marshal()
	subtract := testkit.Model("a float32 n, b float32 n", "y float32 n", onnx.NewNode("Sub", "y", "a", "b")).Marshal()
	for name, content := range map[string][]byte{
		"neg.onnx":      neg,
		"sub.onnx":      subtract,
		"hostile.onnx":  hostile.Marshal(),
		"optional.onnx": optional.Marshal(),
		"endless.onnx":  testkit.Endless().Marshal(),
		"int64.onnx":    testkit.Unary("Identity", "int64 n").Marshal(),
		"shapes.onnx":   testkit.Model("a float32 1 batch ?, b int64, c string *", "").Marshal(),

		"cases/good/model.onnx":                  neg,
		"cases/good/test_data_set_0/input_0.pb":  value("", 1, float32(math.NaN())),
		"cases/good/test_data_set_0/output_0.pb": value("", -1, float32(math.NaN())),
		// The files' names, not their order, say which input is which.
		"cases/named/model.onnx":                     subtract,
		"cases/named/test_data_set_0/input_0.pb":     value("b", 1),
		"cases/named/test_data_set_0/input_1.pb":     value("a", 5),
		"cases/named/test_data_set_0/output_0.pb":    value("y", 4),
		"cases/off/model.onnx":                       neg,
		"cases/off/test_data_set_0/input_0.pb":       value("x", 100),
		"cases/off/test_data_set_0/output_0.pb":      value("y", -101),
		"cases/unchecked/model.onnx":                 neg,
		"cases/unchecked/test_data_set_0/input_0.pb": value("x", 1),
	} {
		testkit.Write(t, filepath.Join(folder, name), content)
	}
}
