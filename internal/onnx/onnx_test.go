package onnx_test

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
	"pgregory.net/rapid"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/onnx"
	"github.com/tensorscope/tensorscope/internal/testkit"
	"github.com/tensorscope/tensorscope/internal/testkit/check"
	"github.com/tensorscope/tensorscope/tensor"
)

func read(data []byte) (*onnx.Model, error) {
	return onnx.Read(bytes.NewReader(data), int64(len(data)))
}

// nested and number write protobuf fields by the numbers of onnx.proto, apart
// from the writer under test.
func nested(field protowire.Number, parts ...[]byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, field, protowire.BytesType), slices.Concat(parts...))
}

func number(field protowire.Number, value int64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, field, protowire.VarintType), uint64(value))
}

// The index gives each model's specs as Python's onnx package reads them.
func TestCorpusSpecsAgreeWithItsIndex(t *testing.T) {
	notation := func(specs []backend.Spec) string {
		var parts []string
		for _, spec := range specs {
			text := strings.NewReplacer("×", ",", "scalar", "").Replace(spec.Type.ShapeString())
			text = strings.Replace(spec.Type.DType.String(), "float32", "float", 1) + "[" + text + "]"
			if spec.Type.String() == "sequence of map from int64 to float32" {
				text = "seq(map(int64,tensor(float)))"
			}
			parts = append(parts, spec.Name+" "+text)
		}
		return strings.Join(parts, "; ")
	}
	checked := 0
	for line := range strings.Lines(string(check.Must(os.ReadFile(testkit.Corpus(t, "onnx/INDEX.tsv"))))) {
		// The index leaves out the shapes of the last.
		if row := strings.Split(line, "\t"); strings.HasSuffix(row[1], ".onnx") && row[0] != "needs-extensions" {
			description := check.Must(onnx.ReadFile(testkit.Corpus(t, "onnx/"+row[1]))).Describe()
			check.Equal(t, notation(description.Inputs), row[8])
			check.Equal(t, notation(description.Outputs), row[9])
			checked++
		}
	}
	if checked < 18 {
		t.Errorf("only %d models were checked", checked)
	}
}

func TestDimensionPresence(t *testing.T) {
	shape := nested(2, nested(1, number(1, 0)), nested(1, number(1, -1)), nested(1), nested(1, nested(2, []byte("n"))), nested(1, number(1, 3)))
	input := func(shape []byte) []byte {
		return nested(11, nested(1, []byte("x")), nested(2, nested(1, number(1, 1), shape)))
	}
	var got []string
	for _, spec := range check.Must(read(nested(7, input(shape), input(nested(2)), input(nil)))).Graph.Inputs {
		got = append(got, spec.Type.String())
	}
	check.Equal(t, got, []string{"float32 0×?×?×n×3", "float32 scalar", "float32 any shape"})
}

func TestDescribeCountsNestedGraphs(t *testing.T) {
	model := testkit.InDomain("my.ops", testkit.Endless())
	model.Graph.Weights = append(model.Graph.Weights, onnx.NewWeight("w", testkit.Tensor[int8](tensor.Shape{2, 3}, 1, 2, 3, 4, 5, 6)))
	model.Metadata = []backend.Field{{Key: "author", Value: "us"}}
	again := check.Must(read(model.Marshal()))
	d := again.Describe()
	check.Equal(t, d.Ops, []backend.OpCount{{Domain: "ai.onnx", Op: "Identity", Count: 1}, {Domain: "my.ops", Op: "Loop", Count: 1}, {Domain: "ai.onnx", Op: "Neg", Count: 1}})
	check.Equal(t, d.Parameters, 7)
	check.Equal(t, d.Metadata, model.Metadata)
	check.Equal(t, d.Opsets, []backend.Opset{{Domain: "ai.onnx", Version: 19}, {Domain: "my.ops", Version: 1}})
	check.Equal(t, again.ForeignDomains(), []string{"my.ops"})

	defined := check.Must(read(append(model.Marshal(), nested(25, nested(1, []byte("Loop")), nested(10, []byte("my.ops")))...)))
	check.Equal(t, defined.ForeignDomains(), nil)
}

type countingReader struct {
	io.ReaderAt
	bytes int
}

func (c *countingReader) ReadAt(p []byte, offset int64) (int, error) {
	c.bytes += len(p)
	return c.ReaderAt.ReadAt(p, offset)
}

func TestWeightsAreLocatedNotRead(t *testing.T) {
	model := testkit.Unary("Neg", "float32 2")
	weight := check.Must(tensor.New(tensor.Float32, tensor.Shape{4 << 20}))
	check.OK(t, weight.SetFloat(5, 7))
	model.Graph.Weights = []*onnx.Weight{onnx.NewWeight("w", weight)}
	data := model.Marshal()
	file := &countingReader{ReaderAt: bytes.NewReader(data)}
	at := check.Must(onnx.Read(file, int64(len(data)))).Graph.Weights[0].At
	if file.bytes > len(data)/100 {
		t.Errorf("read %d of %d bytes", file.bytes, len(data))
	}
	located := check.Must(onnx.ReadValue(io.NewSectionReader(file, at.Offset, at.Length), at.Length, tensor.KindTensor, 0))
	check.OK(t, tensor.Tolerance{}.Match(located.Value, weight))
}

func TestOtherFilesAreNamed(t *testing.T) {
	whole := testkit.Unary("Neg", "float32 2").Marshal()
	for want, data := range map[string]string{
		"empty":        "",
		"git lfs pull": "version https://git-lfs.github.com/spec/v1\noid sha256:00\n",
		"zip archive":  "PK\x03\x04....",
		"web page":     "\n\n<!DOCTYPE html>",
		"cut short":    string(whole[:len(whole)/2]),
		"no graph":     string(number(1, 9)),
		".ort":         "\x14\x00\x00\x00ORTM",
	} {
		check.Fails(t, check.Err(read([]byte(data))), want)
	}
	check.Fails(t, check.Err(onnx.ReadFile(t.TempDir())), "is a folder")
}

func TestLimits(t *testing.T) {
	graphs := func(depth int) []byte {
		var graph []byte
		for range depth - 1 {
			graph = nested(1, nested(5, nested(6, graph)))
		}
		return nested(7, graph)
	}
	check.OK(t, check.Err(read(graphs(128))))
	check.Fails(t, check.Err(read(graphs(129))), "more than 128 deep")
	check.Fails(t, check.Err(read(nested(7, bytes.Repeat(nested(1), 2_000_001)))), "more than 2000000 nodes")
}

func TestWeightFilesStayInTheModelsFolder(t *testing.T) {
	root := t.TempDir()
	secret := testkit.Write(t, filepath.Join(root, "secret"), make([]byte, 16))
	path := testkit.Write(t, filepath.Join(root, "model", "m.onnx"), nil)
	testkit.Write(t, filepath.Join(root, "model", "sub", "w.bin"), make([]byte, 20))
	testkit.Write(t, filepath.Join(root, "model", "short.bin"), make([]byte, 15))
	check.Equal(t, check.Must(testkit.ExternalAdd("sub/w.bin").CheckWeightFiles(path)), 20)

	refusals := map[string]string{secret: "outside", "../secret": "outside", "sub/../../secret": "outside", "gone.bin": "missing", "short.bin": "cut short"}
	if os.Symlink(secret, filepath.Join(root, "model", "link")) == nil {
		refusals["link"] = "outside"
	}
	for location, want := range refusals {
		check.Fails(t, check.Err(check.Must(read(testkit.ExternalAdd(location).Marshal())).CheckWeightFiles(path)), want)
	}
}

func readValue(data []byte, kind tensor.Kind) (tensor.Named, error) {
	return onnx.ReadValue(bytes.NewReader(data), int64(len(data)), kind, 1<<20)
}

func TestTypedDataFields(t *testing.T) {
	header := func(dataType int64) []byte { return slices.Concat(number(1, 2), number(2, dataType)) }
	for want, data := range map[string][]byte{
		"float32 2: 1 -2":              slices.Concat(header(1), nested(4, []byte{0, 0, 0x80, 0x3f, 0, 0, 0, 0xc0})),
		"int8 2: -1 5":                 slices.Concat(header(3), number(5, -1), number(5, 5)),
		"int64 2: -9007199254740993 1": slices.Concat(header(7), number(7, -(1<<53+1)), number(7, 1)),
		"float16 2: 1 0":               slices.Concat(header(10), number(5, 0x3c00), number(5, 0)),
		"uint4 2: 1 2":                 slices.Concat(header(21), number(5, 0x21)),
		"string 2: a ":                 slices.Concat(header(8), nested(6, []byte("a")), nested(6)),
	} {
		check.Equal(t, testkit.Text(check.Must(readValue(data, tensor.KindTensor)).Value), want)
	}
	check.Fails(t, check.Err(readValue(header(1), tensor.KindTensor)), "8 bytes, not 0")
	check.As[*tensor.LimitError](t, check.Err(readValue(slices.Concat(number(1, 1<<40), number(2, 1)), tensor.KindTensor)))
}

func TestValuesRoundTrip(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		x := testkit.AnyTensor(t)
		scores := tensor.Map{Keys: testkit.Vector[int64](4, 2), Values: testkit.Vector[float32](0.1, 0.9)}
		for _, value := range []tensor.Value{x, tensor.Sequence{x, x}, tensor.Sequence{}, tensor.Optional{Value: x}, tensor.Optional{}, tensor.Sequence{scores}} {
			again := check.Must(readValue(onnx.MarshalValue("v", value), value.Kind()))
			check.Equal(t, again.Name, "v")
			check.OK(t, tensor.Tolerance{}.Match(again.Value, value))
		}
	})
}

func FuzzRead(f *testing.F) {
	f.Add(testkit.Endless().Marshal())
	f.Add(testkit.ExternalAdd("w.bin").Marshal())
	f.Fuzz(func(t *testing.T, data []byte) {
		if model, err := read(data); err == nil {
			model.InputUsage()
			model.ForeignDomains()
			if d := model.Describe(); d.Parameters < 0 || d.Nodes() > len(data) {
				t.Errorf("%d bytes gave %d parameters and %d nodes", len(data), d.Parameters, d.Nodes())
			}
		}
	})
}

func FuzzReadValue(f *testing.F) {
	x := testkit.Vector[float32](1, 2)
	for _, value := range []tensor.Value{x, tensor.Sequence{x}, tensor.Optional{Value: x}, tensor.Map{Keys: testkit.Vector("a", "b"), Values: x}} {
		f.Add(onnx.MarshalValue("v", value), uint8(value.Kind()))
	}
	f.Fuzz(func(t *testing.T, data []byte, kind uint8) {
		if named, err := readValue(data, tensor.Kind(kind%5)); err == nil && named.Value.Size() > 32*int64(len(data)) {
			t.Errorf("%d bytes gave a value of %d", len(data), named.Value.Size())
		}
	})
}
