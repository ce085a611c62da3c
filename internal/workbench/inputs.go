package workbench

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/tensor"
)

// Inputs is one setting of all a model's inputs and dimensions. It never
// changes: each With method returns another, which shares what is the same. So
// runs, views and the undo list can all hold one without locks or copies.
type Inputs struct {
	model *Model
	seed  uint64
	limit tensor.Limit
	guess guess
	set   map[string]int // dimensions that the user set

	// List is in the model's order, and Dims in the order of first use.
	List []*Input
	Dims []Dim
}

// Input is one input with its source. It never changes.
type Input struct {
	Spec   backend.Spec
	Source Source
	// Proposed is set until the user gives a source.
	Proposed bool
	// Shape is of the tensor, or of a generated sequence's item.
	Shape tensor.Shape

	ownShape bool // Shape was given, not worked out from the dimensions
	size     int64
	value    func() (tensor.Value, error)
	made     *atomic.Bool // nil for a value that was given
}

// Value returns the value, which must not be changed; nil if it is left out. The
// first call generates it, which can be slow.
func (in *Input) Value() (tensor.Value, error) { return in.value() }

// Ready reports whether Value returns at once.
func (in *Input) Ready() bool {
	const quickElements = 1 << 18
	n, _ := in.Shape.Len()
	return in.made == nil || in.made.Load() || n <= quickElements
}

// DimOrigin is where a dimension's size came from.
type DimOrigin int

// The origins of a size.
const (
	DimProposed DimOrigin = iota
	DimDerived            // from the other dimensions
	DimBound              // from the values or shape given for an input
	DimSet
)

// Dim is a dynamic dimension with its current size.
type Dim struct {
	Name   string
	Size   int
	Origin DimOrigin
	// BoundBy names the input, for DimBound.
	BoundBy string
}

// Propose returns inputs on which the model is likely to run.
func (m *Model) Propose(seed uint64, limit tensor.Limit) *Inputs {
	in := &Inputs{model: m, seed: seed, limit: limit, guess: guesses[0]}
	for _, spec := range m.Inputs {
		in.List = append(in.List, &Input{Spec: spec, Source: m.proposeSource(spec, seed), Proposed: true})
	}
	return in.resolved()
}

// Find returns the input with this name.
func (in *Inputs) Find(name string) (*Input, error) {
	for _, input := range in.List {
		if input.Spec.Name == name {
			return input, nil
		}
	}
	_, err := backend.Select(in.model.Inputs, []string{name})
	return nil, err
}

// Proposed returns the inputs that the user has given no source.
func (in *Inputs) Proposed() []*Input {
	return slices.DeleteFunc(slices.Clone(in.List), func(input *Input) bool { return !input.Proposed })
}

// Values returns what a run takes.
func (in *Inputs) Values() ([]tensor.Named, error) {
	var values []tensor.Named
	for _, input := range in.List {
		value, err := input.Value()
		if err != nil {
			return nil, err
		}
		if value != nil {
			values = append(values, tensor.Named{Name: input.Spec.Name, Value: value})
		}
	}
	return values, nil
}

// resolved returns a copy in which dimensions, shapes and values agree.
func (in *Inputs) resolved() *Inputs {
	next := *in
	next.Dims, next.List = in.resolveDims(), slices.Clone(in.List)
	sizes := map[string]int{}
	for _, dim := range next.Dims {
		sizes[dim.Name] = dim.Size
	}
	for i, input := range next.List {
		if !input.Source.generated() {
			continue
		}
		shape := input.Shape
		if !input.ownShape {
			shape = shapeOf(input.Spec, sizes)
		}
		if input.value == nil || !slices.Equal(shape, input.Shape) {
			next.List[i] = in.generate(*input, shape)
		}
	}
	return &next
}

func (in *Inputs) resolveDims() []Dim {
	var dims []Dim
	at := map[string]int{}
	for _, input := range in.List {
		for axis, declared := range elementType(input.Spec).Dims {
			if !declared.IsDynamic() {
				continue
			}
			name := dimName(input.Spec.Name, axis, declared)
			if _, seen := at[name]; !seen {
				at[name] = len(dims)
				dims = append(dims, Dim{Name: name, Size: in.model.proposedSize(name, in.guess)})
			}
			dim := &dims[at[name]]
			if size, set := in.set[name]; set {
				dim.Size, dim.Origin = size, DimSet
			} else if input.ownShape && dim.Origin != DimBound {
				dim.Size, dim.Origin, dim.BoundBy = input.Shape[axis], DimBound, input.Spec.Name
			}
		}
	}
	for i, dim := range dims {
		if size, ok := in.model.derivedSize(dim.Name, dims); ok && dim.Origin == DimProposed {
			dims[i].Size, dims[i].Origin = size, DimDerived
		}
	}
	return dims
}

// shapeOf gives one element to an input of unknown rank.
func shapeOf(spec backend.Spec, sizes map[string]int) tensor.Shape {
	t := elementType(spec)
	if !t.Ranked {
		return tensor.Shape{1}
	}
	shape := make(tensor.Shape, len(t.Dims))
	for axis, dim := range t.Dims {
		if shape[axis] = dim.Size; dim.IsDynamic() {
			shape[axis] = sizes[dimName(spec.Name, axis, dim)]
		}
	}
	return shape
}

func (in *Inputs) generate(input Input, shape tensor.Shape) *Input {
	spec := input.Spec
	r := recipe{name: spec.Name, source: input.Source, shape: shape, rows: in.model.usage[spec.Name].Rows, limit: in.limit}
	size, _ := tensor.ByteLen(elementType(spec).DType, shape) // the value reports the error
	input.Shape, input.size, input.made = shape, int64(size), new(atomic.Bool)
	input.value = sync.OnceValues(func() (tensor.Value, error) {
		defer input.made.Store(true)
		value, err := r.value(spec.Content())
		if err != nil {
			return nil, fmt.Errorf("input %s: %w", spec.Name, err)
		}
		return value, nil
	})
	return &input
}

// alternatives returns the same inputs with other sizes for the dimensions that
// were guessed.
func (in *Inputs) alternatives() []*Inputs {
	tried := []*Inputs{in}
	for _, g := range guesses[1:] {
		next := *in
		next.guess = g
		other := next.resolved()
		isNew := !slices.ContainsFunc(tried, func(earlier *Inputs) bool { return slices.Equal(earlier.Dims, other.Dims) })
		tooLarge := slices.ContainsFunc(other.List, func(input *Input) bool {
			n, err := input.Shape.Len()
			return !slices.Contains(in.List, input) && (err != nil || n > g.maxElements)
		})
		if isNew && !tooLarge {
			tried = append(tried, other)
		}
	}
	return tried[1:]
}
