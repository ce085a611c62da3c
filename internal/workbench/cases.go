package workbench

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/tensor"
	"github.com/tensorscope/tensorscope/tensorfmt"
)

// Case is a folder in ONNX's test layout: a model, and beside it folders named
// test_data_set_N that hold input_N.pb and output_N.pb.
type Case struct {
	Name     string
	Folder   string
	model    string
	dataSets []string
}

// FindCases returns the cases at or under root, named by their path from it.
// Links to folders are followed.
func FindCases(root string) ([]Case, error) {
	absolute, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	cases, err := findCases(filepath.Clean(root), "", nil)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, advise(err, "the folder %s does not exist", root)
	case err != nil:
		return nil, err
	case len(cases) == 0:
		return nil, fmt.Errorf("%s holds no test case: a folder with model.onnx and test_data_set_0", root)
	}
	cases[0].Name = cmp.Or(cases[0].Name, filepath.Base(absolute))
	return cases, nil
}

// findCases skips a folder that is among those above it, to which a link led back.
func findCases(folder, name string, above []fs.FileInfo) ([]Case, error) {
	info, err := os.Stat(folder)
	if err != nil || slices.ContainsFunc(above, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	c := Case{Name: name, Folder: folder}
	var below []Case
	for _, entry := range entries {
		lower, full := strings.ToLower(entry.Name()), filepath.Join(folder, entry.Name())
		target, err := os.Stat(full)
		switch isFolder := err == nil && target.IsDir(); {
		case strings.HasPrefix(lower, "."):
		case isFolder && strings.HasPrefix(lower, "test_data_set_"):
			c.dataSets = append(c.dataSets, full)
		case isFolder:
			found, err := findCases(full, path.Join(name, entry.Name()), append(above, info))
			if err != nil {
				return nil, err
			}
			below = append(below, found...)
		case lower == "model.onnx" || c.model == "" && slices.Contains(ModelExtensions(), filepath.Ext(lower)):
			c.model = full
		}
	}
	if len(c.dataSets) > 0 {
		return append([]Case{c}, below...), nil
	}
	return below, nil
}

var dataFile = regexp.MustCompile(`(?i)^(input|output)_(\d+)\.pb$`)

// readDataFiles gives each file of a role, "input" or "output", to the spec that
// it names, or else to the one at its number. A file that has neither is an error.
func readDataFiles(folder, role string, specs []backend.Spec, limit tensor.Limit) ([]tensor.Named, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var values []tensor.Named
	for _, entry := range entries {
		match := dataFile.FindStringSubmatch(entry.Name())
		if match == nil || !strings.EqualFold(match[1], role) {
			continue
		}
		number, err := strconv.Atoi(match[2])
		if err != nil || number >= len(specs) {
			return nil, fmt.Errorf("there is an %s, but the model has %s", entry.Name(), english.Plural(len(specs), role, ""))
		}
		read, err := tensorfmt.ReadFile(filepath.Join(folder, entry.Name()), tensorfmt.ReadOptions{Kind: specs[number].Type.Kind, Limit: limit})
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(specs, func(spec backend.Spec) bool { return spec.Name == read[0].Name }) {
			read[0].Name = specs[number].Name
		}
		values = append(values, read[0])
	}
	return values, nil
}
