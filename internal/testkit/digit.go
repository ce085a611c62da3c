package testkit

import (
	"bytes"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/tensorscope/tensorscope/internal/testkit/check"
	"github.com/tensorscope/tensorscope/tensor"
	"github.com/tensorscope/tensorscope/tensorfmt"
)

// DigitFile writes the corpus's picture of an 8 as the .npy that mnist takes.
func DigitFile(tb testing.TB) string {
	tb.Helper()
	const side = 28
	picture := check.Must(png.Decode(bytes.NewReader(check.Must(os.ReadFile(Corpus(tb, "onnx/samples/mnist_28.png"))))))
	pixels := make([]float32, side*side)
	for i := range pixels {
		grey, _, _, _ := picture.At(i%side, i/side).RGBA()
		pixels[i] = float32(grey) / 0xffff
	}
	path := filepath.Join(tb.TempDir(), "eight.npy")
	check.OK(tb, tensorfmt.WriteFile(path, []tensor.Named{{Value: Tensor(tensor.Shape{1, 1, side, side}, pixels...)}}))
	return path
}
