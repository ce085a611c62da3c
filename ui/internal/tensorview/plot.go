package tensorview

import (
	"strconv"

	"fyne.io/fyne/v2"

	"github.com/tensorscope/tensorscope/ui/internal/kit"
)

// plot shows a plane of one column: a few values as bars, more as a line, and
// very many as the band between their extremes.
type plot struct {
	chart
	// bare leaves out the axes, for a preview.
	bare bool
}

const mostBars = 64

func newPlot(bare bool) *plot {
	p := &plot{bare: bare}
	p.Init(p, fyne.NewSize(80, 48), p.draw)
	return p
}

// frame maps values to places on screen.
type frame struct {
	box
	scale span
	count int // of buckets
}

func (f frame) xOf(i int) float32 { return f.x + (float32(i)+0.5)*f.step() }
func (f frame) step() float32     { return f.width / float32(f.count) }

func (f frame) yOf(v float64) float32 {
	return f.y + f.height*float32(1-f.scale.fraction(v))
}

func (p *plot) draw(pen *kit.Pen, size fyne.Size) {
	const left, top, right, bottom = 72, 28, 24, 36
	area := box{left, top, size.Width - left - right, size.Height - top - bottom}
	if p.bare {
		area = box{2, 4, size.Width - 4, size.Height - 8}
	}
	p.need(int(area.width), 1, nil)
	if p.shown.tensor == nil {
		drawMessage(pen, size, "Drawing…")
		return
	}
	f := frame{area, p.reduced.all.span, p.reduced.rows}
	asBars := p.shown.rows <= mostBars
	if asBars || f.scale.empty() {
		f.scale = f.scale.including(0)
	}
	if !p.bare {
		p.drawAxes(pen, f)
		drawLegend(pen, p.reduced.all, f.x+f.width, 6)
	}
	for i, b := range p.reduced.buckets {
		switch {
		case b.nan || b.inf:
			width := min(max(f.step()*0.7, 1.5), 6)
			pen.Fill(colorOf(b.standout(), f.scale), f.xOf(i)-width/2, f.y, width, f.height)
		case asBars:
			width := min(f.step()*0.7, 72)
			from, to := f.yOf(max(b.high, 0)), f.yOf(min(b.low, 0))
			pen.Rect(kit.Accent, f.xOf(i)-width/2, from, width, max(to-from, 1)).CornerRadius = 2
		default:
			p.drawStroke(pen, f, i)
		}
	}
	if across, _, inside := p.pointed(area); inside {
		at := cell{row: int(across * float64(p.shown.rows))}
		x := f.x + (float32(at.row)+0.5)/float32(p.shown.rows)*f.width
		pen.Rect(kit.Muted, x, f.y, 1, f.height)
		pen.Tip(p.shown.describe(at), p.pointer, size)
	}
}

// drawStroke joins bucket i to the one before.
func (p *plot) drawStroke(pen *kit.Pen, f frame, i int) {
	b := p.reduced.buckets[i]
	before := p.reduced.buckets[max(i-1, 0)]
	if before.empty() {
		before = b
	}
	if p.reduced.rows == p.shown.rows && before != b {
		pen.Line(kit.Accent, fyne.NewPos(f.xOf(i-1), f.yOf(before.low)), fyne.NewPos(f.xOf(i), f.yOf(b.low)))
		return
	}
	from, to := f.yOf(max(b.high, before.low)), f.yOf(min(b.low, before.high))
	pen.Rect(kit.Accent, max(f.xOf(i)-f.step(), f.x), from-0.75, f.step()+0.5, to-from+1.5)
}

func (p *plot) drawAxes(pen *kit.Pen, f frame) {
	const labelHeight, labelWidth = 16, 80
	for _, v := range f.scale.ticks(max(int(f.height/56), 2)) {
		pen.Rect(kit.Line, f.x, f.yOf(v), f.width, 1)
		pen.Text(kit.Code.Fit(tickText(v), f.x-12), kit.Code.Aligned(fyne.TextAlignTrailing), 0, f.yOf(v)-labelHeight/2, f.x-8, labelHeight)
	}
	count := p.shown.rows
	label := func(row int, width float32) {
		x := f.x + (float32(row)+0.5)/float32(count)*f.width
		text := kit.Code.Fit(kit.OneLine(p.shown.rowLabel(row)), width)
		pen.Text(text, kit.Code.Aligned(fyne.TextAlignCenter), x-width/2, f.y+f.height+8, width, labelHeight)
	}
	if each := f.width / float32(count); each >= kit.Code.Measure(strconv.Itoa(count)).Width+16 {
		for row := range count {
			label(row, each-2)
		}
		return
	}
	for _, v := range (span{0, float64(count - 1)}).ticks(max(int(f.width/labelWidth), 1)) {
		label(int(v), labelWidth)
	}
}
