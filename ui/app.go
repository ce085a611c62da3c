// Package ui is Tensorscope's window. It is the only tree that imports Fyne.
//
// Everything here runs on the window's goroutine. Slow work goes through package
// task, and reaches the model only through its workbench.
package ui

import (
	"errors"
	"os"
	"runtime"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"

	"github.com/tensorscope/tensorscope/assets"
	"github.com/tensorscope/tensorscope/ui/internal/kit"
)

const (
	appID   = "io.github.tensorscope.tensorscope"
	appName = "Tensorscope"
)

// Run opens a window for each model, or an empty one, and returns when the last
// is closed. It must be called on the main goroutine.
func Run(paths []string) error {
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return errors.New("there is no display to open a window on; 'tensorscope --help' lists what works without one")
	}
	a := newApplication()
	if len(paths) == 0 {
		a.newWindow()
	}
	for _, path := range paths {
		a.newWindow().open(path)
	}
	a.Run()
	return nil
}

type application struct {
	fyne.App
	windows []*window
	// folder is where a file was last chosen.
	folder string
}

func newApplication() *application {
	icon := fyne.NewStaticResource("icon.svg", assets.Icon)
	app.SetMetadata(fyne.AppMetadata{ID: appID, Name: appName, Icon: icon, Migrations: map[string]bool{"fyneDo": true}})
	a := &application{App: app.NewWithID(appID)}
	a.Settings().SetTheme(kit.Theme())
	return a
}

func (a *application) forget(w *window) {
	a.windows = slices.DeleteFunc(a.windows, func(other *window) bool { return other == w })
}

// runtimeChanged has every window find its runtime anew.
func (a *application) runtimeChanged() {
	for _, w := range a.windows {
		if w.model != nil {
			go w.model.bench.DropRuntime()
		}
		w.findUnits()
	}
}
