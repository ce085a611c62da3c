package ui

import (
	"context"
	"errors"
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"github.com/tensorscope/tensorscope/internal/workbench"
	"github.com/tensorscope/tensorscope/tensor"
	"github.com/tensorscope/tensorscope/ui/internal/kit"
	"github.com/tensorscope/tensorscope/ui/internal/task"
	"github.com/tensorscope/tensorscope/ui/internal/tensorview"
)

// selection is what the viewer shows. It remembers both an input and an output,
// so that editing and running go back and forth between the same two.
type selection struct {
	output                  bool
	inputIndex, outputIndex int
	run                     *workbench.Run // nil before the first
}

func (m *modelView) selectInput(i int) {
	m.selected.output, m.selected.inputIndex = false, i
	m.runner.interrupted = true
	m.viewer.Notice.Set(nil)
	m.refresh()
}

func (m *modelView) selectOutput(i int, run *workbench.Run) {
	m.selected.output, m.selected.outputIndex, m.selected.run = true, i, run
	m.runner.interrupted = true
	m.viewer.Notice.Set(nil)
	m.refresh()
}

// refresh brings the Run tab in line with the workbench and the selection.
func (m *modelView) refresh() {
	inputs := m.bench.Inputs()
	m.inputs.show(inputs, m.selected)
	m.results.show(m.selected)
	undo, redo := m.bench.CanUndo()
	m.tools.undo.SetEnabled(undo)
	m.tools.redo.SetEnabled(redo)

	m.loading.Cancel()
	if m.selected.output {
		m.viewOutput(inputs)
	} else {
		m.viewInput(inputs.List[m.selected.inputIndex])
	}
}

func (m *modelView) viewOutput(current *workbench.Inputs) {
	outputs, run := m.bench.Model.Outputs, m.selected.run
	if len(outputs) == 0 {
		m.viewer.Show(tensorview.Content{Message: "This model has no outputs"})
		return
	}
	name := outputs[m.selected.outputIndex].Name
	content := tensorview.Content{Key: "output " + name, Name: name, Message: "Press Run to see this output"}
	if run != nil {
		content.Value, content.Message = run.Outputs[m.selected.outputIndex].Value, ""
	}
	if run != nil && run.Inputs != current {
		content.Tools = kit.Row(8,
			kit.NewLabel(fmt.Sprintf("Run %d had other inputs", run.Number), kit.Small),
			kit.NewButton(kit.Plain, "Restore", func() {
				m.change(m.viewer.Notice, func(*workbench.Inputs) (*workbench.Inputs, error) { return run.Inputs, nil })
			}))
	}
	m.viewer.Show(content)
}

func (m *modelView) viewInput(input *workbench.Input) {
	name := input.Spec.Name
	content := tensorview.Content{Key: "input " + name, Name: name, Tools: m.tools.Container}
	content.Editor = func(edit tensorview.Edit) {
		m.change(m.viewer.Notice, func(in *workbench.Inputs) (*workbench.Inputs, error) { return in.WithEdit(name, edit) })
	}
	withValue(&m.loading, input, func(value tensor.Value, err error) {
		switch content.Value = value; {
		case errors.Is(err, errPending):
			content.Message = "Making the values…"
		case err != nil:
			content.Message = "This input has no value yet"
		default:
			content.Message = "This input is left out"
		}
		m.viewer.Show(content)
	})
}

var errPending = errors.New("the value is being made")

// withValue calls use at once if the value is cheap. Otherwise it calls it with
// errPending, and again when the value has been made.
func withValue(job *task.Latest, input *workbench.Input, use func(tensor.Value, error)) {
	job.Cancel()
	if input.Ready() {
		use(input.Value())
		return
	}
	use(nil, errPending)
	job.Go(func(context.Context) func() {
		value, err := input.Value()
		return func() { use(value, err) }
	})
}

func (m *modelView) editCells() {
	if len(m.bench.Model.Inputs) > 0 {
		m.showTab(tabRun)
		m.selectInput(m.selected.inputIndex)
		m.viewer.EditCells()
	}
}

type historyTools struct {
	*fyne.Container
	undo, redo *kit.Pressable
}

func newHistoryTools(m *modelView) historyTools {
	tools := historyTools{
		undo: kit.NewIconButton(kit.Plain, theme.ContentUndoIcon(), "Undo", m.undo),
		redo: kit.NewIconButton(kit.Plain, theme.ContentRedoIcon(), "Redo", m.redo),
	}
	tools.Container = kit.Row(6, tools.undo, tools.redo)
	return tools
}
