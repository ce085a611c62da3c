package tensorfmt

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/tensorscope/tensorscope/tensor"
)

// Deflate cannot pack tighter than this.
const maxDeflateRatio = 1032

// ReadNPZ reads the arrays of a .npz file of size bytes, in the file's order.
func ReadNPZ(r io.ReaderAt, size int64, options ReadOptions) ([]tensor.Named, error) {
	archive, err := zip.NewReader(r, size)
	// Tensor names look like paths, but are never used as such.
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, fmt.Errorf("not a .npz file, or one that is cut short: %w", err)
	}
	var values []tensor.Named
	for _, entry := range archive.File {
		name, isArray := strings.CutSuffix(entry.Name, ".npy")
		// Finder adds the second kind when it compresses files.
		if !isArray || strings.HasPrefix(name, "__MACOSX/") {
			continue
		}
		t, err := readNPZEntry(entry, min(int64(entry.UncompressedSize64&math.MaxInt64), size*maxDeflateRatio), options)
		if err != nil {
			return nil, fmt.Errorf("array %s: %w", name, err)
		}
		values = append(values, tensor.Named{Name: name, Value: t})
	}
	if len(values) == 0 {
		return nil, errors.New("the archive holds no arrays")
	}
	return values, nil
}

func readNPZEntry(entry *zip.File, size int64, options ReadOptions) (*tensor.Tensor, error) {
	content, err := entry.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	t, err := ReadNPY(content, size, options)
	if err == nil {
		// The checksum is only tested at the end of the entry.
		_, err = io.Copy(io.Discard, content)
	}
	return t, err
}

// WriteNPZ writes values under their names, as [WriteNPY] does. The items of a
// sequence are NAME.0, NAME.1 and so on, a map is NAME.keys and NAME.values,
// and an absent value is left out.
func WriteNPZ(w io.Writer, values []tensor.Named) error {
	archive := npzWriter{zip.NewWriter(w), map[string]bool{}}
	for _, named := range values {
		if err := archive.write(named.Name, named.Value); err != nil {
			return err
		}
	}
	return archive.Close()
}

type npzWriter struct {
	*zip.Writer
	taken map[string]bool
}

func (w npzWriter) write(name string, value tensor.Value) error {
	switch v := tensor.Unwrap(value).(type) {
	case *tensor.Tensor:
		if w.taken[name] {
			return fmt.Errorf("two arrays would both be named %s; save them apart", name)
		}
		w.taken[name] = true
		entry, err := w.CreateHeader(&zip.FileHeader{Name: name + ".npy", Method: zip.Store})
		if err != nil {
			return err
		}
		return WriteNPY(entry, v)
	case tensor.Map:
		return errors.Join(w.write(name+".keys", v.Keys), w.write(name+".values", v.Values))
	case tensor.Sequence:
		for i, item := range v {
			if err := w.write(fmt.Sprintf("%s.%d", name, i), item); err != nil {
				return err
			}
		}
	}
	return nil
}
