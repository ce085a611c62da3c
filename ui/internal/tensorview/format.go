package tensorview

import (
	"math"
	"strconv"

	"github.com/tensorscope/tensorscope/tensor"
	"github.com/tensorscope/tensorscope/ui/internal/kit"
)

// brief writes a number in at most ten characters.
func brief(v float64) string {
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return "NaN"
	case math.IsInf(v, 0):
		return strconv.FormatFloat(v, 'g', -1, 64)
	case v == math.Trunc(v) && size < 1e9:
		return strconv.FormatFloat(v, 'f', 0, 64)
	case size < 1e-3 || size >= 1e7:
		return strconv.FormatFloat(v, 'e', 2, 64)
	case size >= 1e3:
		return strconv.FormatFloat(v, 'f', 1, 64)
	default:
		return strconv.FormatFloat(v, 'f', 4, 64)
	}
}

// briefElement rounds floats only. Integers are always exact.
func briefElement(t *tensor.Tensor, i int) string {
	if t.DType().IsFloat() {
		return brief(t.Float(i))
	}
	return kit.OneLine(t.Text(i))
}

func isFinite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// span is a range of finite values. The zero span is not valid; start with emptySpan.
type span struct{ low, high float64 }

var emptySpan = span{math.Inf(1), math.Inf(-1)}

func (s span) empty() bool { return s.low > s.high }

func (s span) including(v float64) span { return span{min(s.low, v), max(s.high, v)} }

// fraction gives 0 at low and 1 at high, or 0.5 if they are equal.
func (s span) fraction(v float64) float64 {
	// Halves keep the widest float64 range finite.
	if width := s.high/2 - s.low/2; width > 0 {
		return (v/2 - s.low/2) / width
	}
	return 0.5
}

// ticks returns about count round values within the span.
func (s span) ticks(count int) (values []float64) {
	rough := s.high/float64(count) - s.low/float64(count)
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	if !(step > 0) || s.low+step == s.low {
		return []float64{s.low}
	}
	for _, factor := range []float64{1, 2, 5, 10} {
		if step*factor >= rough {
			step *= factor
			break
		}
	}
	for i := range count + 1 {
		if v := (math.Ceil(s.low/step) + float64(i)) * step; v <= s.high {
			values = append(values, v+0) // adding zero drops the sign of minus zero
		}
	}
	return values
}

func tickText(v float64) string { return strconv.FormatFloat(v, 'g', 8, 64) }
