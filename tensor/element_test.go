package tensor_test

import (
	"math"
	"testing"

	"github.com/x448/float16"
	"pgregory.net/rapid"

	"github.com/tensorscope/tensorscope/internal/testkit"
	"github.com/tensorscope/tensorscope/internal/testkit/check"
	"github.com/tensorscope/tensorscope/tensor"
)

func fromCode(dtype tensor.DType, code int) *tensor.Tensor {
	return check.Must(tensor.FromBytes(dtype, nil, []byte{byte(code), byte(code >> 8)}[:max(dtype.Bits()/8, 1)]))
}

func parse(dtype tensor.DType, text string) (*tensor.Tensor, error) {
	scalar := check.Must(tensor.New(dtype, nil))
	return scalar, scalar.SetText(0, text)
}

// The values are those of ONNX's tables of its narrow float types.
func TestNarrowFloatCodes(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for dtype, codes := range map[tensor.DType]map[int]float64{
		tensor.Float8E4M3FN:   {0x01: 0x1p-9, 0x08: 0x1p-6, 0x38: 1, 0x7e: 448, 0x7f: nan, 0xff: nan, 0xfe: -448},
		tensor.Float8E4M3FNUZ: {0x01: 0x1p-10, 0x40: 1, 0x7f: 240, 0x80: nan, 0xff: -240},
		tensor.Float8E5M2:     {0x01: 0x1p-16, 0x3c: 1, 0x7b: 57344, 0x7c: inf, 0xfc: -inf, 0x7d: nan},
		tensor.Float8E5M2FNUZ: {0x01: 0x1p-17, 0x40: 1, 0x7f: 57344, 0x80: nan},
		tensor.Float8E8M0:     {0x00: 0x1p-127, 0x7f: 1, 0xfe: 0x1p127, 0xff: nan},
		tensor.Float4E2M1:     {0: 0, 1: 0.5, 2: 1, 3: 1.5, 4: 2, 5: 3, 6: 4, 7: 6, 15: -6},
		tensor.BFloat16:       {0x3f80: 1, 0xc000: -2, 0x7f80: inf, 0x7fc0: nan},
		tensor.Float16:        {0x3c00: 1, 0x7bff: 65504, 0x0001: 0x1p-24},
	} {
		for code, want := range codes {
			if got := fromCode(dtype, code).Float(0); got != want && (!math.IsNaN(got) || !math.IsNaN(want)) {
				t.Errorf("%v %#x is %v, want %v", dtype, code, got, want)
			}
		}
		for code := range 1 << dtype.Bits() {
			original, again := fromCode(dtype, code), fromCode(dtype, 0)
			check.OK(t, again.SetFloat(0, original.Float(0)))
			if !again.Equal(original) && again.Text(0) != "NaN" {
				t.Fatalf("%v %#x came back as %#x", dtype, code, again.Bytes())
			}
		}
	}
}

func TestFloat16RoundsAsTheLibraryDoes(t *testing.T) {
	got := fromCode(tensor.Float16, 0)
	for code := range uint16(0x7bff) {
		tie := (float16.Frombits(code).Float32() + float16.Frombits(code+1).Float32()) / 2
		for _, v := range []float32{math.Nextafter32(tie, 0), tie, -tie, math.Nextafter32(tie, 1e9)} {
			check.OK(t, got.SetFloat(0, float64(v)))
			if want := float16.Fromfloat32(v); check.Must(tensor.View[float16.Float16](got))[0] != want {
				t.Fatalf("%v became %v, want %v", v, got.Text(0), want)
			}
		}
	}
	// Through a float32 this would become a tie, and round down.
	check.OK(t, got.SetFloat(0, 1+0x1p-11+0x1p-40))
	check.Equal(t, got.Float(0), 1+0x1p-10)
}

func TestSetText(t *testing.T) {
	for _, c := range []struct {
		dtype      tensor.DType
		text, want string
	}{
		{tensor.Int64, "9007199254740993", "9007199254740993"},
		{tensor.Int64, "9007199254740993.0", "9007199254740993"},
		{tensor.Int64, " -9223372036854775808 ", "-9223372036854775808"},
		{tensor.Uint64, "18446744073709551615", "18446744073709551615"},
		{tensor.Int32, "1.6E4", "16000"},
		{tensor.Int32, "010", "10"},
		{tensor.Int8, "−3", "-3"},
		{tensor.Float32, "0.1", "0.1"},
		{tensor.Float32, "1e6", "1000000"},
		{tensor.Float32, "-inf", "-Infinity"},
		{tensor.Float64, "NAN", "NaN"},
		{tensor.Float8E4M3FNUZ, "-0", "0"},
		{tensor.Bool, "TRUE", "true"},
		{tensor.Bool, "0", "false"},
		{tensor.Complex64, "1-2j", "1-2i"},
		{tensor.String, " a ", " a "},
	} {
		check.Equal(t, check.Must(parse(c.dtype, c.text)).Text(0), c.want)
	}
	for _, c := range []struct {
		dtype      tensor.DType
		text, want string
	}{
		{tensor.Uint8, "256", "from 0 to 255"},
		{tensor.Uint8, "-1", "from 0 to 255"},
		{tensor.Int4, "8", "from -8 to 7"},
		{tensor.Int4, "-9", "from -8 to 7"},
		{tensor.Int32, "1.5", "whole numbers"},
		{tensor.Int32, "nan", "whole numbers"},
		{tensor.Int64, "9223372036854775808", "does not fit int64"},
		{tensor.Int64, "1e-999999999", "does not fit int64"},
		{tensor.Float16, "70000", "±65504"},
		{tensor.Float32, "1e39", "does not fit float32"},
		{tensor.Float8E4M3FN, "inf", "±448"},
		{tensor.Float4E2M1, "nan", "does not fit"},
		{tensor.Float32, "", "not a number"},
		{tensor.Bool, "2", "true and false"},
	} {
		check.Fails(t, check.Err(parse(c.dtype, c.text)), c.want)
	}
}

func TestTextRoundTrips(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		original := testkit.AnyTensor(t)
		again := check.Must(check.Must(original.Cast(tensor.String)).Cast(original.DType()))
		check.Equal(t, testkit.Text(again), testkit.Text(original))
		floats := make([]float64, original.Len())
		original.ReadFloats(floats, 0)
		for i, v := range floats {
			if w := again.Float(i); v != w && (!math.IsNaN(v) || !math.IsNaN(w)) {
				t.Fatalf("element %d was %v, and is %v", i, v, w)
			}
		}
	})
}

func TestCast(t *testing.T) {
	check.Equal(t, testkit.Text(check.Must(testkit.Vector[int64](math.MaxInt64).Cast(tensor.Uint64))), "uint64 1: 9223372036854775807")
	check.Equal(t, testkit.Text(check.Must(testkit.Vector(0.1, -2).Cast(tensor.Float16))), "float16 2: 0.099975586 -2")
	check.Equal(t, testkit.Text(check.Must(testkit.Vector(true, false).Cast(tensor.Complex64))), "complex64 2: 1+0i 0+0i")
	check.Fails(t, check.Err(testkit.Tensor(tensor.Shape{2, 1}, 1, 2.5).Cast(tensor.Int32)), "[1, 0]", "2.5")
	check.Fails(t, check.Err(testkit.Vector(0x1p63).Cast(tensor.Int64)), "does not fit")
	check.Fails(t, check.Err(testkit.Vector(1i).Cast(tensor.Float64)), "does not fit")
}

func FuzzSetText(f *testing.F) {
	f.Add(uint8(tensor.Int64), "1e3")
	f.Add(uint8(tensor.Complex64), "1+2j")
	f.Fuzz(func(t *testing.T, number uint8, text string) {
		dtype := tensor.DTypes()[int(number)%len(tensor.DTypes())]
		if first, err := parse(dtype, text); err == nil {
			check.Equal(t, check.Must(parse(dtype, first.Text(0))).Text(0), first.Text(0))
		}
	})
}
