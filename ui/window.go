package ui

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/workbench"
	"github.com/tensorscope/tensorscope/tensorfmt"
	"github.com/tensorscope/tensorscope/ui/internal/kit"
	"github.com/tensorscope/tensorscope/ui/internal/task"
)

// window shows the welcome page until it has a model, and then that model for good.
type window struct {
	fyne.Window
	app     *application
	body    *fyne.Container
	status  *statusLine
	welcome *welcome
	model   *modelView // nil until one is open

	opening, probing task.Latest
	// units is nil until they have been tried, or if there is no runtime.
	units []backend.UnitStatus
}

func (a *application) newWindow() *window {
	w := &window{Window: a.NewWindow(appName), app: a}
	a.windows = append(a.windows, w)
	w.status = newStatusLine(w.showRuntimes)
	w.welcome = newWelcome(w)
	w.body = container.NewStack(w.welcome.Container)
	w.SetPadded(false)
	w.SetContent(kit.Column(0, kit.Grow(w.body), kit.NewRule(), w.status.Panel))
	w.addMenus()
	w.SetOnDropped(func(_ fyne.Position, files []fyne.URI) {
		for _, file := range files {
			w.drop(file.Path())
		}
	})
	w.SetOnClosed(w.release)
	w.Resize(fyne.NewSize(1280, 800))
	w.Show()
	w.findUnits()
	return w
}

func (w *window) release() {
	w.app.forget(w)
	w.opening.Cancel()
	w.probing.Cancel()
	if w.model != nil {
		w.model.close()
	}
}

// drop gives a tensor file to the model's inputs, and opens anything else as a model.
func (w *window) drop(path string) {
	if w.model != nil && slices.Contains(tensorfmt.Extensions(), strings.ToLower(filepath.Ext(path))) {
		w.model.dropValues(path)
	} else {
		w.open(path)
	}
}

// open shows a model in this window if it is free, and otherwise in a new one.
func (w *window) open(path string) {
	if w.model != nil || w.welcome.busy {
		w = w.app.newWindow()
	}
	w.welcome.setOpening(path)
	w.status.set(kit.Accent, "Opening "+filepath.Base(path)+"…", "")
	w.opening.Go(func(ctx context.Context) func() {
		bench, err := workbench.Open(ctx, path, workbench.Config{})
		if err != nil {
			return func() {
				w.welcome.setFailed(err, w.remedies(err)...)
				w.status.set(kit.Bad, filepath.Base(path)+" could not be opened", "")
			}
		}
		if ctx.Err() != nil {
			bench.Close()
		}
		detail := "press Run to predict on the proposed inputs"
		if err := workbench.Remember(path); err != nil {
			detail = "it is not in the recent list: " + err.Error()
		}
		return func() {
			w.model = newModelView(w, bench)
			kit.Replace(w.body, w.model.Container)
			w.SetTitle(kit.OneLine(bench.Model.Name()) + " – " + appName)
			w.status.set(kit.Muted, "Opened "+bench.Model.Name(), detail)
			w.addMenus()
		}
	})
}

func (w *window) findUnits() {
	w.units = nil
	w.status.setRuntime(kit.Muted, "Looking for ONNX Runtime…")
	w.probing.Go(func(ctx context.Context) func() {
		runtime, units, err := workbench.Units(ctx, "")
		return func() {
			if w.units = units; err != nil {
				w.status.setRuntime(kit.Warning, noRuntime)
			} else {
				w.status.showRuntime(runtime)
			}
		}
	})
}

// remedies returns buttons for what may cure err.
func (w *window) remedies(err error) []fyne.CanvasObject {
	switch kind := workbench.KindOf(err); {
	case kind == workbench.KindRuntimeNotFound:
		return []fyne.CanvasObject{kit.NewButton(kit.Primary, "Get ONNX Runtime…", w.showRuntimes)}
	case kind == workbench.KindRuntime && w.model != nil:
		return []fyne.CanvasObject{kit.NewButton(kit.Plain, "Options…", w.model.showOptions)}
	default:
		return nil
	}
}
