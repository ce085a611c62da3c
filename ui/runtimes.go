package ui

import (
	"context"
	"fmt"
	"time"

	"fyne.io/fyne/v2"
	"github.com/dustin/go-humanize"

	"github.com/tensorscope/tensorscope/internal/workbench"
	"github.com/tensorscope/tensorscope/locate"
	"github.com/tensorscope/tensorscope/ui/internal/kit"
	"github.com/tensorscope/tensorscope/ui/internal/task"
)

// runtimesSheet lists, chooses and installs ONNX Runtime libraries.
type runtimesSheet struct {
	window *window
	list   *fyne.Container
	notice *kit.Notice
	job    task.Latest

	progress    locate.Progress
	progressRow *fyne.Container
	step        *kit.Text
	bar         *kit.Drawing
}

func (w *window) showRuntimes() {
	s := &runtimesSheet{window: w, list: kit.Column(8), notice: kit.NewNotice(), step: kit.NewText("", kit.Body)}
	s.bar = kit.NewDrawing(fyne.NewSize(100, 6), s.drawBar)
	cancel := kit.NewButton(kit.Plain, "Cancel", func() { s.do("", nil) })
	s.progressRow = kit.Row(12, kit.Grow(kit.Column(6, s.step, s.bar)), cancel)

	sheet := kit.NewSheet(w.Canvas())
	sheet.OnClosed = s.job.Cancel
	sheet.Show("ONNX Runtime", fyne.NewSize(720, 400), kit.Column(10, s.notice.Container, kit.Grow(kit.Scroll(s.list)), s.progressRow),
		kit.NewButton(kit.Primary, "Install "+locate.PinnedVersion(), func() { s.install("") }),
		kit.NewButton(kit.Plain, "Install from file…", func() { w.chooseFile("ONNX Runtime package", nil, s.install) }),
		kit.NewButton(kit.Plain, "Use a library…", func() { w.chooseFile("ONNX Runtime library", nil, s.use) }),
		kit.Grow(),
		kit.NewButton(kit.Plain, "Close", sheet.Close),
	)
	kit.Replace(s.list, kit.NewText("Looking for runtimes…", kit.Quiet))
	s.do("", nil)
}

// do runs an action, if there is one, and then lists the runtimes again. It
// cancels the action before.
func (s *runtimesSheet) do(step string, action func(context.Context) error) {
	s.notice.Set(nil)
	s.showProgress(locate.Progress{Step: step})
	s.job.Go(func(ctx context.Context) func() {
		var err error
		if action != nil {
			if err = action(ctx); err == nil {
				// The change stands even if the sheet is closed now.
				fyne.Do(s.window.app.runtimeChanged)
			}
		}
		runtimes, _ := locate.List(ctx, workbench.Probe) // fails only when cancelled
		return func() {
			s.notice.Set(err)
			s.showProgress(locate.Progress{})
			s.showList(runtimes)
		}
	})
}

func (s *runtimesSheet) install(from string) {
	s.do("Installing", func(ctx context.Context) error {
		var shown locate.Progress
		var shownAt time.Time
		_, err := locate.Install(ctx, workbench.Probe, locate.InstallOptions{From: from, Progress: func(progress locate.Progress) {
			if progress.Step == shown.Step && time.Since(shownAt) < 50*time.Millisecond {
				return
			}
			shown, shownAt = progress, time.Now()
			fyne.Do(func() {
				if ctx.Err() == nil {
					s.showProgress(progress)
				}
			})
		}})
		return err
	})
}

// use saves a choice; an empty path goes back to the search.
func (s *runtimesSheet) use(path string) {
	s.do("Checking that it loads", func(ctx context.Context) error {
		if path != "" {
			if _, err := locate.Resolve(ctx, workbench.Probe, path); err != nil {
				return err
			}
		}
		return locate.Use(path)
	})
}

func (s *runtimesSheet) showProgress(progress locate.Progress) {
	s.progress = progress
	text := progress.Step + "…"
	if progress.Total > 0 {
		text += fmt.Sprintf(" %s of %s", humanize.Bytes(uint64(progress.Done)), humanize.Bytes(uint64(progress.Total)))
	}
	s.step.SetText(text)
	s.bar.Refresh()
	kit.SetVisible(s.progressRow, progress.Step != "")
}

func (s *runtimesSheet) drawBar(pen *kit.Pen, size fyne.Size) {
	pen.Rect(kit.AccentWash, 0, 0, size.Width, size.Height).CornerRadius = 3
	if p := s.progress; p.Total > 0 {
		pen.Rect(kit.Accent, 0, 0, size.Width*min(float32(p.Done)/float32(p.Total), 1), size.Height).CornerRadius = 3
	}
}

func (s *runtimesSheet) showList(runtimes []locate.Runtime) {
	var rows []fyne.CanvasObject
	if len(runtimes) == 0 {
		rows = append(rows, kit.NewParagraph("No ONNX Runtime was found. Models open without one, but running them needs it. "+
			"Installing downloads Microsoft's build into your data folder, and checks it against a hash.", kit.Quiet).Container)
	}
	overridden := len(runtimes) > 0 && runtimes[0].Source == locate.SourceEnvironment
	if overridden {
		rows = append(rows, kit.NewWarning(locate.EnvVar+" is set, so a choice made here applies only once it is unset."))
	}
	for _, runtime := range runtimes {
		rows = append(rows, s.newRow(runtime))
	}
	kit.Replace(s.list, rows...)
}

func (s *runtimesSheet) newRow(runtime locate.Runtime) fyne.CanvasObject {
	title, stroke := runtime.String(), kit.Line
	if runtime.Problem != "" {
		title = "Unusable"
	}
	heading := kit.Row(8, kit.NewLabel(title, kit.Strong), kit.NewChip(kit.NewLabel(string(runtime.Source), kit.Number.In(kit.Accent))))
	about := kit.Column(4, heading, kit.NewText(runtime.Path, kit.Code))
	row := kit.Row(8, kit.Grow(about))
	switch {
	case runtime.Problem != "":
		about.Add(kit.NewParagraph(kit.Sentence(runtime.Problem), kit.Small.In(kit.Bad)).Container)
	case runtime.Active:
		stroke = kit.Accent
		row.Add(kit.NewLabel("In use", kit.Body.In(kit.Good)))
	default:
		row.Add(kit.NewButton(kit.Plain, "Use", func() { s.use(runtime.Path) }))
	}
	if runtime.Source == locate.SourceSaved {
		row.Add(kit.NewButton(kit.Plain, "Forget", func() { s.use("") }))
	}
	return kit.NewPanel(kit.Page, stroke, 8, kit.Pad(12, 10, row))
}
