package worker

import (
	"fmt"
	"io"

	"github.com/tensorscope/tensorscope/tensor"
)

// wireValue is a value without its numeric data. The zero wireValue is nil.
type wireValue struct {
	Name    string
	Kind    tensor.Kind
	DType   tensor.DType
	Shape   tensor.Shape
	Strings []string
	Parts   []wireValue
}

// flatten appends the numeric data to payloads, in the order that rebuild reads it.
func flatten(value tensor.Value, payloads *[][]byte) (wire wireValue) {
	var parts []tensor.Value
	switch v := value.(type) {
	case nil:
		return wire
	case *tensor.Tensor:
		wire.DType, wire.Shape = v.DType(), v.Shape()
		if v.DType() == tensor.String {
			wire.Strings, _ = tensor.View[string](v)
		}
		*payloads = append(*payloads, v.Bytes())
	case tensor.Sequence:
		parts = v
	case tensor.Map:
		parts = []tensor.Value{v.Keys, v.Values}
	case tensor.Optional:
		parts = []tensor.Value{v.Value}
	}
	wire.Kind = value.Kind()
	for _, part := range parts {
		wire.Parts = append(wire.Parts, flatten(part, payloads))
	}
	return wire
}

func (w wireValue) rebuild(payloads io.Reader) (tensor.Value, error) {
	parts := make(tensor.Sequence, len(w.Parts))
	for i, part := range w.Parts {
		var err error
		if parts[i], err = part.rebuild(payloads); err != nil {
			return nil, err
		}
	}
	switch w.Kind {
	case tensor.KindTensor:
		return w.rebuildTensor(payloads)
	case tensor.KindSequence:
		return parts, nil
	case tensor.KindOptional:
		return tensor.Optional{Value: parts[0]}, nil
	case tensor.KindMap:
		keys, keysOK := parts[0].(*tensor.Tensor)
		values, valuesOK := parts[1].(*tensor.Tensor)
		if !keysOK || !valuesOK {
			return nil, fmt.Errorf("a map of %v and %v", parts[0], parts[1])
		}
		return tensor.Map{Keys: keys, Values: values}, nil
	default:
		return nil, nil
	}
}

func (w wireValue) rebuildTensor(payloads io.Reader) (*tensor.Tensor, error) {
	if w.DType == tensor.String {
		return tensor.FromSlice(w.Shape, w.Strings)
	}
	t, err := tensor.New(w.DType, w.Shape)
	if err == nil {
		_, err = io.ReadFull(payloads, t.Bytes())
	}
	return t, err
}
