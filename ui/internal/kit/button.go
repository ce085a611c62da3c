package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

const (
	// ControlHeight is that of buttons and fields.
	ControlHeight = 28
	controlRadius = 6
	cardRadius    = 8
)

// Look is a pressable's colours at rest, under the pointer, and when selected.
type Look struct {
	fill, hover, selected  Color
	stroke, selectedStroke Color
	ink, selectedInk       Color
	radius                 float32
	underlined             bool
}

// The looks.
var (
	Plain   = Look{control, controlHover, control, Clear, Clear, Ink, Ink, controlRadius, false}
	Primary = Look{theme.ColorNamePrimary, primaryHover, theme.ColorNamePrimary, Clear, Clear,
		theme.ColorNameForegroundOnPrimary, theme.ColorNameForegroundOnPrimary, controlRadius, false}
	Flat = Look{Clear, control, AccentWash, Clear, Clear, Muted, Ink, controlRadius, false}
	Tile = Look{Card, Card, Card, Line, Accent, Ink, Ink, cardRadius, false}
	tab  = Look{Clear, control, Clear, Clear, Clear, Muted, Ink, controlRadius, true}
)

// Pressable is any content that can be clicked, or pressed with Space or Enter.
type Pressable struct {
	widget.BaseWidget
	OnTapped func()

	look                                 Look
	content                              fyne.CanvasObject
	label                                *Text // follows the look's ink; may be nil
	selected, hovered, focused, disabled bool
	repaint                              func()
}

// NewPressable returns content on a background of the given look.
func NewPressable(look Look, content fyne.CanvasObject, onTapped func()) *Pressable {
	p := &Pressable{OnTapped: onTapped, look: look, content: content, repaint: func() {}}
	p.ExtendBaseWidget(p)
	return p
}

// NewButton returns a pressable with a label.
func NewButton(look Look, text string, onTapped func()) *Pressable {
	return newButton(look, nil, text, nil, onTapped)
}

// NewIconButton is [NewButton] with an icon before the label.
func NewIconButton(look Look, icon fyne.Resource, text string, onTapped func()) *Pressable {
	return newButton(look, icon, text, nil, onTapped)
}

func newButton(look Look, before fyne.Resource, text string, after fyne.Resource, onTapped func()) *Pressable {
	style := Body
	if look == Primary {
		style = Strong
	}
	label := NewLabel(text, style.In(look.ink))
	line := Row(3, label)
	if before != nil {
		line.Objects = []fyne.CanvasObject{widget.NewIcon(theme.NewColoredResource(before, look.ink)), label}
	}
	if after != nil {
		line.Add(Pad(-4, 0, widget.NewIcon(theme.NewColoredResource(after, look.ink))))
	}
	p := NewPressable(look, Sized(0, ControlHeight, Pad(10, 0, container.NewCenter(line))), onTapped)
	p.label = label
	return p
}

// SetText changes a button's label.
func (p *Pressable) SetText(text string) { p.label.SetText(text) }

// SetSelected marks the pressable as the chosen one of its group.
func (p *Pressable) SetSelected(selected bool) { p.set(&p.selected, selected) }

// SetEnabled lets the pressable be used, or greys it.
func (p *Pressable) SetEnabled(enabled bool) { p.set(&p.disabled, !enabled) }

func (p *Pressable) set(flag *bool, value bool) {
	if *flag != value {
		*flag = value
		p.repaint()
	}
}

// CreateRenderer implements [fyne.Widget].
func (p *Pressable) CreateRenderer() fyne.WidgetRenderer {
	back, underline := &canvas.Rectangle{CornerRadius: p.look.radius}, &canvas.Rectangle{}
	// The content may be large, so a change of state repaints only these.
	p.repaint = func() {
		fill, stroke, ink := p.colors()
		paint(back, fill, stroke)
		paint(underline, Accent, Clear)
		underline.Hidden = !p.look.underlined || !p.selected
		if p.label != nil {
			p.label.Set(p.label.text, p.label.style.In(ink))
		}
		back.Refresh()
	}
	return NewRenderer(p, []fyne.CanvasObject{back, underline, p.content}, p.content.MinSize, func(size fyne.Size) {
		back.Resize(size)
		Place(underline, 2, size.Height-1, size.Width-4, 2)
		p.content.Resize(size)
		p.repaint()
	})
}

func (p *Pressable) colors() (fill, stroke, ink Color) {
	fill, stroke, ink = p.look.fill, p.look.stroke, p.look.ink
	switch {
	case p.disabled:
		ink = theme.ColorNameDisabled
	case p.selected:
		fill, stroke, ink = p.look.selected, p.look.selectedStroke, p.look.selectedInk
	case p.hovered && stroke != Clear:
		stroke = Muted
	case p.hovered:
		fill = p.look.hover
	}
	if p.focused {
		stroke = Ink
	}
	return fill, stroke, ink
}

// Tapped implements [fyne.Tappable].
func (p *Pressable) Tapped(*fyne.PointEvent) {
	if !p.disabled && p.OnTapped != nil {
		p.OnTapped()
	}
}

// TypedKey implements [fyne.Focusable].
func (p *Pressable) TypedKey(event *fyne.KeyEvent) {
	if event.Name == fyne.KeySpace || event.Name == fyne.KeyReturn || event.Name == fyne.KeyEnter {
		p.Tapped(nil)
	} else {
		PassToCanvas(p, event)
	}
}

// PassToCanvas lets keys such as Escape work wherever the focus is.
func PassToCanvas(from fyne.CanvasObject, event *fyne.KeyEvent) {
	if c := CanvasOf(from); c != nil && c.OnTypedKey() != nil {
		c.OnTypedKey()(event)
	}
}

// TypedRune implements [fyne.Focusable].
func (p *Pressable) TypedRune(rune) {}

// FocusGained implements [fyne.Focusable].
func (p *Pressable) FocusGained() {
	p.set(&p.focused, true)
	reveal(p)
}

// FocusLost implements [fyne.Focusable].
func (p *Pressable) FocusLost() { p.set(&p.focused, false) }

// MouseIn implements [desktop.Hoverable].
func (p *Pressable) MouseIn(*desktop.MouseEvent) { p.set(&p.hovered, true) }

// MouseMoved implements [desktop.Hoverable].
func (p *Pressable) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements [desktop.Hoverable].
func (p *Pressable) MouseOut() { p.set(&p.hovered, false) }
