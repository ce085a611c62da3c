package workbench

import (
	"bytes"
	"io"
	"os"
	"path/filepath"

	"github.com/tensorscope/tensorscope/internal/store"
)

// SaveSample writes a model that is built into the program to the user's data
// folder, since a worker opens models by path.
func SaveSample(name string, content []byte) (path string, err error) {
	path = filepath.Join(store.DataDir("samples"), name)
	if saved, err := os.ReadFile(path); err == nil && bytes.Equal(saved, content) {
		return path, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	return path, store.WriteFile(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}
