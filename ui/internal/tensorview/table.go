package tensorview

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/tensorscope/tensorscope/tensor"
	"github.com/tensorscope/tensorscope/tensorfmt"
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
	t.field.OnDone = func(key fyne.KeyName) {
		canvas.Focus(t.grid)
		if g := t.grid; key != fyne.KeyEscape && g.anchor == g.cursor {
			g.moveCursor(cell{g.cursor.row + 1, g.cursor.column}, false)
		}
	}
	t.grid.onSelect = t.showCursor
	t.grid.onType = t.begin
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

func (t *table) begin(text string) {
	if t.editor != nil {
		t.field.Begin(text)
		t.canvas.Focus(t.field)
	}
}

func (t *table) commit(text string) {
	if t.editor == nil {
		return
	}
	p := t.grid.plane
	if p.tensor.DType() != tensor.String && strings.Contains(text, ",") {
		// In one cell a comma cannot part two values.
		cells, err := tensorfmt.ParseCells(text+";", p.tensor.DType())
		if err != nil {
			t.fail(err)
			return
		}
		text = strings.Join(cells[0], ";")
	}
	t.editor(p.fill(t.typedInto, text))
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
