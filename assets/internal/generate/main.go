// Generate writes the sample models into the folder that it is given.
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/onnx"
	"github.com/tensorscope/tensorscope/tensor"
)

func main() {
	for name, model := range models() {
		if err := os.WriteFile(filepath.Join(os.Args[1], name), model.Marshal(), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

func models() map[string]*onnx.Model {
	return map[string]*onnx.Model{"ripples.onnx": ripples(), "colour-names.onnx": colourNames(), "smoother.onnx": smoother()}
}

func weight[T tensor.Element](name string, shape tensor.Shape, values ...T) *onnx.Weight {
	t, err := tensor.FromSlice(shape, values)
	if err != nil {
		log.Fatal(err)
	}
	return onnx.NewWeight(name, t)
}

func floats(name, doc string, dims ...tensor.Dim) backend.Spec {
	return backend.Spec{Name: name, Doc: doc, Type: tensor.TypeOf(tensor.Float32, dims...)}
}

func named(name string) tensor.Dim { return tensor.Dim{Size: tensor.Dynamic, Name: name} }
func sized(size int) tensor.Dim    { return tensor.Dim{Size: size} }

func ripples() *onnx.Model {
	const side, drops = 192, 4
	steps := make([]float32, side)
	for i := range steps {
		steps[i] = float32(i) / (side - 1)
	}
	return onnx.NewModel(&onnx.Graph{
		Name: "ripples",
		Doc:  "The surface of a square pond after four drops have hit it.",
		Inputs: []backend.Spec{
			floats("drops", "Where each drop fell: x and y, from 0 to 1.", sized(drops), sized(2)),
			floats("pitch", "How close the waves are, from 0 to 1."),
		},
		Outputs: []backend.Spec{
			floats("surface", "The height of the water.", sized(side), sized(side)),
			floats("waves", "The wave of each drop alone.", sized(drops), sized(side), sized(side)),
		},
		Weights: []*onnx.Weight{
			weight("columns", tensor.Shape{side}, steps...),
			weight("rows", tensor.Shape{side, 1}, steps...),
			weight("stacked", tensor.Shape{3}, int64(drops), 2, 1),
			weight("first_axis", tensor.Shape{1}, int64(0)),
			weight("lowest", nil, float32(25)),
			weight("spread", nil, float32(60)),
			weight("damping", nil, float32(-2)),
		},
		Nodes: []onnx.Node{
			onnx.NewNode("Reshape", "centres", "drops", "stacked"),
			{Name: "split", Domain: onnx.DefaultDomain, Op: "Split", Inputs: []string{"centres"}, Outputs: []string{"x", "y"},
				Attributes: []onnx.Attribute{onnx.Int("axis", 1), onnx.Int("num_outputs", 2)}},
			onnx.NewNode("Sub", "dx", "columns", "x"),
			onnx.NewNode("Sub", "dy", "rows", "y"),
			onnx.NewNode("Mul", "dx2", "dx", "dx"),
			onnx.NewNode("Mul", "dy2", "dy", "dy"),
			onnx.NewNode("Add", "distance2", "dx2", "dy2"),
			onnx.NewNode("Sqrt", "distance", "distance2"),
			onnx.NewNode("Mul", "raised", "pitch", "spread"),
			onnx.NewNode("Add", "frequency", "raised", "lowest"),
			onnx.NewNode("Mul", "phase", "distance", "frequency"),
			onnx.NewNode("Cos", "swing", "phase"),
			onnx.NewNode("Mul", "decay", "distance", "damping"),
			onnx.NewNode("Exp", "amplitude", "decay"),
			onnx.NewNode("Mul", "waves", "swing", "amplitude"),
			onnx.NewNode("ReduceSum", "surface", "waves", "first_axis").With(onnx.Int("keepdims", 0)),
		},
	})
}

func colourNames() *onnx.Model {
	names := []string{"black", "grey", "white", "red", "orange", "yellow", "green", "cyan", "blue", "purple"}
	palette := []float32{0, 0, 0, .5, .5, .5, 1, 1, 1, 1, 0, 0, 1, .5, 0, 1, 1, 0, 0, .7, 0, 0, 1, 1, 0, 0, 1, .6, 0, .7}
	score := tensor.TypeOf(tensor.Float32)
	scores := tensor.Type{Kind: tensor.KindMap, DType: tensor.String, Elem: &score}
	zipMap := onnx.NewNode("ZipMap", "scores", "probabilities").With(onnx.Strings("classlabels_strings", names...))
	zipMap.Domain = "ai.onnx.ml"
	model := onnx.NewModel(&onnx.Graph{
		Name:   "colour-names",
		Doc:    "Names the nearest of ten colours.",
		Inputs: []backend.Spec{floats("rgb", "Red, green and blue, from 0 to 1.", named("batch"), sized(3))},
		Outputs: []backend.Spec{
			{Name: "scores", Type: tensor.Type{Kind: tensor.KindSequence, Elem: &scores}},
			{Name: "label", Type: tensor.TypeOf(tensor.String, named("batch"))},
		},
		Weights: []*onnx.Weight{
			weight("palette", tensor.Shape{len(names), 3}, palette...),
			weight("names", tensor.Shape{len(names)}, names...),
			weight("middle_axis", tensor.Shape{1}, int64(1)),
			weight("last_axis", tensor.Shape{1}, int64(2)),
			weight("sharpness", nil, float32(-5)),
		},
		Nodes: []onnx.Node{
			onnx.NewNode("Unsqueeze", "colours", "rgb", "middle_axis"),
			onnx.NewNode("Sub", "offsets", "colours", "palette"),
			onnx.NewNode("ReduceSumSquare", "distances", "offsets", "last_axis").With(onnx.Int("keepdims", 0)),
			onnx.NewNode("Mul", "logits", "distances", "sharpness"),
			onnx.NewNode("Softmax", "probabilities", "logits"),
			onnx.NewNode("ArgMax", "nearest", "logits").With(onnx.Int("axis", 1), onnx.Int("keepdims", 0)),
			onnx.NewNode("Gather", "label", "names", "nearest"),
			zipMap,
		},
	})
	model.Opsets = append(model.Opsets, backend.Opset{Domain: zipMap.Domain, Version: 1})
	return model
}

func smoother() *onnx.Model {
	const taps = 15
	triangle := make([]float32, taps)
	for i := range triangle {
		triangle[i] = float32(min(i+1, taps-i)) / 64
	}
	return onnx.NewModel(&onnx.Graph{
		Name: "smoother",
		Doc:  "A moving average that keeps the end of one block of a signal for the next.",
		Inputs: []backend.Spec{
			floats("signal", "", named("batch"), sized(1), named("samples")),
			floats("state", "The last samples of the block before.", named("batch"), sized(1), sized(taps-1)),
		},
		Outputs: []backend.Spec{
			floats("smooth", "", named("batch"), sized(1), named("samples")),
			floats("state_out", "", named("batch"), sized(1), sized(taps-1)),
		},
		Weights: []*onnx.Weight{
			weight("window", tensor.Shape{1, 1, taps}, triangle...),
			weight("from", tensor.Shape{1}, int64(1-taps)),
			weight("to", tensor.Shape{1}, int64(1<<62)),
			weight("time_axis", tensor.Shape{1}, int64(2)),
		},
		Nodes: []onnx.Node{
			onnx.NewNode("Concat", "joined", "state", "signal").With(onnx.Int("axis", 2)),
			onnx.NewNode("Conv", "smooth", "joined", "window"),
			onnx.NewNode("Slice", "state_out", "joined", "from", "to", "time_axis"),
		},
	})
}
