package store_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/tensorscope/tensorscope/internal/store"
	"github.com/tensorscope/tensorscope/internal/testkit"
	"github.com/tensorscope/tensorscope/internal/testkit/check"
)

func contentOf(path string) string { return string(check.Must(os.ReadFile(path))) }

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	folder := t.TempDir()
	path := testkit.Write(t, filepath.Join(folder, "out"), []byte("old"))
	mode := check.Must(os.Stat(path)).Mode()
	write := func(result error) error {
		return store.WriteFile(path, func(w io.Writer) error { return errors.Join(check.Err(w.Write(make([]byte, 1<<16))), result) })
	}
	check.Fails(t, write(errors.New("disk full")), path, "disk full")
	check.Equal(t, contentOf(path), "old")
	check.Equal(t, len(check.Must(os.ReadDir(folder))), 1)

	check.OK(t, write(nil))
	check.Equal(t, len(contentOf(path)), 1<<16)
	check.Equal(t, check.Must(os.Stat(path)).Mode(), mode)
}

func TestDocument(t *testing.T) {
	testkit.EmptyHome(t)
	document := store.Document[[]string]{Name: "list.json", Version: 1}
	check.Equal(t, check.Must(document.Load()), nil)
	testkit.Write(t, document.Path(), []byte(`{"version": 1, "data": ["a"]}`))
	check.Equal(t, check.Must(document.Load()), []string{"a"})

	testkit.Write(t, document.Path(), []byte(`{"version": 1, "da`))
	check.Fails(t, check.Err(document.Load()), "damaged")
	check.OK(t, document.Save([]string{"b"}))
	check.Equal(t, check.Must(document.Load()), []string{"b"})
	check.Equal(t, contentOf(document.Path()+".damaged"), `{"version": 1, "da`)

	const newer = `{"version": 2, "data": {"other": "form"}}`
	testkit.Write(t, document.Path(), []byte(newer))
	check.Fails(t, document.Save(nil), "newer Tensorscope")
	check.Equal(t, contentOf(document.Path()), newer)
}
