package workbench

import (
	"path/filepath"
	"slices"

	"github.com/tensorscope/tensorscope/internal/store"
)

const maxRecent = 8

var recentModels = store.Document[[]string]{Name: "recent.json", Version: 1}

// Recent returns the paths of the models last opened in the window, the newest first.
func Recent() ([]string, error) { return recentModels.Load() }

// Remember puts path first among the recent models.
func Remember(path string) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	paths, _ := recentModels.Load() // Save deals with a file that cannot be read
	paths = slices.Insert(slices.DeleteFunc(paths, func(other string) bool { return other == path }), 0, path)
	return recentModels.Save(paths[:min(len(paths), maxRecent)])
}
