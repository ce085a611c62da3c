package ui

import (
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/tensorscope/tensorscope/internal/workbench"
	"github.com/tensorscope/tensorscope/ui/internal/kit"
)

// inputsPanel is the Run tab's left column: the dynamic dimensions and the inputs.
type inputsPanel struct {
	content *container.Scroll
	view    *modelView
	dims    []dimRow
	cards   []*inputCard
}

type dimRow struct {
	field  *kit.Field
	origin *kit.Text
}

func newInputsPanel(m *modelView) *inputsPanel {
	p := &inputsPanel{view: m}
	inputs := m.bench.Inputs()
	var rows []fyne.CanvasObject
	if len(inputs.Dims) > 0 {
		rows = append(rows, kit.Caption("Dimensions"), p.newDims(inputs.Dims), kit.Space(0, 1))
	}
	rows = append(rows, kit.Caption("Inputs"))
	for i, input := range inputs.List {
		card := newInputCard(m, i, input.Spec)
		p.cards, rows = append(p.cards, card), append(rows, card.Pressable)
	}
	if len(inputs.List) == 0 {
		rows = append(rows, kit.NewText("This model takes no inputs.", kit.Quiet))
	}
	rows = append(rows, kit.Space(0, 1), kit.Caption("State"))
	for _, pair := range m.bench.Model.States {
		rows = append(rows, kit.NewText(pair.Output+" → "+pair.Input.Name, kit.Code))
	}
	if len(m.bench.Model.States) == 0 {
		rows = append(rows, kit.NewText("This model keeps no state.", kit.Quiet))
	} else {
		rows = append(rows, kit.NewParagraph("Each run starts from the inputs above.", kit.Small).Container)
	}
	p.content = kit.Scroll(kit.Pad(12, 12, kit.Column(8, rows...)))
	return p
}

func (p *inputsPanel) newDims(dims []workbench.Dim) fyne.CanvasObject {
	notice := kit.NewNotice()
	var rows []fyne.CanvasObject
	for _, dim := range dims {
		row := dimRow{origin: kit.NewText("", kit.Small), field: kit.NewField("", func(text string) {
			p.view.change(notice, func(in *workbench.Inputs) (*workbench.Inputs, error) {
				size, err := workbench.ParseSize(text)
				if err != nil {
					return nil, err
				}
				return in.WithDim(dim.Name, size)
			})
		})}
		p.dims = append(p.dims, row)
		rows = append(rows, kit.Row(5, kit.NewText(dim.Name, kit.Body), kit.Grow(), row.origin, kit.Sized(58, kit.ControlHeight, row.field)))
	}
	return kit.NewPanel(kit.Card, kit.Line, 8, kit.Pad(10, 8, kit.Column(4, append(rows, notice.Container)...)))
}

func (p *inputsPanel) show(inputs *workbench.Inputs, selected selection) {
	for i, dim := range inputs.Dims {
		p.dims[i].field.Settle(strconv.Itoa(dim.Size))
		p.dims[i].origin.SetText(map[workbench.DimOrigin]string{
			workbench.DimProposed: "guess", workbench.DimDerived: "derived", workbench.DimBound: "from " + dim.BoundBy,
		}[dim.Origin])
	}
	for i, card := range p.cards {
		card.show(inputs.List[i], i == selected.inputIndex)
		card.SetSelected(i == selected.inputIndex && !selected.output)
	}
}

func (p *inputsPanel) chooseForSelected() {
	if len(p.cards) > 0 {
		p.view.showTab(tabRun)
		p.cards[p.view.selected.inputIndex].chooseFile()
	}
}
