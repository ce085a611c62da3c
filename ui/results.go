package ui

import (
	"slices"
	"strconv"

	"fyne.io/fyne/v2"

	"github.com/tensorscope/tensorscope/internal/workbench"
	"github.com/tensorscope/tensorscope/ui/internal/kit"
)

// resultsPanel is the Run tab's right column: the outputs, the statistics of
// what the viewer shows, and the earlier runs.
type resultsPanel struct {
	content *fyne.Container
	view    *modelView
	outputs []outputCard
	subject *kit.Text
	runList *fyne.Container
	runRows map[*workbench.Run]*kit.Pressable
}

type outputCard struct {
	*kit.Pressable
	extent *kit.Text
}

func newResultsPanel(m *modelView) *resultsPanel {
	p := &resultsPanel{view: m, subject: kit.NewText("", kit.Small), runList: kit.Column(0)}
	cards := kit.Column(6)
	for i, spec := range m.bench.Model.Outputs {
		card := outputCard{extent: kit.NewText("", kit.Code)}
		card.Pressable = kit.NewPressable(kit.Tile, kit.Pad(10, 7, kit.Column(2, kit.NewText(spec.Name, kit.Strong), card.extent)),
			func() { m.selectOutput(i, m.selected.run) })
		p.outputs, cards.Objects = append(p.outputs, card), append(cards.Objects, card.Pressable)
	}
	// The outputs may take what the statistics and a few runs leave.
	outputsHeight := func() float32 { return max(m.window.Canvas().Size().Height-500, 90) }
	p.content = kit.Pad(0, 12, kit.Column(8,
		kit.Pad(12, 0, kit.Caption("Outputs")),
		kit.UpTo(outputsHeight, kit.Pad(12, 1, cards)),
		kit.Pad(12, 0, kit.Column(8,
			kit.Space(0, 1),
			kit.Row(8, kit.Caption("Values"), kit.Grow(), p.subject),
			m.viewer.Summary(),
			kit.Caption("Runs"),
		)),
		kit.Grow(kit.Scroll(kit.Pad(6, 0, p.runList))),
	))
	return p
}

func (p *resultsPanel) show(selected selection) {
	model := p.view.bench.Model
	for i, card := range p.outputs {
		extent := model.Outputs[i].Type.String()
		if selected.run != nil {
			extent = selected.run.Outputs[i].Value.String()
		}
		card.extent.SetText(extent)
		card.SetSelected(selected.output && i == selected.outputIndex)
	}
	if !selected.output {
		p.subject.SetText("of " + model.Inputs[selected.inputIndex].Name)
	} else if len(model.Outputs) > 0 {
		p.subject.SetText("of " + model.Outputs[selected.outputIndex].Name)
	}
	p.showRuns(selected.run)
}

// showRuns keeps the rows of the runs that are still kept, and no others.
func (p *resultsPanel) showRuns(selected *workbench.Run) {
	var rows []fyne.CanvasObject
	kept := map[*workbench.Run]*kit.Pressable{}
	for _, run := range slices.Backward(p.view.bench.Runs()) {
		row := p.runRows[run]
		if row == nil {
			row = p.newRunRow(run)
		}
		row.SetSelected(run == selected)
		kept[run], rows = row, append(rows, row)
	}
	p.runRows = kept
	if len(rows) == 0 {
		rows = append(rows, kit.Pad(6, 0, kit.NewText("No runs yet.", kit.Quiet)))
	}
	if !slices.Equal(rows, p.runList.Objects) {
		kit.Replace(p.runList, rows...)
	}
}

func (p *resultsPanel) newRunRow(run *workbench.Run) *kit.Pressable {
	where := run.Where()
	if run.First {
		where += ", first run"
	}
	return kit.NewPressable(kit.Flat, kit.Pad(6, 4, kit.Row(8,
		kit.NewLabel(strconv.Itoa(run.Number), kit.Number),
		kit.NewText(where, kit.Quiet),
		kit.Grow(),
		kit.NewLabel(workbench.FormatDuration(run.Elapsed), kit.Number),
	)), func() {
		p.view.selectOutput(p.view.selected.outputIndex, run)
		p.view.reportRun(run)
	})
}
