package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// NewRenderer returns a renderer that calls draw for both layout and refresh.
// Objects that are not plain shapes are refreshed too, so they follow the theme.
func NewRenderer(owner fyne.Widget, objects []fyne.CanvasObject, minSize func() fyne.Size, draw func(fyne.Size)) fyne.WidgetRenderer {
	return &renderer{owner, objects, minSize, draw}
}

type renderer struct {
	owner   fyne.Widget
	objects []fyne.CanvasObject
	minSize func() fyne.Size
	draw    func(fyne.Size)
}

func (r *renderer) Destroy()                     {}
func (r *renderer) Layout(size fyne.Size)        { r.draw(size) }
func (r *renderer) MinSize() fyne.Size           { return r.minSize() }
func (r *renderer) Objects() []fyne.CanvasObject { return r.objects }

func (r *renderer) Refresh() {
	r.draw(r.owner.Size())
	for _, object := range r.objects {
		object.Refresh()
	}
}

// Place moves and resizes an object.
func Place(object fyne.CanvasObject, x, y, width, height float32) {
	object.Move(fyne.NewPos(x, y))
	object.Resize(fyne.NewSize(width, height))
}

// SetVisible shows or hides an object.
func SetVisible(object fyne.CanvasObject, visible bool) {
	if visible && !object.Visible() {
		object.Show()
		// A container that is shown does not ask to be drawn.
		object.Refresh()
	} else if !visible && object.Visible() {
		object.Hide()
	}
}

// CanvasOf returns the canvas that shows object, or nil.
func CanvasOf(object fyne.CanvasObject) fyne.Canvas {
	return fyne.CurrentApp().Driver().CanvasForObject(object)
}

// Focus gives the keyboard to a widget that is on screen.
func Focus(target interface {
	fyne.CanvasObject
	fyne.Focusable
}) {
	if c := CanvasOf(target); c != nil {
		c.Focus(target)
	}
}

// Panel is a rounded rectangle behind its content.
type Panel struct {
	widget.BaseWidget
	Fill, Stroke Color
	radius       float32
	content      fyne.CanvasObject
}

// NewPanel returns a panel as large as its content.
func NewPanel(fill, stroke Color, radius float32, content fyne.CanvasObject) *Panel {
	p := &Panel{Fill: fill, Stroke: stroke, radius: radius, content: content}
	p.ExtendBaseWidget(p)
	return p
}

// NewCard returns content on a padded, outlined panel.
func NewCard(content fyne.CanvasObject) *Panel {
	return NewPanel(Card, Line, cardRadius, Pad(14, 12, content))
}

// NewChip returns a short tag, such as an element type.
func NewChip(text *Text) *Panel { return NewPanel(AccentWash, Clear, 4, Pad(6, 2, text)) }

// NewRule returns a line one pixel thick.
func NewRule() *Panel { return NewPanel(Line, Clear, 0, Space(1, 1)) }

// CreateRenderer implements [fyne.Widget].
func (p *Panel) CreateRenderer() fyne.WidgetRenderer {
	back := &canvas.Rectangle{CornerRadius: p.radius}
	return NewRenderer(p, []fyne.CanvasObject{back, p.content}, p.content.MinSize, func(size fyne.Size) {
		paint(back, p.Fill, p.Stroke)
		back.Resize(size)
		p.content.Resize(size)
	})
}

func paint(r *canvas.Rectangle, fill, stroke Color) {
	r.FillColor, r.StrokeColor, r.StrokeWidth = theme.Color(fill), theme.Color(stroke), 1
	if stroke == Clear {
		r.StrokeWidth = 0
	}
}
