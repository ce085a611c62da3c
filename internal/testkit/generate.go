package testkit

import (
	"pgregory.net/rapid"

	"github.com/tensorscope/tensorscope/internal/testkit/check"
	"github.com/tensorscope/tensorscope/tensor"
)

// AnyShape draws a small shape, scalars and empty ones included.
func AnyShape(t *rapid.T) tensor.Shape {
	return rapid.SliceOfN(rapid.SampledFrom([]int{1, 2, 3, 2, 5, 0}), 0, 4).Draw(t, "shape")
}

// AnyTensor draws a small tensor of any type, with any bits.
func AnyTensor(t *rapid.T) *tensor.Tensor {
	dtype, shape := rapid.SampledFrom(tensor.DTypes()).Draw(t, "dtype"), AnyShape(t)
	count := check.Must(shape.Len())
	switch dtype {
	case tensor.String:
		// .npy pads strings with NULs, so none may end in one.
		return Tensor(shape, rapid.SliceOfN(rapid.StringMatching(`[a-z "',\[\\\n\t中🙂]{0,6}`), count, count).Draw(t, "strings")...)
	case tensor.Bool:
		return Tensor(shape, rapid.SliceOfN(rapid.Bool(), count, count).Draw(t, "bools")...)
	default:
		size := check.Must(tensor.ByteLen(dtype, shape))
		return check.Must(tensor.FromBytes(dtype, shape, rapid.SliceOfN(rapid.Byte(), size, size).Draw(t, "bytes")))
	}
}
