// Package tensorview shows any value as a table, a heat map or a plot, with its
// statistics. Whatever reads a whole tensor runs in the background.
package tensorview

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/tensorscope/tensorscope/tensor"
	"github.com/tensorscope/tensorscope/ui/internal/kit"
	"github.com/tensorscope/tensorscope/ui/internal/task"
)

type mode int

const (
	modeHeatMap mode = iota
	modePlot
	modeTable
)

// Content is what a viewer shows.
type Content struct {
	// Key tells values apart. The view and the axes that were chosen for a key
	// come back with its next value of the same shape.
	Key, Name string
	// Value may be nil; Message is then shown in its place.
	Value   tensor.Value
	Message string
	// Editor is set if the cells may be changed.
	Editor func(Edit)
	// Tools, if set, stand beside the axis pickers.
	Tools fyne.CanvasObject
}

// Viewer shows one value at a time.
type Viewer struct {
	*fyne.Container
	// Notice is for errors about what is shown.
	Notice *kit.Notice

	content Content
	// tensor is the value, an item of it, or a map's values; nil if there is none.
	tensor, keys    *tensor.Tensor
	item, itemCount int
	setting
	remembered map[string]setting

	name, dtype, extent *kit.Text
	chip                fyne.CanvasObject
	tabs                kit.Tabs
	message             *kit.Text
	heatMap             *heatMap
	plot                *plot
	table               *table
	itemSlider          fyne.CanvasObject // kept while items of other shapes come and go
	controls, footer    *fyne.Container
	summary             *summary
	digesting           task.Latest
}

// setting is how the user chose to look at a value.
type setting struct {
	mode    mode
	slicing slicing
}

// NewViewer returns an empty viewer, to be shown on canvas.
func NewViewer(canvas fyne.Canvas) *Viewer {
	v := &Viewer{
		Notice: kit.NewNotice(), remembered: map[string]setting{},
		name: kit.NewText("", kit.Strong), dtype: kit.NewLabel("", kit.Number.In(kit.Accent)), extent: kit.NewText("", kit.Code),
		message: kit.NewText("", kit.Quiet.Aligned(fyne.TextAlignCenter)),
		heatMap: newHeatMap(false), plot: newPlot(false), controls: kit.Column(2), summary: newSummary(),
	}
	v.chip, v.table = kit.NewChip(v.dtype), newTable(canvas, func(err error) { v.Notice.Set(err) })
	v.tabs = kit.NewTabs(func(i int) { v.setMode(mode(i)) }, "Heat map", "Plot", "Table")
	v.footer = kit.UpTo(func() float32 { return 150 }, v.controls)
	v.Container = kit.Column(8,
		kit.Sized(0, kit.ControlHeight, kit.Row(8, v.name, v.chip, v.extent, kit.Grow(), v.tabs.Container)),
		kit.Grow(kit.NewPanel(kit.Stage, kit.Line, 8, container.NewStack(kit.Pad(16, 0, v.message), v.heatMap, v.plot, v.table.Container))),
		// Down here it moves no cell from under the pointer.
		v.Notice.Container,
		v.footer,
	)
	v.Show(Content{})
	return v
}

// Summary returns the statistics of what is shown, to be placed by the caller.
func (v *Viewer) Summary() fyne.CanvasObject { return v.summary }

// Show replaces the content.
func (v *Viewer) Show(content Content) {
	// What is half typed belongs to the value that is leaving.
	if content.Key != v.content.Key {
		v.table.field.Commit()
		v.table.grid.setPlane(plane{})
		v.remembered[v.content.Key] = v.setting
		v.setting, v.item = v.remembered[content.Key], 0
	}
	v.content, v.itemSlider = content, nil
	v.showValue()
	v.buildControls()
}

// EditCells switches to the table, and gives it the keyboard.
func (v *Viewer) EditCells() {
	if v.offers(modeTable) {
		v.setMode(modeTable)
		v.table.canvas.Focus(v.table.grid)
	}
}

func (v *Viewer) setMode(m mode) {
	v.mode = m
	v.buildControls()
	v.showPlane()
}

func (v *Viewer) showValue() {
	before := v.tensor
	message := v.unpack()
	v.name.SetText(v.content.Name)
	v.message.SetText(message)
	kit.SetVisible(v.chip, v.tensor != nil)
	if v.tensor != nil {
		v.dtype.SetText(v.tensor.DType().String())
		if v.slicing.index == nil || !slices.Equal(v.slicing.shape, v.tensor.Shape()) {
			chosen := v.slicing.index != nil && v.offers(v.mode)
			if v.slicing = newSlicing(v.tensor.Shape()); !chosen || !v.offers(v.mode) {
				v.mode = v.fittingMode()
			}
			defer v.buildControls()
		}
	}
	for m := range modeTable + 1 {
		v.tabs.Offer(int(m), v.offers(m))
	}
	if v.tensor != before {
		v.table.grid.stats = tensor.Stats{}
		defer v.digest()
	}
	v.showPlane()
}

// unpack finds the tensor to show, or says why there is none.
func (v *Viewer) unpack() (message string) {
	v.tensor, v.keys, v.itemCount = nil, nil, 0
	value, extent := tensor.Unwrap(v.content.Value), ""
	message = cmp.Or(v.content.Message, "No value: this optional is empty")
	if items, ok := value.(tensor.Sequence); ok {
		v.itemCount, v.item = len(items), max(min(v.item, len(items)-1), 0)
		value, extent, message = nil, items.String(), "The sequence is empty"
		if len(items) > 0 {
			value, extent, message = tensor.Unwrap(items[v.item]), fmt.Sprintf("[%d] ", v.item), "This item has no tensor to show"
		}
	}
	switch value := value.(type) {
	case *tensor.Tensor:
		v.tensor, extent = value, extent+value.Shape().String()
	case tensor.Map:
		v.tensor, v.keys, extent = value.Values, value.Keys, extent+fmt.Sprintf("map of %d", value.Keys.Len())
	}
	v.extent.SetText(extent)
	switch {
	case v.tensor == nil:
		return message
	case v.tensor.Len() == 0:
		return fmt.Sprintf("No elements: the shape is %v", v.tensor.Shape())
	default:
		return ""
	}
}

func (v *Viewer) offers(m mode) bool {
	if v.tensor == nil || v.tensor.Len() == 0 {
		return false
	}
	axesNeeded := map[mode]int{modeHeatMap: 2, modePlot: 1}[m]
	return m == modeTable || v.tensor.DType() != tensor.String && len(longAxes(v.tensor.Shape())) >= axesNeeded
}

// fittingMode is the table for what can be read at a glance, and for keys.
func (v *Viewer) fittingMode() mode {
	const fewVector, fewMatrix = 4, 64
	switch count := v.tensor.Len(); {
	case v.keys != nil:
		return modeTable
	case v.offers(modeHeatMap) && count > fewMatrix:
		return modeHeatMap
	case v.offers(modePlot) && !v.offers(modeHeatMap) && count > fewVector && (v.content.Editor == nil || count > fewMatrix):
		return modePlot
	default:
		return modeTable
	}
}

func (v *Viewer) showPlane() {
	var picture, line, cells plane
	switch s := v.slicing; {
	case !v.offers(modeTable):
	case v.mode == modeHeatMap:
		picture = s.plane(v.tensor, s.rowAxis, s.columnAxis)
	case v.mode == modePlot:
		line = s.plane(v.tensor, s.lineAxis, noAxis)
		line.keys = v.keys
	default:
		cells = s.plane(v.tensor, s.rowAxis, s.columnAxis)
		cells.keys = v.keys
	}
	editor := v.content.Editor
	if v.itemCount > 0 || v.keys != nil {
		editor = nil
	}
	// The views that are out of sight let go of their tensors.
	v.heatMap.setPlane(picture)
	v.plot.setPlane(line)
	v.table.show(cells, editor)
	kit.SetVisible(v.heatMap, picture.tensor != nil)
	kit.SetVisible(v.plot, line.tensor != nil)
	kit.SetVisible(v.table.Container, cells.tensor != nil)
	v.tabs.Select(int(v.mode))
}

func (v *Viewer) digest() {
	const instant = 1 << 16
	show := func(d digest) {
		v.summary.set(d)
		v.table.grid.stats = d.stats
		v.table.grid.Refresh()
	}
	t := v.tensor
	v.digesting.Cancel()
	switch {
	case t == nil:
		show(digest{})
	case t.Len() <= instant:
		show(digestOf(t))
	default:
		show(digest{})
		v.digesting.Go(func(context.Context) func() {
			d := digestOf(t)
			return func() { show(d) }
		})
	}
}
