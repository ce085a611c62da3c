package testkit

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/onnx"
	"github.com/tensorscope/tensorscope/internal/testkit/check"
	"github.com/tensorscope/tensorscope/tensor"
)

// Spec reads "x float32 batch 3 ?". With no axes it is a scalar, and with "*"
// of unknown rank.
func Spec(text string) backend.Spec {
	fields := strings.Fields(text)
	t := tensor.TypeOf(check.Must(tensor.ParseDType(fields[1])))
	for _, axis := range fields[2:] {
		if size, err := strconv.Atoi(axis); err == nil {
			t.Dims = append(t.Dims, tensor.Dim{Size: size})
		} else if axis == "*" {
			t.Ranked = false
		} else {
			t.Dims = append(t.Dims, tensor.Dim{Size: tensor.Dynamic, Name: strings.TrimPrefix(axis, "?")})
		}
	}
	return backend.Spec{Name: fields[0], Type: t}
}

// Specs reads several, parted by commas.
func Specs(text string) (specs []backend.Spec) {
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }) {
		specs = append(specs, Spec(part))
	}
	return specs
}

// Wrap returns the spec as a sequence or an optional.
func Wrap(kind tensor.Kind, spec backend.Spec) backend.Spec {
	return backend.Spec{Name: spec.Name, Type: tensor.Type{Kind: kind, Elem: &spec.Type}}
}

// Model returns a model with inputs and outputs as [Specs] reads them.
func Model(inputs, outputs string, nodes ...onnx.Node) *onnx.Model {
	return onnx.NewModel(&onnx.Graph{Name: "test", Inputs: Specs(inputs), Outputs: Specs(outputs), Nodes: nodes})
}

// Unary returns a model of one op from x to y, both of the type "float32 2".
func Unary(op, typ string) *onnx.Model {
	return Model("x "+typ, "y "+typ, onnx.NewNode(op, "y", "x"))
}

// InDomain puts a model's last node in another domain.
func InDomain(domain string, model *onnx.Model) *onnx.Model {
	model.Graph.Nodes[len(model.Graph.Nodes)-1].Domain = domain
	model.Opsets = append(model.Opsets, backend.Opset{Domain: domain, Version: 1})
	return model
}

// What the op of testdata/oplib.c does with an input, besides doubling it.
const (
	Prints   = 1
	Crashes  = 2
	Hangs    = 3
	IsKilled = 4
)

// Misbehaving returns a model from x to y, one float32 each, and the library of its op.
func Misbehaving(tb testing.TB) (model, library string) {
	tb.Helper()
	return Save(tb, InDomain("my.ops", Unary("Foo", "float32 1"))), CLibrary(tb, "oplib", nil)
}

// Endless returns a model that loops for ever on its input x, one float32.
func Endless() *onnx.Model {
	body := Model("i int64, go bool, a float32 1", "again bool, b float32 1", onnx.NewNode("Identity", "again", "go"), onnx.NewNode("Neg", "b", "a"))
	model := Model("x float32 1", "y float32 1",
		onnx.NewNode("Loop", "y", "", "yes", "x").With(onnx.Attribute{Name: "body", Type: onnx.AttributeGraph, Graphs: []*onnx.Graph{body.Graph}}))
	model.Graph.Weights = []*onnx.Weight{onnx.NewWeight("yes", Tensor(nil, true))}
	return model
}

// ExternalAdd returns a model that adds to x the four floats in the file at location.
func ExternalAdd(location string) *onnx.Model {
	model := Model("x float32 4", "y float32 4", onnx.NewNode("Add", "y", "x", "w"))
	model.Graph.Weights = []*onnx.Weight{{
		Name: "w", DType: tensor.Float32, Shape: tensor.Shape{4},
		External: &onnx.External{Location: location, Span: onnx.Span{Length: 16}},
	}}
	return model
}

// Save writes a model to a temporary file.
func Save(tb testing.TB, model *onnx.Model) string {
	tb.Helper()
	return Write(tb, filepath.Join(tb.TempDir(), "model.onnx"), model.Marshal())
}

// Write writes a file, and the folders above it.
func Write(tb testing.TB, path string, content []byte) string {
	tb.Helper()
	check.OK(tb, os.MkdirAll(filepath.Dir(path), 0o755))
	check.OK(tb, os.WriteFile(path, content, 0o755))
	return path
}

// Tensor returns a tensor of values.
func Tensor[T tensor.Element](shape tensor.Shape, values ...T) *tensor.Tensor {
	return check.Must(tensor.FromSlice(shape, values))
}

// Vector returns a tensor of rank 1.
func Vector[T tensor.Element](values ...T) *tensor.Tensor {
	return Tensor(tensor.Shape{len(values)}, values...)
}

// Text gives a tensor's type, shape and elements: "float32 2: 1 2.5".
func Text(value tensor.Value) string {
	t, ok := tensor.Unwrap(value).(*tensor.Tensor)
	if !ok {
		return tensor.Optional{Value: value}.String()
	}
	text := t.String() + ":"
	for i := range t.Len() {
		text += " " + t.Text(i)
	}
	return text
}
