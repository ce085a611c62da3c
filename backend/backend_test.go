package backend_test

import (
	"fmt"
	"testing"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/testkit"
	"github.com/tensorscope/tensorscope/internal/testkit/check"
	"github.com/tensorscope/tensorscope/tensor"
)

func ExampleSpec_Validate() {
	spec := backend.Spec{Name: "x", Type: tensor.TypeOf(tensor.Float32, tensor.Dim{Size: tensor.Dynamic, Name: "batch"}, tensor.Dim{Size: 4})}
	value, _ := tensor.New(tensor.Float32, tensor.Shape{2, 3})
	fmt.Println(spec.Validate(value))
	// Output: x has the wrong shape: the model declares float32 [batch×4], but got float32 [2×3]
}

func TestValidateInputs(t *testing.T) {
	scores := backend.Spec{Name: "map", Type: tensor.Type{Kind: tensor.KindMap, DType: tensor.String, Elem: new(tensor.TypeOf(tensor.Float32))}}
	d := backend.Description{Inputs: []backend.Spec{
		testkit.Spec("x float32 n 2"),
		testkit.Wrap(tensor.KindOptional, testkit.Wrap(tensor.KindSequence, testkit.Spec("items int64"))),
		testkit.Wrap(tensor.KindOptional, scores),
	}}
	x := tensor.Named{Name: "x", Value: testkit.Tensor[float32](tensor.Shape{0, 2})}
	scalar := testkit.Tensor[int64](nil, 1)
	check.OK(t, check.Err(d.ValidateInputs([]tensor.Named{x})))
	check.OK(t, check.Err(d.ValidateInputs([]tensor.Named{x, {Name: "items", Value: tensor.Sequence{scalar}}})))

	for want, inputs := range map[string][]tensor.Named{
		"missing x":     nil,
		"missing map":   {x, {Name: "map", Value: tensor.Map{}}},
		"repeated x":    {x, x},
		"name X":        {{Name: "X", Value: x.Value}},
		"type x":        {{Name: "x", Value: testkit.Tensor[float64](tensor.Shape{0, 2})}},
		"rank x":        {{Name: "x", Value: testkit.Vector[float32](1, 2)}},
		"shape x":       {{Name: "x", Value: testkit.Tensor[float32](tensor.Shape{2, 0})}},
		"type items":    {x, {Name: "items", Value: scalar}},
		"rank items[1]": {x, {Name: "items", Value: tensor.Sequence{scalar, testkit.Vector[int64](1)}}},
		"length map":    {x, {Name: "map", Value: tensor.Map{Keys: testkit.Vector("a"), Values: testkit.Vector[float32]()}}},
	} {
		mismatch := check.As[*backend.MismatchError](t, check.Err(d.ValidateInputs(inputs)))
		check.Equal(t, string(mismatch.Aspect)+" "+mismatch.Name, want)
	}
}

func TestParseUnit(t *testing.T) {
	for name, want := range map[string]backend.Unit{"": "cpu", "CPU": "cpu", "cpu-gpu": "gpu", "Neural-Engine": "ane", "cpu-ane": "ane", "WebGPU": "webgpu"} {
		check.Equal(t, check.Must(backend.ParseUnit(name)), want)
	}
	check.Fails(t, check.Err(backend.ParseUnit("tpu")), `"tpu"`, "cpu, gpu, ane, all")
}

func TestSummaryDropsSourcePlaces(t *testing.T) {
	for message, want := range map[string]string{
		"Load failed:/src/core/graph/model.cc:181 onnxruntime::Model::Model(onnx::ModelProto&&, const PathString&) Unsupported IR\n": "Load failed: Unsupported IR",
		"/src/a.h:46 void ns::Check(const std::map<std::basic_string<char>, int>&, bool) const Opset 27 (new) is refused":            "Opset 27 (new) is refused",
		`D:\a\_work\1\s\bridge.cc:1209 onnxruntime::ProviderLibrary::Get [ONNXRuntimeError] : 1 : FAIL : LoadLibrary failed`:         "LoadLibrary failed",
		"Got invalid dimensions for input: x\n index: 0 Got: 3":                                                                      "Got invalid dimensions for input: x index: 0 Got: 3",
	} {
		check.Equal(t, (&backend.RuntimeError{Message: message}).Summary(), want)
	}
}
