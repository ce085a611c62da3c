package onnx

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/tensorscope/tensorscope/tensor"
)

// weight reads all of a TensorProto but its data.
func (d *decoder) weight(s Span) *Weight {
	d.countEntry()
	w := &Weight{At: s}
	var external External
	for f := range d.fields(s) {
		switch f.number {
		case tensorDims:
			w.Shape = d.appendSizes(w.Shape, f)
		case tensorDataType:
			w.DType = DTypeOf(int64(f.value))
		case tensorName:
			w.Name = d.text(f)
		case tensorExternalData:
			d.externalEntry(f.Span, &external)
		case tensorDataLocation:
			if f.value == locationExternal {
				w.External = &external
			}
		}
	}
	return w
}

func (d *decoder) sparseWeight(s Span) *Weight {
	d.countEntry()
	w := &Weight{}
	var shape tensor.Shape
	for f := range d.fields(s) {
		switch f.number {
		case sparseValues:
			w = d.weight(f.Span)
		case sparseDims:
			shape = d.appendSizes(shape, f)
		}
	}
	w.Shape, w.Sparse = shape, true
	return w
}

func (d *decoder) appendSizes(shape tensor.Shape, f field) tensor.Shape {
	for size := range d.scalars(f, protowire.VarintType) {
		shape = append(shape, int(size))
	}
	return shape
}

func (d *decoder) externalEntry(s Span, external *External) {
	entry := d.entry(s)
	count := func() int64 {
		n, err := strconv.ParseUint(entry.Value, 10, 62)
		if err != nil {
			d.fail("a weight's %s is %q, not a number of bytes", entry.Key, entry.Value)
		}
		return int64(n)
	}
	switch entry.Key {
	case "location":
		external.Location = entry.Value
	case "offset":
		external.Offset = count()
	case "length":
		external.Length = count()
	}
}

// CheckWeightFiles returns the total size of the files that hold the external
// weights of the model read from path. It fails if one lies outside the model's
// folder, is missing or is too short. Old runtimes check none of this.
func (m *Model) CheckWeightFiles(path string) (total int64, err error) {
	sizes := map[string]int64{}
	for w := range m.Weights() {
		if w.External == nil {
			continue
		}
		size, seen := sizes[w.External.Location]
		if !seen {
			if size, err = weightFileSize(path, w.External.Location); err != nil {
				return total, err
			}
			sizes[w.External.Location] = size
			total += size
		}
		need, _ := tensor.ByteLen(w.DType, w.Shape)
		if end := w.External.Offset + max(w.External.Length, int64(need)); !w.Sparse && end > size {
			return total, fmt.Errorf("the weight file %s is cut short: it has %d bytes, but %s ends at byte %d",
				w.External.Location, size, w.Name, end)
		}
	}
	return total, nil
}

func weightFileSize(modelPath, location string) (int64, error) {
	outside := fmt.Errorf("the model's weights are in %q, outside its own folder; they are not read from there", location)
	if !filepath.IsLocal(location) {
		return 0, outside
	}
	folder := filepath.Dir(modelPath)
	file, err := filepath.EvalSymlinks(filepath.Join(folder, location))
	if errors.Is(err, fs.ErrNotExist) {
		return 0, fmt.Errorf("the weight file %s is missing; put it in the model's folder, %s", location, folder)
	} else if err != nil {
		return 0, err
	}
	// In a Hugging Face cache the model and its weights are links into one store.
	realFolder, _ := filepath.EvalSymlinks(folder)
	realModel, _ := filepath.EvalSymlinks(modelPath)
	if !within(realFolder, file) && !within(filepath.Dir(realModel), file) {
		return 0, outside
	}
	info, err := os.Stat(file)
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

func within(folder, file string) bool {
	folder, _ = filepath.Abs(folder)
	file, _ = filepath.Abs(file)
	relative, err := filepath.Rel(folder, file)
	return err == nil && filepath.IsLocal(relative)
}
