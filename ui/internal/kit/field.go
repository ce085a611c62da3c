package kit

import (
	"slices"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// Field is a line of input that takes effect on Enter, or when it is left.
// Escape brings back what it showed before.
type Field struct {
	widget.Entry
	// OnDone, if set, is called after the key that ended the typing.
	OnDone func(key fyne.KeyName)
	// EndKeys end the typing as Enter does.
	EndKeys []fyne.KeyName

	commit  func(text string)
	settled string
	// touched makes a commit of text that was typed anew, though it is the same.
	touched bool
}

// NewField calls commit with text that the user has entered.
func NewField(placeholder string, commit func(text string)) *Field {
	f := &Field{commit: commit}
	f.ExtendBaseWidget(f)
	f.PlaceHolder, f.TextStyle.Monospace = placeholder, true
	f.Wrapping, f.Scroll = fyne.TextWrap(fyne.TextTruncateClip), fyne.ScrollHorizontalOnly
	return f
}

// Settle shows the value in force, unless the user is typing another.
func (f *Field) Settle(text string) {
	if !f.Pending() && f.Text != text {
		f.SetText(text)
	}
	f.settled = text
}

// Begin shows text as if it had been typed.
func (f *Field) Begin(text string) {
	f.SetText(text)
	f.CursorColumn, f.touched = utf8.RuneCountInString(text), true
}

// Pending reports that something has been typed, and not yet taken effect.
func (f *Field) Pending() bool { return f.touched || f.Text != f.settled }

// Commit makes what was typed take effect.
func (f *Field) Commit() {
	if f.Pending() {
		f.settled, f.touched = f.Text, false
		f.commit(f.Text)
	}
}

// AcceptsTab implements [fyne.Tabbable].
func (f *Field) AcceptsTab() bool { return f.Pending() && slices.Contains(f.EndKeys, fyne.KeyTab) }

// FocusGained implements [fyne.Focusable].
func (f *Field) FocusGained() {
	f.Entry.FocusGained()
	reveal(f)
}

// FocusLost implements [fyne.Focusable].
func (f *Field) FocusLost() {
	f.Entry.FocusLost()
	f.Commit()
}

// TypedKey implements [fyne.Focusable].
func (f *Field) TypedKey(event *fyne.KeyEvent) {
	switch key := event.Name; {
	case key == fyne.KeyReturn || key == fyne.KeyEnter || slices.Contains(f.EndKeys, key):
		f.Commit()
	case key == fyne.KeyEscape:
		if !f.Pending() {
			PassToCanvas(f, event)
		}
		f.touched = false
		f.SetText(f.settled)
	default:
		f.Entry.TypedKey(event)
		return
	}
	if f.OnDone != nil {
		f.OnDone(event.Name)
	}
}

// Area is several lines of input. Tab leaves it, and so does Escape until
// something has been typed that would be lost.
type Area struct {
	widget.Entry
	initial string
}

// NewArea returns an area that holds text.
func NewArea(placeholder, text string) *Area {
	a := &Area{initial: text}
	a.ExtendBaseWidget(a)
	a.MultiLine, a.Wrapping, a.TextStyle.Monospace = true, fyne.TextWrapWord, true
	a.PlaceHolder, a.Text = placeholder, text
	return a
}

// AcceptsTab implements [fyne.Tabbable].
func (a *Area) AcceptsTab() bool { return false }

// TypedKey implements [fyne.Focusable].
func (a *Area) TypedKey(event *fyne.KeyEvent) {
	if event.Name == fyne.KeyEscape && a.Text == a.initial {
		PassToCanvas(a, event)
	} else {
		a.Entry.TypedKey(event)
	}
}
