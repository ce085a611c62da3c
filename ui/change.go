package ui

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/tensorscope/tensorscope/internal/workbench"
	"github.com/tensorscope/tensorscope/ui/internal/kit"
)

type change = func(*workbench.Inputs) (*workbench.Inputs, error)

// change alters the inputs in the background, and shows a failure in notice.
func (m *modelView) change(notice *kit.Notice, alter change) {
	m.enqueue(func() error { return m.bench.Change(alter) }, func(err error) {
		notice.Set(err)
		m.runner.rejected = err != nil
	})
}

// enqueue keeps changes in the order that the user made them.
func (m *modelView) enqueue(work func() error, done func(error)) {
	m.runner.interrupted = true
	m.changes.Go(func() func() {
		err := work()
		return func() {
			m.runner.rejected = m.runner.rejected && err != nil
			done(err)
			m.refresh()
			m.startIfWanted()
		}
	})
}

func (m *modelView) undo() { m.step(m.bench.Undo, "Undid the last change", "Nothing to undo") }
func (m *modelView) redo() { m.step(m.bench.Redo, "Made the change again", "Nothing to redo") }

func (m *modelView) step(move func() bool, moved, stayed string) {
	headline := stayed
	m.enqueue(func() error {
		if move() {
			headline = moved
		}
		return nil
	}, func(error) { m.window.status.set(kit.Muted, headline, "") })
}

// dropValues fills the inputs that a file names, or else the selected one.
func (m *modelView) dropValues(path string) {
	if len(m.inputs.cards) == 0 {
		m.window.status.set(kit.Warning, "This model has no inputs", "")
		return
	}
	m.showTab(tabRun)
	m.selectInput(m.selected.inputIndex)
	card := m.inputs.cards[m.selected.inputIndex]
	var unused []string
	m.enqueue(func() error {
		return m.bench.Change(func(in *workbench.Inputs) (next *workbench.Inputs, err error) {
			if next, unused, err = in.WithFile(path); errors.Is(err, workbench.ErrNamesNoInput) {
				return in.WithSource(card.name, workbench.Source{Kind: workbench.File, Text: path})
			}
			return next, err
		})
	}, func(err error) {
		card.notice.Set(err)
		if err == nil && len(unused) > 0 {
			m.window.status.set(kit.Warning, "Loaded "+filepath.Base(path), "the model does not take "+strings.Join(unused, ", "))
		} else if err == nil {
			m.window.status.set(kit.Muted, "Loaded "+filepath.Base(path), "")
		}
	})
}
