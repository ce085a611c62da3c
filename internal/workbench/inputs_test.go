package workbench_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tensorscope/tensorscope/internal/onnx"
	"github.com/tensorscope/tensorscope/internal/testkit"
	"github.com/tensorscope/tensorscope/internal/testkit/check"
	"github.com/tensorscope/tensorscope/internal/workbench"
	"github.com/tensorscope/tensorscope/tensor"
	"github.com/tensorscope/tensorscope/tensorfmt"
)

func TestMain(m *testing.M) {
	testkit.ServeIfWorker()
	os.Exit(m.Run())
}

func describe(t *testing.T, model *onnx.Model) *workbench.Model {
	t.Helper()
	return check.Must(workbench.Describe(t.Context(), testkit.Save(t, model), ""))
}

func propose(t *testing.T, inputs string) *workbench.Inputs {
	t.Helper()
	return describe(t, testkit.Model(inputs, "")).Propose(0, 0)
}

func summary(in *workbench.Inputs) string {
	var parts []string
	for _, input := range in.List {
		parts = append(parts, fmt.Sprint(input.Source, " ", input.Shape))
	}
	return strings.Join(parts, ", ")
}

func valueOf(in *workbench.Inputs, name string) tensor.Value {
	return check.Must(check.Must(in.Find(name)).Value())
}

func typed(text string) workbench.Source { return workbench.Source{Kind: workbench.Typed, Text: text} }

func TestProposals(t *testing.T) {
	for inputs, want := range map[string]string{
		"pixel_values float32 batch_size num_channels height width": "random 1×3×256×256",
		"image uint8 ? ? ? 3": "random 1×256×256×3",
		"input_values float32 batch sequence_length, attention_mask int64 batch sequence_length": "random 1×256, ones 1×256",
		"audio float32 ? ?, h0 float32 2 ? 64, c0 float32 2 ? 64, sampleRate int64":              "random 1×256, zeros 2×1×64, zeros 2×1×64, fill:16000 scalar",
		"input_ids int64 b n, token_type_ids int64 b n, position_ids int64 b n":                  "zeros 1×1, zeros 1×1, positions 1×1",
		"ids int32 b s, mask bool b past+s, past_key float16 b 8 past 64":                        "zeros 1×1, ones 1×1, zeros 1×8×0×64",
		"x float32 1 2, pastKV float32 2 ? 4 ? 8, use_cache_branch bool 1":                       "random 1×2, zeros 2×1×4×0×8, zeros 1",
		"encoder_hidden_states float32 batch encoder_sequence_length 512":                        "random 1×1×512",
		"image float32 b 3 h w, mask float32 n 1 ? ?, orig_size float32 2":                       "random 1×3×256×256, ones 1×1×256×256, fill:256 2",
		"a float32 1 s0, b float32 1 2*s0+1, c float32 1 3 h+pad":                                "random 1×256, random 1×513, random 1×3×256",
		"volume float32 b 1 d h w": "random 1×1×128×128×128",
		"divisor int32 3, words string ?, anything float64 *, none float32 0 2": "ones 3, random 1, random 1, random 0×2",
	} {
		check.Equal(t, summary(propose(t, inputs)), want)
	}
}

func TestProposalsFollowTheGraph(t *testing.T) {
	model := testkit.Model("word int64 500, grey float32 ? ? ? ?", "",
		onnx.NewNode("Cast", "narrow", "word"), onnx.NewNode("Gather", "rows", "table", "narrow"),
		onnx.NewNode("Transpose", "planes", "grey").With(onnx.Ints("perm", 0, 3, 1, 2)), onnx.NewNode("Div", "scaled", "planes", "table"),
		onnx.NewNode("DequantizeLinear", "wide", "kernel"), onnx.NewNode("Conv", "y", "scaled", "wide"))
	model.Graph.Weights = []*onnx.Weight{
		onnx.NewWeight("table", testkit.Vector[float32](1, 2, 3)),
		onnx.NewWeight("kernel", testkit.Tensor[float32](tensor.Shape{1, 2, 1, 1}, 1, 1)),
	}
	in := describe(t, model).Propose(0, 0)
	check.Equal(t, summary(in), "random 500, random 1×256×256×2")
	indices, _ := valueOf(in, "word").(*tensor.Tensor)
	check.Equal(t, [2]float64{indices.Stats().Min, indices.Stats().Max}, [2]float64{0, 2})
}

func TestMasksAndPositionsFollowTheTokens(t *testing.T) {
	for _, mask := range []string{"b past+1", "b total", "unk_1 unk_2"} {
		in := propose(t, "ids int64 b s, mask int64 "+mask+", position_ids int64 ? ?, past_0 float32 b past")
		check.Equal(t, summary(check.Must(in.WithSource("mask", typed("[[1, 1, 1]]")))), "zeros 1×3, typed 1×3, positions 1×3, zeros 1×0")

		in = check.Must(check.Must(in.WithSource("ids", typed("[[7, 8, 9], [7, 8, 9]]"))).WithDim("past", 5))
		check.Equal(t, summary(in), "typed 2×3, ones 2×8, positions 2×3, zeros 2×5")
		check.Equal(t, testkit.Text(valueOf(in, "position_ids")), "int64 2×3: 5 6 7 5 6 7")
	}
}

func TestStatePairs(t *testing.T) {
	for want, specs := range map[string][2]string{
		"stateN→state":                        {"x float32 ?, state float32 2 ?", "stateN float32 ? ?"},
		"memory_out→memory new_c→c":           {"x float32 1, memory float32 4, c float32 4", "x_out float32 1, new_c float32 4, memory_out float32 4"},
		"hn→h0":                               {"x float32 1, h0 float32 4", "hn float32 4"},
		"present.1.key→past_key_values.1.key": {"past_key_values.1.key float16 1 p", "present.0.key float16 1 t, present.1.key float16 1 t"},
		"present→past":                        {"ids int64 1, past float32 p", "present float32 t"},
		"":                                    {"input float32 2, a float32 2, b int64 2, in float32 2", "output float32 2, a_out float32 3, b_out int32 2"},
	} {
		var pairs []string
		for _, pair := range describe(t, testkit.Model(specs[0], specs[1])).States {
			pairs = append(pairs, pair.Output+"→"+pair.Input.Name)
		}
		check.Equal(t, strings.Join(pairs, " "), want)
	}
}

func TestSources(t *testing.T) {
	in := propose(t, "a float32 3, b float32 3, small uint2 6")
	for text, want := range map[string]string{"zeros": "0 0 0", "ONES": "1 1 1", "fill:-2.5": "-2.5 -2.5 -2.5", "range": "0 1 2", "[3, 2, 1]": "3 2 1"} {
		check.Equal(t, testkit.Text(valueOf(check.Must(in.WithSource("a", workbench.ParseSource(text, 0))), "a")), "float32 3: "+want)
	}
	check.Equal(t, testkit.Text(valueOf(check.Must(in.WithSource("small", workbench.ParseSource("range", 0))), "small")), "uint2 6: 0 1 2 3 0 1")
	check.Fails(t, check.Err(in.WithSource("small", workbench.ParseSource("fill:4", 0))), "small", "from 0 to 3")
	check.Fails(t, check.Err(in.WithSource("a", workbench.ParseSource("omit", 0))), "a is required")
	check.Fails(t, check.Err(in.WithSource("a", workbench.ParseSource("gone.NPY", 0))), "gone.NPY does not exist")

	seeded := func(name string, seed uint64) string {
		return testkit.Text(valueOf(check.Must(in.WithSource(name, workbench.ParseSource("random", seed))), name))
	}
	check.Equal(t, seeded("a", 0), testkit.Text(valueOf(in, "a")))
	if seeded("a", 0) == seeded("a", 1) || seeded("a", 0) == seeded("b", 0) {
		t.Error("another seed or another input gave the same values")
	}
}

func TestEveryTypeCanBeProposed(t *testing.T) {
	for _, dtype := range tensor.DTypes() {
		in := propose(t, "x "+dtype.String()+" 2 50")
		check.OK(t, in.List[0].Spec.Validate(valueOf(in, "x")))
	}
}

func TestDimensionsAreSetOnce(t *testing.T) {
	in := propose(t, "ids int64 batch seq, mask int64 batch total_seq, past_0 float32 batch past_len 2, age float32 ? 1")
	in = check.Must(check.Must(in.WithDim("seq", 3)).WithDim("PAST_LEN", 2))
	check.Equal(t, summary(in), "zeros 1×3, ones 1×5, zeros 1×2×2, random 1×1")

	// Values that are given decide the sizes that they share.
	in = check.Must(in.WithSource("ids", typed("[[1], [2]]")))
	check.Equal(t, summary(in), "typed 2×1, ones 2×3, zeros 2×2×2, random 2×1")
	check.Fails(t, check.Err(in.WithDim("batch", 4)), "batch cannot be 4", "ids", "2×1")
	check.Fails(t, check.Err(in.WithDim("height", 4)), "batch, seq, total_seq, past_len, age[0]")
	check.As[*tensor.LimitError](t, check.Err(in.WithDim("past_len", 1<<40)))

	check.Equal(t, summary(check.Must(in.WithShape("mask", tensor.Shape{2, 9}))), "typed 2×1, ones 2×9, zeros 2×2×2, random 2×1")
	check.Fails(t, check.Err(in.WithShape("age", tensor.Shape{2, 2})), "?×1", "2×2")
	check.Equal(t, summary(check.Must(in.WithProposed("ids"))), "zeros 1×1, ones 1×3, zeros 1×2×2, random 1×1")
}

func TestFilesThatHoldInputsByName(t *testing.T) {
	in := propose(t, "Age float32 n, id int32 n")
	save := func(values ...tensor.Named) string {
		path := filepath.Join(t.TempDir(), "inputs.npz")
		check.OK(t, tensorfmt.WriteFile(path, values))
		return path
	}
	ages := tensor.Named{Name: "age", Value: testkit.Vector(29.5, 3)}
	next, unused, err := in.WithFile(save(ages, tensor.Named{Name: "label", Value: testkit.Vector(true)}))
	check.OK(t, err)
	check.Equal(t, unused, []string{"label"})
	check.Equal(t, testkit.Text(valueOf(next, "Age")), "float32 2: 29.5 3")
	check.Equal(t, summary(next), "inputs.npz 2, zeros 2")

	_, _, err = in.WithFile(save(tensor.Named{Name: "id", Value: testkit.Vector[int64](1)}))
	check.Fails(t, err, "declares int32 [n], but got int64 [1]")
	_, _, err = in.WithFile(save(tensor.Named{Name: "arr_0", Value: ages.Value}))
	check.Is(t, err, workbench.ErrNamesNoInput)
}

func TestEditsAreWholeAndUndoable(t *testing.T) {
	bench := check.Must(workbench.Open(t.Context(), testkit.Save(t, testkit.Unary("Neg", "int8 2")), workbench.Config{KeepBytes: 4}))
	edit := func(texts ...string) error {
		return bench.Change(func(in *workbench.Inputs) (*workbench.Inputs, error) {
			return in.WithEdit("x", func(x *tensor.Tensor) error { return errors.Join(x.SetText(0, texts[0]), x.SetText(1, texts[1])) })
		})
	}
	current := func() string { return testkit.Text(valueOf(bench.Inputs(), "x")) }
	for _, first := range []string{"1", "2", "3", "4"} {
		check.OK(t, edit(first, "0"))
	}
	check.Fails(t, edit("5", "500"), "500 does not fit")
	check.Equal(t, current(), "int8 2: 4 0")

	// Four bytes keep two earlier values.
	check.Equal(t, []bool{bench.Undo(), bench.Undo(), bench.Undo()}, []bool{true, true, false})
	check.Equal(t, current(), "int8 2: 2 0")
	check.Equal(t, bench.Redo(), true)
	check.Equal(t, current(), "int8 2: 3 0")
	check.OK(t, edit("7", "7"))
	check.Equal(t, bench.Redo(), false)
}

func TestParseShape(t *testing.T) {
	for _, text := range []string{"1x576", "1X576", "1×576", "(1, 576)", "[1,576,]", " 1 x 576 "} {
		check.Equal(t, check.Must(workbench.ParseShape(text)), tensor.Shape{1, 576})
	}
	for _, text := range []string{"scalar", "()", "[]"} {
		check.Equal(t, check.Must(workbench.ParseShape(text)), tensor.Shape{})
	}
	for _, text := range []string{"", "1x", "1x-1", "n"} {
		check.Fails(t, check.Err(workbench.ParseShape(text)), "not a shape")
	}
}

func FuzzParseShape(f *testing.F) {
	f.Add("(1, 3)")
	f.Fuzz(func(t *testing.T, text string) {
		if shape, err := workbench.ParseShape(text); err == nil {
			check.Equal(t, check.Must(workbench.ParseShape(shape.String())), shape)
		}
	})
}

func TestRecent(t *testing.T) {
	home := testkit.EmptyHome(t)
	// This is what version 1 of the list looks like.
	testkit.Write(t, filepath.Join(home, "config/tensorscope/recent.json"), []byte(`{"version": 1, "data": ["old.onnx"]}`))
	a, b := filepath.Join(home, "a.onnx"), filepath.Join(home, "b.onnx")
	for _, path := range []string{a, b, a} {
		check.OK(t, workbench.Remember(path))
	}
	check.Equal(t, check.Must(workbench.Recent()), []string{a, b, "old.onnx"})
}
