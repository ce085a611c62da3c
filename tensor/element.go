package tensor

import (
	"fmt"
	"math"

	"github.com/x448/float16"
)

// Float returns the element at row-major offset i as a number, for statistics
// and drawing: a complex element gives its magnitude, a bool 0 or 1, and a
// string NaN. Integers above 2⁵³ are rounded; [Tensor.Text] and [View] are exact.
func (t *Tensor) Float(i int) float64 {
	switch d := t.dtype; {
	case d == String:
		return math.NaN()
	case d.IsComplex():
		c := t.complexAt(i)
		return math.Hypot(real(c), imag(c))
	case d.IsSigned():
		return float64(t.signedAt(i))
	case d == Float64:
		return math.Float64frombits(t.bitsAt(i))
	case d == Float32:
		return float64(math.Float32frombits(uint32(t.bitsAt(i))))
	case d.IsFloat():
		return minifloats[d].decode(t.bitsAt(i))
	default:
		return float64(t.unsignedAt(i))
	}
}

// ReadFloats fills dst with [Tensor.Float] of the elements from offset start on.
func (t *Tensor) ReadFloats(dst []float64, start int) {
	switch t.dtype {
	case Float32:
		widen(dst, reinterpret[float32](t.data)[start:])
	case Float64:
		widen(dst, reinterpret[float64](t.data)[start:])
	case Int64:
		widen(dst, reinterpret[int64](t.data)[start:])
	case Int32:
		widen(dst, reinterpret[int32](t.data)[start:])
	case Int8:
		widen(dst, reinterpret[int8](t.data)[start:])
	case Uint8:
		widen(dst, t.data[start:])
	case Float16:
		for i, half := range reinterpret[float16.Float16](t.data)[start : start+len(dst)] {
			dst[i] = float64(half.Float32())
		}
	default:
		for i := range dst {
			dst[i] = t.Float(start + i)
		}
	}
}

func widen[T uint8 | int8 | int32 | int64 | float32 | float64](dst []float64, src []T) {
	for i, v := range src[:len(dst)] {
		dst[i] = float64(v)
	}
}

// SetFloat stores v at offset i. A float type rounds to its nearest value. It
// fails if v is out of the type's range, or has a fraction that would be lost.
func (t *Tensor) SetFloat(i int, v float64) error {
	if !t.setFloat(i, v) {
		return t.misfit(formatFloat(v, 64))
	}
	return nil
}

// SetInt stores v at offset i. It fails if v is out of the type's range.
func (t *Tensor) SetInt(i int, v int64) error {
	if !t.setSigned(i, v) {
		return t.misfit(fmt.Sprint(v))
	}
	return nil
}

// Spread stores the element at offset i in every element.
func (t *Tensor) Spread(i int) {
	width := t.dtype.Bits() / 8
	switch {
	case t.dtype == String:
		for j := range t.strings {
			t.strings[j] = t.strings[i]
		}
	case width == 0:
		for j := range t.len {
			t.setBits(j, t.bitsAt(i))
		}
	default:
		for filled := copy(t.data, t.data[i*width:(i+1)*width]); filled < len(t.data); {
			filled += copy(t.data[filled:], t.data[:filled])
		}
	}
}

func (t *Tensor) misfit(value string) error {
	d := t.dtype
	switch {
	case d == Bool:
		return fmt.Errorf("%s does not fit bool, which holds true and false, or 1 and 0", value)
	case d.IsSigned():
		low := int64(-1) << (d.Bits() - 1)
		return fmt.Errorf("%s does not fit %v, which holds whole numbers from %d to %d", value, d, low, ^low)
	case d.IsInteger():
		return fmt.Errorf("%s does not fit %v, which holds whole numbers from 0 to %d", value, d, uint64(math.MaxUint64)>>(64-d.Bits()))
	case d == Float8E8M0:
		return fmt.Errorf("%s does not fit %v, which holds positive powers of two", value, d)
	case d.IsFloat() && d.Bits() <= 16:
		m := &minifloats[d]
		return fmt.Errorf("%s does not fit %v, which holds numbers up to ±%g", value, d, m.decode(m.largest))
	default:
		return fmt.Errorf("%s does not fit %v", value, d)
	}
}

func (t *Tensor) setFloat(i int, v float64) bool {
	switch d := t.dtype; {
	case d == String:
		return false
	case d.IsComplex():
		return t.setComplex(i, complex(v, 0))
	case d == Float64:
		t.setBits(i, math.Float64bits(v))
	case d == Float32:
		if overflowsFloat32(v) {
			return false
		}
		t.setBits(i, uint64(math.Float32bits(float32(v))))
	case d.IsFloat():
		code, ok := minifloats[d].encode(v)
		if !ok {
			return false
		}
		t.setBits(i, code)
	case v != math.Trunc(v) || v < -0x1p63 || v >= 0x1p64:
		return false
	case v < 0:
		return t.setSigned(i, int64(v))
	default:
		return t.setUnsigned(i, uint64(v))
	}
	return true
}

func overflowsFloat32(v float64) bool {
	return math.IsInf(float64(float32(v)), 0) && !math.IsInf(v, 0)
}

func (t *Tensor) setSigned(i int, v int64) bool {
	switch d := t.dtype; {
	case v >= 0:
		return t.setUnsigned(i, uint64(v))
	case d.IsFloat() || d.IsComplex():
		return t.setFloat(i, float64(v))
	case !d.IsSigned() || v>>(d.Bits()-1) != -1:
		return false
	}
	t.setBits(i, uint64(v))
	return true
}

func (t *Tensor) setUnsigned(i int, v uint64) bool {
	room := t.dtype.Bits()
	switch d := t.dtype; {
	case d == Bool:
		room = 1
	case d.IsSigned():
		room--
	case !d.IsInteger():
		return t.setFloat(i, float64(v))
	}
	if v>>room != 0 {
		return false
	}
	t.setBits(i, v)
	return true
}

func (t *Tensor) setComplex(i int, v complex128) bool {
	switch t.dtype {
	case Complex128:
		reinterpret[complex128](t.data)[i] = v
	case Complex64:
		if overflowsFloat32(real(v)) || overflowsFloat32(imag(v)) {
			return false
		}
		reinterpret[complex64](t.data)[i] = complex64(v)
	default:
		return imag(v) == 0 && t.setFloat(i, real(v))
	}
	return true
}

func (t *Tensor) complexAt(i int) complex128 {
	if t.dtype == Complex64 {
		return complex128(reinterpret[complex64](t.data)[i])
	}
	return reinterpret[complex128](t.data)[i]
}

func (t *Tensor) signedAt(i int) int64 {
	unused := 64 - t.dtype.Bits()
	return int64(t.bitsAt(i)) << unused >> unused
}

func (t *Tensor) unsignedAt(i int) uint64 {
	if t.dtype == Bool {
		return min(t.bitsAt(i), 1)
	}
	return t.bitsAt(i)
}

func (t *Tensor) bitsAt(i int) uint64 {
	switch bits := t.dtype.Bits(); bits {
	case 64:
		return reinterpret[uint64](t.data)[i]
	case 32:
		return uint64(reinterpret[uint32](t.data)[i])
	case 16:
		return uint64(reinterpret[uint16](t.data)[i])
	default:
		return uint64(t.data[i*bits/8]) >> (i * bits % 8) & (1<<bits - 1)
	}
}

func (t *Tensor) setBits(i int, code uint64) {
	switch bits := t.dtype.Bits(); bits {
	case 64:
		reinterpret[uint64](t.data)[i] = code
	case 32:
		reinterpret[uint32](t.data)[i] = uint32(code)
	case 16:
		reinterpret[uint16](t.data)[i] = uint16(code)
	default:
		shift := i * bits % 8
		mask := byte((1<<bits - 1) << shift)
		t.data[i*bits/8] = t.data[i*bits/8]&^mask | byte(code<<shift)&mask
	}
}

// Cast returns a copy of t with another element type. Floats round to the
// nearest value; an element that would overflow or lose its fraction is an
// error. Strings are parsed and printed as by [Tensor.SetText] and [Tensor.Text].
func (t *Tensor) Cast(dtype DType) (*Tensor, error) {
	if dtype == t.dtype {
		return t.Clone(), nil
	}
	cast, err := New(dtype, t.shape)
	if err != nil {
		return nil, err
	}
	for i := range t.len {
		if err := cast.setFrom(i, t); err != nil {
			return nil, fmt.Errorf("element %v: %w", t.shape.Index(i), err)
		}
	}
	return cast, nil
}

func (t *Tensor) setFrom(i int, src *Tensor) error {
	var ok bool
	switch from := src.dtype; {
	case from == String || t.dtype == String:
		return t.SetText(i, src.Text(i))
	case from.IsComplex():
		ok = t.setComplex(i, src.complexAt(i))
	case from.IsFloat():
		ok = t.setFloat(i, src.Float(i))
	case from.IsSigned():
		ok = t.setSigned(i, src.signedAt(i))
	default:
		ok = t.setUnsigned(i, src.unsignedAt(i))
	}
	if !ok {
		return t.misfit(src.Text(i))
	}
	return nil
}
