package kit

import (
	"sort"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// Style is how text looks.
type Style struct {
	size  fyne.ThemeSizeName
	color Color
	face  fyne.TextStyle
	align fyne.TextAlign
}

// The styles of text. Numbers are monospaced.
var (
	Body     = Style{size: sizeBody, color: Ink}
	Strong   = Style{size: sizeBody, color: Ink, face: fyne.TextStyle{Bold: true}}
	Quiet    = Body.In(Muted)
	Small    = Style{size: sizeSmall, color: Muted}
	Number   = Style{size: sizeSmall, color: Ink, face: fyne.TextStyle{Monospace: true}}
	Code     = Number.In(Muted)
	Subtitle = Style{size: theme.SizeNameSubHeadingText, color: Ink, face: Strong.face}
	Title    = Style{size: theme.SizeNameHeadingText, color: Ink, face: Strong.face}
	Figure   = Style{size: theme.SizeNameHeadingText, color: Ink, face: Number.face}
	caption  = Style{size: theme.SizeNameCaptionText, color: Muted, face: Strong.face}
)

// In returns the style in another colour.
func (s Style) In(color Color) Style {
	s.color = color
	return s
}

// Aligned returns the style with another alignment.
func (s Style) Aligned(align fyne.TextAlign) Style {
	s.align = align
	return s
}

// Measure returns the size of one line of text.
func (s Style) Measure(text string) fyne.Size {
	return fyne.MeasureText(text, theme.Size(s.size), s.face)
}

// Apply makes drawn show text in this style.
func (s Style) Apply(drawn *canvas.Text, text string) {
	drawn.Text, drawn.Color, drawn.TextSize = text, theme.Color(s.color), theme.Size(s.size)
	drawn.TextStyle, drawn.Alignment = s.face, s.align
}

// Fit cuts the middle out of text until it is no wider than width. Names in a
// model often differ only at their ends.
func (s Style) Fit(text string, width float32) string {
	const slack = 0.5 // for rounding in layouts
	if s.Measure(text).Width <= width+slack {
		return text
	}
	runes := []rune(text)
	keeping := func(n int) string { return string(runes[:n-n/3]) + "…" + string(runes[len(runes)-n/3:]) }
	tooMany := sort.Search(len(runes), func(n int) bool { return s.Measure(keeping(n)).Width > width })
	return keeping(max(tooMany-1, 0))
}

// OneLine makes any text from a model fit to be drawn as a line.
func OneLine(text string) string { return drawable(text, 400, "") }

// drawable cuts text to most runes, and blanks control characters but those in keep.
func drawable(text string, most int, keep string) string {
	var line strings.Builder
	for _, r := range text {
		if most--; most < 0 {
			return line.String() + "…"
		}
		if unicode.IsControl(r) && !strings.ContainsRune(keep, r) {
			r = ' '
		}
		line.WriteRune(r)
	}
	return line.String()
}

// Text is one line, which is shortened rather than clipped when it lacks room.
type Text struct {
	widget.BaseWidget
	text  string
	style Style
	rigid bool
}

// NewText returns a line that a [Row] may shorten.
func NewText(text string, style Style) *Text {
	t := &Text{text: OneLine(text), style: style}
	t.ExtendBaseWidget(t)
	return t
}

// NewLabel returns a line that always gets its whole width.
func NewLabel(text string, style Style) *Text {
	t := NewText(text, style)
	t.rigid = true
	return t
}

// Caption returns the heading of a section.
func Caption(text string) *Text { return NewText(strings.ToUpper(text), caption) }

// Text returns the whole text.
func (t *Text) Text() string { return t.text }

// SetText changes the text.
func (t *Text) SetText(text string) { t.Set(text, t.style) }

// Set changes the text and its style.
func (t *Text) Set(text string, style Style) {
	if text = OneLine(text); text != t.text || style != t.style {
		t.text, t.style = text, style
		t.Refresh()
	}
}

// NaturalWidth is the width of the whole text.
func (t *Text) NaturalWidth() float32 { return t.style.Measure(t.text).Width }

// CreateRenderer implements [fyne.Widget].
func (t *Text) CreateRenderer() fyne.WidgetRenderer {
	drawn := &canvas.Text{}
	return NewRenderer(t, []fyne.CanvasObject{drawn}, func() fyne.Size {
		size := fyne.NewSize(t.NaturalWidth(), t.style.Measure("M").Height)
		if !t.rigid {
			// It varies with the text, because Fyne lays a parent out again only when this changes.
			size.Width = min(size.Width, 24+size.Width/1000)
		}
		return size
	}, func(size fyne.Size) {
		t.style.Apply(drawn, t.style.Fit(t.text, size.Width))
		drawn.Resize(size)
		drawn.Refresh()
	})
}

// Paragraph is text that wraps.
type Paragraph struct {
	*fyne.Container
	rich    *widget.RichText
	segment *widget.TextSegment
}

// NewParagraph returns text that takes as many lines as it needs.
func NewParagraph(text string, style Style) Paragraph {
	segment := &widget.TextSegment{Style: widget.RichTextStyle{
		ColorName: style.color, SizeName: style.size, TextStyle: style.face, Alignment: style.align,
	}}
	rich := widget.NewRichText(segment)
	rich.Wrapping = fyne.TextWrapWord
	// Without its own padding it lines up with single lines.
	inset := -sizes[theme.SizeNameInnerPadding]
	p := Paragraph{Pad(inset, inset, rich), rich, segment}
	p.SetText(text)
	return p
}

// SetText changes the text.
func (p Paragraph) SetText(text string) {
	p.segment.Text = drawable(text, 4000, "\n")
	p.rich.Refresh()
}
