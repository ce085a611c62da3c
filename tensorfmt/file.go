// Package tensorfmt reads and writes values as files and as text: NumPy's .npy
// and .npz, ONNX's .pb, nested lists, and spreadsheet cells.
//
// Every reader checks a claimed size against the bytes at hand, and against a
// [tensor.Limit], before it allocates.
package tensorfmt

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tensorscope/tensorscope/internal/onnx"
	"github.com/tensorscope/tensorscope/internal/store"
	"github.com/tensorscope/tensorscope/tensor"
)

// Extensions returns the endings of the files that [ReadFile] reads and
// [WriteFile] writes. Letter case does not matter.
func Extensions() []string { return []string{".npy", ".npz", ".pb"} }

func extensionOf(path string) (string, error) {
	extension := strings.ToLower(filepath.Ext(path))
	if !slices.Contains(Extensions(), extension) {
		return "", fmt.Errorf("%s is not a tensor file: the name must end in one of %s", path, strings.Join(Extensions(), ", "))
	}
	return extension, nil
}

// ReadOptions adjust the readers.
type ReadOptions struct {
	// Kind is what a .pb file holds, which the file does not say. Zero means a tensor.
	Kind  tensor.Kind
	Limit tensor.Limit
}

// ReadFile returns the values in a file, with their names where it has them.
func ReadFile(path string, options ReadOptions) ([]tensor.Named, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	extension, err := extensionOf(path)
	if err != nil {
		return nil, err
	}
	values := make([]tensor.Named, 1)
	switch extension {
	case ".npz":
		values, err = ReadNPZ(file, info.Size(), options)
	case ".npy":
		values[0].Value, err = ReadNPY(bufio.NewReader(file), info.Size(), options)
	default:
		values[0], err = onnx.ReadValue(file, info.Size(), options.Kind, options.Limit)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return values, nil
}

// CheckWritable tells ahead of time whether path's format can hold count values.
func CheckWritable(path string, count int) error {
	extension, err := extensionOf(path)
	if err == nil && extension != ".npz" && count != 1 {
		err = fmt.Errorf("a %s file holds one value, not %d; use .npz, or pick one", extension, count)
	}
	return err
}

// WriteFile saves values in the format that path's ending names. On failure an
// existing file stays as it was.
func WriteFile(path string, values []tensor.Named) error {
	if err := CheckWritable(path, len(values)); err != nil {
		return err
	}
	extension, _ := extensionOf(path)
	return store.WriteFile(path, func(w io.Writer) error {
		switch extension {
		case ".npz":
			return WriteNPZ(w, values)
		case ".npy":
			t, ok := tensor.Unwrap(values[0].Value).(*tensor.Tensor)
			if !ok {
				return fmt.Errorf("%s is no tensor, so .npy cannot hold it; use .npz or .pb", values[0].Name)
			}
			return WriteNPY(w, t)
		default:
			_, err := w.Write(onnx.MarshalValue(values[0].Name, values[0].Value))
			return err
		}
	})
}

// Narrow returns t as want, if t is what a file would hold such values as:
// float64 for any float, complex128 for complex64, or the wider type that
// [WriteNPY] uses. Any other tensor is returned as it is.
func Narrow(t *tensor.Tensor, want tensor.DType) (*tensor.Tensor, error) {
	have := t.DType()
	if have != want && (have == widened(want) || have == tensor.Float64 && want.IsFloat() || have == tensor.Complex128 && want.IsComplex()) {
		return t.Cast(want)
	}
	return t, nil
}
