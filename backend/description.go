package backend

import "github.com/tensorscope/tensorscope/tensor"

// Format is a family of model files.
type Format string

// FormatONNX covers .onnx and .ort files.
const FormatONNX Format = "onnx"

// Description says what a model takes and gives, and what it is made of.
type Description struct {
	Format Format
	// Inputs leaves out weights that the file also lists as inputs.
	Inputs  []Spec
	Outputs []Spec
	// Properties are what the format itself records, such as the producer.
	Properties []Field
	// Metadata is what the model's author added.
	Metadata []Field
	Opsets   []Opset
	// Ops counts nodes by op, nested graphs included, the most used first. It
	// is empty, and Parameters is 0, where only a runtime read the model.
	Ops        []OpCount
	Parameters int64
}

// Nodes returns the number of nodes, nested graphs included.
func (d *Description) Nodes() (nodes int) {
	for _, op := range d.Ops {
		nodes += op.Count
	}
	return nodes
}

// Spec declares one input or output.
type Spec struct {
	Name string
	// Type is of [tensor.KindOptional] if the input may be left out.
	Type tensor.Type
	Doc  string
}

// Optional reports whether the value may be absent.
func (s Spec) Optional() bool { return s.Type.Kind == tensor.KindOptional }

// Content returns the type of the value when it is present.
func (s Spec) Content() tensor.Type {
	if s.Optional() && s.Type.Elem != nil {
		return *s.Type.Elem
	}
	return s.Type
}

// Field is one line of metadata.
type Field struct {
	Key, Value string
}

// Opset is a version of a domain's ops. ONNX's own domain is "ai.onnx".
type Opset struct {
	Domain  string
	Version int64
}

// OpCount is how many nodes use an op.
type OpCount struct {
	Domain, Op string
	Count      int
}
