// Package bench holds the Go side of make bench. bench.py runs these, and
// measures their peers.
package bench

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"testing"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/backend/ort"
	"github.com/tensorscope/tensorscope/internal/testkit"
	"github.com/tensorscope/tensorscope/internal/testkit/check"
	"github.com/tensorscope/tensorscope/internal/worker"
	"github.com/tensorscope/tensorscope/locate"
	"github.com/tensorscope/tensorscope/tensor"
)

const (
	barePipe = "bare-pipe"
	payload  = 400_000_000
)

func TestMain(m *testing.M) {
	testkit.ServeIfWorker()
	if len(os.Args) == 2 && os.Args[1] == barePipe {
		for buffer := make([]byte, payload); check.Err(io.ReadFull(os.Stdin, buffer)) == nil; {
			check.Must(os.Stdout.Write(buffer))
		}
		return
	}
	os.Exit(m.Run())
}

// BenchmarkPrepared runs the model and the library that bench.py names.
func BenchmarkPrepared(b *testing.B) {
	runtime, err := ort.Load(os.Getenv(locate.EnvVar))
	check.OK(b, err)
	defer runtime.Close()
	session := check.Must(runtime.OpenFile(b.Context(), os.Getenv("BENCH_MODEL"), backend.Options{Threads: 1}))
	x, y := make([]float32, 60), make([]float32, 60)
	x[59] = 2
	prepared := check.Must(session.Prepare(
		[]tensor.Named{{Name: "x", Value: testkit.Vector(x...)}}, []tensor.Named{{Name: "y", Value: testkit.Vector(y...)}}))
	// Like Python's run, this one cannot be cancelled.
	ctx := context.WithoutCancel(b.Context())
	for b.Loop() {
		if err := prepared.Run(ctx); err != nil {
			b.Fatal(err)
		}
	}
	check.Equal(b, y, x)
}

func filled() []byte {
	data := make([]byte, payload)
	for i := range data {
		data[i] = byte(i)
	}
	return data
}

func afterWarmUp(b *testing.B, roundTrip func()) {
	b.Helper()
	roundTrip()
	for b.Loop() {
		roundTrip()
	}
}

func BenchmarkWorker(b *testing.B) {
	process := check.Must(worker.Start(b.Context(), testkit.FormatEcho, ""))
	defer process.Close()
	session, x := check.Must(process.Open(b.Context(), "", backend.Options{})), testkit.Vector(filled()...)
	var result *backend.Result
	afterWarmUp(b, func() {
		result = check.Must(session.Run(b.Context(), backend.Request{Inputs: []tensor.Named{{Value: x}}}))
	})
	back, _ := result.Outputs[0].Value.(*tensor.Tensor)
	check.Equal(b, back.Equal(x), true)
}

// BenchmarkBarePipe allocates nothing: both ends keep their buffers.
func BenchmarkBarePipe(b *testing.B) {
	child := exec.CommandContext(b.Context(), check.Must(os.Executable()), barePipe)
	to, from := check.Must(child.StdinPipe()), check.Must(child.StdoutPipe())
	check.OK(b, child.Start())
	data := filled()
	afterWarmUp(b, func() {
		check.Must(to.Write(data))
		check.Must(io.ReadFull(from, data))
	})
	check.OK(b, errors.Join(to.Close(), child.Wait()))
}
