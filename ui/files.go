package ui

import (
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/storage"

	"github.com/tensorscope/tensorscope/internal/workbench"
)

func (w *window) chooseModel() { w.chooseFile("Open a model", workbench.ModelExtensions(), w.open) }

// chooseFile starts in the folder of the last file chosen, or else of the model.
// Nil extensions allow any file.
func (w *window) chooseFile(title string, extensions []string, use func(path string)) {
	chooser := dialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
		if err != nil {
			dialog.ShowError(err, w.Window)
		}
		if file != nil && err == nil {
			defer file.Close()
			w.app.folder = filepath.Dir(file.URI().Path())
			use(file.URI().Path())
		}
	}, w.Window)
	chooser.SetTitleText(title)
	chooser.SetView(dialog.ListView)
	if extensions != nil {
		chooser.SetFilter(storage.NewExtensionFileFilter(extensions))
	}
	start := w.app.folder
	if start == "" && w.model != nil {
		start = filepath.Dir(w.model.bench.Model.Path)
	}
	if start, err := filepath.Abs(start); err == nil {
		if folder, err := storage.ListerForURI(storage.NewFileURI(start)); err == nil {
			chooser.SetLocation(folder)
		}
	}
	chooser.Show()
	chooser.Resize(fyne.NewSize(820, 560).Min(w.Canvas().Size().SubtractWidthHeight(48, 48)))
}
