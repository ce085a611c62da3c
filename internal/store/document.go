package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/adrg/xdg"
)

const appFolder = "tensorscope"

// DataDir returns a folder within the user's data folder. It may not exist yet.
func DataDir(name string) string { return filepath.Join(xdg.DataHome, appFolder, name) }

// Document is a JSON file in the user's configuration folder, of the form
// {"version": N, "data": T}.
type Document[T any] struct {
	Name    string
	Version int
}

type envelope[T any] struct {
	Version int `json:"version"`
	Data    T   `json:"data"`
}

var errDamaged = errors.New("is damaged")

// Path returns where the document is kept.
func (d Document[T]) Path() string { return filepath.Join(xdg.ConfigHome, appFolder, d.Name) }

// Load returns the zero T if nothing has been saved.
func (d Document[T]) Load() (data T, err error) {
	text, err := os.ReadFile(d.Path())
	if errors.Is(err, fs.ErrNotExist) {
		return data, nil
	} else if err != nil {
		return data, err
	}
	var stored envelope[T]
	err = json.Unmarshal(text, &stored)
	switch {
	case stored.Version > d.Version:
		return data, fmt.Errorf("%s is of version %d, from a newer Tensorscope; this one reads version %d", d.Path(), stored.Version, d.Version)
	case err != nil:
		return data, fmt.Errorf("%s %w: %w", d.Path(), errDamaged, err)
	case stored.Version < 1:
		return data, fmt.Errorf("%s %w: it has no version", d.Path(), errDamaged)
	}
	return stored.Data, nil
}

// Save replaces the document. It sets a damaged one aside, and refuses to
// replace one of a newer version.
func (d Document[T]) Save(data T) error {
	_, err := d.Load()
	if errors.Is(err, errDamaged) {
		err = os.Rename(d.Path(), d.Path()+".damaged")
	}
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(d.Path()), 0o700); err != nil {
		return err
	}
	return WriteFile(d.Path(), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(envelope[T]{d.Version, data})
	})
}
