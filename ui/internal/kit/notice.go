package kit

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"
)

// Notice shows an error beside its cause. It takes no room while there is none.
type Notice struct {
	*fyne.Container
	message Paragraph
	text    string
	actions *fyne.Container
	own     []fyne.CanvasObject
}

// NewNotice returns a hidden notice.
func NewNotice() *Notice {
	const tallest = 190
	n := &Notice{message: NewParagraph("", Body), actions: Row(6)}
	n.own = []fyne.CanvasObject{
		Grow(),
		NewButton(Flat, "Copy", func() { fyne.CurrentApp().Clipboard().SetContent(n.text) }),
		NewButton(Flat, "Dismiss", func() { n.Set(nil) }),
	}
	body := Column(4, UpTo(func() float32 { return tallest }, Pad(0, 2, n.message.Container)), n.actions)
	n.Container = Column(0, NewPanel(BadWash, Bad, cardRadius, Pad(10, 6, body)))
	n.Hide()
	return n
}

// Set shows err with buttons that may remedy it, or hides the notice if err is nil.
func (n *Notice) Set(err error, remedies ...fyne.CanvasObject) {
	if err != nil {
		n.text = err.Error()
		n.message.SetText(Sentence(n.text))
		Replace(n.actions, append(remedies, n.own...)...)
	}
	SetVisible(n.Container, err != nil)
}

// NewWarning returns text on a tinted panel.
func NewWarning(text string) fyne.CanvasObject {
	return NewPanel(WarningWash, Warning, cardRadius, Pad(12, 8, NewParagraph(Sentence(text), Body).Container))
}

// Sentence capitalises a message, unless it may start with a name or a path.
func Sentence(message string) string {
	first, _, _ := strings.Cut(message, " ")
	for _, opener := range []string{"the", "a", "no", "one", "input", "dimension", "unit", "loading", "running", "row", "element", "while", "this"} {
		if first == opener {
			r, size := utf8.DecodeRuneInString(message)
			return string(unicode.ToUpper(r)) + message[size:]
		}
	}
	return message
}
