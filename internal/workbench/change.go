package workbench

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/tensor"
	"github.com/tensorscope/tensorscope/tensorfmt"
)

// WithSource gives an input another source. Text and files are read now, and
// the sizes of their axes then hold for the other inputs too.
func (in *Inputs) WithSource(name string, source Source) (*Inputs, error) {
	old, err := in.Find(name)
	if err != nil {
		return nil, err
	}
	var value tensor.Value
	switch source.Kind {
	case Typed:
		value, err = old.parse(source.Text)
	case File:
		value, err = in.readFor(old.Spec, source.Text)
	case Omit:
	default:
		return in.withGenerated(old, source)
	}
	if err != nil {
		return nil, fmt.Errorf("input %s: %w", name, err)
	}
	return in.withValue(old, source, value)
}

var looksLikeAFile = regexp.MustCompile(`^[^\s\[]+\.[A-Za-z]\w*$`)

func (in *Input) parse(text string) (tensor.Value, error) {
	value, err := tensorfmt.ParseValue(text, in.Spec.Type, in.Shape)
	if err != nil && looksLikeAFile.MatchString(text) {
		return nil, advise(&fs.PathError{Op: "open", Path: text, Err: fs.ErrNotExist}, "%q is neither a value nor a file that exists", text)
	}
	// A flat list fills a shape that the user has spelt out.
	if t, ok := value.(*tensor.Tensor); ok && len(t.Shape()) == 1 && in.ownShape && in.Source.generated() {
		if shaped, err := t.Reshape(in.Shape); err == nil {
			return shaped, nil
		}
	}
	return value, err
}

// WithProposed gives an input its proposed source back.
func (in *Inputs) WithProposed(name string) (*Inputs, error) {
	old, err := in.Find(name)
	if err != nil {
		return nil, err
	}
	return in.replace(old, &Input{Spec: old.Spec, Source: in.model.proposeSource(old.Spec, in.seed), Proposed: true}), nil
}

func (in *Inputs) withGenerated(old *Input, source Source) (*Inputs, error) {
	input := &Input{Spec: old.Spec, Source: source}
	// With no declared axes, the last shape is all there is to go by.
	if t := old.Spec.Content(); old.ownShape && (old.Source.generated() || !t.Ranked) {
		input.Shape, input.ownShape = old.Shape, true
	}
	// One element shows whether a constant fits.
	if _, err := in.generate(*input, nil).Value(); err != nil {
		return nil, err
	}
	return in.replace(old, input), nil
}

func (in *Inputs) withValue(old *Input, source Source, value tensor.Value) (_ *Inputs, err error) {
	input := &Input{Spec: old.Spec, Source: source, Shape: old.Shape}
	value = tensor.Unwrap(value)
	if t, ok := value.(*tensor.Tensor); ok {
		if value, err = tensorfmt.Narrow(t, old.Spec.Content().DType); err != nil {
			return nil, fmt.Errorf("input %s: %w", old.Spec.Name, err)
		}
		input.Shape, input.ownShape = t.Shape(), true
	}
	if err := old.Spec.Validate(value); err != nil {
		return nil, err
	}
	if value != nil {
		input.size = value.Size()
	}
	input.value = func() (tensor.Value, error) { return value, nil }
	return in.replace(old, input), nil
}

// replace lets a shape that is given win over dimensions that were set before.
func (in *Inputs) replace(old, input *Input) *Inputs {
	next := *in
	next.List, next.set = slices.Clone(in.List), maps.Clone(in.set)
	next.List[slices.Index(in.List, old)] = input
	for axis, dim := range elementType(input.Spec).Dims {
		name := dimName(input.Spec.Name, axis, dim)
		if input.ownShape && next.set[name] != input.Shape[axis] {
			delete(next.set, name)
		}
	}
	return next.resolved()
}

func (in *Inputs) readFile(path string, kind tensor.Kind) ([]tensor.Named, error) {
	values, err := tensorfmt.ReadFile(path, tensorfmt.ReadOptions{Kind: kind, Limit: in.limit})
	if errors.Is(err, fs.ErrNotExist) {
		err = advise(err, "the file %s does not exist", path)
	}
	return values, err
}

// readFor takes a file's only value, or the one named like the input.
func (in *Inputs) readFor(spec backend.Spec, path string) (tensor.Value, error) {
	values, err := in.readFile(path, spec.Content().Kind)
	if err != nil {
		return nil, err
	}
	names := namesOf(values)
	if at := matchName(names, spec.Name); at >= 0 || len(values) == 1 {
		return values[max(at, 0)].Value, nil
	}
	return nil, fmt.Errorf("%s has no array of that name, only %s", path, strings.Join(names, ", "))
}

// ErrNamesNoInput is for a file that does not say which input it is meant for.
var ErrNamesNoInput = errors.New("names none of the model's inputs")

// WithFile fills the inputs that a file holds by name, or the model's only input
// from the file's only value. It also returns the names that went unused.
func (in *Inputs) WithFile(path string) (_ *Inputs, unused []string, err error) {
	source := Source{Kind: File, Text: path}
	kind := tensor.KindTensor
	if len(in.List) == 1 {
		kind = in.List[0].Spec.Content().Kind
	}
	values, err := in.readFile(path, kind)
	if err != nil {
		return nil, nil, err
	}
	var inputNames []string
	for _, input := range in.List {
		inputNames = append(inputNames, input.Spec.Name)
	}
	next := in
	for _, named := range values {
		at := matchName(inputNames, named.Name)
		if len(values) == 1 && len(in.List) == 1 {
			at = 0
		}
		if at < 0 {
			unused = append(unused, named.Name)
		} else if next, err = next.withValue(next.List[at], source, named.Value); err != nil {
			return nil, nil, err
		}
	}
	if next == in {
		return nil, nil, fmt.Errorf("%s %w (%s); say which input it is for", path, ErrNamesNoInput, strings.Join(inputNames, ", "))
	}
	return next, unused, nil
}

func namesOf(values []tensor.Named) []string {
	names := make([]string, len(values))
	for i, value := range values {
		names[i] = value.Name
	}
	return names
}

// matchName finds name, or else the only one that differs from it in letter case.
func matchName(names []string, name string) int {
	if at := slices.Index(names, name); at >= 0 {
		return at
	}
	alike := func(other string) bool { return strings.EqualFold(other, name) }
	if at := slices.IndexFunc(names, alike); !slices.ContainsFunc(names[at+1:], alike) {
		return at
	}
	return -1
}

// WithDim sets a dynamic dimension for all the inputs that have it.
func (in *Inputs) WithDim(name string, size int) (*Inputs, error) {
	var names []string
	for _, dim := range in.Dims {
		names = append(names, dim.Name)
	}
	at := matchName(names, name)
	unknown := &backend.MismatchError{Name: name, Aspect: backend.AspectName}
	switch {
	case len(names) == 0:
		return nil, advise(unknown, "the model's inputs have no dynamic dimension, so none named %q", name)
	case at < 0:
		return nil, advise(unknown, "the model has no dimension %q; its dynamic dimensions are %s", name, strings.Join(names, ", "))
	case size < 0:
		return nil, fmt.Errorf("dimension %s cannot be %d: a size is 0 or more", name, size)
	}
	name = names[at]
	for _, input := range in.List {
		for axis, dim := range elementType(input.Spec).Dims {
			if input.ownShape && dim.IsDynamic() && dimName(input.Spec.Name, axis, dim) == name && input.Shape[axis] != size {
				return nil, fmt.Errorf("dimension %s cannot be %d while input %s is given as %v; change that input first", name, size, input.Spec.Name, input.Shape)
			}
		}
	}
	next := *in
	next.set = map[string]int{}
	maps.Copy(next.set, in.set)
	next.set[name] = size
	return next.resolved().withinLimit()
}

// WithShape gives a generated input a whole shape.
func (in *Inputs) WithShape(name string, shape tensor.Shape) (*Inputs, error) {
	old, err := in.Find(name)
	if err != nil {
		return nil, err
	}
	if err := (backend.Spec{Name: name, Type: elementType(old.Spec)}).ValidateShape(shape); err != nil {
		return nil, err
	}
	if old.Source.generated() {
		return in.replace(old, &Input{Spec: old.Spec, Source: old.Source, Proposed: old.Proposed, Shape: shape, ownShape: true}).withinLimit()
	}
	if !slices.Equal(shape, old.Shape) {
		return nil, fmt.Errorf("input %s cannot be %v while its values are %v", name, shape, old.Shape)
	}
	return in, nil
}

func (in *Inputs) withinLimit() (*Inputs, error) {
	for _, input := range in.List {
		if dtype := elementType(input.Spec).DType; dtype != tensor.Invalid {
			if err := in.limit.Check(dtype, input.Shape); err != nil {
				return nil, fmt.Errorf("input %s: %w", input.Spec.Name, err)
			}
		}
	}
	return in, nil
}

// WithEdit lets edit change a copy of a tensor input's elements. If it fails,
// none of its changes are kept.
func (in *Inputs) WithEdit(name string, edit func(*tensor.Tensor) error) (*Inputs, error) {
	old, err := in.Find(name)
	if err != nil {
		return nil, err
	}
	value, err := old.Value()
	if err != nil {
		return nil, err
	}
	t, ok := value.(*tensor.Tensor)
	if !ok {
		return nil, fmt.Errorf("input %s is not a tensor, so it has no cells to edit", name)
	}
	t = t.Clone()
	if err := edit(t); err != nil {
		return nil, err
	}
	return in.withValue(old, Source{Kind: Edited}, t)
}
