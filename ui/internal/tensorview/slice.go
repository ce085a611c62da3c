package tensorview

import (
	"slices"
	"strconv"

	"github.com/tensorscope/tensorscope/tensor"
)

const noAxis = -1

// slicing is how a tensor of any rank is cut down to what a view can show.
type slicing struct {
	shape tensor.Shape
	// A table or heat map shows rowAxis and columnAxis; a plot runs along lineAxis.
	rowAxis, columnAxis, lineAxis int
	// index is the position on the other axes.
	index []int
}

// longAxes returns the axes that have more than one position.
func longAxes(shape tensor.Shape) (axes []int) {
	for axis, size := range shape {
		if size > 1 {
			axes = append(axes, axis)
		}
	}
	return axes
}

// newSlicing shows the last two long axes, or the two before what look like
// channels at the end.
func newSlicing(shape tensor.Shape) slicing {
	const shortLine = 16
	s := slicing{shape: shape, rowAxis: noAxis, columnAxis: noAxis, lineAxis: noAxis, index: make([]int, len(shape))}
	axes := longAxes(shape)
	if n := len(axes); n > 2 && endsInChannels(shape[axes[n-3]], shape[axes[n-2]], shape[axes[n-1]]) {
		axes = axes[:n-1]
	}
	switch n := len(axes); n {
	case 0:
	case 1:
		s.rowAxis, s.lineAxis = axes[0], axes[0]
	default:
		s.rowAxis, s.columnAxis, s.lineAxis = axes[n-2], axes[n-1], axes[n-1]
		if shape[s.columnAxis] < min(shortLine, shape[s.rowAxis]) {
			s.lineAxis = s.rowAxis
		}
	}
	return s
}

// endsInChannels takes the squarer pair of axes for the picture.
func endsInChannels(a, b, c int) bool {
	const leastSide = 8
	stretch := func(x, y int) float64 { return float64(max(x, y)) / float64(min(x, y)) }
	return min(a, b) >= leastSide && stretch(a, b) < stretch(b, c)
}

// plane is rows and columns of a tensor's elements.
type plane struct {
	tensor                  *tensor.Tensor
	rows, columns           int
	base                    int
	rowStride, columnStride int
	// keys name the rows of a map; nil for a tensor.
	keys *tensor.Tensor
}

func (s slicing) plane(t *tensor.Tensor, rowAxis, columnAxis int) plane {
	p := plane{tensor: t, rows: 1, columns: 1}
	for axis, stride := range s.shape.Strides() {
		switch axis {
		case rowAxis:
			p.rows, p.rowStride = s.shape[axis], stride
		case columnAxis:
			p.columns, p.columnStride = s.shape[axis], stride
		default:
			p.base += s.index[axis] * stride
		}
	}
	return p
}

// otherAxes returns the long axes that are not among shown.
func (s slicing) otherAxes(shown ...int) []int {
	return slices.DeleteFunc(longAxes(s.shape), func(axis int) bool { return slices.Contains(shown, axis) })
}

// cell is a place in a plane.
type cell struct{ row, column int }

func (p plane) offset(c cell) int { return p.base + c.row*p.rowStride + c.column*p.columnStride }

func (p plane) clamp(c cell) cell {
	return cell{min(max(c.row, 0), p.rows-1), min(max(c.column, 0), p.columns-1)}
}

func (p plane) rowLabel(row int) string {
	if p.keys != nil {
		return p.keys.Text(row)
	}
	return strconv.Itoa(row)
}

// address gives a cell's index on every axis, or its key.
func (p plane) address(c cell) string {
	if p.keys != nil {
		return p.keys.Text(c.row)
	}
	return p.tensor.Shape().Index(p.offset(c)).String()
}

// describe gives a cell's address and exact value.
func (p plane) describe(c cell) string { return p.address(c) + "  " + p.tensor.Text(p.offset(c)) }

// block is the cells from first to last, both included.
type block struct{ first, last cell }

func blockOf(a, b cell) block {
	return block{cell{min(a.row, b.row), min(a.column, b.column)}, cell{max(a.row, b.row), max(a.column, b.column)}}
}

func (b block) rows() int    { return b.last.row - b.first.row + 1 }
func (b block) columns() int { return b.last.column - b.first.column + 1 }
