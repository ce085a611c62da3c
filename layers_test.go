package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/tensorscope/tensorscope/internal/testkit/check"
)

const module = "github.com/tensorscope/tensorscope/"

// mayImport says what each tree may import besides itself and the vocabulary.
// docs/architecture.md gives the reasons.
var mayImport = map[string][]string{
	".":                  {"ui", "internal/cli", "internal/worker", "backend/ort"},
	"ui":                 {"internal/workbench", "tensorfmt", "locate", "assets"},
	"internal/cli":       {"internal/workbench", "tensorfmt", "locate"},
	"internal/workbench": {"internal/worker", "internal/onnx", "tensorfmt", "locate", "internal/store"},
	"internal/worker":    nil,
	"backend/ort":        {"internal/onnx"},
	"tensorfmt":          {"internal/onnx", "internal/store"},
	"locate":             {"internal/store"},
	"internal/onnx":      nil,
	"internal/store":     nil,
	"assets":             {"internal/onnx"},
	"backend":            nil,
	"tensor":             nil,
}

func treeOf(folder string) string {
	for {
		if _, known := mayImport[folder]; known {
			return folder
		}
		folder = path.Dir(folder)
	}
}

func allowed(tree, imported string) bool {
	switch own, isOurs := strings.CutPrefix(imported, module); {
	case isOurs:
		other := treeOf(own)
		return other == tree || other == "tensor" || other == "backend" && tree != "tensor" || slices.Contains(mayImport[tree], other)
	case strings.HasPrefix(imported, "fyne.io/"):
		return tree == "ui"
	case imported == "unsafe":
		return tree == "tensor" || tree == "backend/ort"
	default:
		return imported != "C"
	}
}

func TestImportsPointDown(t *testing.T) {
	files := 0
	check.OK(t, fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == "bench" || name == "internal/testkit" || name != "." && strings.HasPrefix(name, ".") && entry.IsDir() {
			return fs.SkipDir
		}
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		files++
		for _, spec := range check.Must(parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)).Imports {
			if !allowed(treeOf(path.Dir(name)), strings.Trim(spec.Path.Value, `"`)) {
				t.Errorf("%s may not import %s", name, spec.Path.Value)
			}
		}
		return nil
	}))
	if files < 50 {
		t.Errorf("only %d files were read", files)
	}
}
