package kit

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Drawing is a widget that is drawn anew from its data on each refresh. Embed
// it, and call Init.
type Drawing struct {
	widget.BaseWidget
	outer   fyne.Widget
	minSize fyne.Size
	draw    func(*Pen, fyne.Size)
}

// Init ties the drawing to the widget that embeds it.
func (d *Drawing) Init(outer fyne.Widget, minSize fyne.Size, draw func(*Pen, fyne.Size)) {
	d.outer, d.minSize, d.draw = outer, minSize, draw
	d.ExtendBaseWidget(outer)
}

// NewDrawing returns a drawing that takes no events.
func NewDrawing(minSize fyne.Size, draw func(*Pen, fyne.Size)) *Drawing {
	d := &Drawing{}
	d.Init(d, minSize, draw)
	return d
}

// CreateRenderer implements [fyne.Widget].
func (d *Drawing) CreateRenderer() fyne.WidgetRenderer { return &drawingRenderer{drawing: d} }

type drawingRenderer struct {
	drawing *Drawing
	pen     Pen
}

func (r *drawingRenderer) Destroy()                     {}
func (r *drawingRenderer) MinSize() fyne.Size           { return r.drawing.minSize }
func (r *drawingRenderer) Objects() []fyne.CanvasObject { return r.pen.drawn }
func (r *drawingRenderer) Refresh()                     { r.Layout(r.drawing.Size()) }

func (r *drawingRenderer) Layout(size fyne.Size) {
	p := &r.pen
	p.drawn, p.rectangles.used, p.texts.used, p.lines.used = nil, 0, 0, 0
	if size.Width > 0 && size.Height > 0 {
		r.drawing.draw(p, size)
	}
	canvas.Refresh(r.drawing.outer)
}

// Pen draws with canvas objects that it keeps from one frame to the next. Later
// objects lie over earlier ones.
type Pen struct {
	drawn      []fyne.CanvasObject
	rectangles pool[canvas.Rectangle]
	texts      pool[canvas.Text]
	lines      pool[canvas.Line]
}

type pool[T canvas.Rectangle | canvas.Text | canvas.Line] struct {
	objects []*T
	used    int
}

func (p *pool[T]) next() *T {
	if p.used == len(p.objects) {
		p.objects = append(p.objects, new(T))
	}
	p.used++
	return p.objects[p.used-1]
}

// Fill draws a rectangle, which the caller may still round or outline.
func (p *Pen) Fill(fill color.Color, x, y, width, height float32) *canvas.Rectangle {
	r := p.rectangles.next()
	r.FillColor, r.StrokeWidth, r.CornerRadius = fill, 0, 0
	p.Object(r, x, y, width, height)
	return r
}

// Rect is [Pen.Fill] in a colour of the theme.
func (p *Pen) Rect(fill Color, x, y, width, height float32) *canvas.Rectangle {
	return p.Fill(theme.Color(fill), x, y, width, height)
}

// Outline draws the edge of a rectangle.
func (p *Pen) Outline(stroke Color, x, y, width, height float32) {
	r := p.Rect(Clear, x, y, width, height)
	r.StrokeColor, r.StrokeWidth = theme.Color(stroke), 1.5
}

// Line draws a line.
func (p *Pen) Line(stroke Color, from, to fyne.Position) {
	line := p.lines.next()
	line.StrokeColor, line.StrokeWidth, line.Position1, line.Position2 = theme.Color(stroke), 1.5, from, to
	p.drawn = append(p.drawn, line)
}

// Text draws one line, in the middle of the box's height.
func (p *Pen) Text(text string, style Style, x, y, width, height float32) {
	drawn := p.texts.next()
	style.Apply(drawn, text)
	p.Object(drawn, x, y, width, height)
}

// Object draws one of the caller's own objects.
func (p *Pen) Object(object fyne.CanvasObject, x, y, width, height float32) {
	Place(object, x, y, width, height)
	p.drawn = append(p.drawn, object)
}

// Tip draws text in a bubble near a point, but within size.
func (p *Pen) Tip(text string, near fyne.Position, size fyne.Size) {
	const pad, height, offset = 8, 26, 14
	text = Number.Fit(OneLine(text), size.Width-4*pad)
	width := Number.Measure(text).Width + 2*pad
	x, y := max(min(near.X+offset, size.Width-width-pad), 0), near.Y+offset
	if y+height > size.Height {
		y = near.Y - offset - height
	}
	p.Rect(control, x, y, width, height).CornerRadius = controlRadius
	p.Text(text, Number, x+pad, y, width, height)
}
