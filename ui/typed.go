package ui

import (
	"fyne.io/fyne/v2"

	"github.com/tensorscope/tensorscope/internal/workbench"
	"github.com/tensorscope/tensorscope/tensorfmt"
	"github.com/tensorscope/tensorscope/ui/internal/kit"
)

// A text field grows slow beyond this much, so larger values start empty.
const (
	mostPrefilledBytes = 2048
	mostPrefilledText  = 16 << 10
)

// typeValues opens a sheet for an input's values as text. It stays open on an
// error, so that nothing typed is lost.
func (c *inputCard) typeValues() {
	m := c.view
	sheet, notice := kit.NewSheet(m.window.Canvas()), kit.NewNotice()
	area := kit.NewArea("[[1, 2], [3, 4]]", c.prefill())
	use := func(text string) {
		source := workbench.Source{Kind: workbench.Typed, Text: text}
		m.enqueue(func() error {
			return m.bench.Change(func(in *workbench.Inputs) (*workbench.Inputs, error) { return in.WithSource(c.name, source) })
		}, func(err error) {
			if notice.Set(err); err == nil {
				sheet.Close()
				c.notice.Set(nil)
				m.selectInput(c.index)
			}
		})
	}
	help := "The model takes " + c.input.Spec.Type.String() + ". Write nested lists, rows of values, or cells from a spreadsheet."
	sheet.Show("Values for "+c.name, fyne.NewSize(640, 480),
		kit.Column(8, kit.NewParagraph(help, kit.Quiet).Container, kit.Grow(area), notice.Container),
		kit.NewButton(kit.Plain, "Use the clipboard", func() { use(m.window.app.Clipboard().Content()) }),
		kit.Grow(),
		kit.NewButton(kit.Plain, "Cancel", sheet.Close),
		kit.NewButton(kit.Primary, "Use these values", func() { use(area.Text) }),
	)
	m.window.Canvas().Focus(area)
}

func (c *inputCard) prefill() string {
	if source := c.input.Source; source.Kind == workbench.Typed && len(source.Text) <= mostPrefilledText {
		return source.Text
	}
	if !c.input.Ready() {
		return ""
	}
	value, err := c.input.Value()
	if err != nil || value == nil || value.Size() > mostPrefilledBytes {
		return ""
	}
	return tensorfmt.FormatValue(value)
}
