package tensorview

import (
	"fmt"
	"strconv"

	"fyne.io/fyne/v2"

	"github.com/tensorscope/tensorscope/ui/internal/kit"
)

// buildControls makes the pickers for the axes in view, and a slider for each
// of the others.
func (v *Viewer) buildControls() {
	var rows []fyne.CanvasObject
	if v.itemCount > 1 {
		if v.itemSlider == nil {
			v.itemSlider = newSlider("Item", v.itemCount, v.item, func(item int) {
				v.item = item
				v.showValue()
			})
		}
		rows = append(rows, v.itemSlider)
	}
	if v.tensor != nil && v.tensor.Len() > 0 {
		s := &v.slicing
		shown := []int{s.rowAxis, s.columnAxis}
		if v.mode == modePlot {
			shown = []int{s.lineAxis}
		}
		for _, axis := range s.otherAxes(shown...) {
			rows = append(rows, newSlider("Axis "+strconv.Itoa(axis), s.shape[axis], s.index[axis], func(position int) {
				s.index[axis] = position
				v.showPlane()
			}))
		}
	}
	if pickers := v.axisPickers(); len(pickers) > 0 || v.content.Tools != nil {
		pickers = append(pickers, kit.Grow())
		if v.content.Tools != nil {
			pickers = append(pickers, v.content.Tools)
		}
		rows = append(rows, kit.Row(8, pickers...))
	}
	kit.Replace(v.controls, rows...)
	kit.SetVisible(v.footer, len(rows) > 0)
}

func (v *Viewer) axisPickers() []fyne.CanvasObject {
	s := &v.slicing
	switch {
	case v.tensor == nil || v.tensor.Len() == 0 || s.columnAxis == noAxis:
		return nil
	case v.mode == modePlot:
		return []fyne.CanvasObject{kit.NewLabel("Along", kit.Quiet), v.axisPicker(&s.lineAxis, new(noAxis))}
	default:
		return []fyne.CanvasObject{
			kit.NewLabel("Rows", kit.Quiet), v.axisPicker(&s.rowAxis, &s.columnAxis),
			kit.NewLabel("Columns", kit.Quiet), v.axisPicker(&s.columnAxis, &s.rowAxis),
		}
	}
}

// axisPicker swaps the two axes if the one chosen is the other's.
func (v *Viewer) axisPicker(axis, other *int) fyne.CanvasObject {
	return kit.NewPicker("axis "+strconv.Itoa(*axis), func() (items []*fyne.MenuItem) {
		for _, candidate := range longAxes(v.slicing.shape) {
			label := fmt.Sprintf("axis %d, of size %d", candidate, v.slicing.shape[candidate])
			items = append(items, kit.Choice(label, candidate == *axis, func() {
				if candidate == *other {
					*other = *axis
				}
				*axis = candidate
				v.buildControls()
				v.showPlane()
			}))
		}
		return items
	})
}

func newSlider(name string, size, position int, move func(int)) fyne.CanvasObject {
	describe := func(position int) string { return fmt.Sprintf("%d (0–%d)", position, size-1) }
	label := kit.NewLabel(describe(position), kit.Number.Aligned(fyne.TextAlignTrailing))
	slider := kit.NewSlider(position, size-1, func(position int) {
		label.SetText(describe(position))
		move(position)
	})
	labelWidth := max(kit.Number.Measure(describe(size-1)).Width, 80)
	return kit.Row(8, kit.Sized(48, 0, kit.NewLabel(name, kit.Quiet)), kit.Grow(slider), kit.Sized(labelWidth, 0, label))
}
