package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tensorscope/tensorscope/internal/workbench"
	"github.com/tensorscope/tensorscope/tensor"
)

// How much of a value the text shows. --json and --save give more.
const (
	shownElements = 10
	shownItems    = 5
)

func (p *Program) printRun(run *workbench.Run) error {
	page := p.newPage()
	for _, output := range run.Outputs {
		page.value("", output.Name, output.Value)
	}
	page.heading(fmt.Sprintf("The first run took %s, %s · load %s · %v",
		workbench.FormatDuration(run.Elapsed), run.DescribePlacement(), workbench.FormatDuration(run.Load), run.Runtime))
	return page.flush()
}

func (p page) value(indent, name string, value tensor.Value) {
	p.row(indent + name + "  " + value.String())
	indent += "  "
	switch v := tensor.Unwrap(value).(type) {
	case *tensor.Tensor:
		if v.Len() > 1 && v.DType() != tensor.String {
			p.row(indent + describeStats(v))
		}
		if v.Len() > 0 {
			p.row(indent + firstFew(v.Len(), func(i int) string { return elementText(v, i) }))
		}
	case tensor.Map:
		p.row(indent + firstFew(v.Keys.Len(), func(i int) string { return elementText(v.Keys, i) + ": " + elementText(v.Values, i) }))
	case tensor.Sequence:
		for i, item := range v[:min(len(v), shownItems)] {
			p.value(indent, fmt.Sprintf("[%d]", i), item)
		}
		if len(v) > shownItems {
			p.row(fmt.Sprintf("%s… and %d more", indent, len(v)-shownItems))
		}
	}
}

func describeStats(t *tensor.Tensor) string {
	stats := t.Stats()
	var parts []string
	if stats.Finite > 0 {
		parts = append(parts,
			"min "+t.NumberText(stats.MinAt),
			fmt.Sprintf("max %s at %v", t.NumberText(stats.MaxAt), t.Shape().Index(stats.MaxAt)),
			fmt.Sprintf("mean %.6g", stats.Mean))
	}
	if stats.NaN > 0 {
		parts = append(parts, fmt.Sprintf("%d NaN", stats.NaN))
	}
	if stats.Inf > 0 {
		parts = append(parts, fmt.Sprintf("%d infinite", stats.Inf))
	}
	return strings.Join(parts, "  ")
}

func elementText(t *tensor.Tensor, i int) string {
	if t.DType() == tensor.String {
		return strconv.Quote(shorten(t.Text(i), 200))
	}
	return t.Text(i)
}

func firstFew(count int, text func(int) string) string {
	var texts []string
	for i := range min(count, shownElements) {
		texts = append(texts, text(i))
	}
	if count > shownElements {
		texts = append(texts, "…")
	}
	return strings.Join(texts, ", ")
}
