package ui

import (
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"

	"github.com/tensorscope/tensorscope/assets"
	"github.com/tensorscope/tensorscope/internal/workbench"
	"github.com/tensorscope/tensorscope/ui/internal/kit"
)

const dropPrompt = "Drop a model here"

// welcome is the page of a window without a model.
type welcome struct {
	*fyne.Container
	prompt *kit.Text
	notice *kit.Notice
	busy   bool
}

func newWelcome(w *window) *welcome {
	page := &welcome{prompt: kit.NewText(dropPrompt, kit.Title.Aligned(fyne.TextAlignCenter)), notice: kit.NewNotice()}
	icon := canvas.NewImageFromResource(w.app.Metadata().Icon)
	target := kit.NewPanel(kit.Card, kit.Line, 12, kit.Column(10,
		kit.Grow(),
		container.NewCenter(kit.Sized(88, 88, icon)),
		page.prompt,
		kit.NewText("See what an .onnx or .ort file takes and gives, edit its inputs, and run it.", kit.Quiet.Aligned(fyne.TextAlignCenter)),
		kit.Pad(0, 8, container.NewCenter(kit.NewButton(kit.Primary, "Open a model…", w.chooseModel))),
		kit.Grow(),
	))
	lists := kit.Scroll(kit.Column(8, append(page.sampleRows(w), page.recentRows(w)...)...))
	page.Container = kit.Sized(leastWidth, leastHeight, kit.Pad(24, 24, kit.Columns(24, []float32{5, 3},
		kit.Column(12, page.notice.Container, kit.Grow(target)), lists)))
	return page
}

func listRow(title, detail string, open func()) fyne.CanvasObject {
	return kit.NewPressable(kit.Tile, kit.Pad(14, 9, kit.Column(2, kit.NewText(title, kit.Strong), kit.NewText(detail, kit.Small))), open)
}

func (page *welcome) sampleRows(w *window) []fyne.CanvasObject {
	rows := []fyne.CanvasObject{kit.Caption("Samples")}
	for _, sample := range assets.Samples() {
		rows = append(rows, listRow(sample.Title, sample.About, func() {
			if path, err := workbench.SaveSample(sample.File, sample.Content); err != nil {
				page.notice.Set(err)
			} else {
				w.open(path)
			}
		}))
	}
	return rows
}

func (page *welcome) recentRows(w *window) []fyne.CanvasObject {
	rows := []fyne.CanvasObject{kit.Space(0, 6), kit.Caption("Recent")}
	paths, err := workbench.Recent()
	switch {
	case err != nil:
		return append(rows, kit.NewWarning(err.Error()))
	case len(paths) == 0:
		return append(rows, kit.NewText("The models that you open will be listed here.", kit.Quiet))
	}
	for _, path := range paths {
		rows = append(rows, listRow(filepath.Base(path), filepath.Dir(path), func() { w.open(path) }))
	}
	return rows
}

func (page *welcome) setOpening(path string) {
	page.busy = true
	page.notice.Set(nil)
	page.prompt.SetText("Opening " + filepath.Base(path) + "…")
}

func (page *welcome) setFailed(err error, remedies ...fyne.CanvasObject) {
	page.busy = false
	page.notice.Set(err, remedies...)
	page.prompt.SetText(dropPrompt)
}
