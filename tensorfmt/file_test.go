package tensorfmt_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tensorscope/tensorscope/internal/testkit"
	"github.com/tensorscope/tensorscope/internal/testkit/check"
	"github.com/tensorscope/tensorscope/tensor"
	"github.com/tensorscope/tensorscope/tensorfmt"
)

const cube = "2×3×2: 0 1 2 3 4 5 6 7 8 9 10 11"

func readAll(path string) map[string]string {
	texts := map[string]string{}
	for _, named := range check.Must(tensorfmt.ReadFile(path, tensorfmt.ReadOptions{})) {
		texts[named.Name] = testkit.Text(named.Value)
	}
	return texts
}

func readNPY(data []byte, limit tensor.Limit) (*tensor.Tensor, error) {
	return tensorfmt.ReadNPY(bytes.NewReader(data), int64(len(data)), tensorfmt.ReadOptions{Limit: limit})
}

func TestReadsWhatNumPyWrites(t *testing.T) {
	check.Equal(t, readAll("testdata/plain.npy")[""], "float32 "+cube)
	check.Equal(t, readAll("testdata/version3.npy")[""], "float32 "+cube)
	check.Equal(t, readAll("testdata/kinds.npz"), map[string]string{
		"big_endian": "int16 " + cube, "fortran": "float64 " + cube, "half": "float16 2: 1 -0.5",
		"scalar": "int64 scalar: 9007199254740993", "empty": "uint8 0×3:", "flags": "bool 2: true false",
		"complex": "complex64 1: 1+2i", "text": "string 2×2: a 中文  🙂b", "bytes": "string 2: ab c",
	})
}

func TestWritesTheBytesThatNumPyDoes(t *testing.T) {
	var written bytes.Buffer
	check.OK(t, tensorfmt.WriteNPY(&written, testkit.Tensor[float32](tensor.Shape{2, 3, 2}, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11)))
	check.Equal(t, written.String(), string(check.Must(os.ReadFile("testdata/plain.npy"))))
}

func TestBadFilesNameTheCause(t *testing.T) {
	plain, kinds := check.Must(os.ReadFile("testdata/plain.npy")), check.Must(os.ReadFile("testdata/kinds.npz"))
	write := func(name string, content []byte) string {
		return testkit.Write(t, filepath.Join(t.TempDir(), name), content)
	}
	for path, want := range map[string]string{
		"testdata/pickled.npy":                 "pickled",
		"testdata/fields.npy":                  "named fields",
		write("cut.npy", plain[:len(plain)-1]): "48 bytes, but only 47",
		write("head.npy", plain[:40]):          "header is cut short",
		write("zip.npy", kinds):                "not a .npy file",
		write("cut.npz", kinds[:500]):          "cut short",
		write("text.pb", []byte("1,2,3")):      "not an ONNX tensor",
		write("table.xls", plain):              ".npy, .npz, .pb",
	} {
		check.Fails(t, check.Err(tensorfmt.ReadFile(path, tensorfmt.ReadOptions{})), path, want)
	}
	check.Equal(t, readAll(write("CAPITALS.NPY", plain))[""], "float32 "+cube)
	check.OK(t, check.Err(readNPY(plain, 48)))
	check.As[*tensor.LimitError](t, check.Err(readNPY(plain, 47)))
}

func TestEveryTypeRoundTripsThroughEveryFile(t *testing.T) {
	folder := t.TempDir()
	check.Property(t, func(t *rapid.T) {
		original := testkit.AnyTensor(t)
		path := filepath.Join(folder, "x"+rapid.SampledFrom(tensorfmt.Extensions()).Draw(t, "extension"))
		check.OK(t, tensorfmt.WriteFile(path, []tensor.Named{{Name: "/layer.0/out:1", Value: original}}))
		read, _ := check.Must(tensorfmt.ReadFile(path, tensorfmt.ReadOptions{}))[0].Value.(*tensor.Tensor)
		check.Equal(t, testkit.Text(check.Must(tensorfmt.Narrow(read, original.DType()))), testkit.Text(original))
	})
}

func TestNarrowOnlyNarrowsFloat64(t *testing.T) {
	check.Equal(t, check.Must(tensorfmt.Narrow(testkit.Vector(1.5), tensor.Float16)).DType(), tensor.Float16)
	check.Equal(t, check.Must(tensorfmt.Narrow(testkit.Vector[int64](1), tensor.Int32)).DType(), tensor.Int64)
	check.Equal(t, check.Must(tensorfmt.Narrow(testkit.Vector(1.0), tensor.Int32)).DType(), tensor.Float64)
	check.Fails(t, check.Err(tensorfmt.Narrow(testkit.Vector(1e300), tensor.Float32)), "does not fit float32")
}

func TestTreesInFiles(t *testing.T) {
	scores := []tensor.Named{{Name: "p", Value: tensor.Sequence{tensor.Map{Keys: testkit.Vector("a"), Values: testkit.Vector[float32](1)}}}}
	path := filepath.Join(t.TempDir(), "out.npz")
	check.OK(t, tensorfmt.WriteFile(path, scores))
	check.Equal(t, readAll(path), map[string]string{"p.0.keys": "string 1: a", "p.0.values": "float32 1: 1"})

	check.Fails(t, tensorfmt.WriteFile(path, append(scores, tensor.Named{Name: "p.0.keys", Value: testkit.Vector(1.0)})), "both be named p.0.keys")
	check.OK(t, tensorfmt.WriteFile(path, []tensor.Named{{Name: "raw", Value: testkit.Vector("\xff\x00\xd8", "中")}}))
	check.Equal(t, readAll(path)["raw"], "string 2: \xff\x00\xd8 中")

	old := testkit.Write(t, filepath.Join(t.TempDir(), "out.npy"), []byte("old"))
	check.Fails(t, tensorfmt.WriteFile(old, scores), "p is no tensor")
	check.Fails(t, tensorfmt.WriteFile(old, append(scores, scores...)), "one value, not 2")
	check.Equal(t, string(check.Must(os.ReadFile(old))), "old")
}

func FuzzReadNPY(f *testing.F) {
	plain := check.Must(os.ReadFile("testdata/plain.npy"))
	f.Add(plain)
	f.Add([]byte(strings.NewReplacer("<f4", ">U1", "False", "True ").Replace(string(plain))))
	f.Fuzz(func(t *testing.T, data []byte) {
		if read, err := readNPY(data, 1<<20); err == nil && len(read.Bytes()) > len(data) {
			t.Errorf("%d bytes gave %v", len(data), read)
		}
	})
}

func FuzzReadNPZ(f *testing.F) {
	f.Add(check.Must(os.ReadFile("testdata/kinds.npz")))
	f.Fuzz(func(t *testing.T, data []byte) {
		if values, err := tensorfmt.ReadNPZ(bytes.NewReader(data), int64(len(data)), tensorfmt.ReadOptions{Limit: 1 << 20}); err == nil && len(values) == 0 {
			t.Error("no values and no error")
		}
	})
}
