// Package tensor holds the values that models take and give: dense tensors of
// every ONNX and Core ML element type, and sequences, maps and optionals of
// them, with their declared types, statistics and comparison.
//
// Data is row-major and little-endian. A tensor may be read from many
// goroutines, but not while one writes to it.
package tensor

import (
	"bytes"
	"fmt"
	"slices"
	"unsafe"

	"github.com/x448/float16"
)

// Tensor is a dense array of any rank.
type Tensor struct {
	dtype   DType
	shape   Shape
	len     int
	data    []byte   // aligned for dtype; nil for strings
	strings []string // only for strings
}

// Element lists the Go types that match an element type bit for bit.
type Element interface {
	bool | string | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 |
		float16.Float16 | float32 | float64 | complex64 | complex128
}

// New returns a tensor whose bits are all zero. Check a shape that comes from
// outside against a [Limit] first.
func New(dtype DType, shape Shape) (*Tensor, error) {
	size, err := ByteLen(dtype, shape)
	if err != nil {
		return nil, err
	}
	t := header(dtype, shape)
	if dtype == String {
		t.strings = make([]string, t.len)
	} else {
		t.data = alignedBytes(size)
	}
	return t, nil
}

// FromBytes returns a tensor that shares data, unless data is misaligned for
// the type and has to be copied.
func FromBytes(dtype DType, shape Shape, data []byte) (*Tensor, error) {
	size, err := ByteLen(dtype, shape)
	switch {
	case err != nil:
		return nil, err
	case dtype == String:
		return nil, fmt.Errorf("strings have no byte form")
	case len(data) != size:
		return nil, fmt.Errorf("a %v tensor of shape %v takes %d bytes, not %d", dtype, shape, size, len(data))
	}
	t := header(dtype, shape)
	t.data = data
	if align := min(dtype.Bits()/8, 8); align > 1 && uintptr(unsafe.Pointer(unsafe.SliceData(data)))%uintptr(align) != 0 {
		t.data = alignedBytes(size)
		copy(t.data, data)
	}
	return t, nil
}

// FromSlice returns a tensor that shares values.
func FromSlice[T Element](shape Shape, values []T) (*Tensor, error) {
	n, err := shape.Len()
	if err != nil {
		return nil, err
	}
	if n != len(values) {
		return nil, fmt.Errorf("shape %v holds %d elements, not %d", shape, n, len(values))
	}
	t := header(dtypeOf[T](), shape)
	if t.dtype == String {
		t.strings = reinterpret[string](values)
	} else {
		t.data = reinterpret[byte](values)
	}
	return t, nil
}

// View returns t's elements without copying them. It fails if T is not t's
// element type.
func View[T Element](t *Tensor) ([]T, error) {
	if want := dtypeOf[T](); want != t.dtype {
		return nil, fmt.Errorf("cannot view a %v tensor as %v", t.dtype, want)
	}
	if t.dtype == String {
		return reinterpret[T](t.strings), nil
	}
	return reinterpret[T](t.data), nil
}

// DType returns the element type.
func (t *Tensor) DType() DType { return t.dtype }

// Shape returns the sizes of the axes. The caller must not change them.
func (t *Tensor) Shape() Shape { return t.shape }

// Len returns the number of elements.
func (t *Tensor) Len() int { return t.len }

// Bytes returns the data without copying it. It is nil for strings.
func (t *Tensor) Bytes() []byte { return t.data }

// Clone returns a tensor that shares nothing with t.
func (t *Tensor) Clone() *Tensor {
	clone := header(t.dtype, t.shape)
	if t.dtype == String {
		clone.strings = slices.Clone(t.strings)
	} else {
		clone.data = alignedBytes(len(t.data))
		copy(clone.data, t.data)
	}
	return clone
}

// Reshape returns a tensor of another shape that shares t's elements.
func (t *Tensor) Reshape(shape Shape) (*Tensor, error) {
	n, err := shape.Len()
	if err != nil {
		return nil, err
	}
	if n != t.len {
		return nil, fmt.Errorf("shape %v holds %d elements, not %d", shape, n, t.len)
	}
	shaped := header(t.dtype, shape)
	shaped.data, shaped.strings = t.data, t.strings
	return shaped, nil
}

// Equal reports whether both have the same type, shape and bits.
func (t *Tensor) Equal(u *Tensor) bool {
	if t.dtype != u.dtype || !slices.Equal(t.shape, u.shape) || !slices.Equal(t.strings, u.strings) {
		return false
	}
	// The unused bits of a packed tensor's last byte do not count.
	whole := t.len * t.dtype.Bits() / 8
	if whole < len(t.data) {
		mask := byte(1)<<(t.len*t.dtype.Bits()%8) - 1
		if t.data[whole]&mask != u.data[whole]&mask {
			return false
		}
	}
	return bytes.Equal(t.data[:whole], u.data[:whole])
}

// header takes a shape that has been checked.
func header(dtype DType, shape Shape) *Tensor {
	n, _ := shape.Len()
	return &Tensor{dtype: dtype, shape: append(Shape{}, shape...), len: n}
}

func alignedBytes(size int) []byte {
	data := reinterpret[byte](make([]uint64, (size+7)/8))[:size]
	preferHugePages(data)
	return data
}

func reinterpret[To, From Element](s []From) []To {
	if len(s) == 0 {
		return []To{}
	}
	var to To
	return unsafe.Slice((*To)(unsafe.Pointer(&s[0])), uintptr(len(s))*unsafe.Sizeof(s[0])/unsafe.Sizeof(to))
}

func dtypeOf[T Element]() DType {
	switch any(*new(T)).(type) {
	case bool:
		return Bool
	case string:
		return String
	case int8:
		return Int8
	case int16:
		return Int16
	case int32:
		return Int32
	case int64:
		return Int64
	case uint8:
		return Uint8
	case uint16:
		return Uint16
	case uint32:
		return Uint32
	case uint64:
		return Uint64
	case float16.Float16:
		return Float16
	case float32:
		return Float32
	case float64:
		return Float64
	case complex64:
		return Complex64
	default:
		return Complex128
	}
}
