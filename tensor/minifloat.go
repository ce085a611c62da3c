package tensor

import "math"

// minifloat describes a float type of at most 16 bits.
type minifloat struct {
	exponentBits, mantissaBits, bias int

	largest     uint64 // the code of the largest finite value
	nan         uint64 // the code written for NaN; 0 if the type has none
	hasInfinity bool   // the code after largest
	unsigned    bool   // powers of two only: no sign and no zero
}

var minifloats = [...]minifloat{
	Float4E2M1:     {exponentBits: 2, mantissaBits: 1, bias: 1, largest: 0x7},
	Float8E4M3FN:   {exponentBits: 4, mantissaBits: 3, bias: 7, largest: 0x7e, nan: 0x7f},
	Float8E4M3FNUZ: {exponentBits: 4, mantissaBits: 3, bias: 8, largest: 0x7f, nan: 0x80},
	Float8E5M2:     {exponentBits: 5, mantissaBits: 2, bias: 15, largest: 0x7b, nan: 0x7e, hasInfinity: true},
	Float8E5M2FNUZ: {exponentBits: 5, mantissaBits: 2, bias: 16, largest: 0x7f, nan: 0x80},
	Float8E8M0:     {exponentBits: 8, bias: 127, largest: 0xfe, nan: 0xff, unsigned: true},
	Float16:        {exponentBits: 5, mantissaBits: 10, bias: 15, largest: 0x7bff, nan: 0x7e00, hasInfinity: true},
	BFloat16:       {exponentBits: 8, mantissaBits: 7, bias: 127, largest: 0x7f7f, nan: 0x7fc0, hasInfinity: true},
}

func (m *minifloat) signBit() uint64 { return 1 << (m.exponentBits + m.mantissaBits) }

func (m *minifloat) decode(code uint64) float64 {
	magnitude := code &^ m.signBit()
	exponent := int(magnitude >> m.mantissaBits)
	mantissa := magnitude & (1<<m.mantissaBits - 1)
	var v float64
	switch {
	case m.hasInfinity && magnitude == m.largest+1:
		v = math.Inf(1)
	case magnitude > m.largest || m.nan != 0 && code == m.nan:
		return math.NaN()
	case exponent == 0 && !m.unsigned:
		v = math.Ldexp(float64(mantissa), 1-m.bias-m.mantissaBits)
	default:
		v = math.Ldexp(float64(mantissa|1<<m.mantissaBits), exponent-m.bias-m.mantissaBits)
	}
	if magnitude != code {
		return -v
	}
	return v
}

// encode rounds once, to the nearest value with ties to even; going through
// float32 would round twice. It reports false if the type has no such value.
func (m *minifloat) encode(v float64) (code uint64, ok bool) {
	switch {
	case math.IsNaN(v):
		return m.nan, m.nan != 0
	case m.unsigned:
		return m.encodePower(v)
	case math.IsInf(v, 0):
		code, ok = m.largest+1, m.hasInfinity
	case v != 0:
		exponent := max(math.Ilogb(v), 1-m.bias)
		// A mantissa that rounds up to the next power of two carries into the exponent.
		mantissa := math.RoundToEven(math.Ldexp(math.Abs(v), m.mantissaBits-exponent))
		code = uint64(exponent+m.bias-1)<<m.mantissaBits + uint64(mantissa)
		ok = code <= m.largest
	default:
		ok = true
	}
	// Where the code of minus zero means NaN, zero has no sign.
	if math.Signbit(v) && (code != 0 || m.nan != m.signBit()) {
		code |= m.signBit()
	}
	return code, ok
}

func (m *minifloat) encodePower(v float64) (code uint64, ok bool) {
	if v <= 0 || math.IsInf(v, 0) {
		return 0, false
	}
	fraction, exponent := math.Frexp(v)
	if fraction < 0.75 {
		exponent--
	}
	exponent += m.bias
	return uint64(exponent), exponent >= 0 && uint64(exponent) <= m.largest
}
