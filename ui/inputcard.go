package ui

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/workbench"
	"github.com/tensorscope/tensorscope/tensor"
	"github.com/tensorscope/tensorscope/tensorfmt"
	"github.com/tensorscope/tensorscope/ui/internal/kit"
	"github.com/tensorscope/tensorscope/ui/internal/task"
	"github.com/tensorscope/tensorscope/ui/internal/tensorview"
)

var sourceLabels = map[workbench.SourceKind]string{
	workbench.Zeros: "Zeros", workbench.Ones: "Ones", workbench.Fill: "Constant", workbench.Random: "Random",
	workbench.Range: "Range", workbench.Positions: "Positions",
	workbench.Typed: "Typed", workbench.File: "File", workbench.Edited: "Edited", workbench.Omit: "Left out",
}

// inputCard shows one input and its source. Only the current card has the
// source's details and a picture, which keeps hundreds of inputs cheap.
type inputCard struct {
	*kit.Pressable
	view  *modelView
	index int
	name  string

	input   *workbench.Input
	current bool

	shape, origin *kit.Text
	source        *kit.Pressable
	details       *fyne.Container
	preview       *fyne.Container
	notice        *kit.Notice
	loading       task.Latest
	// These are made when first needed, and then kept, since one may have the keyboard.
	parameter, ownShape *settingRow
}

// settingRow is a labelled field.
type settingRow struct {
	*fyne.Container
	label *kit.Text
	field *kit.Field
}

func newSettingRow(commit func(string)) *settingRow {
	row := &settingRow{label: kit.NewLabel("", kit.Quiet), field: kit.NewField("", commit)}
	row.Container = kit.Row(8, kit.Sized(44, 0, row.label), kit.Grow(kit.Sized(0, kit.ControlHeight, row.field)))
	return row
}

func (row *settingRow) showing(label, text string) fyne.CanvasObject {
	row.label.SetText(label)
	row.field.Settle(text)
	return row.Container
}

func newInputCard(m *modelView, index int, spec backend.Spec) *inputCard {
	c := &inputCard{
		view: m, index: index, name: spec.Name,
		shape: kit.NewText("", kit.Code), origin: kit.NewText("", kit.Small),
		details: kit.Column(8), preview: kit.Column(0), notice: kit.NewNotice(),
	}
	c.source = kit.NewPicker("", c.sourceMenu)
	c.Pressable = kit.NewPressable(kit.Tile, kit.Pad(10, 10, kit.Column(8,
		kit.Row(8, kit.NewText(spec.Name, kit.Strong), kit.Grow(), typeChip(spec.Content()), c.shape),
		kit.Row(8, c.source, c.origin, kit.Grow(), kit.NewButton(kit.Plain, "Edit values", c.edit)),
		c.details,
		c.notice.Container,
	)), func() { m.selectInput(index) })
	return c
}

func typeChip(t tensor.Type) fyne.CanvasObject {
	text := t.Kind.String()
	if t.Kind == tensor.KindTensor {
		text = t.DType.String()
	}
	return kit.NewChip(kit.NewLabel(text, kit.Number.In(kit.Accent)))
}

func (c *inputCard) isTensor() bool { return c.input.Spec.Content().Kind == tensor.KindTensor }

func (c *inputCard) show(input *workbench.Input, current bool) {
	if input == c.input && current == c.current {
		return
	}
	c.input, c.current = input, current
	shape, origin := "", ""
	if c.isTensor() && input.Source.Kind != workbench.Omit {
		shape = input.Shape.String()
	}
	if input.Source.Kind == workbench.File {
		origin = input.Source.String()
	} else if input.Proposed {
		origin = "proposed"
	}
	c.shape.SetText(shape)
	c.origin.SetText(origin)
	c.source.SetText(sourceLabels[input.Source.Kind])

	c.loading.Cancel()
	var rows []fyne.CanvasObject
	if current {
		rows = c.settingRows()
	}
	if count, _ := input.Shape.Len(); current || c.isTensor() && count > 0 && count <= tensorview.FewElements {
		rows = append(rows, c.preview)
		withValue(&c.loading, input, c.showPreview)
	} else {
		kit.Replace(c.preview)
	}
	kit.Replace(c.details, rows...)
	kit.SetVisible(c.details, len(rows) > 0)
}

func (c *inputCard) settingRows() (rows []fyne.CanvasObject) {
	if c.parameter == nil {
		c.parameter, c.ownShape = newSettingRow(c.setParameter), newSettingRow(c.setShape)
	}
	source := c.input.Source
	switch source.Kind {
	case workbench.Random:
		rows = append(rows, c.parameter.showing("Seed", strconv.FormatUint(source.Seed, 10)))
	case workbench.Fill:
		rows = append(rows, c.parameter.showing("Value", source.Text))
	default:
	}
	if c.isTensor() && !c.input.Spec.Content().Ranked && source.Kind != workbench.Omit {
		rows = append(rows, c.ownShape.showing("Shape", c.input.Shape.String()))
	}
	return rows
}

func (c *inputCard) showPreview(value tensor.Value, err error) {
	switch {
	case errors.Is(err, errPending):
		kit.Replace(c.preview, kit.NewText("Making the values…", kit.Small))
	case err != nil:
		kit.Replace(c.preview)
		c.notice.Set(err)
	default:
		kit.Replace(c.preview, tensorview.NewPreview(value))
	}
}

func (c *inputCard) sourceMenu() []*fyne.MenuItem {
	current := c.input.Source.Kind
	choice := func(source workbench.Source) *fyne.MenuItem {
		if source.Kind == current {
			source = c.input.Source
		}
		return kit.Choice(sourceLabels[source.Kind], source.Kind == current, func() { c.setSource(source) })
	}
	items := []*fyne.MenuItem{
		choice(workbench.Source{Kind: workbench.Zeros}),
		choice(workbench.Source{Kind: workbench.Ones}),
		choice(workbench.Source{Kind: workbench.Fill, Text: "1"}),
		choice(workbench.Source{Kind: workbench.Random}),
		choice(workbench.Source{Kind: workbench.Range}),
		fyne.NewMenuItemSeparator(),
		kit.Choice("Type or paste…", current == workbench.Typed, c.typeValues),
		kit.Choice("From a file…", current == workbench.File, c.chooseFile),
		fyne.NewMenuItemSeparator(),
		fyne.NewMenuItem("As proposed", func() {
			c.change(func(in *workbench.Inputs) (*workbench.Inputs, error) { return in.WithProposed(c.name) })
		}),
	}
	if c.input.Spec.Optional() {
		items = append(items, choice(workbench.Source{Kind: workbench.Omit}))
	}
	return items
}

func (c *inputCard) change(alter change) {
	c.view.selectInput(c.index)
	c.view.change(c.notice, alter)
}

func (c *inputCard) setSource(source workbench.Source) {
	c.change(func(in *workbench.Inputs) (*workbench.Inputs, error) { return in.WithSource(c.name, source) })
}

func (c *inputCard) setParameter(text string) {
	source := c.input.Source
	if source.Kind == workbench.Fill {
		source.Text = text
	} else if seed, err := strconv.ParseUint(strings.TrimSpace(text), 10, 64); err == nil {
		source.Seed = seed
	} else {
		c.notice.Set(fmt.Errorf("a seed is a whole number of 0 or more, not %q", text))
		return
	}
	c.setSource(source)
}

func (c *inputCard) setShape(text string) {
	c.change(func(in *workbench.Inputs) (*workbench.Inputs, error) {
		shape, err := workbench.ParseShape(text)
		if err != nil {
			return nil, err
		}
		return in.WithShape(c.name, shape)
	})
}

func (c *inputCard) chooseFile() {
	c.view.window.chooseFile("Values for "+kit.OneLine(c.name), tensorfmt.Extensions(), func(path string) {
		c.setSource(workbench.Source{Kind: workbench.File, Text: path})
	})
}

// edit opens the grid, or the text sheet for what has no cells.
func (c *inputCard) edit() {
	c.view.selectInput(c.index)
	if n, _ := c.input.Shape.Len(); c.isTensor() && n > 0 && c.input.Source.Kind != workbench.Omit {
		c.view.editCells()
	} else {
		c.typeValues()
	}
}
