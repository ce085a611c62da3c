package tensorview

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/tensorscope/tensorscope/tensor"
	"github.com/tensorscope/tensorscope/ui/internal/kit"
)

// table is a grid under a bar that shows, and for an input edits, the exact
// value at the cursor.
type table struct {
	*fyne.Container
	canvas  fyne.Canvas
	grid    *grid
	address *kit.Text
	exact   *kit.Text
	field   *kit.Field
	hint    *kit.Text

	// editor is nil if the plane cannot be changed.
	editor func(Edit)
	fail   func(error)
	// typedInto is the selection that the field's text is for. It differs from
	// the grid's when a click elsewhere is what ends the typing.
	typedInto block
}

func newTable(canvas fyne.Canvas, fail func(error)) *table {
	t := &table{
		canvas: canvas, grid: newGrid(), fail: fail,
		address: kit.NewText("", kit.Code), exact: kit.NewText("", kit.Number), hint: kit.NewText("", kit.Small),
	}
	t.field = kit.NewField("", t.commit)
	t.field.OnDone = t.done
	t.grid.onSelect = t.showCursor
	// As in a spreadsheet, Left and Right move within text that was opened, and leave text that was typed over.
	t.grid.onType = func(text string) { t.begin(text, fyne.KeyLeft, fyne.KeyRight) }
	t.grid.onOpen = func() { t.begin(t.cursorText()) }
	t.grid.onClear = t.clear
	t.grid.onShortcut = t.shortcut

	bar := kit.Row(10, t.address, kit.Grow(kit.Row(0, t.exact), t.field), t.hint)
	t.Container = kit.Column(0, kit.Pad(10, 6, kit.Sized(0, kit.ControlHeight, bar)), kit.NewRule(), kit.Grow(t.grid))
	return t
}

func (t *table) show(p plane, editor func(Edit)) {
	if focused := t.canvas.Focused(); focused == t.grid && p.tensor == nil || focused == t.field && (p.tensor == nil || editor == nil) {
		t.canvas.Unfocus()
	}
	t.editor = editor
	kit.SetVisible(t.field, editor != nil)
	kit.SetVisible(t.exact, editor == nil)
	t.grid.setPlane(p)
	t.showCursor()
}

func (t *table) cursorText() string {
	return t.grid.plane.tensor.Text(t.grid.plane.offset(t.grid.cursor))
}

func (t *table) showCursor() {
	g := t.grid
	if g.plane.tensor == nil {
		return
	}
	t.typedInto = g.selection()
	t.address.SetText(g.plane.address(g.cursor))
	t.exact.SetText(t.cursorText())
	if t.editor != nil {
		t.field.Settle(t.cursorText())
	}
	switch selection := g.selection(); {
	case selection.first != selection.last:
		t.hint.SetText(fmt.Sprintf("%d×%d selected", selection.rows(), selection.columns()))
	case t.editor != nil:
		t.hint.SetText("Type or paste to edit")
	default:
		t.hint.SetText("")
	}
}

func (t *table) begin(text string, endKeys ...fyne.KeyName) {
	if t.editor != nil {
		t.field.EndKeys = append([]fyne.KeyName{fyne.KeyTab, fyne.KeyUp, fyne.KeyDown}, endKeys...)
		t.field.Begin(text)
		t.canvas.Focus(t.field)
	}
}

func (t *table) commit(text string) {
	if t.editor != nil {
		t.editor(t.grid.plane.fill(t.typedInto, text))
	}
}

// done moves on from a cell, unless what was typed does not fit and is to be corrected.
func (t *table) done(key fyne.KeyName) {
	g := t.grid
	if key != fyne.KeyEscape && !fits(t.field.Text, g.plane.tensor.DType()) {
		t.field.Begin(t.field.Text)
		return
	}
	t.field.EndKeys = nil
	t.canvas.Focus(g)
	switch key {
	case fyne.KeyEscape:
		t.showCursor()
		return
	case fyne.KeyReturn, fyne.KeyEnter:
		key = fyne.KeyDown
	case fyne.KeyTab:
		if key = fyne.KeyRight; shiftIsDown() {
			key = fyne.KeyLeft
		}
	default:
	}
	if to, moves := g.target(key, false); moves && g.anchor == g.cursor {
		g.moveCursor(to, false)
	}
}

func shiftIsDown() bool {
	driver, ok := fyne.CurrentApp().Driver().(desktop.Driver)
	return ok && driver.CurrentKeyModifiers()&fyne.KeyModifierShift != 0
}

func (t *table) clear() {
	if t.editor == nil {
		return
	}
	blank := "0"
	if t.grid.plane.tensor.DType() == tensor.String {
		blank = ""
	}
	t.editor(t.grid.plane.fill(t.grid.selection(), blank))
}

func (t *table) shortcut(shortcut fyne.Shortcut) {
	p, selection := t.grid.plane, t.grid.selection()
	switch s := shortcut.(type) {
	case *fyne.ShortcutCopy:
		text, err := p.copyText(selection)
		if t.fail(err); err == nil {
			s.Clipboard.SetContent(text)
		}
	case *fyne.ShortcutPaste:
		if t.editor != nil {
			t.editor(p.paste(selection, s.Clipboard.Content()))
		}
	default:
		if c, ok := t.canvas.(fyne.Shortcutable); ok {
			c.TypedShortcut(shortcut)
		}
	}
}
