package onnx

import "github.com/tensorscope/tensorscope/backend"

// NewModel wraps a graph in versions that every supported runtime accepts.
func NewModel(graph *Graph) *Model {
	return &Model{
		IRVersion: 9,
		Producer:  "tensorscope",
		Opsets:    []backend.Opset{{Domain: DefaultDomain, Version: 19}},
		Graph:     graph,
	}
}

// NewNode returns a node of ONNX's own domain, named after its one output.
func NewNode(op, output string, inputs ...string) Node {
	return Node{Name: output, Domain: DefaultDomain, Op: op, Inputs: inputs, Outputs: []string{output}}
}

// With returns the node with these attributes.
func (n Node) With(attributes ...Attribute) Node {
	n.Attributes = attributes
	return n
}

// Int returns an attribute that holds one integer.
func Int(name string, value int64) Attribute {
	return Attribute{Name: name, Type: AttributeInt, Ints: []int64{value}}
}

// Ints returns an attribute that holds a list of integers.
func Ints(name string, values ...int64) Attribute {
	return Attribute{Name: name, Type: AttributeInts, Ints: values}
}

// Strings returns an attribute that holds a list of strings.
func Strings(name string, values ...string) Attribute {
	return Attribute{Name: name, Type: AttributeStrings, Strings: values}
}
