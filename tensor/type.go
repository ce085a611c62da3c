package tensor

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// Dim is one declared axis. The zero Dim is an axis of size 0.
type Dim struct {
	Size int    // or Dynamic
	Name string // of a dynamic axis; may be empty
}

// Dynamic is the size of an axis that is chosen when the model runs.
const Dynamic = -1

// IsDynamic reports whether the axis has no fixed size.
func (d Dim) IsDynamic() bool { return d.Size < 0 }

// String gives the size, the name, or "?".
func (d Dim) String() string {
	if d.IsDynamic() {
		return cmp.Or(d.Name, "?")
	}
	return strconv.Itoa(d.Size)
}

// Type is what a model declares about a value.
type Type struct {
	Kind Kind
	// DType is the type of a tensor's elements, or of a map's keys.
	DType DType
	// Ranked tells a tensor whose axes are Dims, none for a scalar, from one
	// of unknown rank.
	Ranked bool
	Dims   []Dim
	// Elem is the type of a sequence's items, a map's values or an optional's
	// content.
	Elem *Type
}

// TypeOf returns the type of a tensor with these axes.
func TypeOf(dtype DType, dims ...Dim) Type {
	return Type{Kind: KindTensor, DType: dtype, Ranked: true, Dims: dims}
}

// Fixed returns axes of the given sizes.
func Fixed(shape ...int) []Dim {
	dims := make([]Dim, len(shape))
	for axis, size := range shape {
		dims[axis].Size = size
	}
	return dims
}

// ShapeString gives a tensor type's axes: "batch×3×?", "scalar" or "any shape".
func (t Type) ShapeString() string {
	switch {
	case !t.Ranked:
		return "any shape"
	case len(t.Dims) == 0:
		return "scalar"
	}
	parts := make([]string, len(t.Dims))
	for axis, dim := range t.Dims {
		parts[axis] = dim.String()
	}
	return strings.Join(parts, "×")
}

func (t Type) String() string {
	switch {
	case t.Kind == KindTensor:
		return t.DType.String() + " " + t.ShapeString()
	case t.Elem == nil:
		return t.Kind.String()
	case t.Kind == KindMap:
		return fmt.Sprintf("map from %v to %v", t.DType, t.Elem.DType)
	case t.Kind == KindSequence:
		return "sequence of " + t.Elem.String()
	default:
		return "optional " + t.Elem.String()
	}
}
