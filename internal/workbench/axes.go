package workbench

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/tensor"
)

// role is what a dynamic dimension seems to count. Where inputs disagree about
// a dimension, the later role in this list wins.
type role int

const (
	roleMask role = iota + 1 // as long as what it masks
	rolePast                 // steps already taken: 0
	roleState
	roleToken
	roleFree
	roleChannel
	roleTotal // past and token steps together
	roleBatch
	roleDictated // by a weight
)

// dimUse is the use of a dimension that decided its role.
type dimUse struct {
	role  role
	input backend.Spec
	axis  int
}

// dimName is the name by which a dynamic axis is set. An axis without one of
// its own is named after its place, as in "input[1]".
func dimName(input string, axis int, dim tensor.Dim) string {
	if slices.Contains([]string{"", "?", "none", "-1"}, strings.ToLower(dim.Name)) {
		return fmt.Sprintf("%s[%d]", input, axis)
	}
	return dim.Name
}

// elementType is the tensor type inside any optional or sequence.
func elementType(spec backend.Spec) tensor.Type {
	t := spec.Content()
	if t.Kind == tensor.KindSequence && t.Elem != nil {
		return *t.Elem
	}
	return t
}

func (m *Model) classifyAxes() map[string]dimUse {
	uses := map[string]dimUse{}
	for _, spec := range m.Inputs {
		for axis, dim := range elementType(spec).Dims {
			name := dimName(spec.Name, axis, dim)
			if role := m.axisRole(spec, axis); dim.IsDynamic() && role > uses[name].role {
				uses[name] = dimUse{role, spec, axis}
			}
		}
	}
	return uses
}

func isMask(spec backend.Spec) bool { return wordsOf(spec.Name).hasAny("mask", "masks") }

func (m *Model) axisRole(spec backend.Spec, axis int) role {
	t := elementType(spec)
	name := wordsOf(t.Dims[axis].Name)
	switch {
	case m.usage[spec.Name].Sizes[axis] > 0:
		return roleDictated
	case name.hasAny("batch", "batchsize", "bs"):
		return roleBatch
	case isMask(spec) && (axis > 0 || len(t.Dims) == 1):
		return roleMask
	case name.hasAny("total"):
		return roleTotal
	case name.hasAny("past"):
		return rolePast
	case name.hasAny("channels", "channel"):
		return roleChannel
	case m.isState(spec.Name):
		return stateAxisRole(wordsOf(spec.Name), t.Dims, axis)
	default:
		return dataAxisRole(name, t, axis)
	}
}

func dataAxisRole(name words, t tensor.Type, axis int) role {
	switch {
	case axis == 0 && len(t.Dims) > 1 && !name.hasAny("height", "h", "rows"):
		return roleBatch
	case !t.DType.IsFloat() && t.DType != tensor.Uint8 && len(t.Dims) <= 3:
		return roleToken
	// Sound models also call their samples a sequence, but those have no feature axis.
	case name.hasAny("seq", "seqlen", "sequence", "token", "tokens") && axis < len(t.Dims)-1:
		return roleToken
	default:
		return roleFree
	}
}

// stateAxisRole takes the first unnamed axis of a state for its batch.
func stateAxisRole(input words, dims []tensor.Dim, axis int) role {
	switch {
	case input.hasAny("past") && axis > 0 && isLastDynamic(dims, axis):
		return rolePast
	case dims[axis].Name == "" && !slices.ContainsFunc(dims[:axis], tensor.Dim.IsDynamic):
		return roleBatch
	default:
		return roleState
	}
}

// isLastDynamic is false if another axis is named as the past.
func isLastDynamic(dims []tensor.Dim, axis int) bool {
	return !slices.ContainsFunc(dims[axis+1:], tensor.Dim.IsDynamic) &&
		!slices.ContainsFunc(dims, func(dim tensor.Dim) bool { return wordsOf(dim.Name).hasAny("past") })
}
