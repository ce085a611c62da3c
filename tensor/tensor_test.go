package tensor_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/tensorscope/tensorscope/internal/testkit"
	"github.com/tensorscope/tensorscope/internal/testkit/check"
	"github.com/tensorscope/tensorscope/tensor"
)

func TestShapeLen(t *testing.T) {
	check.Equal(t, check.Must(tensor.Shape{}.Len()), 1)
	check.Equal(t, check.Must(tensor.Shape{2, 0, 3}.Len()), 0)
	check.Equal(t, check.Must(tensor.Shape{2, 3, 4}.Len()), 24)
	check.Fails(t, check.Err(tensor.Shape{2, -1}.Len()), "negative")
	for _, shape := range []tensor.Shape{{1 << 32, 1 << 32}, {math.MaxInt, 2}, {0, 1 << 40, 1 << 40}, {1 << 61}} {
		check.Fails(t, check.Err(tensor.New(tensor.Float64, shape)), "too many elements")
	}
	check.Equal(t, tensor.Shape{2, 3, 4}.Index(17), tensor.Index{1, 1, 1})
}

func TestLimit(t *testing.T) {
	check.OK(t, tensor.Limit(0).Check(tensor.Float32, tensor.Shape{2 << 30}))
	check.Fails(t, tensor.Limit(0).Check(tensor.Float32, tensor.Shape{2<<30 + 1}), "limit of 8")
	check.OK(t, tensor.Limit(2).Check(tensor.Int4, tensor.Shape{4}))
	check.Equal(t, check.As[*tensor.LimitError](t, tensor.Limit(2).Check(tensor.Int4, tensor.Shape{5})).Bytes, 3)
	check.As[*tensor.LimitError](t, tensor.Limit(0).Check(tensor.String, tensor.Shape{1 << 40}))
}

func TestViewsShareMemoryAndCheckTheType(t *testing.T) {
	values := []int32{1, 2, 3}
	shared := testkit.Vector(values...)
	check.Must(tensor.View[int32](shared))[0] = 258
	check.Equal(t, values[0], 258)
	check.Equal(t, shared.Bytes()[:4], []byte{2, 1, 0, 0})
	check.Fails(t, check.Err(tensor.View[float32](shared)), "int32", "float32")

	clone := shared.Clone()
	check.Equal(t, clone.Equal(shared), true)
	values[1] = 0
	check.Equal(t, clone.Equal(shared), false)
	check.Equal(t, testkit.Text(clone), "int32 3: 258 2 3")
}

func TestConstructorsCheckTheLength(t *testing.T) {
	check.Fails(t, check.Err(tensor.FromSlice(tensor.Shape{2, 2}, []int8{1})), "4 elements, not 1")
	check.Fails(t, check.Err(tensor.FromBytes(tensor.Float32, tensor.Shape{2}, make([]byte, 7))), "8 bytes, not 7")
	check.Fails(t, check.Err(tensor.New(tensor.Invalid, nil)), "not valid")
	check.Fails(t, check.Err(testkit.Vector[int8](1, 2).Reshape(tensor.Shape{3})), "3 elements, not 2")

	misaligned := check.Must(tensor.FromBytes(tensor.Int64, nil, testkit.Vector[int64](5<<8, 0).Bytes()[1:9]))
	check.Equal(t, check.Must(tensor.View[int64](misaligned)), []int64{5})
}

func TestPackedElementsStartAtTheLowBits(t *testing.T) {
	for dtype, want := range map[tensor.DType]string{
		tensor.Int4: "int4 2: 4 -2", tensor.Uint4: "uint4 2: 4 14", tensor.Int2: "int2 4: 0 1 -2 -1", tensor.Uint2: "uint2 4: 0 1 2 3",
		tensor.Float4E2M1: "float4e2m1 2: 2 -4",
	} {
		check.Equal(t, testkit.Text(check.Must(tensor.FromBytes(dtype, tensor.Shape{8 / dtype.Bits()}, []byte{0b11_10_01_00}))), want)
	}
	odd := func(b byte) *tensor.Tensor {
		return check.Must(tensor.FromBytes(tensor.Int4, tensor.Shape{1}, []byte{b}))
	}
	check.Equal(t, odd(0x13).Equal(odd(0xf3)), true)
	check.Equal(t, odd(0x13).Equal(odd(0x14)), false)
}

func TestFromStrided(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		shape := testkit.AnyShape(t)
		strides := rapid.SliceOfN(rapid.IntRange(0, 12), len(shape), len(shape)).Draw(t, "strides")
		memory := make([]uint16, 256)
		for i := range memory {
			memory[i] = uint16(i)
		}
		got := check.Must(tensor.FromStrided(tensor.Uint16, shape, strides, testkit.Vector(memory...).Bytes()))
		for offset, value := range check.Must(tensor.View[uint16](got)) {
			want := 0
			for axis := len(shape) - 1; axis >= 0; axis-- {
				want, offset = want+offset%shape[axis]*strides[axis], offset/shape[axis]
			}
			check.Equal(t, int(value), want)
		}
	})
	// The last row of a padded array need not have its padding.
	check.OK(t, check.Err(tensor.FromStrided(tensor.Uint8, tensor.Shape{5, 13}, []int{32, 1}, make([]byte, 4*32+13))))
	for _, strides := range [][]int{{32, 1}, {-1, 1}, {math.MaxInt, 1}} {
		check.Fails(t, check.Err(tensor.FromStrided(tensor.Uint8, tensor.Shape{5, 13}, strides, make([]byte, 4*32+12))), "outside")
	}
}

func TestSpread(t *testing.T) {
	for _, dtype := range tensor.DTypes() {
		filled := check.Must(tensor.New(dtype, tensor.Shape{7}))
		check.OK(t, filled.SetText(3, "1"))
		want := filled.Text(3)
		filled.Spread(3)
		for i := range 7 {
			check.Equal(t, filled.Text(i), want)
		}
		check.Equal(t, check.Must(tensor.ParseDType(dtype.String())), dtype)
	}
}
