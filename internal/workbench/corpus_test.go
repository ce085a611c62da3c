package workbench_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/testkit"
	"github.com/tensorscope/tensorscope/internal/testkit/check"
	"github.com/tensorscope/tensorscope/internal/workbench"
	"github.com/tensorscope/tensorscope/tensor"
)

func TestEveryCorpusModelRunsAsProposed(t *testing.T) {
	testkit.UseLocale(t)
	paths := slices.DeleteFunc(check.Must(filepath.Glob(filepath.Join(testkit.Corpus(t, "onnx"), "*", "*"))), func(path string) bool {
		return !slices.Contains(workbench.ModelExtensions(), filepath.Ext(path))
	})
	if len(paths) < 20 {
		t.Fatalf("only %d models were found", len(paths))
	}
	for _, path := range paths {
		name := filepath.Base(filepath.Dir(path))
		t.Run(name, func(t *testing.T) {
			bench := open(t, path)
			run, err := bench.Run(t.Context(), workbench.RunRequest{})
			if name == "needs-extensions" {
				check.Fails(t, err, "com.microsoft.extensions:DecodeImage", "onnxruntime-extensions", "--op-library")
				return
			}
			check.OK(t, err)
			check.Equal(t, len(run.Outputs), len(bench.Model.Outputs))
		})
	}
}

func TestAMissingLocaleIsNamed(t *testing.T) {
	testkit.NeedLinux(t)
	// With this set, the system's archive of locales is not consulted.
	t.Setenv("LOCPATH", t.TempDir())
	bench := open(t, testkit.Corpus(t, "onnx/skl-countvectorizer/vectorizer.onnx"))
	check.Fails(t, check.Err(bench.Run(t.Context(), workbench.RunRequest{})), "locale en_US.UTF-8", "localedef")
}

// The answers are those of the corpus's index.
func TestKnownAnswers(t *testing.T) {
	testkit.UseLocale(t)
	digit := testkit.DigitFile(t)
	for _, c := range []struct {
		model  string
		inputs []string
		output int
		at     int
		want   float64
	}{
		{"mnist/mnist.onnx", []string{digit}, 0, 8, 22.997},
		{"mnist-ort/mnist.ort", []string{digit}, 0, 8, 22.997},
		{"xgboost/model.onnx", []string{"14.23,1.71,2.43,15.6,127,2.8,3.06,0.28,2.29,5.64,1.04,3.92,1065"}, 1, 0, 0.9522},
		{"skl-titanic/pipeline_titanic.onnx", []string{"1", "female", "29", "211", "S"}, 1, 1, 0.9092},
		{"skl-countvectorizer/vectorizer.onnx", []string{"This is the first document"}, 0, 8, 1},
	} {
		bench := open(t, testkit.Corpus(t, "onnx/"+c.model))
		for i, source := range c.inputs {
			give(t, bench, bench.Model.Inputs[i].Name, source)
		}
		value := runOn(t, bench, "").Outputs[c.output].Value
		if items, ok := value.(tensor.Sequence); ok {
			scores, _ := items[0].(tensor.Map)
			value = scores.Values
		}
		got, _ := value.(*tensor.Tensor)
		check.OK(t, tensor.Tolerance{Rel: 1e-4}.Match(testkit.Vector(got.Float(c.at)), testkit.Vector(c.want)))
	}
}

func TestTheNextTokenOfADecoder(t *testing.T) {
	bench := open(t, testkit.Corpus(t, "onnx/tiny-llama-extdata/model.onnx"))
	give(t, bench, "input_ids", "[[1, 15043, 3186]]")
	logits, _ := runOn(t, bench, "").Outputs[0].Value.(*tensor.Tensor)
	last := make([]float64, 32000)
	logits.ReadFloats(last, 2*len(last))
	check.Equal(t, slices.Index(last, slices.Max(last)), 30016)
}

func TestWebGPUAgreesWithTheCPU(t *testing.T) {
	testkit.UseSwiftShader(t)
	for _, model := range []string{"mnist/mnist.onnx", "ultraface/version-RFB-320.onnx"} {
		bench := open(t, testkit.Corpus(t, "onnx/"+model))
		cpu, gpu := runOn(t, bench, backend.UnitCPU), runOn(t, bench, backend.UnitWebGPU)
		check.Equal(t, strings.HasPrefix(gpu.Where(), "WebGPU"), true)
		for i, want := range cpu.Outputs {
			check.OK(t, tensor.Tolerance{Abs: 1e-4}.Match(gpu.Outputs[i].Value, want.Value))
		}
	}
}

func TestONNXNodeSuite(t *testing.T) {
	testkit.NeedLinux(t)
	folder := t.TempDir()
	check.OK(t, exec.CommandContext(t.Context(), testkit.Tool(t, "tar"), "xzf", testkit.Corpus(t, "onnx-node-suite.tar.gz"), "-C", folder).Run())
	verifier := workbench.Verifier{Config: workbench.Config{Runtime: testkit.Runtime(t)}, Tolerance: tensor.Tolerance{Rel: 1e-3, Abs: 1e-5}}
	results := map[string]workbench.CaseResult{}
	check.OK(t, verifier.Verify(t.Context(), check.Must(workbench.FindCases(folder)), func(result workbench.CaseResult) { results[result.Name] = result }))

	counts := map[string]int{}
	for line := range strings.Lines(string(check.Must(os.ReadFile(testkit.Corpus(t, "onnx-node-suite.tsv"))))) {
		name, want, _ := strings.Cut(strings.TrimSpace(line), "\t")
		counts[want]++
		// Whether a case is refused also depends on the locales that are installed.
		if got := results[name]; (want == "pass" || want == "differs") && string(got.Verdict) != want {
			t.Errorf("%s: want %s, got %+v", name, want, got)
		}
	}
	check.Equal(t, counts["pass"], 1610)
	check.Equal(t, len(results), 1765)
}
