package ort_test

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/backend/ort"
	"github.com/tensorscope/tensorscope/internal/onnx"
	"github.com/tensorscope/tensorscope/internal/testkit"
	"github.com/tensorscope/tensorscope/internal/testkit/check"
	"github.com/tensorscope/tensorscope/tensor"
)

// load opens a library for the length of the test.
func load(tb testing.TB, library string) *ort.Runtime {
	tb.Helper()
	runtime, err := ort.Load(library)
	check.OK(tb, err)
	tb.Cleanup(func() { check.OK(tb, runtime.Close()) })
	return runtime
}

// onBothVersions runs a test on the oldest and the pinned runtime.
func onBothVersions(t *testing.T, test func(*testing.T, *ort.Runtime)) {
	t.Helper()
	t.Run("oldest", func(t *testing.T) { test(t, load(t, testkit.OldRuntime(t))) })
	t.Run("pinned", func(t *testing.T) { test(t, load(t, testkit.Runtime(t))) })
}

func open(tb testing.TB, runtime *ort.Runtime, model *onnx.Model) *ort.Session {
	tb.Helper()
	session, err := runtime.OpenBytes(tb.Context(), model.Marshal(), backend.Options{Threads: 1})
	check.OK(tb, err)
	return session
}

func feed(name string, value tensor.Value) []tensor.Named {
	return []tensor.Named{{Name: name, Value: value}}
}

// predict gives x to a model, and returns its first output.
func predict(session backend.Session, x tensor.Value) (tensor.Value, error) {
	result, err := session.Run(context.Background(), backend.Request{Inputs: feed("x", x)})
	if err != nil {
		return nil, err
	}
	return result.Outputs[0].Value, nil
}

func TestLoadErrorsAreTyped(t *testing.T) {
	notALibrary := testkit.Write(t, filepath.Join(t.TempDir(), "libonnxruntime.so"), []byte("text"))
	for _, path := range []string{notALibrary + ".absent", notALibrary, testkit.CLibrary(t, "oplib", nil)} {
		notFound := check.As[*backend.NotFoundError](t, check.Err(ort.Load(path)))
		check.Equal(t, notFound.Tried[0].Place, path)
	}
	// The second claims a version whose table it does not give.
	for _, version := range []string{"1.15.1", "1.17.1"} {
		stub := testkit.CLibrary(t, "stub", map[string]string{"VERSION": version})
		// The stub reports another version if this is not 1 when it loads.
		t.Setenv("ORT_DISABLE_TELEMETRY", "0")
		tooOld := check.As[*backend.VersionError](t, check.Err(ort.Load(stub)))
		check.Contains(t, tooOld.Error(), version, stub, "1.16")
	}
}

func TestOneEnvironmentThatCloses(t *testing.T) {
	runtime := load(t, testkit.Runtime(t))
	check.Fails(t, check.Err(ort.Load(testkit.Runtime(t))), "already open")

	session := open(t, runtime, testkit.Unary("Neg", "float32 2"))
	y := check.Must(predict(session, testkit.Vector[float32](1, 2)))
	check.OK(t, runtime.Close())
	check.Equal(t, testkit.Text(y), "float32 2: -1 -2")
	check.Is(t, check.Err(predict(session, y)), backend.ErrClosed)
	check.Is(t, check.Err(runtime.Units(t.Context())), backend.ErrClosed)
	check.OK(t, session.Close())

	again := open(t, load(t, testkit.Runtime(t)), testkit.Unary("Neg", "float32 2"))
	check.Equal(t, testkit.Text(check.Must(predict(again, y))), "float32 2: 1 2")
}

// Casting inside the model shows that the runtime reads our bits as we do, and
// casting back that we read its bits as it does.
func TestEveryElementTypeInBothDirections(t *testing.T) {
	onBothVersions(t, func(t *testing.T, runtime *ort.Runtime) {
		old := runtime.Info().Version == "1.16.3"
		for _, dtype := range tensor.DTypes() {
			// No version has CPU kernels for the first two.
			if dtype.IsComplex() || dtype == tensor.Float4E2M1 || dtype == tensor.String || old && onnx.NumberOf(dtype) > 20 {
				continue
			}
			want := testkit.Vector[float32](1, 0, 1, 1, 0)
			switch {
			case dtype == tensor.Float8E8M0:
				want = testkit.Vector[float32](1, 0.5, 4, 2, 8)
			case dtype.IsFloat():
				want = testkit.Vector[float32](1, -0.5, 3, 0, -6)
			case dtype.IsSigned():
				want = testkit.Vector[float32](1, -2, 0, -1, 1)
			}
			own := check.Must(want.Cast(dtype))
			for _, pair := range [][2]*tensor.Tensor{{own, want}, {want, own}} {
				from, to := pair[0].DType(), pair[1].DType()
				model := testkit.Model("x "+from.String()+" 5", "y "+to.String()+" 5", onnx.NewNode("Cast", "y", "x").With(onnx.Int("to", onnx.NumberOf(to))))
				if !old {
					model.IRVersion, model.Opsets[0].Version = 13, 25
				}
				check.Equal(t, testkit.Text(check.Must(predict(open(t, runtime, model), pair[0]))), testkit.Text(pair[1]))
			}
		}
	})
}

func TestValuesSurviveIdentity(t *testing.T) {
	onBothVersions(t, func(t *testing.T, runtime *ort.Runtime) {
		for typ, x := range map[string]*tensor.Tensor{
			"int64 2":         testkit.Vector[int64](math.MaxInt64, 1<<53+1),
			"string 4":        testkit.Vector("", "plain", "中文", "a\x00b"),
			"string n":        testkit.Vector[string](),
			"float32 1 2 n 4": testkit.Tensor[float32](tensor.Shape{1, 2, 0, 4}),
			"float32":         testkit.Tensor[float32](nil, 7),
			"bfloat16 2":      check.Must(tensor.FromBytes(tensor.BFloat16, tensor.Shape{2}, []byte{0x80, 0x3f, 0, 0xc0})),
		} {
			check.Equal(t, testkit.Text(check.Must(predict(open(t, runtime, testkit.Unary("Identity", typ)), x))), testkit.Text(x))
		}
	})
}

func TestEmptyOutput(t *testing.T) {
	onBothVersions(t, func(t *testing.T, runtime *ort.Runtime) {
		session := open(t, runtime, testkit.Model("x float32 4", "y int64 1 n", onnx.NewNode("NonZero", "y", "x")))
		check.Equal(t, testkit.Text(check.Must(predict(session, testkit.Vector[float32](0, 0, 0, 0)))), "int64 1×0:")
	})
}

func TestDeclaredShapesStayDistinct(t *testing.T) {
	onBothVersions(t, func(t *testing.T, runtime *ort.Runtime) {
		x := testkit.Tensor[float32](tensor.Shape{3, 2}, 1, 2, 3, 4, 5, 6)
		for typ, want := range map[string]struct {
			shape   string
			refusal backend.Aspect
		}{
			"float32":     {"scalar", backend.AspectRank},
			"float32 *":   {"any shape", ""},
			"float32 0 2": {"0×2", backend.AspectShape},
			"float32 ? 2": {"?×2", ""},
			"float32 n 2": {"n×2", ""},
		} {
			session := open(t, runtime, testkit.Unary("Identity", typ))
			check.Equal(t, session.Description().Inputs[0].Type.ShapeString(), want.shape)
			check.Equal(t, session.Description().Outputs[0].Type.ShapeString(), want.shape)
			if _, err := predict(session, x); want.refusal == "" {
				check.OK(t, err)
			} else {
				check.Equal(t, check.As[*backend.MismatchError](t, err).Aspect, want.refusal)
			}
		}
	})
}

func TestWeightsListedAsInputsAreLeftAlone(t *testing.T) {
	onBothVersions(t, func(t *testing.T, runtime *ort.Runtime) {
		for _, version := range []int64{3, 4} {
			model := testkit.Model("x float32 1, w float32 1", "y float32 1", onnx.NewNode("Add", "y", "x", "w"))
			model.IRVersion, model.Opsets[0].Version = version, 8
			model.Graph.Weights = []*onnx.Weight{onnx.NewWeight("w", testkit.Vector[float32](10))}
			session, x := open(t, runtime, model), testkit.Vector[float32](1)
			check.Equal(t, session.Description().Inputs, testkit.Specs("x float32 1"))
			check.Equal(t, testkit.Text(check.Must(predict(session, x))), "float32 1: 11")
			_, err := session.Run(t.Context(), backend.Request{Inputs: append(feed("x", x), feed("w", x)...)})
			check.Equal(t, check.As[*backend.MismatchError](t, err).Aspect, backend.AspectName)
		}
	})
}

func zipMap(key tensor.DType, labels onnx.Attribute) *onnx.Model {
	model := testkit.InDomain("ai.onnx.ml", testkit.Model("x float32 1 2", "", onnx.NewNode("ZipMap", "y", "x").With(labels)))
	entry := backend.Spec{Name: "y", Type: tensor.Type{Kind: tensor.KindMap, DType: key, Elem: new(tensor.TypeOf(tensor.Float32))}}
	model.Graph.Outputs = []backend.Spec{testkit.Wrap(tensor.KindSequence, entry)}
	return model
}

func TestMaps(t *testing.T) {
	onBothVersions(t, func(t *testing.T, runtime *ort.Runtime) {
		x, values := testkit.Tensor[float32](tensor.Shape{1, 2}, 0.25, 0.75), testkit.Vector[float32](0.25, 0.75)
		for keys, labels := range map[*tensor.Tensor]onnx.Attribute{
			testkit.Vector("a", "b"):    onnx.Strings("classlabels_strings", "a", "b"),
			testkit.Vector[int64](3, 7): onnx.Ints("classlabels_int64s", 3, 7),
		} {
			session := open(t, runtime, zipMap(keys.DType(), labels))
			check.Equal(t, session.Description().Outputs[0].Type.String(), "sequence of map from "+keys.DType().String()+" to float32")
			check.OK(t, tensor.Tolerance{}.Match(check.Must(predict(session, x)), tensor.Sequence{tensor.Map{Keys: keys, Values: values}}))
		}

		model := testkit.InDomain("ai.onnx.ml", testkit.Model("", "y float32 1 3",
			onnx.NewNode("DictVectorizer", "y", "x").With(onnx.Strings("string_vocabulary", "b", "c", "a"))))
		model.Graph.Inputs = []backend.Spec{{Name: "x", Type: tensor.Type{Kind: tensor.KindMap, DType: tensor.String, Elem: new(testkit.Spec("v float32 *").Type)}}}
		y := check.Must(predict(open(t, runtime, model), tensor.Map{Keys: testkit.Vector("a", "b"), Values: values}))
		check.Equal(t, testkit.Text(y), "float32 1×3: 0.75 0 0.25")
	})
}

func wrapped(kind tensor.Kind, op, output string) *onnx.Model {
	model := testkit.Model("", output, onnx.NewNode(op, "y", "x"))
	model.Graph.Inputs = []backend.Spec{testkit.Wrap(kind, testkit.Spec("x float32 2"))}
	return model
}

func TestSequenceAndOptionalInputs(t *testing.T) {
	onBothVersions(t, func(t *testing.T, runtime *ort.Runtime) {
		item := testkit.Vector[float32](1, 2)
		length := open(t, runtime, wrapped(tensor.KindSequence, "SequenceLength", "y int64"))
		check.Equal(t, testkit.Text(check.Must(predict(length, tensor.Sequence{item, item}))), "int64 scalar: 2")
		check.Equal(t, testkit.Text(check.Must(predict(length, tensor.Sequence{}))), "int64 scalar: 0")

		has := open(t, runtime, wrapped(tensor.KindOptional, "OptionalHasElement", "y bool"))
		check.Equal(t, testkit.Text(check.Must(predict(has, item))), "bool scalar: true")
		check.Equal(t, testkit.Text(check.Must(predict(has, tensor.Optional{}))), "bool scalar: false")

		model := wrapped(tensor.KindOptional, "Identity", "")
		model.Graph.Outputs = []backend.Spec{testkit.Wrap(tensor.KindOptional, testkit.Spec("y float32 2"))}
		check.Equal(t, check.Must(predict(open(t, runtime, model), nil)), tensor.Value(tensor.Optional{}))
	})
}

func twoOutputs() *onnx.Model {
	return testkit.Model("x float32 n", "y float32 n, z float32 2", onnx.NewNode("Neg", "y", "x"), onnx.NewNode("Abs", "z", "x"))
}

func TestSelectedOutputs(t *testing.T) {
	session := open(t, load(t, testkit.Runtime(t)), twoOutputs())
	request := backend.Request{Inputs: feed("x", testkit.Vector[float32](-1, 2)), Outputs: []string{"z"}}
	outputs := check.Must(session.Run(t.Context(), request)).Outputs
	check.Equal(t, len(outputs), 1)
	check.Equal(t, outputs[0].Name+" "+testkit.Text(outputs[0].Value), "z float32 2: 1 2")
}

func TestPreparedRunSharesTheCallersMemory(t *testing.T) {
	onBothVersions(t, func(t *testing.T, runtime *ort.Runtime) {
		x, z := []float32{-1, 2}, make([]float32, 2)
		session := open(t, runtime, twoOutputs())
		prepared := check.Must(session.Prepare(feed("x", testkit.Vector(x...)), feed("z", testkit.Vector(z...))))
		check.OK(t, prepared.Run(t.Context()))
		check.Equal(t, z, []float32{1, 2})
		x[0] = -5
		check.OK(t, prepared.Run(t.Context()))
		check.Equal(t, z, []float32{5, 2})

		check.OK(t, session.Close())
		check.Is(t, prepared.Run(t.Context()), backend.ErrClosed)
	})
}

func TestBuffersAreValidatedAllOrNothing(t *testing.T) {
	runtime := load(t, testkit.Runtime(t))
	session := open(t, runtime, twoOutputs())
	x, good := feed("x", testkit.Vector[float32](1, 2)), testkit.Vector[float32](9, 9)
	for aspect, bad := range map[backend.Aspect][]tensor.Named{
		backend.AspectName:     feed("q", good),
		backend.AspectRepeated: feed("y", good),
		backend.AspectType:     feed("z", testkit.Vector[int32](0, 0)),
		backend.AspectRank:     feed("z", testkit.Tensor[float32](tensor.Shape{1, 2}, 0, 0)),
		backend.AspectShape:    feed("z", testkit.Vector[float32](0, 0, 0)),
		backend.AspectMissing:  feed("z", nil),
	} {
		err := check.Err(session.Prepare(x, append(feed("y", good), bad...)))
		check.Equal(t, check.As[*backend.MismatchError](t, err).Aspect, aspect)
	}
	passing := open(t, runtime, testkit.Model("x float32 2", "x float32 2"))
	check.Fails(t, check.Err(passing.Prepare(x, feed("x", good))), "nothing would be written")
	// A dynamic axis is the runtime's to check.
	tooShort := check.Must(session.Prepare(x, feed("y", testkit.Vector[float32](9))))
	check.As[*backend.RuntimeError](t, tooShort.Run(t.Context()))
	check.Equal(t, testkit.Text(good), "float32 2: 9 9")
}

func TestRuntimeErrorHasContextCodeAndMessage(t *testing.T) {
	onBothVersions(t, func(t *testing.T, runtime *ort.Runtime) {
		const notImplemented = 9
		model := testkit.Unary("Abs", "bfloat16 2")
		failure := check.As[*backend.RuntimeError](t, check.Err(runtime.OpenBytes(t.Context(), model.Marshal(), backend.Options{})))
		check.Equal(t, failure.Code, notImplemented)
		check.Contains(t, failure.Error(), "loading the model", "Abs")
	})
}

func TestOutputLimit(t *testing.T) {
	runtime := load(t, testkit.Runtime(t))
	session := check.Must(runtime.OpenBytes(t.Context(), testkit.Unary("Neg", "float32 n").Marshal(), backend.Options{MaxTensorBytes: 8}))
	check.OK(t, check.Err(predict(session, testkit.Vector[float32](1, 2))))
	check.As[*tensor.LimitError](t, check.Err(predict(session, testkit.Vector[float32](1, 2, 3))))
}

func TestExternalWeights(t *testing.T) {
	onBothVersions(t, func(t *testing.T, runtime *ort.Runtime) {
		model, weights := testkit.ExternalAdd("w.bin").Marshal(), testkit.Vector[float32](10, 20, 30, 40).Bytes()
		folder := filepath.Join(t.TempDir(), "a ł 中 🙂")
		plain := testkit.Write(t, filepath.Join(folder, "model.onnx"), model)
		testkit.Write(t, filepath.Join(folder, "w.bin"), weights)
		paths := []string{plain}

		// As in a Hugging Face cache, both are links into one store.
		snapshot := filepath.Join(folder, "snap")
		check.OK(t, os.Mkdir(snapshot, 0o755))
		if errors.Join(
			os.Symlink(testkit.Write(t, filepath.Join(folder, "blobs", "1f"), model), filepath.Join(snapshot, "model.onnx")),
			os.Symlink(testkit.Write(t, filepath.Join(folder, "blobs", "2e"), weights), filepath.Join(snapshot, "w.bin")),
		) == nil {
			paths = append(paths, filepath.Join(snapshot, "model.onnx"))
		} else if os.PathSeparator == '/' {
			t.Fatal("cannot make links")
		}
		for _, path := range paths {
			session := check.Must(runtime.Open(t.Context(), path, backend.Options{RecordPlacement: true}))
			check.Equal(t, testkit.Text(check.Must(predict(session, testkit.Vector[float32](1, 2, 3, 4)))), "float32 4: 11 22 33 44")
			check.OK(t, session.Close())
		}

		// From bytes, the runtime would look in the working directory.
		t.Chdir(folder)
		check.Fails(t, check.Err(runtime.OpenBytes(t.Context(), model, backend.Options{})), "w.bin", "by its path")
		escaping := testkit.Write(t, filepath.Join(folder, "inner", "model.onnx"), testkit.ExternalAdd("../w.bin").Marshal())
		check.Fails(t, check.Err(runtime.Open(t.Context(), escaping, backend.Options{})), "outside its own folder")
	})
}

func TestOpLibrary(t *testing.T) {
	onBothVersions(t, func(t *testing.T, runtime *ort.Runtime) {
		model, library := testkit.Misbehaving(t)
		check.Fails(t, check.Err(runtime.Open(t.Context(), model, backend.Options{})), "my.ops:Foo")
		session := check.Must(runtime.Open(t.Context(), model, backend.Options{OpLibraries: []string{library}}))
		check.Equal(t, testkit.Text(check.Must(predict(session, testkit.Vector[float32](21)))), "float32 1: 42")
	})
}

func TestCancel(t *testing.T) {
	onBothVersions(t, func(t *testing.T, runtime *ort.Runtime) {
		session, x := open(t, runtime, testkit.Endless()), feed("x", testkit.Vector[float32](1))
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		check.Is(t, check.Err(session.Run(ctx, backend.Request{Inputs: x})), context.DeadlineExceeded)
		check.Is(t, check.Err(runtime.OpenBytes(ctx, testkit.Endless().Marshal(), backend.Options{})), context.DeadlineExceeded)

		// A prepared run that was cancelled runs again, until it is cancelled again.
		prepared := check.Must(session.Prepare(x, feed("y", testkit.Vector[float32](0))))
		for range 2 {
			ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
			check.Is(t, prepared.Run(ctx), context.DeadlineExceeded)
			cancel()
		}
	})
}

func TestPlacementFollowsOptimisation(t *testing.T) {
	onBothVersions(t, func(t *testing.T, runtime *ort.Runtime) {
		model := testkit.Model("x float32 2", "y float32 2", onnx.NewNode("Identity", `a "copy"`, "x"), onnx.NewNode("Neg", "y", `a "copy"`))
		neg := backend.PlacedNode{Name: "y", Op: "Neg", Provider: backend.CPUProvider}
		for level, want := range map[backend.Optimization][]backend.PlacedNode{
			backend.OptimizeNone: {{Name: `a "copy"`, Op: "Identity", Provider: backend.CPUProvider}, neg},
			backend.OptimizeAll:  {neg},
		} {
			session := check.Must(runtime.OpenBytes(t.Context(), model.Marshal(), backend.Options{Optimize: level, RecordPlacement: true}))
			for range 2 {
				result := check.Must(session.Run(t.Context(), backend.Request{Inputs: feed("x", testkit.Vector[float32](1, 2))}))
				check.Equal(t, result.Placement, want)
				check.Equal(t, result.Elapsed > 0, true)
			}
		}
	})
}

func TestUnavailableUnitsAreRefused(t *testing.T) {
	onBothVersions(t, func(t *testing.T, runtime *ort.Runtime) {
		model := testkit.Unary("Neg", "float32 2").Marshal()
		statuses := check.Must(runtime.Units(t.Context()))
		check.Equal(t, len(statuses), len(backend.Units()))
		for _, status := range statuses {
			_, err := runtime.OpenBytes(t.Context(), model, backend.Options{Unit: status.Unit})
			if status.Available {
				check.OK(t, err)
			} else {
				check.Equal(t, check.As[*backend.UnitError](t, err).Reason, status.Reason)
			}
		}
		// Neither package has the libraries that CUDA needs, though one lists it as compiled in.
		cuda := statuses[slices.Index(backend.Units(), backend.UnitCUDA)]
		check.Equal(t, cuda.Available, false)
		check.Contains(t, cuda.Reason, "CUDA")
	})
}

func TestORTFormatIsDescribedByTheRuntime(t *testing.T) {
	onBothVersions(t, func(t *testing.T, runtime *ort.Runtime) {
		misnamed := testkit.Write(t, filepath.Join(t.TempDir(), "mnist.onnx"), check.Must(os.ReadFile(testkit.Corpus(t, "onnx/mnist-ort/mnist.ort"))))
		description := check.Must(runtime.Open(t.Context(), misnamed, backend.Options{})).Description()
		check.Equal(t, description.Inputs, testkit.Specs("Input3 float32 1 1 28 28"))
		check.Equal(t, description.Outputs, testkit.Specs("Plus214_Output_0 float32 1 10"))
		check.Equal(t, description.Properties[0], backend.Field{Key: "producer", Value: "CNTK"})
	})
}

func TestCloseDuringRuns(t *testing.T) {
	runtime := load(t, testkit.Runtime(t))
	session := open(t, runtime, testkit.Unary("Neg", "float32 1"))
	var started, done sync.WaitGroup
	for i := range 4 {
		started.Add(1)
		done.Go(func() {
			x, first := testkit.Vector(float32(i+1)), sync.OnceFunc(started.Done)
			for {
				y, err := predict(session, x)
				if first(); err != nil {
					check.Equal(t, err, backend.ErrClosed)
					return
				}
				check.OK(t, tensor.Tolerance{}.Match(y, testkit.Vector(-float32(i+1))))
			}
		})
	}
	started.Wait()
	check.OK(t, runtime.Close())
	done.Wait()
}
