package tensorview

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"github.com/tensorscope/tensorscope/ui/internal/kit"
)

// heatMap shows a plane as colours, scaled to that plane's own range.
type heatMap struct {
	chart
	picture, bar *canvas.Image
	// bare leaves out the colour bar and the margins, for a preview.
	bare bool
}

func newHeatMap(bare bool) *heatMap {
	h := &heatMap{picture: &canvas.Image{ScaleMode: canvas.ImageScalePixels}, bar: canvas.NewImageFromImage(colorBar()), bare: bare}
	h.bar.ScaleMode = canvas.ImageScaleFastest
	h.Init(h, fyne.NewSize(80, 80), h.draw)
	return h
}

func (h *heatMap) draw(pen *kit.Pen, size fyne.Size) {
	const margin, footer = 16, 28
	if h.plane.tensor == nil {
		return
	}
	room := box{margin, margin, size.Width - 2*margin, size.Height - 2*margin - footer}
	if h.bare {
		room = box{0, 0, size.Width, size.Height}
	}
	area := fitPlane(h.plane, room)
	scale := float32(1)
	if c := kit.CanvasOf(h); c != nil {
		scale = c.Scale()
	}
	h.need(int(area.height*scale), int(area.width*scale), func(r reduction) func() {
		picture := r.image()
		return func() {
			h.picture.Image = picture
			h.picture.Refresh()
		}
	})
	if h.shown.tensor == nil {
		drawMessage(pen, size, "Drawing…")
		return
	}
	pen.Object(h.picture, area.x, area.y, area.width, area.height)
	if !h.bare {
		h.drawScale(pen, box{room.x, area.y + area.height + 12, room.width, 16})
	}
	if across, down, inside := h.pointed(area); inside {
		p := h.shown
		at := cell{int(down * float64(p.rows)), int(across * float64(p.columns))}
		if width, height := area.width/float32(p.columns), area.height/float32(p.rows); min(width, height) >= 6 {
			pen.Outline(kit.Ink, area.x+float32(at.column)*width, area.y+float32(at.row)*height, width, height)
		}
		pen.Tip(p.describe(at), h.pointer, size)
	}
}

// fitPlane keeps cells square, unless that would leave only a sliver.
func fitPlane(p plane, room box) box {
	const widestRatio = 3
	aspect := float32(p.columns) / float32(p.rows)
	if aspect > widestRatio || aspect < 1.0/widestRatio {
		return room
	}
	width := min(room.width, room.height*aspect)
	height := width / aspect
	return box{room.x + (room.width-width)/2, room.y + (room.height-height)/2, width, height}
}

func (h *heatMap) drawScale(pen *kit.Pen, room box) {
	const gap, widestBar, leastBar = 8, 260, 24
	all := h.reduced.all
	room.width = drawLegend(pen, all, room.x+room.width, room.y) - room.x
	if all.empty() {
		return
	}
	low, high := brief(all.low), brief(all.high)
	if h.shown.rows*h.shown.columns < h.shown.tensor.Len() {
		high += " in this slice"
	}
	before, after := kit.Code.Measure(low).Width+gap, kit.Code.Measure(high).Width+gap
	width := max(min(room.width-before-after, widestBar), leastBar)
	x := room.x + (room.width-before-width-after)/2
	pen.Text(low, kit.Code, x, room.y, before, room.height)
	pen.Object(h.bar, x+before, room.y+4, width, room.height-8)
	pen.Text(high, kit.Code, x+before+width+gap, room.y, after, room.height)
}
