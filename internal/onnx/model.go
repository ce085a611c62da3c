// Package onnx reads and writes ONNX files, with no runtime. Reading skips over
// the weights, so it costs the same whatever their size.
package onnx

import (
	"iter"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/tensor"
)

// DefaultDomain is the name under which ONNX's own ops are shown. Files may
// also spell it as the empty string.
const DefaultDomain = "ai.onnx"

// Model is a ModelProto.
type Model struct {
	IRVersion       int64
	Producer        string
	ProducerVersion string
	Domain          string
	Version         int64
	Doc             string
	Opsets          []backend.Opset
	Metadata        []backend.Field
	Graph           *Graph
	Functions       []Function
}

// Graph is a GraphProto.
type Graph struct {
	Name    string
	Doc     string
	Nodes   []Node
	Inputs  []backend.Spec
	Outputs []backend.Spec
	// Values are the declared types of intermediate tensors.
	Values  []backend.Spec
	Weights []*Weight
}

// Function is an op that the model defines. Its body's name is the op's.
type Function struct {
	Domain string
	Body   *Graph
}

// Node is a NodeProto. An empty input or output name is one left out.
type Node struct {
	Name       string
	Domain     string
	Op         string
	Inputs     []string
	Outputs    []string
	Attributes []Attribute
}

// AttributeType is AttributeProto.AttributeType.
type AttributeType int

// The attribute types that can be written.
const (
	AttributeFloat   AttributeType = 1
	AttributeInt     AttributeType = 2
	AttributeString  AttributeType = 3
	AttributeTensor  AttributeType = 4
	AttributeGraph   AttributeType = 5
	AttributeFloats  AttributeType = 6
	AttributeInts    AttributeType = 7
	AttributeStrings AttributeType = 8
)

// Attribute is an AttributeProto. A single value is held as a list of one.
type Attribute struct {
	Name    string
	Type    AttributeType
	Floats  []float32
	Ints    []int64
	Strings []string
	Tensors []*Weight
	Graphs  []*Graph
}

// Weight is a tensor in a model: an initializer or an attribute's value.
type Weight struct {
	Name  string
	DType tensor.DType
	Shape tensor.Shape
	// Sparse weights have their dense Shape; the locations are of the values.
	Sparse bool

	// At is where the TensorProto lies in the file that was read.
	At Span
	// External is set if the data lies in another file.
	External *External
	// Value is the data to write. Reading leaves it nil.
	Value *tensor.Tensor
}

// NewWeight returns a weight to be written.
func NewWeight(name string, value *tensor.Tensor) *Weight {
	return &Weight{Name: name, DType: value.DType(), Shape: value.Shape(), Value: value}
}

// Span is a range of bytes in a file.
type Span struct {
	Offset, Length int64
}

func (s Span) end() int64 { return s.Offset + s.Length }

// External is a place in a file beside the model. A Length of 0 is unstated.
type External struct {
	Location string
	Span
}

// Graphs yields the main graph, the functions' bodies, and all graphs in them.
func (m *Model) Graphs() iter.Seq[*Graph] {
	return func(yield func(*Graph) bool) {
		pending := []*Graph{m.Graph}
		for _, function := range m.Functions {
			pending = append(pending, function.Body)
		}
		for ; len(pending) > 0 && yield(pending[0]); pending = pending[1:] {
			for _, node := range pending[0].Nodes {
				for _, attribute := range node.Attributes {
					pending = append(pending, attribute.Graphs...)
				}
			}
		}
	}
}

// Weights yields every initializer and tensor attribute.
func (m *Model) Weights() iter.Seq[*Weight] {
	return func(yield func(*Weight) bool) {
		for graph := range m.Graphs() {
			lists := [][]*Weight{graph.Weights}
			for _, node := range graph.Nodes {
				for _, attribute := range node.Attributes {
					if attribute.Tensors != nil {
						lists = append(lists, attribute.Tensors)
					}
				}
			}
			for _, list := range lists {
				for _, weight := range list {
					if !yield(weight) {
						return
					}
				}
			}
		}
	}
}

// elementTypes is indexed by TensorProto.DataType.
var elementTypes = [...]tensor.DType{
	1: tensor.Float32, 2: tensor.Uint8, 3: tensor.Int8, 4: tensor.Uint16, 5: tensor.Int16,
	6: tensor.Int32, 7: tensor.Int64, 8: tensor.String, 9: tensor.Bool, 10: tensor.Float16,
	11: tensor.Float64, 12: tensor.Uint32, 13: tensor.Uint64, 14: tensor.Complex64, 15: tensor.Complex128,
	16: tensor.BFloat16, 17: tensor.Float8E4M3FN, 18: tensor.Float8E4M3FNUZ, 19: tensor.Float8E5M2,
	20: tensor.Float8E5M2FNUZ, 21: tensor.Uint4, 22: tensor.Int4, 23: tensor.Float4E2M1,
	24: tensor.Float8E8M0, 25: tensor.Uint2, 26: tensor.Int2,
}

// DTypeOf returns the element type that files give this number, or
// [tensor.Invalid].
func DTypeOf(number int64) tensor.DType {
	if number < 0 || number >= int64(len(elementTypes)) {
		return tensor.Invalid
	}
	return elementTypes[number]
}

// NumberOf is the inverse of [DTypeOf].
func NumberOf(dtype tensor.DType) int64 {
	for number, known := range elementTypes {
		if known == dtype {
			return int64(number)
		}
	}
	return 0
}
