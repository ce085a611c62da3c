package worker_test

import (
	"context"
	"fmt"
	"os"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/testkit"
	"github.com/tensorscope/tensorscope/internal/testkit/check"
	"github.com/tensorscope/tensorscope/internal/worker"
	"github.com/tensorscope/tensorscope/tensor"
)

func TestMain(m *testing.M) {
	testkit.ServeIfWorker()
	if os.Getenv(beParent) != "" {
		hangAsParent()
	}
	os.Exit(m.Run())
}

const beParent = "WORKER_TEST_PARENT"

// hangAsParent prints the process id of a worker, and gives it a load that never ends.
func hangAsParent() {
	process := check.Must(worker.Start(context.Background(), testkit.FormatEcho, ""))
	fmt.Println(process.Info().Version)
	check.Must(process.Open(context.Background(), "hang", backend.Options{}))
}

func start(tb testing.TB, format backend.Format, library string) *worker.Process {
	tb.Helper()
	process, err := worker.Start(tb.Context(), format, library)
	check.OK(tb, err)
	tb.Cleanup(func() { check.OK(tb, process.Close()) })
	return process
}

func run(ctx context.Context, session backend.Session, x tensor.Value) (*backend.Result, error) {
	return session.Run(ctx, backend.Request{Inputs: []tensor.Named{{Name: "x", Value: x}}})
}

func soon(t *testing.T) context.Context {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(200*time.Millisecond, cancel)
	return ctx
}

func TestValuesAndTimesCrossThePipe(t *testing.T) {
	session := check.Must(start(t, testkit.FormatEcho, "").Open(t.Context(), "", backend.Options{}))
	check.Equal(t, session.LoadTime(), testkit.EchoLoadTime)
	check.Property(t, func(t *rapid.T) {
		x := testkit.AnyTensor(t)
		scores := tensor.Map{Keys: testkit.Vector("a"), Values: testkit.Vector(0.5)}
		for _, value := range []tensor.Value{x, tensor.Sequence{x, testkit.AnyTensor(t)}, tensor.Sequence{}, tensor.Optional{}, tensor.Optional{Value: scores}} {
			result := check.Must(run(t.Context(), session, value))
			check.Equal(t, result.Elapsed, testkit.EchoRunTime)
			check.Equal(t, result.Outputs[0].Value.Kind(), value.Kind())
			check.OK(t, tensor.Tolerance{}.Match(result.Outputs[0].Value, value))
		}
	})
}

func TestErrorsKeepTheirTypes(t *testing.T) {
	check.As[*backend.NotFoundError](t, check.Err(worker.Start(t.Context(), backend.FormatONNX, "absent")))
	check.As[*backend.VersionError](t, check.Err(worker.Start(t.Context(), backend.FormatONNX, testkit.CLibrary(t, "stub", map[string]string{"VERSION": "1.2.0"}))))

	process := start(t, backend.FormatONNX, testkit.Runtime(t))
	neg := testkit.Save(t, testkit.Unary("Neg", "float32 n"))
	check.As[*backend.UnitError](t, check.Err(process.Open(t.Context(), neg, backend.Options{Unit: backend.UnitQNN})))
	check.As[*backend.RuntimeError](t, check.Err(process.Open(t.Context(), testkit.Save(t, testkit.Unary("Nope", "float32")), backend.Options{})))
	session := check.Must(process.Open(t.Context(), neg, backend.Options{MaxTensorBytes: 4}))
	check.Equal(t, session.Description().Inputs, testkit.Specs("x float32 n"))
	check.As[*backend.MismatchError](t, check.Err(run(t.Context(), session, testkit.Vector(1.0))))
	check.As[*tensor.LimitError](t, check.Err(run(t.Context(), session, testkit.Vector[float32](1, 2))))
	check.OK(t, session.Close())
	check.Is(t, check.Err(run(t.Context(), session, nil)), backend.ErrClosed)
}

func misbehaving(t *testing.T) (*worker.Process, backend.Session) {
	t.Helper()
	model, library := testkit.Misbehaving(t)
	process := start(t, backend.FormatONNX, testkit.Runtime(t))
	return process, check.Must(process.Open(t.Context(), model, backend.Options{OpLibraries: []string{library}}))
}

func TestNativeOutputCannotCorruptTheChannel(t *testing.T) {
	_, session := misbehaving(t)
	for range 2 {
		result := check.Must(run(t.Context(), session, testkit.Vector[float32](testkit.Prints)))
		check.Equal(t, testkit.Text(result.Outputs[0].Value), "float32 1: 2")
	}
}

func TestALostWorkerIsAnErrorWithItsLog(t *testing.T) {
	for behaviour, want := range map[float32][]string{
		testkit.Crashes:  {"crashed", "about to crash", "SIGSEGV"},
		testkit.IsKilled: {"memory runs out", "about to be killed"},
		testkit.Hangs:    {"did not stop", "about to hang"},
	} {
		process, session := misbehaving(t)
		check.Must(run(t.Context(), session, testkit.Vector[float32](testkit.Prints)))
		ctx := t.Context()
		if behaviour == testkit.Hangs {
			ctx = soon(t)
		}
		_, err := run(ctx, session, testkit.Vector(behaviour))
		check.Contains(t, check.As[*worker.LostError](t, err).Error(), want...)
		check.Equal(t, process.Alive(), false)
		check.As[*worker.LostError](t, check.Err(run(t.Context(), session, testkit.Vector[float32](5))))
	}
}

func TestCancelKeepsAWorkerThatListens(t *testing.T) {
	process := start(t, backend.FormatONNX, testkit.Runtime(t))
	endless := check.Must(process.Open(t.Context(), testkit.Save(t, testkit.Endless()), backend.Options{}))
	check.Is(t, check.Err(run(soon(t), endless, testkit.Vector[float32](1))), context.Canceled)
	check.Equal(t, process.Alive(), true)
	neg := check.Must(process.Open(t.Context(), testkit.Save(t, testkit.Unary("Neg", "int8 1")), backend.Options{}))
	check.Equal(t, testkit.Text(check.Must(run(t.Context(), neg, testkit.Vector[int8](3))).Outputs[0].Value), "int8 1: -3")
}

func TestCancelEndsAHungLoad(t *testing.T) {
	_, err := start(t, testkit.FormatEcho, "").Open(soon(t), "hang", backend.Options{})
	check.Is(t, err, context.Canceled)
	check.Fails(t, err, "stuck in the compiler")
}
