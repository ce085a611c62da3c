package tensorview

import (
	"image"
	"image/color"
	"math"
)

// viridis is sampled at nine even steps. Its lightness rises evenly, so equal
// steps in value look equal.
var viridis = [...][3]float64{
	{68, 1, 84}, {71, 45, 123}, {59, 82, 139}, {44, 114, 142}, {33, 145, 140},
	{40, 174, 128}, {94, 201, 98}, {173, 220, 48}, {253, 231, 37},
}

// Neither of these is on the scale.
var (
	nanColor = color.RGBA{R: 255, G: 64, B: 129, A: 255}
	infColor = color.RGBA{R: 255, G: 145, B: 40, A: 255}
)

func colorOf(v float64, scale span) color.RGBA {
	switch {
	case math.IsNaN(v):
		return nanColor
	case math.IsInf(v, 0):
		return infColor
	}
	position := scale.fraction(v) * float64(len(viridis)-1)
	step := min(int(position), len(viridis)-2)
	mix := func(channel int) uint8 {
		from, to := viridis[step][channel], viridis[step+1][channel]
		return uint8(math.Round(from + (to-from)*(position-float64(step))))
	}
	return color.RGBA{R: mix(0), G: mix(1), B: mix(2), A: 255}
}

func colorBar() image.Image {
	const steps = 256
	bar := image.NewRGBA(image.Rect(0, 0, steps, 1))
	for x := range steps {
		bar.SetRGBA(x, 0, colorOf(float64(x), span{0, steps - 1}))
	}
	return bar
}
