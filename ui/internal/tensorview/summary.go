package tensorview

import (
	"fmt"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"github.com/dustin/go-humanize"

	"github.com/tensorscope/tensorscope/tensor"
	"github.com/tensorscope/tensorscope/ui/internal/kit"
)

const (
	histogramBins   = 40
	histogramHeight = 64
	summaryRow      = 22
	summaryRows     = 6
)

// digest is what a summary shows of one tensor.
type digest struct {
	tensor    *tensor.Tensor
	stats     tensor.Stats
	histogram []int
}

// digestOf reads every element, so it belongs in the background.
func digestOf(t *tensor.Tensor) digest {
	d := digest{tensor: t, stats: t.Stats()}
	if d.stats.Finite > 0 {
		d.histogram = t.Histogram(histogramBins, d.stats.Min, d.stats.Max)
	}
	return d
}

// summary is a histogram over a list of statistics. Its height never changes,
// so nothing below it jumps.
type summary struct {
	kit.Drawing
	digest digest
}

func newSummary() *summary {
	s := &summary{}
	s.Init(s, fyne.NewSize(160, histogramHeight+8+summaryRows*summaryRow), s.draw)
	return s
}

func (s *summary) set(d digest) {
	s.digest = d
	s.Refresh()
}

func (s *summary) draw(pen *kit.Pen, size fyne.Size) {
	if counts := s.digest.histogram; counts != nil {
		step, tallest := size.Width/histogramBins, float64(slices.Max(counts))
		for bin, count := range counts {
			// The least height keeps a lone outlier in sight.
			if height := float32(math.Ceil(float64(count) / tallest * histogramHeight)); count > 0 {
				pen.Rect(kit.Accent, float32(bin)*step, histogramHeight-height, step-1, height)
			}
		}
	} else if t := s.digest.tensor; t != nil && t.DType() == tensor.String {
		drawMessage(pen, fyne.NewSize(size.Width, histogramHeight), "Strings have no statistics")
	} else if t != nil {
		drawMessage(pen, fyne.NewSize(size.Width, histogramHeight), "No finite numbers")
	}
	pen.Rect(kit.Line, 0, histogramHeight, size.Width, 1)

	for i, row := range s.digest.rows() {
		y, style := float32(histogramHeight+8+i*summaryRow), kit.Number.Aligned(fyne.TextAlignTrailing)
		if row.alarming {
			style = style.In(kit.Bad)
		}
		pen.Text(row.name, kit.Code, 0, y, size.Width, summaryRow)
		pen.Text(style.Fit(row.value, size.Width-kit.Code.Measure(row.name+" ").Width), style, 0, y, size.Width, summaryRow)
	}
}

type statRow struct {
	name, value string
	alarming    bool
}

func (d digest) rows() []statRow {
	const unknown = "–"
	rows := []statRow{{name: "min"}, {name: "max"}, {name: "max at"}, {name: "mean"}, {name: "std"}, {name: "NaN / Inf"}}
	values := slices.Repeat([]string{unknown}, len(rows))
	t, stats := d.tensor, d.stats
	if stats.Finite > 0 {
		extreme := func(i int) string {
			if t.DType().IsInteger() {
				return t.Text(i)
			}
			return brief(t.Float(i))
		}
		copy(values, []string{extreme(stats.MinAt), extreme(stats.MaxAt), t.Shape().Index(stats.MaxAt).String(), brief(stats.Mean), brief(stats.Std)})
	}
	if last := len(rows) - 1; t != nil && t.DType() != tensor.String {
		values[last] = fmt.Sprintf("%s / %s", humanize.Comma(int64(stats.NaN)), humanize.Comma(int64(stats.Inf)))
		rows[last].alarming = stats.NaN+stats.Inf > 0
	}
	for i := range rows {
		rows[i].value = values[i]
	}
	return rows
}
