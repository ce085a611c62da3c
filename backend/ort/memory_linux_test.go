package ort_test

import (
	"fmt"
	"os"
	"runtime/debug"
	"testing"

	"github.com/ebitengine/purego"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/onnx"
	"github.com/tensorscope/tensorscope/internal/testkit"
	"github.com/tensorscope/tensorscope/internal/testkit/check"
	"github.com/tensorscope/tensorscope/tensor"
)

func TestEveryNativeObjectIsReleasedOnce(t *testing.T) {
	counting := testkit.CLibrary(t, "counting", map[string]string{"REAL": testkit.Runtime(t)})
	library := check.Must(purego.Dlopen(counting, purego.RTLD_NOW))
	var live, made func() int32
	purego.RegisterLibFunc(&live, library, "LiveObjects")
	purego.RegisterLibFunc(&made, library, "MadeObjects")

	runtime := load(t, counting)
	idle := live()
	check.Must(runtime.Units(t.Context()))
	check.Fails(t, check.Err(runtime.OpenBytes(t.Context(), testkit.Unary("Abs", "bfloat16 2").Marshal(), backend.Options{})))
	check.Equal(t, live(), idle)

	pair := testkit.Vector[float32](1, 2)
	for model, x := range map[*onnx.Model]tensor.Value{
		testkit.Unary("Identity", "string 1"):                                testkit.Vector("a\x00"),
		wrapped(tensor.KindSequence, "SequenceLength", "y int64"):            tensor.Sequence{},
		wrapped(tensor.KindOptional, "OptionalHasElement", "y bool"):         pair,
		zipMap(tensor.String, onnx.Strings("classlabels_strings", "a", "b")): check.Must(pair.Reshape(tensor.Shape{1, 2})),
	} {
		session := check.Must(runtime.OpenBytes(t.Context(), model.Marshal(), backend.Options{RecordPlacement: true}))
		loaded := live()
		check.Must(predict(session, x))
		check.Equal(t, live(), loaded)
		check.OK(t, session.Close())
		check.OK(t, session.Close())
	}
	check.Equal(t, live(), idle)

	// These are left for the runtime to close.
	session := open(t, runtime, twoOutputs())
	check.Fails(t, check.Must(session.Prepare(feed("x", pair), feed("y", testkit.Vector[float32](0)))).Run(t.Context()))
	check.OK(t, runtime.Close())
	check.Equal(t, live(), 0)
	if made() < 50 {
		t.Errorf("the rig saw only %d objects", made())
	}
}

func residentBytes() (pages int) {
	debug.FreeOSMemory()
	check.Must(fmt.Sscan(string(check.Must(os.ReadFile("/proc/self/statm"))), new(int), &pages))
	return pages * os.Getpagesize()
}

func TestMemoryStaysFlat(t *testing.T) {
	runtime := load(t, testkit.Runtime(t))
	model, x := zipMap(tensor.String, onnx.Strings("classlabels_strings", "a", "b")), testkit.Tensor[float32](tensor.Shape{1, 2}, 1, 2)
	session, path := open(t, runtime, model), testkit.Save(t, model)
	for _, test := range []struct {
		name  string
		count int
		step  func()
	}{
		{"runs", 100_000, func() { check.Must(predict(session, x)) }},
		{"open-close cycles", 1000, func() {
			session := check.Must(runtime.Open(t.Context(), path, backend.Options{}))
			check.Must(predict(session, x))
			check.OK(t, session.Close())
		}},
	} {
		after := func(steps int) int {
			for range steps {
				test.step()
			}
			return residentBytes()
		}
		warm := after(test.count / 5)
		growth := float64(after(test.count))/float64(warm) - 1
		t.Logf("%d %s grew %d bytes by %.2f%%", test.count, test.name, warm, 100*growth)
		if growth >= 0.05 {
			t.Fail()
		}
	}
}
