package ui

import (
	"context"
	"errors"
	"fmt"
	"time"

	"fyne.io/fyne/v2"

	"github.com/tensorscope/tensorscope/internal/workbench"
	"github.com/tensorscope/tensorscope/ui/internal/kit"
)

// runner is the state of the Run button.
type runner struct {
	start, stop *kit.Pressable
	// wanted holds a run back until the changes before it have been applied.
	wanted bool
	// rejected is set after a change failed, so that no run quietly goes without it.
	rejected bool
	// interrupted is set once the user works on during a run, which then leaves the view alone.
	interrupted bool
	// cancel is nil unless a run is in progress.
	cancel context.CancelFunc
	phase  string
}

// busyAfter keeps a quick run from making the button and the status blink.
const busyAfter = 200 * time.Millisecond

func (m *modelView) run() {
	if field, typing := m.window.Canvas().Focused().(*kit.Field); typing {
		field.Commit()
	}
	m.runner.wanted = m.runner.cancel == nil
	m.startIfWanted()
}

func (m *modelView) startIfWanted() {
	r := &m.runner
	if !r.wanted || m.changes.Busy() {
		return
	}
	if r.rejected {
		r.wanted, r.rejected = false, false
		m.window.status.set(kit.Warning, "The last change was not applied", "correct it, or press Run again to go without it")
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	r.wanted, r.interrupted, r.cancel, r.phase = false, false, cancel, "Running"
	request := workbench.RunRequest{Options: m.options, OnLoad: func(loading bool) {
		fyne.Do(func() {
			if r.phase = "Running"; loading {
				r.phase = "Loading the model"
			}
		})
	}}
	go m.showProgress(ctx)
	go func() {
		run, err := m.bench.Run(ctx, request)
		fyne.Do(func() {
			cancel()
			r.cancel = nil
			m.setBusy(false)
			m.finish(run, err)
		})
	}()
}

// showProgress ends with ctx, which the run cancels when it finishes.
func (m *modelView) showProgress(ctx context.Context) {
	began := time.Now()
	ticker := time.NewTicker(busyAfter)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		fyne.Do(func() {
			if ctx.Err() == nil {
				m.setBusy(true)
				m.window.status.set(kit.Accent, m.runner.phase+"…", fmt.Sprintf("%.0f s", time.Since(began).Seconds()))
			}
		})
	}
}

func (m *modelView) setBusy(busy bool) {
	from, to := m.runner.start, m.runner.stop
	if !busy {
		from, to = to, from
	}
	kit.SetVisible(to, true)
	if m.window.Canvas().Focused() == from {
		m.window.Canvas().Focus(to)
	}
	kit.SetVisible(from, false)
}

func (m *modelView) cancelRun() {
	m.runner.wanted = false
	if m.runner.cancel != nil {
		m.runner.cancel()
		m.window.status.set(kit.Accent, "Cancelling…", "")
	}
}

func (m *modelView) finish(run *workbench.Run, err error) {
	status := m.window.status
	if errors.Is(err, context.Canceled) && !workbench.WasStopped(err) {
		status.set(kit.Muted, "The run was cancelled", "")
		return
	}
	m.showTab(tabRun)
	m.runNotice.Set(err, m.window.remedies(err)...)
	switch kind := workbench.KindOf(err); {
	case err == nil && m.userIsBusy():
		m.selected.run = run
		m.refresh()
		m.reportRun(run)
	case err == nil:
		m.selectOutput(m.selected.outputIndex, run)
		m.reportRun(run)
	case kind == workbench.KindWorkerLost || kind == workbench.KindCancelled:
		status.set(kit.Bad, "The run did not finish", "your inputs are kept, and the next run starts afresh")
	default:
		status.set(kit.Bad, "The run failed", "")
	}
}

func (m *modelView) userIsBusy() bool {
	field, inField := m.window.Canvas().Focused().(*kit.Field)
	return m.runner.interrupted || inField && field.Pending()
}

func (m *modelView) reportRun(run *workbench.Run) {
	color := kit.Good
	detail := run.DescribePlacement() + " · load " + workbench.FormatDuration(run.Load)
	if run.FellBack() {
		color, detail = kit.Warning, run.Unit.Label()+" took no node: "+detail
	}
	if run.Resized {
		detail += " · the first sizes failed, so it ran with " + run.Inputs.GuessedDims()
	}
	m.window.status.set(color, fmt.Sprintf("Run %d took %s", run.Number, workbench.FormatDuration(run.Elapsed)), detail)
	m.window.status.showRuntime(run.Runtime)
}
