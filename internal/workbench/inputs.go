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

// Propose returns inputs on which the model is likely to run.
func (m *Model) Propose(seed uint64, limit tensor.Limit) *Inputs {
	in := &Inputs{model: m, seed: seed, limit: limit}
	for _, spec := range m.Inputs {
		in.List = append(in.List, &Input{Spec: spec, Source: m.proposeSource(spec, seed), Proposed: true})
	}
	return in.firstGuess()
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
	sizes := in.resolveDims()
	next.Dims, next.List = sizes.dims, slices.Clone(in.List)
	for i, input := range next.List {
		if !input.Source.generated() {
			continue
		}
		shape := input.Shape
		if !input.ownShape {
			shape = sizes.shapeOf(input.Spec)
		}
		wanted := *input
		if wanted.Source.Kind == Positions {
			wanted.Source.First = sizes.past()
		}
		if input.value == nil || !slices.Equal(shape, input.Shape) || wanted.Source != input.Source {
			next.List[i] = in.generate(wanted, shape)
		}
	}
	return &next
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
