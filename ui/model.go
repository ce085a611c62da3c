package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"github.com/dustin/go-humanize"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/workbench"
	"github.com/tensorscope/tensorscope/ui/internal/kit"
	"github.com/tensorscope/tensorscope/ui/internal/task"
	"github.com/tensorscope/tensorscope/ui/internal/tensorview"
)

// The least size of a window's body.
const (
	leastWidth  = 960
	leastHeight = 520
)

const (
	tabOverview = iota
	tabRun
)

// modelView is a window's content once a model is open: the header and the tabs.
type modelView struct {
	*fyne.Container
	window  *window
	bench   *workbench.Workbench
	options backend.Options

	tabs  kit.Tabs
	pages []fyne.CanvasObject
	unit  *kit.Pressable

	inputs  *inputsPanel
	results *resultsPanel
	viewer  *tensorview.Viewer
	// runNotice is above the viewer, and stays while the user looks for the cause.
	runNotice *kit.Notice
	selected  selection
	loading   task.Latest
	tools     historyTools

	changes task.Queue
	runner  runner
}

func newModelView(w *window, bench *workbench.Workbench) *modelView {
	m := &modelView{window: w, bench: bench, viewer: tensorview.NewViewer(w.Canvas()), runNotice: kit.NewNotice()}
	m.tabs = kit.NewTabs(m.showTab, "Overview", "Run")
	m.unit = kit.NewPicker(m.unitLabel(), m.unitMenu)
	m.runner.start = kit.NewIconButton(kit.Primary, theme.MediaPlayIcon(), "Run", m.run)
	m.runner.stop = kit.NewIconButton(kit.Plain, theme.MediaStopIcon(), "Cancel", m.cancelRun)
	m.runner.stop.Hide()
	m.tools = newHistoryTools(m)
	m.inputs, m.results = newInputsPanel(m), newResultsPanel(m)

	m.pages = []fyne.CanvasObject{newOverview(bench.Model), m.newRunTab()}
	m.Container = kit.Sized(leastWidth, leastHeight, kit.Column(0, m.newHeader(), kit.NewRule(), kit.Grow(m.pages...)))
	w.Canvas().SetOnTypedKey(func(event *fyne.KeyEvent) {
		if event.Name == fyne.KeyEscape {
			m.cancelRun()
		}
	})
	m.selected = selection{output: len(bench.Model.Inputs) == 0}
	m.refresh()
	m.showTab(tabOverview)
	return m
}

func (m *modelView) newHeader() fyne.CanvasObject {
	model := m.bench.Model
	left := kit.Row(8,
		kit.NewButton(kit.Plain, "Open…", m.window.chooseModel),
		kit.NewText(model.Name(), kit.Strong),
		kit.NewText(model.Kind()+" · "+humanize.Bytes(uint64(model.Size)), kit.Quiet),
	)
	right := kit.Row(8, kit.Grow(), m.unit, kit.Sized(86, 0, container.NewStack(m.runner.start, m.runner.stop)))
	bar := kit.Columns(12, []float32{5, 2, 5}, left, container.NewCenter(m.tabs.Container), right)
	return kit.NewPanel(kit.Bar, kit.Clear, 0, kit.Pad(12, 8, bar))
}

// newRunTab puts the viewer between the inputs and the results.
func (m *modelView) newRunTab() fyne.CanvasObject {
	middle := kit.Pad(12, 12, kit.Column(8, m.runNotice.Container, kit.Grow(m.viewer.Container)))
	return container.New(&kit.Layout{
		Min: func([]fyne.CanvasObject) fyne.Size { return fyne.Size{} },
		Arrange: func(objects []fyne.CanvasObject, size fyne.Size) {
			left, right := min(max(size.Width*0.26, 290), 400), min(max(size.Width*0.2, 230), 320)
			var x float32
			for i, width := range []float32{left, 1, size.Width - left - right - 2, 1, right} {
				kit.Place(objects[i], x, 0, width, size.Height)
				x += width
			}
		},
	}, m.inputs.content, kit.NewRule(), middle, kit.NewRule(), m.results.content)
}

func (m *modelView) showTab(tab int) {
	m.tabs.Select(tab)
	for i, page := range m.pages {
		kit.SetVisible(page, i == tab)
	}
	if tab != tabRun {
		m.window.Canvas().Unfocus()
	}
}

func (m *modelView) close() {
	m.loading.Cancel()
	m.cancelRun()
	go m.bench.Close()
}
