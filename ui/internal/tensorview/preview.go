package tensorview

import (
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"github.com/tensorscope/tensorscope/tensor"
	"github.com/tensorscope/tensorscope/ui/internal/kit"
)

// FewElements is the most that a preview lists as text.
const FewElements = 16

// NewPreview returns a small picture of a value, or a line of its first elements.
func NewPreview(value tensor.Value) fyne.CanvasObject {
	const pictureHeight, plotHeight = 168, 56
	t, isTensor := tensor.Unwrap(value).(*tensor.Tensor)
	switch {
	case !isTensor:
		return kit.NewText(tensor.Optional{Value: value}.String(), kit.Code)
	case t.Len() == 0:
		return kit.NewText("no elements", kit.Code)
	case t.Len() <= FewElements || t.DType() == tensor.String:
		return kit.NewText(firstElements(t), kit.Code)
	}
	s := newSlicing(t.Shape())
	if s.columnAxis == noAxis {
		p := newPlot(true)
		p.setPlane(s.plane(t, s.lineAxis, noAxis))
		return kit.Sized(0, plotHeight, p)
	}
	h := newHeatMap(true)
	h.setPlane(s.plane(t, s.rowAxis, s.columnAxis))
	return kit.Sized(0, pictureHeight, h)
}

// firstElements stops between elements, since half a number would mislead.
func firstElements(t *tensor.Tensor) string {
	const room = 30
	line := briefElement(t, 0)
	for i := 1; i < t.Len(); i++ {
		next := ", " + briefElement(t, i)
		if utf8.RuneCountInString(line+next) > room {
			return line + ", …"
		}
		line += next
	}
	return line
}
