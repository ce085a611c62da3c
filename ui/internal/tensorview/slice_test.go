package tensorview

import (
	"image/color"
	"math"
	"testing"

	"github.com/tensorscope/tensorscope/internal/testkit"
	"github.com/tensorscope/tensorscope/internal/testkit/check"
	"github.com/tensorscope/tensorscope/tensor"
)

func TestTheAxesShownFirst(t *testing.T) {
	for want, shape := range map[[3]int]tensor.Shape{
		{-1, -1, -1}: {1, 1},
		{1, -1, 1}:   {1, 1000, 1, 1},
		{2, 3, 3}:    {1, 3, 224, 224},
		{1, 2, 2}:    {1, 257, 257, 21},
		{2, 3, 2}:    {1, 512, 7, 5},
		{1, 2, 1}:    {1, 4420, 2},
	} {
		s := newSlicing(shape)
		check.Equal(t, [3]int{s.rowAxis, s.columnAxis, s.lineAxis}, want)
	}
}

func TestEditsFollowTheAxesInView(t *testing.T) {
	cube := testkit.Tensor[int8](tensor.Shape{2, 2, 2}, 0, 1, 2, 3, 4, 5, 6, 7)
	s := newSlicing(cube.Shape())
	s.index[1] = 1
	p := s.plane(cube, 2, 0)
	all := block{last: cell{1, 1}}
	check.Equal(t, check.Must(p.copyText(all)), "2\t6\n3\t7")
	check.OK(t, p.paste(all, "-1 -2\n-3 -4")(cube))
	check.Equal(t, testkit.Text(cube), "int8 2×2×2: 0 1 -1 -3 4 5 -2 -4")

	vector := testkit.Vector[int8](0, 0, 0)
	check.OK(t, newSlicing(vector.Shape()).plane(vector, 0, noAxis).paste(block{cell{1, 0}, cell{1, 0}}, "8, 9")(vector))
	check.Equal(t, testkit.Text(vector), "int8 3: 0 8 9")
	check.Fails(t, p.fill(all, "1")(vector), "became 3")
}

func TestReducingKeepsPeaksAndNaNs(t *testing.T) {
	values := make([]float64, 1000)
	values[3], values[998] = 50, math.NaN()
	line := testkit.Vector(values...)
	r := reduce(t.Context(), newSlicing(line.Shape()).plane(line, 0, noAxis), 10, 10)
	check.Equal(t, [2]int{r.rows, r.columns}, [2]int{10, 1})
	check.Equal(t, r.buckets[0].span, span{0, 50})
	check.Equal(t, r.image().RGBAAt(0, 9), nanColor)
	check.Equal(t, r.image().RGBAAt(0, 8), color.RGBA{R: 68, G: 1, B: 84, A: 255})
}

func TestTicks(t *testing.T) {
	check.Equal(t, span{-3, 17}.ticks(4), []float64{0, 5, 10, 15})
	check.Equal(t, span{2, 2}.ticks(4), []float64{2})
	check.Equal(t, len(span{-math.MaxFloat64, math.MaxFloat64}.ticks(4)), 3)
}

func TestTheThumbReachesBothEnds(t *testing.T) {
	long := track{start: 24, length: 500, inView: 20, total: 100_000_000}
	check.Equal(t, long.firstAt(24), 0)
	check.Equal(t, long.firstAt(24+500-leastThumb), 100_000_000-20)
}
