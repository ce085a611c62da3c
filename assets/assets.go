// Package assets holds the files that are built into the program.
package assets

import _ "embed"

//go:generate go run ./internal/generate samples

// Icon is the app's icon, as SVG.
//
//go:embed icon.svg
var Icon []byte

var (
	//go:embed samples/ripples.onnx
	ripples []byte
	//go:embed samples/colour-names.onnx
	colourNames []byte
	//go:embed samples/smoother.onnx
	smoother []byte
)

// Sample is a small model to try the app on.
type Sample struct {
	File, Title, About string
	Content            []byte
}

// Samples returns the built-in models.
func Samples() []Sample {
	return []Sample{
		{"ripples.onnx", "Ripples", "Waves from a few drops, as a heat map", ripples},
		{"colour-names.onnx", "Colour names", "A classifier with labels and a map of scores", colourNames},
		{"smoother.onnx", "Smoother", "A streaming filter with state, as a plot", smoother},
	}
}
