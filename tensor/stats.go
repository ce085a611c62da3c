package tensor

import (
	"math"
	"runtime"
	"sync"
)

// Stats summarises a tensor's elements as [Tensor.Float] gives them.
type Stats struct {
	Finite, NaN, Inf int
	// These cover the finite elements, and are zero if there are none. Std is
	// the population deviation.
	Min, Max, Mean, Std float64
	// MinAt and MaxAt are the first offsets of the extremes. They are exact
	// also for integers that a float64 cannot tell apart.
	MinAt, MaxAt int
}

// chunkLen floats stay in the L1 cache between passes.
const chunkLen = 2048

// Stats reads every element, on all cores. It is zero for strings.
func (t *Tensor) Stats() Stats {
	if t.dtype == String {
		return Stats{}
	}
	parts := make([]Stats, t.partCount())
	t.eachChunk(len(parts), func(part, start int, chunk []float64) {
		parts[part].merge(chunkStats(chunk, start))
	})
	var total Stats
	for _, part := range parts {
		total.merge(part)
	}
	switch t.dtype {
	case Int64:
		total.MinAt, total.MaxAt = extremes(reinterpret[int64](t.data))
	case Uint64:
		total.MinAt, total.MaxAt = extremes(reinterpret[uint64](t.data))
	default:
	}
	return total
}

func chunkStats(chunk []float64, start int) Stats {
	var s Stats
	low, high, sum := math.Inf(1), math.Inf(-1), 0.0
	for i, v := range chunk {
		if !isFinite(v) {
			if math.IsNaN(v) {
				s.NaN++
			} else {
				s.Inf++
			}
			continue
		}
		// Dividing first keeps the sum of the largest float64s finite.
		sum += v * (1.0 / chunkLen)
		if v < low {
			low, s.MinAt = v, start+i
		}
		if v > high {
			high, s.MaxAt = v, start+i
		}
	}
	if s.Finite = len(chunk) - s.NaN - s.Inf; s.Finite == 0 {
		return s
	}
	mean := min(max(sum/float64(s.Finite)*chunkLen, low), high)
	squares := 0.0
	for _, v := range chunk {
		if isFinite(v) {
			squares += (v - mean) * (v - mean)
		}
	}
	s.Min, s.Max, s.Mean, s.Std = low, high, mean, math.Sqrt(squares/float64(s.Finite))
	return s
}

// merge adds the statistics of elements that come after s's.
func (s *Stats) merge(next Stats) {
	next.NaN += s.NaN
	next.Inf += s.Inf
	if s.Finite == 0 {
		*s = next
		return
	}
	s.NaN, s.Inf = next.NaN, next.Inf
	if next.Finite == 0 {
		return
	}
	if next.Min < s.Min {
		s.Min, s.MinAt = next.Min, next.MinAt
	}
	if next.Max > s.Max {
		s.Max, s.MaxAt = next.Max, next.MaxAt
	}
	s.Finite += next.Finite
	share := float64(next.Finite) / float64(s.Finite)
	gap := next.Mean - s.Mean
	s.Std = math.Sqrt((1-share)*s.Std*s.Std + share*next.Std*next.Std + share*(1-share)*gap*gap)
	s.Mean = min(max((1-share)*s.Mean+share*next.Mean, s.Min), s.Max)
}

func extremes[T int64 | uint64](values []T) (minAt, maxAt int) {
	for i, v := range values {
		if v < values[minAt] {
			minAt = i
		}
		if v > values[maxAt] {
			maxAt = i
		}
	}
	return minAt, maxAt
}

// Histogram counts the elements in each of bins equal steps from low to high,
// both included. If low equals high, they fall in the middle bin. It is nil
// unless there is a bin, and both ends are finite.
func (t *Tensor) Histogram(bins int, low, high float64) []int {
	if bins < 1 || !isFinite(low) || !isFinite(high) {
		return nil
	}
	// Halves keep the width of the widest float64 range finite.
	scale, first := float64(bins)/(high/2-low/2), 0.0
	if !isFinite(scale) {
		scale, first = 0, float64(bins/2)
	}
	parts := make([][]int, t.partCount())
	for part := range parts {
		parts[part] = make([]int, bins)
	}
	t.eachChunk(len(parts), func(part, _ int, chunk []float64) {
		counts := parts[part]
		for _, v := range chunk {
			if v >= low && v <= high {
				counts[min(int((v/2-low/2)*scale+first), bins-1)]++
			}
		}
	})
	for _, counts := range parts[1:] {
		for bin, count := range counts {
			parts[0][bin] += count
		}
	}
	return parts[0]
}

func isFinite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// partCount depends on the length alone, so that rounding is the same on every
// machine.
func (t *Tensor) partCount() int { return min(1+t.len>>18, 64) }

// eachChunk splits t into parts that are visited in parallel, each in order.
func (t *Tensor) eachChunk(parts int, visit func(part, start int, chunk []float64)) {
	var group sync.WaitGroup
	workers := min(parts, runtime.GOMAXPROCS(0))
	for worker := range workers {
		group.Go(func() {
			buffer := make([]float64, min(chunkLen, t.len))
			for part := worker; part < parts; part += workers {
				end := t.len * (part + 1) / parts
				for start := t.len * part / parts; start < end; start += chunkLen {
					chunk := buffer[:min(chunkLen, end-start)]
					t.ReadFloats(chunk, start)
					visit(part, start, chunk)
				}
			}
		})
	}
	group.Wait()
}
