// Tensorscope opens ONNX models, edits their inputs, runs them, and shows
// outputs and timings, in a window or on the command line.
package main

import (
	"os"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/backend/ort"
	"github.com/tensorscope/tensorscope/internal/cli"
	"github.com/tensorscope/tensorscope/internal/worker"
)

func main() {
	worker.ServeIfChild(map[backend.Format]worker.Loader{backend.FormatONNX: worker.Adapt(ort.Load)})
	program := cli.Program{Stdout: os.Stdout, Stderr: os.Stderr, OpenWindow: openWindow}
	os.Exit(program.Main(os.Args[1:]))
}
