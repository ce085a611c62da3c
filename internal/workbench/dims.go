package workbench

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/tensor"
)

// DimOrigin is where a dimension's size came from.
type DimOrigin int

// The origins of a size. The user decided those from DimBound on.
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

// sizing works out the dimensions of one setting of the inputs.
type sizing struct {
	*Model
	dims []Dim
	at   map[string]int
}

func (in *Inputs) resolveDims() sizing {
	s := sizing{Model: in.model, at: map[string]int{}}
	for _, input := range in.List {
		for axis, declared := range elementType(input.Spec).Dims {
			if !declared.IsDynamic() {
				continue
			}
			name := dimName(input.Spec.Name, axis, declared)
			if _, seen := s.at[name]; !seen {
				s.at[name] = len(s.dims)
				s.dims = append(s.dims, Dim{Name: name, Size: s.proposedSize(name, in.guess)})
			}
			dim := &s.dims[s.at[name]]
			if size, set := in.set[name]; set {
				dim.Size, dim.Origin = size, DimSet
			} else if input.ownShape && dim.Origin != DimBound {
				dim.Size, dim.Origin, dim.BoundBy = input.Shape[axis], DimBound, input.Spec.Name
			}
		}
	}
	// The second step builds on the sizes of the first.
	for _, derive := range []func(string) (int, bool){s.followed, s.computed} {
		for i, dim := range s.dims {
			if size, ok := derive(dim.Name); ok && dim.Origin == DimProposed {
				s.dims[i].Size, s.dims[i].Origin = size, DimDerived
			}
		}
	}
	return s
}

func (m *Model) proposedSize(name string, g guess) int {
	const colourChannels = 3
	switch use := m.axes[name]; use.role {
	case rolePast:
		return 0
	case roleToken:
		return g.token
	case roleFree:
		return g.free
	case roleChannel:
		return colourChannels
	case roleDictated:
		return m.usage[use.input.Name].Sizes[use.axis]
	default:
		return 1
	}
}

// first returns the size of the first dimension of a role, with at least this origin.
func (s sizing) first(r role, least DimOrigin) (size int, found bool) {
	for _, dim := range s.dims {
		if s.axes[dim.Name].role == r && dim.Origin >= least {
			return dim.Size, true
		}
	}
	return 0, false
}

func (s sizing) past() int {
	size, _ := s.first(rolePast, DimProposed)
	return size
}

// followed lets a batch or a count of tokens follow one that the user decided.
// Exporters often give each input's axes names of their own.
func (s sizing) followed(name string) (int, bool) {
	r := s.axes[name].role
	if r != roleBatch && r != roleToken {
		return 0, false
	}
	if size, found := s.first(r, DimBound); found || r == roleBatch {
		return size, found
	}
	total, found := s.first(roleMask, DimBound)
	return total - s.past(), found && total > s.past()
}

// computed works out a mask's length, a total, or a name that is a formula.
func (s sizing) computed(name string) (int, bool) {
	use := s.axes[name]
	// A mask called "past + 1" is longer when there are several tokens.
	if use.role == roleMask {
		return s.maskSize(use)
	}
	if size, ok := s.evaluate(name); ok {
		return size, true
	}
	tokens, _ := s.first(roleToken, DimProposed)
	return s.past() + max(tokens, 1), use.role == roleTotal
}

// maskSize follows the first input that is neither a mask nor a state.
func (s sizing) maskSize(use dimUse) (int, bool) {
	at := slices.IndexFunc(s.Inputs, func(spec backend.Spec) bool {
		return !isMask(spec) && !s.isState(spec.Name) && len(elementType(spec).Dims) > 0
	})
	rank := len(elementType(use.input).Dims)
	// Axis 1 of four counts channels or heads, over which a mask is broadcast.
	if at < 0 || rank == 4 && use.axis == 1 {
		return 0, false
	}
	masked := s.shapeOf(s.Inputs[at])
	size := masked[min(use.axis, len(masked)-1)]
	if tokens, found := s.first(roleToken, DimProposed); found && rank != len(masked) {
		size = tokens
	}
	if use.axis == rank-1 {
		size += s.past()
	}
	return size, true
}

// evaluate reads a name such as "2*s0 + 1", if it uses only known dimensions.
func (s sizing) evaluate(name string) (sum int, ok bool) {
	if !strings.ContainsAny(name, "+*") {
		return 0, false
	}
	for term := range strings.SplitSeq(name, "+") {
		product := 1
		for factor := range strings.SplitSeq(term, "*") {
			factor = strings.TrimSpace(factor)
			n, err := strconv.Atoi(factor)
			if at, known := s.at[factor]; known {
				n = s.dims[at].Size
			} else if err != nil {
				return 0, false
			}
			product *= n
		}
		sum += product
	}
	return sum, sum >= 0
}

// shapeOf gives one element to an input of unknown rank.
func (s sizing) shapeOf(spec backend.Spec) tensor.Shape {
	t := elementType(spec)
	if !t.Ranked {
		return tensor.Shape{1}
	}
	shape := make(tensor.Shape, len(t.Dims))
	for axis, dim := range t.Dims {
		if shape[axis] = dim.Size; dim.IsDynamic() {
			shape[axis] = s.dims[s.at[dimName(spec.Name, axis, dim)]].Size
		}
	}
	return shape
}
