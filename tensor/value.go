package tensor

import "fmt"

// Value is what a model takes or gives: a [*Tensor], a [Sequence], a [Map] or
// an [Optional].
type Value interface {
	// Kind tells which of the four it is.
	Kind() Kind
	// Size returns about how many bytes of memory the value holds.
	Size() int64
	// String gives the type and extent, not the elements.
	String() string

	sealed()
}

// Kind is the sort of a value. The zero Kind is a sort that this package cannot
// hold, such as a sparse tensor.
type Kind uint8

// The kinds of value.
const (
	KindUnknown Kind = iota
	KindTensor
	KindSequence
	KindMap
	KindOptional
)

func (k Kind) String() string {
	switch k {
	case KindTensor:
		return "tensor"
	case KindSequence:
		return "sequence"
	case KindMap:
		return "map"
	case KindOptional:
		return "optional"
	default:
		return "unknown"
	}
}

// Sequence is a list of values of one type.
type Sequence []Value

// Map pairs each key with the value at the same offset. Both tensors have rank
// 1 and the same length; keys are integers or strings.
type Map struct {
	Keys, Values *Tensor
}

// Optional holds a value, or nothing if Value is nil.
type Optional struct {
	Value Value
}

// Named is a value with the name of its input or output.
type Named struct {
	Name  string
	Value Value
}

// Unwrap returns what is inside any optionals, and nil for an empty one.
func Unwrap(v Value) Value {
	for {
		optional, ok := v.(Optional)
		if !ok {
			return v
		}
		v = optional.Value
	}
}

// Kind implements [Value].
func (*Tensor) Kind() Kind { return KindTensor }

// Kind implements [Value].
func (Sequence) Kind() Kind { return KindSequence }

// Kind implements [Value].
func (Map) Kind() Kind { return KindMap }

// Kind implements [Value].
func (Optional) Kind() Kind { return KindOptional }

// Size implements [Value].
func (t *Tensor) Size() int64 {
	size := len(t.data)
	for _, s := range t.strings {
		size += stringOverhead + len(s)
	}
	return int64(size)
}

// Size implements [Value].
func (s Sequence) Size() (size int64) {
	for _, item := range s {
		size += item.Size()
	}
	return size
}

// Size implements [Value].
func (m Map) Size() int64 { return m.Keys.Size() + m.Values.Size() }

// Size implements [Value].
func (o Optional) Size() int64 {
	if o.Value == nil {
		return 0
	}
	return o.Value.Size()
}

func (t *Tensor) String() string  { return fmt.Sprintf("%v %v", t.dtype, t.shape) }
func (s Sequence) String() string { return fmt.Sprintf("sequence of %d", len(s)) }

func (m Map) String() string {
	return fmt.Sprintf("map of %d, %v to %v", m.Keys.len, m.Keys.dtype, m.Values.dtype)
}

func (o Optional) String() string {
	if o.Value == nil {
		return "none"
	}
	return o.Value.String()
}

func (*Tensor) sealed()  {}
func (Sequence) sealed() {}
func (Map) sealed()      {}
func (Optional) sealed() {}
