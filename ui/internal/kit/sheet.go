package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// Sheet is a modal dialog, which Escape closes.
type Sheet struct {
	// OnClosed, if set, is called once the sheet is gone.
	OnClosed func()

	canvas   fyne.Canvas
	popUp    *widget.PopUp
	outerKey func(*fyne.KeyEvent)
}

// NewSheet returns a sheet that is not yet shown, so that its buttons can refer to it.
func NewSheet(c fyne.Canvas) *Sheet { return &Sheet{canvas: c} }

// Show opens the sheet with body between its title and its row of buttons.
func (s *Sheet) Show(title string, size fyne.Size, body fyne.CanvasObject, buttons ...fyne.CanvasObject) {
	const margin = 48
	s.popUp = widget.NewModalPopUp(Pad(20, 16, Column(12, NewText(title, Subtitle), Grow(body), Row(8, buttons...))), s.canvas)
	s.popUp.Resize(size.Min(s.canvas.Size().SubtractWidthHeight(margin, margin)))
	s.outerKey = s.canvas.OnTypedKey()
	s.canvas.SetOnTypedKey(func(event *fyne.KeyEvent) {
		if event.Name == fyne.KeyEscape {
			s.Close()
		}
	})
	s.popUp.Show()
}

// Close removes the sheet.
func (s *Sheet) Close() {
	if !s.popUp.Visible() {
		return
	}
	s.canvas.SetOnTypedKey(s.outerKey)
	s.popUp.Hide()
	if s.OnClosed != nil {
		s.OnClosed()
	}
}
