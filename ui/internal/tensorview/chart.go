package tensorview

import (
	"context"
	"image"
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/tensorscope/tensorscope/ui/internal/kit"
	"github.com/tensorscope/tensorscope/ui/internal/task"
)

// chart is what the heat map and the plot share: a plane, reduced in the
// background to the pixels at hand, and the pointer's place.
type chart struct {
	kit.Drawing
	plane plane
	// shown is the plane that reduced was made of. It lags behind plane, so
	// that a slider does not make the picture blink.
	shown   plane
	reduced reduction
	asked   image.Point
	job     task.Latest

	pointer  fyne.Position
	pointing bool
}

func (c *chart) setPlane(p plane) {
	if p == c.plane {
		return
	}
	c.job.Cancel()
	if p.rows != c.shown.rows || p.columns != c.shown.columns {
		c.shown, c.reduced = plane{}, reduction{}
	}
	c.plane, c.asked = p, image.Point{}
	c.Refresh()
}

// need asks for the plane in so many buckets. If finish is set, it gets the
// result in the background too, and what it returns is applied with it.
func (c *chart) need(rows, columns int, finish func(reduction) (apply func())) {
	p := c.plane
	size := image.Pt(max(min(columns, p.columns), 1), max(min(rows, p.rows), 1))
	if p.tensor == nil || size == c.asked {
		return
	}
	c.asked = size
	c.job.Go(func(ctx context.Context) func() {
		reduced, apply := reduce(ctx, p, size.Y, size.X), func() {}
		if finish != nil && ctx.Err() == nil {
			apply = finish(reduced)
		}
		return func() {
			c.shown, c.reduced = p, reduced
			apply()
			c.Refresh()
		}
	})
}

// MouseIn implements [desktop.Hoverable].
func (c *chart) MouseIn(event *desktop.MouseEvent) { c.MouseMoved(event) }

// MouseMoved implements [desktop.Hoverable].
func (c *chart) MouseMoved(event *desktop.MouseEvent) {
	c.pointer, c.pointing = event.Position, true
	c.Refresh()
}

// MouseOut implements [desktop.Hoverable].
func (c *chart) MouseOut() {
	c.pointing = false
	c.Refresh()
}

// box is a rectangle on screen.
type box struct{ x, y, width, height float32 }

// pointed returns how far across and down the box the pointer is, from 0 to 1.
func (c *chart) pointed(b box) (across, down float64, inside bool) {
	across, down = float64((c.pointer.X-b.x)/b.width), float64((c.pointer.Y-b.y)/b.height)
	return across, down, c.pointing && across >= 0 && across < 1 && down >= 0 && down < 1
}

func drawMessage(pen *kit.Pen, size fyne.Size, text string) {
	pen.Text(kit.Quiet.Fit(text, size.Width), kit.Quiet.Aligned(fyne.TextAlignCenter), 0, 0, size.Width, size.Height)
}

// drawLegend names the colours of NaN and infinity, from right to left, if there are any.
func drawLegend(pen *kit.Pen, all bucket, right, y float32) (left float32) {
	const width, height = 54, 16
	for _, entry := range []struct {
		present bool
		text    string
		color   color.Color
	}{{all.inf, "Inf", infColor}, {all.nan, "NaN", nanColor}} {
		if entry.present {
			right -= width
			pen.Fill(entry.color, right+12, y+3, 10, 10).CornerRadius = 2
			pen.Text(entry.text, kit.Code, right+26, y, width, height)
		}
	}
	return right
}
