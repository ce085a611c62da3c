package ui

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"github.com/dustin/go-humanize"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/workbench"
	"github.com/tensorscope/tensorscope/ui/internal/kit"
)

// newOverview shows all that is known of a model without running it.
func newOverview(model *workbench.Model) fyne.CanvasObject {
	rows := []fyne.CanvasObject{figures(model)}
	for _, warning := range model.Warnings {
		rows = append(rows, kit.NewWarning(warning))
	}
	left := kit.Column(16,
		section("Inputs", "This model takes no inputs.", specRows(model.Inputs)),
		section("Outputs", "This model has no outputs.", specRows(model.Outputs)),
		section("States", "This model keeps no state.", stateRows(model.States)),
		section("Model", "", fieldRows(append([]backend.Field{{Key: "File", Value: model.Path}}, model.Fields()...))),
	)
	right := kit.Column(16, section("Ops", "A .ort file does not show its ops.", opRows(model.Ops)))
	return kit.Scroll(kit.Pad(20, 20, kit.Column(16, append(rows, kit.Columns(16, []float32{3, 2}, left, right))...)))
}

func figures(model *workbench.Model) fyne.CanvasObject {
	figure := func(name, value string) fyne.CanvasObject {
		return kit.NewCard(kit.Column(2, kit.Caption(name), kit.NewText(value, kit.Figure)))
	}
	counted := func(n int64) string {
		if model.Opaque {
			return "–"
		}
		return humanize.Comma(n)
	}
	tiles := []fyne.CanvasObject{
		figure("Parameters", counted(model.Parameters)),
		figure("Nodes", counted(int64(model.Nodes()))),
		figure("Kinds of op", counted(int64(len(model.Ops)))),
		figure("Size on disk", humanize.Bytes(uint64(model.Size))),
	}
	return kit.Columns(16, slices.Repeat([]float32{1}, len(tiles)), tiles...)
}

// section is a caption over a card of rows, or over whenEmpty.
func section(title, whenEmpty string, rows []fyne.CanvasObject) fyne.CanvasObject {
	if len(rows) == 0 {
		rows = append(rows, kit.NewText(whenEmpty, kit.Quiet))
	}
	return kit.Column(8, kit.Caption(title), kit.NewCard(kit.Column(8, rows...)))
}

func specRows(specs []backend.Spec) (rows []fyne.CanvasObject) {
	for _, spec := range specs {
		t := spec.Content()
		extent := t.ShapeString()
		if t.Elem != nil {
			extent = t.String()
		}
		name := kit.Row(8, kit.NewText(spec.Name, kit.Strong))
		if spec.Optional() {
			name.Add(kit.NewLabel("optional", kit.Small))
		}
		row := kit.Column(2, kit.Columns(12, []float32{2, 3}, name, kit.Row(10, kit.Sized(76, 0, kit.Row(0, typeChip(t))), kit.NewText(extent, kit.Number))))
		if spec.Doc != "" {
			row.Add(kit.NewParagraph(spec.Doc, kit.Small).Container)
		}
		rows = append(rows, row)
	}
	return rows
}

func stateRows(pairs []workbench.StatePair) (rows []fyne.CanvasObject) {
	for _, pair := range pairs {
		rows = append(rows, kit.Columns(12, []float32{2, 3},
			kit.NewText(pair.Input.Name, kit.Strong),
			kit.Row(6, kit.NewLabel("takes", kit.Quiet), kit.NewText(pair.Output, kit.Number), kit.NewLabel("of the step before", kit.Quiet))))
	}
	if len(pairs) > 0 {
		rows = append(rows, kit.NewText("These pairs are guessed from names, types and shapes.", kit.Small))
	}
	return rows
}

func fieldRows(fields []backend.Field) (rows []fyne.CanvasObject) {
	const longest = 600
	for _, field := range fields {
		value := field.Value
		if len(value) > longest {
			value = fmt.Sprintf("%.*s… (%s in all)", longest, value, humanize.Bytes(uint64(len(value))))
		}
		rows = append(rows, kit.Columns(12, []float32{2, 7}, kit.Column(0, kit.NewText(field.Key, kit.Quiet)), kit.NewParagraph(value, kit.Body).Container))
	}
	return rows
}

func opRows(ops []backend.OpCount) (rows []fyne.CanvasObject) {
	for _, op := range ops {
		share := float32(op.Count) / float32(ops[0].Count)
		bar := kit.NewDrawing(fyne.NewSize(40, 8), func(pen *kit.Pen, size fyne.Size) {
			pen.Rect(kit.Accent, 0, 0, max(size.Width*share, 2), size.Height).CornerRadius = 2
		})
		count := kit.NewLabel(humanize.Comma(int64(op.Count)), kit.Number.Aligned(fyne.TextAlignTrailing))
		name := kit.Row(6, kit.NewText(op.Op, kit.Body))
		if workbench.OpName(op) != op.Op {
			name.Add(kit.Grow(kit.NewText(op.Domain, kit.Small)))
		}
		rows = append(rows, kit.Columns(12, []float32{2, 1}, name, kit.Row(8, kit.Grow(bar), kit.Sized(kit.Number.Measure(humanize.Comma(int64(ops[0].Count))).Width, 0, count))))
	}
	return rows
}
