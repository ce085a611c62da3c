package tensorview

import (
	"context"
	"image"
	"math"
)

// bucket stands for the elements that fall on one pixel, so that a plot loses no
// peak, and no view a NaN, when there are more elements than pixels.
type bucket struct {
	span
	nan, inf bool
	mean     float64
	finite   int
}

// standout is the value that a heat map shows for the bucket.
func (b bucket) standout() float64 {
	switch {
	case b.nan:
		return math.NaN()
	case b.inf:
		return math.Inf(1)
	default:
		return min(max(b.mean, b.low), b.high)
	}
}

// reduction is a plane in at most a given number of rows and columns of buckets.
type reduction struct {
	rows, columns int
	buckets       []bucket
	all           bucket
}

// reduce reads every element of p. Its result is incomplete if ctx has ended.
func reduce(ctx context.Context, p plane, rows, columns int) reduction {
	r := reduction{rows: max(min(rows, p.rows), 1), columns: max(min(columns, p.columns), 1), all: bucket{span: emptySpan}}
	r.buckets = make([]bucket, r.rows*r.columns)
	for i := range r.buckets {
		if i%r.columns == 0 && ctx.Err() != nil {
			break
		}
		b := bucket{span: emptySpan}
		y, x := i/r.columns, i%r.columns
		for row := y * p.rows / r.rows; row < (y+1)*p.rows/r.rows; row++ {
			for column := x * p.columns / r.columns; column < (x+1)*p.columns/r.columns; column++ {
				b.add(p.tensor.Float(p.offset(cell{row, column})))
			}
		}
		r.buckets[i] = b
		r.all = bucket{span: span{min(r.all.low, b.low), max(r.all.high, b.high)}, nan: r.all.nan || b.nan, inf: r.all.inf || b.inf}
	}
	return r
}

func (b *bucket) add(v float64) {
	switch {
	case math.IsNaN(v):
		b.nan = true
	case math.IsInf(v, 0):
		b.inf = true
	default:
		b.finite++
		b.span, b.mean = b.including(v), b.mean+(v/float64(b.finite)-b.mean/float64(b.finite))
	}
}

func (r reduction) image() *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, r.columns, r.rows))
	for i, b := range r.buckets {
		picture.SetRGBA(i%r.columns, i/r.columns, colorOf(b.standout(), r.all.span))
	}
	return picture
}
