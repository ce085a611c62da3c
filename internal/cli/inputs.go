package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tensorscope/tensorscope/internal/workbench"
)

type change = func(*workbench.Inputs) (*workbench.Inputs, error)

// inputFlags are the flags that say what a model is fed.
type inputFlags struct {
	sources []string
	sizes   []change
}

func (f *inputFlags) add(command *cobra.Command) {
	command.Flags().StringArrayVar(&f.sources, "input", nil, "an input, as `NAME=SOURCE`; may repeat")
	addFlag(command, "dim", "NAME=N", "the size of a dynamic dimension; may repeat", func(text string) error {
		name, value, err := cutAssignment(text, "NAME=N")
		if err != nil {
			return err
		}
		size, err := workbench.ParseSize(value)
		f.sizes = append(f.sizes, func(in *workbench.Inputs) (*workbench.Inputs, error) { return in.WithDim(name, size) })
		return err
	})
	addFlag(command, "shape", "INPUT=1x576", "the whole shape of an input; may repeat", func(text string) error {
		name, value, err := cutAssignment(text, "INPUT=1x576")
		if err != nil {
			return err
		}
		shape, err := workbench.ParseShape(value)
		f.sizes = append(f.sizes, func(in *workbench.Inputs) (*workbench.Inputs, error) { return in.WithShape(name, shape) })
		return err
	})
	completeWith(command, "input", completeNames("=", inputNames))
	completeWith(command, "shape", completeNames("=", inputNames))
	completeWith(command, "dim", completeNames("=", dimNames))
}

// apply sets the sizes first, so that bare numbers can fill them, and again
// last, so that a value that contradicts one is an error.
func (p *Program) apply(flags inputFlags, seed uint64, in *workbench.Inputs) (_ *workbench.Inputs, err error) {
	// Files that hold inputs by name go first, so that a single input can override one.
	var whole, single []change
	named := map[string]bool{}
	for _, text := range flags.sources {
		name, source := splitSource(text, in, seed)
		switch {
		case name == "" && source.Kind == workbench.File:
			whole = append(whole, func(in *workbench.Inputs) (*workbench.Inputs, error) { return p.withFile(in, source.Text) })
			continue
		case name == "" && len(in.List) != 1:
			return nil, usagef("--input %s needs NAME= before it, since the model has %d inputs", shorten(text, 40), len(in.List))
		case name == "":
			name = in.List[0].Spec.Name
		}
		if named[name] {
			return nil, usagef("--input gives %s more than once", name)
		}
		named[name] = true
		single = append(single, func(in *workbench.Inputs) (*workbench.Inputs, error) { return in.WithSource(name, source) })
	}
	for _, change := range slices.Concat(flags.sizes, whole, single, flags.sizes) {
		if in, err = change(in); err != nil {
			return nil, err
		}
	}
	return in, nil
}

func (p *Program) withFile(in *workbench.Inputs, path string) (*workbench.Inputs, error) {
	in, unused, err := in.WithFile(path)
	if len(unused) > 0 {
		p.note("warning: %s also holds %s, which the model does not take", path, strings.Join(unused, ", "))
	}
	return in, err
}

// splitSource goes by the model's names, since names, paths and literals may all hold "=".
func splitSource(text string, in *workbench.Inputs, seed uint64) (name string, source workbench.Source) {
	for _, input := range in.List {
		if strings.HasPrefix(text, input.Spec.Name+"=") && len(input.Spec.Name) > len(name) {
			name = input.Spec.Name
		}
	}
	if _, err := os.Stat(text); name == "" && err != nil && strings.IndexAny(text, `[{"`) != 0 {
		if before, _, found := strings.Cut(text, "="); found {
			name = before
		}
	}
	if name != "" {
		text = text[len(name)+1:]
	}
	return name, workbench.ParseSource(text, seed)
}
