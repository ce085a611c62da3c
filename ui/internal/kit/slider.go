package kit

import (
	"math"

	"fyne.io/fyne/v2"
)

const sliderKnob = 14

// Slider picks a whole number from 0 to a last one.
type Slider struct {
	Drawing
	value, last int
	focused     bool
	onChanged   func(int)
}

// NewSlider takes a last of at least 1.
func NewSlider(value, last int, onChanged func(int)) *Slider {
	s := &Slider{value: value, last: last, onChanged: onChanged}
	s.Init(s, fyne.NewSize(80, 24), s.draw)
	return s
}

func (s *Slider) draw(pen *Pen, size fyne.Size) {
	middle := size.Height / 2
	x := (size.Width - sliderKnob) * float32(s.value) / float32(s.last)
	pen.Rect(controlHover, 0, middle-2, size.Width, 4).CornerRadius = 2
	pen.Rect(Accent, 0, middle-2, x+sliderKnob/2, 4).CornerRadius = 2
	if s.focused {
		pen.Rect(AccentWash, x-4, middle-sliderKnob/2-4, sliderKnob+8, sliderKnob+8).CornerRadius = sliderKnob/2 + 4
	}
	pen.Rect(Accent, x, middle-sliderKnob/2, sliderKnob, sliderKnob).CornerRadius = sliderKnob / 2
}

func (s *Slider) set(value int) {
	if value = min(max(value, 0), s.last); value != s.value {
		s.value = value
		s.Refresh()
		s.onChanged(value)
	}
}

// Tapped implements [fyne.Tappable].
func (s *Slider) Tapped(event *fyne.PointEvent) {
	Focus(s)
	s.set(int(math.Round(float64((event.Position.X-sliderKnob/2)/(s.Size().Width-sliderKnob)) * float64(s.last))))
}

// Dragged implements [fyne.Draggable].
func (s *Slider) Dragged(event *fyne.DragEvent) { s.Tapped(&event.PointEvent) }

// DragEnd implements [fyne.Draggable].
func (s *Slider) DragEnd() {}

// TypedKey implements [fyne.Focusable].
func (s *Slider) TypedKey(event *fyne.KeyEvent) {
	page := max(s.last/10, 1)
	step, moves := map[fyne.KeyName]int{
		fyne.KeyLeft: -1, fyne.KeyDown: -1, fyne.KeyPageDown: -page, fyne.KeyHome: -s.last,
		fyne.KeyRight: 1, fyne.KeyUp: 1, fyne.KeyPageUp: page, fyne.KeyEnd: s.last,
	}[event.Name]
	if moves {
		s.set(s.value + step)
	} else {
		PassToCanvas(s, event)
	}
}

// TypedRune implements [fyne.Focusable].
func (s *Slider) TypedRune(rune) {}

// FocusGained implements [fyne.Focusable].
func (s *Slider) FocusGained() {
	s.focused = true
	s.Refresh()
}

// FocusLost implements [fyne.Focusable].
func (s *Slider) FocusLost() {
	s.focused = false
	s.Refresh()
}
