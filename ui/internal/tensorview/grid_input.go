package tensorview

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/tensorscope/tensorscope/ui/internal/kit"
)

type dragKind int

const (
	dragNothing dragKind = iota
	dragCells
	dragRowThumb
	dragColumnThumb
)

// moveCursor brings the cell into view, and extends the selection to it or starts one.
func (g *grid) moveCursor(to cell, extend bool) {
	g.cursor = g.plane.clamp(to)
	if !extend {
		g.anchor = g.cursor
	}
	m := g.geometry()
	g.scrollTo(cell{
		min(max(g.corner.row, g.cursor.row-m.rows+1), g.cursor.row),
		min(max(g.corner.column, g.cursor.column-m.columns+1), g.cursor.column),
	})
	g.Refresh()
	g.onSelect()
}

func (g *grid) selectBlock(b block) {
	g.anchor, g.cursor = b.last, b.first
	g.Refresh()
	g.onSelect()
}

func (g *grid) cellAt(position fyne.Position) cell {
	m := g.geometry()
	steps := func(distance, step float32) int { return int(math.Floor(float64(distance / step))) }
	return g.plane.clamp(cell{
		g.corner.row + steps(position.Y-m.cells.y, rowHeight),
		g.corner.column + steps(position.X-m.cells.x, m.columnWidth),
	})
}

// MouseDown implements [desktop.Mouseable]. A heading selects its row or column.
func (g *grid) MouseDown(event *desktop.MouseEvent) {
	if g.plane.tensor == nil {
		return
	}
	kit.Focus(g)
	m, at := g.geometry(), event.Position
	under, last := g.cellAt(at), cell{g.plane.rows - 1, g.plane.columns - 1}
	g.drag = dragNothing
	switch rows, columns := g.rowTrack(m), g.columnTrack(m); {
	case at.X >= m.cells.x+m.cells.width && rows.needed():
		g.drag, g.grab = dragRowThumb, rows.grabAt(at.Y)
	case at.Y >= m.cells.y+m.cells.height && columns.needed():
		g.drag, g.grab = dragColumnThumb, columns.grabAt(at.X)
	case at.X < m.cells.x && at.Y < m.cells.y:
		g.selectBlock(block{last: last})
	case at.X < m.cells.x:
		g.selectBlock(block{cell{under.row, 0}, cell{under.row, last.column}})
	case at.Y < m.cells.y:
		g.selectBlock(block{cell{0, under.column}, cell{last.row, under.column}})
	default:
		g.moveCursor(under, event.Modifier&fyne.KeyModifierShift != 0)
		g.drag = dragCells
		return
	}
	g.dragTo(at)
}

// MouseUp implements [desktop.Mouseable].
func (g *grid) MouseUp(*desktop.MouseEvent) {}

// DoubleTapped implements [fyne.DoubleTappable].
func (g *grid) DoubleTapped(event *fyne.PointEvent) {
	// Fyne also counts quick clicks on two cells, and reports them late.
	if g.plane.tensor != nil && g.drag == dragCells && g.focused && g.anchor == g.cursor && g.cellAt(event.Position) == g.cursor {
		g.onOpen()
	}
}

// Dragged implements [fyne.Draggable].
func (g *grid) Dragged(event *fyne.DragEvent) { g.dragTo(event.Position) }

// DragEnd implements [fyne.Draggable].
func (g *grid) DragEnd() { g.drag = dragNothing }

func (g *grid) dragTo(position fyne.Position) {
	// A drag goes on after the grid has been emptied and hidden.
	if g.plane.tensor == nil {
		return
	}
	switch m := g.geometry(); g.drag {
	case dragCells:
		g.moveCursor(g.cellAt(position), true)
	case dragRowThumb:
		g.scrollTo(cell{g.rowTrack(m).firstAt(position.Y - g.grab), g.corner.column})
	case dragColumnThumb:
		g.scrollTo(cell{g.corner.row, g.columnTrack(m).firstAt(position.X - g.grab)})
	case dragNothing:
	}
	g.Refresh()
}

// Scrolled implements [fyne.Scrollable]. A touchpad's small steps add up.
func (g *grid) Scrolled(event *fyne.ScrollEvent) {
	const perRow, perColumn = 8, 24
	if g.plane.tensor == nil {
		return
	}
	g.wheel.DX, g.wheel.DY = g.wheel.DX-event.Scrolled.DX, g.wheel.DY-event.Scrolled.DY
	rows, columns := int(g.wheel.DY/perRow), int(g.wheel.DX/perColumn)
	g.wheel.DX, g.wheel.DY = g.wheel.DX-float32(columns*perColumn), g.wheel.DY-float32(rows*perRow)
	g.scrollTo(cell{g.corner.row + rows, g.corner.column + columns})
	g.Refresh()
}

// target returns where a key takes the cursor. With far, an arrow goes to the edge.
func (g *grid) target(key fyne.KeyName, far bool) (to cell, moves bool) {
	step, page := 1, g.geometry().rows
	if far {
		step = max(g.plane.rows, g.plane.columns)
	}
	to = g.cursor
	switch key {
	case fyne.KeyUp:
		to.row -= step
	case fyne.KeyDown:
		to.row += step
	case fyne.KeyLeft:
		to.column -= step
	case fyne.KeyRight:
		to.column += step
	case fyne.KeyPageUp:
		to.row -= page
	case fyne.KeyPageDown:
		to.row += page
	case fyne.KeyHome:
		to = cell{}
	case fyne.KeyEnd:
		to = cell{g.plane.rows, g.plane.columns}
	default:
		return to, false
	}
	return to, true
}

// TypedKey implements [fyne.Focusable].
func (g *grid) TypedKey(event *fyne.KeyEvent) {
	if to, moves := g.target(event.Name, false); moves {
		g.moveCursor(to, g.shift)
		return
	}
	switch event.Name {
	case fyne.KeyReturn, fyne.KeyEnter, fyne.KeyF2:
		g.onOpen()
	case fyne.KeyDelete, fyne.KeyBackspace:
		g.onClear()
	default:
		kit.PassToCanvas(g, event)
	}
}

// KeyDown implements [desktop.Keyable].
func (g *grid) KeyDown(event *fyne.KeyEvent) { g.shift = g.shift || isShift(event) }

// KeyUp implements [desktop.Keyable].
func (g *grid) KeyUp(event *fyne.KeyEvent) { g.shift = g.shift && !isShift(event) }

func isShift(event *fyne.KeyEvent) bool {
	return event.Name == desktop.KeyShiftLeft || event.Name == desktop.KeyShiftRight
}

// TypedRune implements [fyne.Focusable].
func (g *grid) TypedRune(r rune) {
	if r != ' ' {
		g.onType(string(r))
	}
}

// TypedShortcut implements [fyne.Shortcutable].
func (g *grid) TypedShortcut(shortcut fyne.Shortcut) {
	switch s := shortcut.(type) {
	case *fyne.ShortcutSelectAll:
		g.selectBlock(block{last: cell{g.plane.rows - 1, g.plane.columns - 1}})
		return
	case *desktop.CustomShortcut:
		if to, moves := g.target(s.KeyName, true); moves {
			g.moveCursor(to, s.Modifier&fyne.KeyModifierShift != 0)
			return
		}
	}
	g.onShortcut(shortcut)
}

// FocusGained implements [fyne.Focusable].
func (g *grid) FocusGained() {
	g.focused = true
	g.Refresh()
}

// FocusLost implements [fyne.Focusable].
func (g *grid) FocusLost() {
	g.focused, g.shift = false, false
	g.Refresh()
}
