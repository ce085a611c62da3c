package tensor

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"
)

// Tolerance says when an element matches its reference:
// |got − reference| ≤ Abs + Rel·|reference|. NaN matches NaN, an infinity
// matches itself, and strings and bools must be equal.
type Tolerance struct {
	Rel, Abs float64
}

// Match returns nil if got matches reference, and otherwise says how they differ.
func (tol Tolerance) Match(got, reference Value) error {
	got, reference = Unwrap(got), Unwrap(reference)
	switch want := reference.(type) {
	case *Tensor:
		if t, ok := got.(*Tensor); ok && t.dtype == want.dtype && slices.Equal(t.shape, want.shape) {
			return tol.matchElements(t, want)
		}
	case Sequence:
		if s, ok := got.(Sequence); ok && len(s) == len(want) {
			return tol.matchItems(s, want)
		}
	case Map:
		if m, ok := got.(Map); ok && m.Keys.len == want.Keys.len && m.Values.dtype == want.Values.dtype {
			return tol.matchEntries(m, want)
		}
	default:
		if got == nil {
			return nil
		}
	}
	return fmt.Errorf("got %v, expected %v", Optional{got}, Optional{reference})
}

func (tol Tolerance) matchItems(got, want Sequence) error {
	for i := range want {
		if err := tol.Match(got[i], want[i]); err != nil {
			return fmt.Errorf("item %d: %w", i, err)
		}
	}
	return nil
}

func (tol Tolerance) matchEntries(got, want Map) error {
	offsets := make(map[string]int, got.Keys.len)
	for i := range got.Keys.len {
		offsets[got.Keys.Text(i)] = i
	}
	for j := range want.Keys.len {
		key := want.Keys.Text(j)
		i, found := offsets[key]
		if !found {
			return fmt.Errorf("key %q is missing", key)
		}
		if _, ok := tol.distance(got.Values, i, want.Values, j); !ok {
			return fmt.Errorf("key %q: got %s, expected %s", key, got.Values.Text(i), want.Values.Text(j))
		}
	}
	return nil
}

func (tol Tolerance) matchElements(got, want *Tensor) error {
	differing, worstAt, worst := 0, 0, -1.0
	for i := range want.len {
		if distance, ok := tol.distance(got, i, want, i); !ok {
			differing++
			if distance > worst {
				worst, worstAt = distance, i
			}
		}
	}
	if differing == 0 {
		return nil
	}
	return fmt.Errorf("%d of %d elements differ, most at %v: got %s, expected %s",
		differing, want.len, want.shape.Index(worstAt), got.Text(worstAt), want.Text(worstAt))
}

// distance compares two elements of one type. It is infinite where no number
// measures the difference.
func (tol Tolerance) distance(got *Tensor, i int, want *Tensor, j int) (distance float64, ok bool) {
	switch d := want.dtype; {
	case d == String || d == Bool:
		return math.Inf(1), got.Text(i) == want.Text(j)
	case d.IsSigned():
		a, b := got.signedAt(i), want.signedAt(j)
		distance = float64(uint64(max(a, b) - min(a, b)))
	case d.IsInteger():
		a, b := got.unsignedAt(i), want.unsignedAt(j)
		distance = float64(max(a, b) - min(a, b))
	case d.IsComplex():
		distance = cmplx.Abs(got.complexAt(i) - want.complexAt(j))
	default:
		distance = math.Abs(got.Float(i) - want.Float(j))
	}
	if !isFinite(distance) {
		return math.Inf(1), got.Text(i) == want.Text(j)
	}
	return distance, distance <= tol.Abs+tol.Rel*math.Abs(want.Float(j))
}
