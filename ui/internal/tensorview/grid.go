package tensorview

import (
	"math"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/tensorscope/tensorscope/tensor"
	"github.com/tensorscope/tensorscope/ui/internal/kit"
)

const (
	rowHeight   = 24
	cellPad     = 8
	trackWidth  = 12
	leastThumb  = 28
	widestLabel = 220
)

// grid shows a plane as cells. It draws only those in view, and keeps its place
// in whole cells: Fyne's table counts pixels in float32, which drifts at a
// million rows.
type grid struct {
	kit.Drawing
	plane plane
	// stats are of the whole tensor, and zero until they are known.
	stats tensor.Stats

	corner         cell // the first in view
	cursor, anchor cell
	focused, shift bool
	drag           dragKind
	grab           float32 // where the thumb is held
	wheel          fyne.Delta

	onSelect   func()
	onType     func(text string)
	onOpen     func()
	onClear    func()
	onShortcut func(fyne.Shortcut)
}

func newGrid() *grid {
	g := &grid{}
	g.Init(g, fyne.NewSize(200, 4*rowHeight), g.draw)
	return g
}

// setPlane keeps the place and the selection if the new plane is of the same size.
func (g *grid) setPlane(p plane) {
	if p.rows != g.plane.rows || p.columns != g.plane.columns {
		g.corner, g.cursor, g.anchor = cell{}, cell{}, cell{}
	}
	g.plane = p
	g.Refresh()
}

func (g *grid) selection() block { return blockOf(g.anchor, g.cursor) }

// geometry is how the cells lie in the grid's present size.
type geometry struct {
	cells         box
	columnWidth   float32
	rows, columns int // in view
}

func (g *grid) geometry() geometry {
	p, size := g.plane, g.Size()
	labelWidth := kit.Code.Measure(strconv.Itoa(p.rows)).Width
	if p.keys != nil {
		for row := range min(p.rows, 100) {
			labelWidth = max(labelWidth, kit.Code.Measure(kit.OneLine(p.rowLabel(row))).Width)
		}
	}
	labelWidth = min(max(labelWidth+2*cellPad, 40), widestLabel)
	m := geometry{cells: box{labelWidth, rowHeight, size.Width - labelWidth - trackWidth, size.Height - rowHeight - trackWidth}}
	least := kit.Number.Measure("0").Width*float32(g.cellCharacters()) + 2*cellPad
	m.rows = min(max(int(m.cells.height/rowHeight), 1), p.rows)
	m.columns = min(max(int(m.cells.width/least), 1), p.columns)
	m.columnWidth = m.cells.width / float32(m.columns)
	if g.hasBars() {
		m.columnWidth = min(m.columnWidth, least+2*cellPad)
	}
	return m
}

// hasBars is true for a single column of numbers, which leaves room for them.
func (g *grid) hasBars() bool { return g.plane.columns == 1 && g.plane.tensor.DType() != tensor.String }

func (g *grid) cellCharacters() int {
	t := g.plane.tensor
	widestHeading := len(strconv.Itoa(g.plane.columns))
	switch dtype := t.DType(); {
	case dtype == tensor.String:
		return 20
	case dtype.IsComplex():
		return 26
	case dtype.IsInteger() && g.stats.Finite > 0:
		return max(len(t.Text(g.stats.MinAt)), len(t.Text(g.stats.MaxAt)), widestHeading, 4)
	case dtype == tensor.Bool:
		return max(widestHeading, 5)
	default:
		return max(widestHeading, 9)
	}
}

func (g *grid) scrollTo(corner cell) {
	m := g.geometry()
	g.corner = cell{min(max(corner.row, 0), g.plane.rows-m.rows), min(max(corner.column, 0), g.plane.columns-m.columns)}
}

func (g *grid) draw(pen *kit.Pen, size fyne.Size) {
	if g.plane.tensor == nil {
		return
	}
	g.scrollTo(g.corner)
	m := g.geometry()
	right := m.cells.x + m.cells.width
	heading := kit.Code.Aligned(fyne.TextAlignTrailing)
	g.drawSelection(pen, m)
	for c := range m.columns {
		text, style := strconv.Itoa(g.corner.column+c), heading
		if g.plane.columns == 1 {
			text = "value"
		}
		if g.plane.tensor.DType() == tensor.String {
			style = kit.Code
		}
		pen.Text(text, style, m.cells.x+float32(c)*m.columnWidth+cellPad, 0, m.columnWidth-2*cellPad, rowHeight)
	}
	for r := range m.rows {
		y := m.cells.y + float32(r)*rowHeight
		label := heading.Fit(kit.OneLine(g.plane.rowLabel(g.corner.row+r)), m.cells.x-2*cellPad)
		pen.Text(label, heading, 0, y, m.cells.x-cellPad, rowHeight)
		pen.Rect(kit.Line, 0, y, right, 1)
		for c := range m.columns {
			g.drawCell(pen, cell{g.corner.row + r, g.corner.column + c}, box{m.cells.x + float32(c)*m.columnWidth, y, m.columnWidth, rowHeight}, right)
		}
	}
	bottom := m.cells.y + float32(m.rows)*rowHeight
	pen.Rect(kit.Line, 0, bottom, right, 1)
	pen.Rect(kit.Line, m.cells.x, 0, 1, bottom)

	if track := g.rowTrack(m); track.needed() {
		pen.Rect(theme.ColorNameScrollBar, size.Width-trackWidth+3, track.thumbStart(), trackWidth-6, track.thumbLength()).CornerRadius = 3
	}
	if track := g.columnTrack(m); track.needed() {
		pen.Rect(theme.ColorNameScrollBar, track.thumbStart(), size.Height-trackWidth+3, track.thumbLength(), trackWidth-6).CornerRadius = 3
	}
}

func (g *grid) drawSelection(pen *kit.Pen, m geometry) {
	inView := func(b block) (box, bool) {
		top, left := max(b.first.row-g.corner.row, 0), max(b.first.column-g.corner.column, 0)
		rows, columns := min(b.last.row-g.corner.row+1, m.rows)-top, min(b.last.column-g.corner.column+1, m.columns)-left
		return box{m.cells.x + float32(left)*m.columnWidth, m.cells.y + float32(top)*rowHeight, float32(columns) * m.columnWidth, float32(rows) * rowHeight},
			rows > 0 && columns > 0
	}
	if b, shown := inView(g.selection()); shown {
		pen.Rect(kit.AccentWash, b.x, b.y, b.width, b.height)
	}
	if b, shown := inView(block{g.cursor, g.cursor}); shown && g.focused {
		pen.Outline(kit.Accent, b.x+1, b.y+1, b.width-1, b.height-1)
	}
}

func (g *grid) drawCell(pen *kit.Pen, at cell, b box, right float32) {
	t, offset := g.plane.tensor, g.plane.offset(at)
	text, v := briefElement(t, offset), t.Float(offset)
	style := kit.Number.Aligned(fyne.TextAlignTrailing)
	switch {
	case t.DType() == tensor.String && text == "":
		text, style = `""`, kit.Code
	case t.DType() == tensor.String:
		style = kit.Number
	case !isFinite(v):
		style = style.In(kit.Bad)
	case v == 0:
		style = style.In(kit.Muted)
	}
	pen.Text(style.Fit(text, b.width-cellPad), style, b.x+cellPad, b.y, b.width-2*cellPad, b.height)

	if left := b.x + b.width + 2*cellPad; g.hasBars() && isFinite(v) && v != 0 && g.stats.Finite > 0 && right-left > leastThumb {
		scale, room := span{g.stats.Min, g.stats.Max}.including(0).including(v), float64(right-left-cellPad)
		from, to := scale.fraction(0)*room, scale.fraction(v)*room
		pen.Rect(kit.Accent, left+float32(min(from, to)), b.y+8, float32(max(math.Abs(to-from), 1)), b.height-15).CornerRadius = 2
	}
}

// track is one scroll bar: its extent on screen, and the cells it stands for.
type track struct {
	start, length        float32
	first, inView, total int
}

func (g *grid) rowTrack(m geometry) track {
	return track{m.cells.y, m.cells.height, g.corner.row, m.rows, g.plane.rows}
}

func (g *grid) columnTrack(m geometry) track {
	return track{m.cells.x, m.cells.width, g.corner.column, m.columns, g.plane.columns}
}

func (t track) needed() bool { return t.inView < t.total }

func (t track) thumbLength() float32 {
	return max(t.length*float32(t.inView)/float32(t.total), leastThumb)
}

func (t track) thumbStart() float32 {
	return t.start + (t.length-t.thumbLength())*float32(float64(t.first)/float64(t.total-t.inView))
}

// firstAt is the inverse of thumbStart.
func (t track) firstAt(thumbStart float32) int {
	return int(math.Round(float64((thumbStart-t.start)/(t.length-t.thumbLength())) * float64(t.total-t.inView)))
}

// grabAt is how far along the thumb a press holds it. Beside it, that is its middle.
func (t track) grabAt(position float32) float32 {
	if along := position - t.thumbStart(); along >= 0 && along <= t.thumbLength() {
		return along
	}
	return t.thumbLength() / 2
}
