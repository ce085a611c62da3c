package tensor

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Text returns the element at offset i as short text that [Tensor.SetText]
// reads back to the same value. Non-finite numbers are "NaN", "Infinity" and
// "-Infinity".
func (t *Tensor) Text(i int) string {
	switch d := t.dtype; {
	case d == String:
		return t.strings[i]
	case d == Bool:
		return strconv.FormatBool(t.unsignedAt(i) == 1)
	case d.IsComplex():
		return strings.Trim(strconv.FormatComplex(t.complexAt(i), 'g', -1, d.Bits()), "()")
	case d.IsSigned():
		return strconv.FormatInt(t.signedAt(i), 10)
	case d.IsInteger():
		return strconv.FormatUint(t.unsignedAt(i), 10)
	default:
		// Every narrower float is exactly a float32.
		return formatFloat(t.Float(i), max(d.Bits(), 32))
	}
}

func formatFloat(v float64, bits int) string {
	switch size := math.Abs(v); {
	case math.IsInf(v, 1):
		return "Infinity"
	case math.IsInf(v, -1):
		return "-Infinity"
	case size >= 1e-4 && size < 1e15:
		return strconv.FormatFloat(v, 'f', -1, bits)
	default:
		return strconv.FormatFloat(v, 'g', -1, bits)
	}
}

// SetText parses text and stores it at offset i. Integers are read exactly,
// also when written as "3.0" or "1e3". It fails if the value does not fit.
func (t *Tensor) SetText(i int, text string) error {
	if t.dtype == String {
		t.strings[i] = text
		return nil
	}
	// Text copied from a document has the typographic minus.
	number := strings.ToLower(strings.TrimSpace(strings.ReplaceAll(text, "−", "-")))
	var fits bool
	var err error
	switch d := t.dtype; {
	case d == Bool && (number == "true" || number == "false"):
		reinterpret[bool](t.data)[i], fits = number == "true", true
	case d.IsComplex():
		var v complex128
		v, err = strconv.ParseComplex(strings.ReplaceAll(number, "j", "i"), d.Bits())
		fits = err == nil && t.setComplex(i, v)
	case d.IsFloat():
		var v float64
		bits := 64
		if d == Float32 {
			bits = 32
		}
		v, err = strconv.ParseFloat(number, bits)
		fits = err == nil && t.setFloat(i, v)
	default:
		fits, err = t.setWhole(i, number)
	}
	switch {
	case errors.Is(err, strconv.ErrSyntax) && t.dtype != Bool:
		return fmt.Errorf("%q is not a number", text)
	case !fits:
		return t.misfit(strings.TrimSpace(text))
	}
	return nil
}

func (t *Tensor) setWhole(i int, number string) (fits bool, err error) {
	if v, err := strconv.ParseInt(number, 10, 64); err == nil {
		return t.setSigned(i, v), nil
	}
	// The float only screens the text: an exponent of millions would keep
	// big.Rat busy for minutes.
	rough, err := strconv.ParseFloat(number, 64)
	if size := math.Abs(rough); err != nil || !(size <= 0x1p64) {
		return false, err
	}
	if rough == 0 {
		digits, _, _ := strings.Cut(number, "e")
		return !strings.ContainsAny(digits, "123456789") && t.setSigned(i, 0), nil
	}
	exact, ok := new(big.Rat).SetString(number)
	switch {
	case !ok || !exact.IsInt():
		return false, nil
	case exact.Num().IsInt64():
		return t.setSigned(i, exact.Num().Int64()), nil
	default:
		return exact.Num().IsUint64() && t.setUnsigned(i, exact.Num().Uint64()), nil
	}
}

// NumberText is [Tensor.Text] for the number that [Tensor.Float] stands for: 0
// or 1 for a bool, and the magnitude for a complex element.
func (t *Tensor) NumberText(i int) string {
	if t.dtype == Bool || t.dtype.IsComplex() {
		return formatFloat(t.Float(i), 64)
	}
	return t.Text(i)
}
