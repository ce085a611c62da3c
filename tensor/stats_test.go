package tensor_test

import (
	"math"
	"testing"

	"github.com/tensorscope/tensorscope/internal/testkit"
	"github.com/tensorscope/tensorscope/internal/testkit/check"
	"github.com/tensorscope/tensorscope/tensor"
)

func TestStats(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	check.Equal(t, testkit.Vector(nan, 4, 2, 4, 4, inf, 5, 5, 9, 7, -inf).Stats(),
		tensor.Stats{Finite: 8, NaN: 1, Inf: 2, Min: 2, Max: 9, Mean: 5, Std: 2, MinAt: 2, MaxAt: 8})
	check.Equal(t, testkit.Vector(nan).Stats(), tensor.Stats{NaN: 1})
	check.Equal(t, testkit.Vector[float32]().Stats(), tensor.Stats{})
	check.Equal(t, testkit.Vector("a").Stats(), tensor.Stats{})
	check.Equal(t, testkit.Vector(math.MaxFloat64, math.MaxFloat64).Stats().Mean, math.MaxFloat64)

	large := testkit.Vector[int64](1<<60+1, 1<<60+2, 1<<60).Stats()
	check.Equal(t, [2]int{large.MinAt, large.MaxAt}, [2]int{2, 1})
}

// The expected values are the closed forms for 0, 1, … n-1, far from zero.
func TestStatsOverManyChunks(t *testing.T) {
	const n, offset = 1_000_000, 1e9
	values := make([]float64, n+1)
	for i := range n {
		values[i] = offset + float64(i)
	}
	values[n] = math.NaN()
	long := testkit.Vector(values...)
	stats := long.Stats()
	check.Equal(t, [4]int{stats.Finite, stats.NaN, stats.MinAt, stats.MaxAt}, [4]int{n, 1, 0, n - 1})
	check.OK(t, tensor.Tolerance{Rel: 1e-12}.Match(testkit.Vector(stats.Mean, stats.Std), testkit.Vector(offset+(n-1)/2.0, math.Sqrt((n*n-1)/12.0))))
	check.Equal(t, long.Histogram(4, stats.Min, stats.Max), []int{n / 4, n / 4, n / 4, n / 4})
}

func TestHistogramEdges(t *testing.T) {
	check.Equal(t, testkit.Vector(1.0).Histogram(0, 0, 1), nil)
	check.Equal(t, testkit.Vector(1.0).Histogram(4, math.Inf(-1), 1), nil)
	check.Equal(t, testkit.Vector[uint8](3, 3).Histogram(3, 3, 3), []int{0, 2, 0})
	check.Equal(t, testkit.Vector(-math.MaxFloat64, math.MaxFloat64).Histogram(2, -math.MaxFloat64, math.MaxFloat64), []int{1, 1})
	check.Equal(t, testkit.Vector[float32]().Histogram(2, 0, 1), []int{0, 0})
}

func TestMatch(t *testing.T) {
	nan, inf, tol := math.NaN(), math.Inf(1), tensor.Tolerance{Rel: 0.25, Abs: 1}
	check.OK(t, tol.Match(testkit.Vector(126, nan, inf, -1), testkit.Vector(100, nan, inf, 0)))
	// The reference, not the value, scales the tolerance.
	check.Fails(t, tol.Match(testkit.Vector(126.5, 0), testkit.Vector(100.0, 0)), "1 of 2", "[0]", "126.5", "100")
	for _, pair := range [][2]float64{{nan, 0}, {0, nan}, {1e300, inf}, {-inf, inf}} {
		check.Fails(t, tol.Match(testkit.Vector(pair[0]), testkit.Vector(pair[1])), "differ")
	}
	check.Fails(t, tol.Match(testkit.Vector(true), testkit.Vector(false)), "differ")
	check.Fails(t, tol.Match(testkit.Vector[int64](math.MaxInt64), testkit.Vector[int64](math.MinInt64)), "differ")
	check.Fails(t, tensor.Tolerance{}.Match(testkit.Vector[int64](1<<60+1), testkit.Vector[int64](1<<60)), "1152921504606846977")
	check.Fails(t, tol.Match(testkit.Vector[float32](1), testkit.Vector(1.0)), "got float32 1, expected float64 1")

	one := testkit.Vector(1.0)
	check.OK(t, tol.Match(tensor.Optional{Value: one}, one))
	check.OK(t, tol.Match(tensor.Optional{}, nil))
	check.Fails(t, tol.Match(one, tensor.Optional{}), "expected none")
	check.Fails(t, tol.Match(tensor.Sequence{one, one}, tensor.Sequence{one, testkit.Vector(9.0)}), "item 1")
	ab := tensor.Map{Keys: testkit.Vector("a", "b"), Values: testkit.Vector(1.0, 50)}
	check.OK(t, tol.Match(ab, tensor.Map{Keys: testkit.Vector("b", "a"), Values: testkit.Vector(50.0, 1)}))
	check.Fails(t, tol.Match(ab, tensor.Map{Keys: testkit.Vector("a", "c"), Values: ab.Values}), `"c" is missing`)
}
