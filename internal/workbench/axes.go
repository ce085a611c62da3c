package workbench

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/tensor"
)

// role is what a dynamic dimension seems to count. Where inputs disagree about
// a dimension, the later role in this list wins.
type role int

const (
	rolePast role = iota + 1 // steps already taken: 0
	roleState
	roleToken
	roleFree
	roleChannel
	roleTotal // past and token steps together
	roleBatch
)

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

func (m *Model) classifyAxes() map[string]role {
	roles := map[string]role{}
	for _, spec := range m.Inputs {
		for axis, dim := range elementType(spec).Dims {
			if dim.IsDynamic() {
				name := dimName(spec.Name, axis, dim)
				roles[name] = max(roles[name], m.axisRole(spec, axis))
			}
		}
	}
	return roles
}

func (m *Model) axisRole(spec backend.Spec, axis int) role {
	t := elementType(spec)
	name, input := wordsOf(t.Dims[axis].Name), wordsOf(spec.Name)
	switch {
	case name.hasAny("batch", "batchsize", "bs"):
		return roleBatch
	case name.hasAny("total"):
		return roleTotal
	case name.hasAny("past"):
		return rolePast
	case axis == 1 && m.usage[spec.Name].Channels > 0 || name.hasAny("channels", "channel"):
		return roleChannel
	case m.isState(spec.Name):
		return stateAxisRole(input, t.Dims, axis)
	case axis == 0 && len(t.Dims) > 1 && !name.hasAny("height", "h", "rows"):
		return roleBatch
	case input.hasAny("mask") || !t.DType.IsFloat() && t.DType != tensor.Uint8 && len(t.Dims) <= 3:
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

// guess holds the sizes proposed for the roles that have no natural one.
type guess struct {
	free, token int
	// maxElements keeps a guess that suits sound from being tried on pictures.
	maxElements int
}

// The first guess is the proposal; the others are tried if a run fails. Small
// sizes come late, because they have crashed runtimes.
var guesses = []guess{
	{free: 256, token: 1},
	{512, 1, 1 << 22},
	{224, 1, 1 << 22},
	{640, 1, 1 << 22},
	{1024, 1, 1 << 22},
	{128, 1, 1 << 22},
	{16000, 1, 1 << 16},
	{256, 16, 1 << 22},
	{32, 1, 1 << 22},
}

const colourChannels = 3

func (m *Model) proposedSize(name string, g guess) int {
	switch m.axes[name] {
	case rolePast:
		return 0
	case roleToken:
		return g.token
	case roleFree:
		return g.free
	case roleChannel:
		for _, spec := range m.Inputs {
			if dims := spec.Content().Dims; len(dims) > 1 && dimName(spec.Name, 1, dims[1]) == name && m.usage[spec.Name].Channels > 0 {
				return m.usage[spec.Name].Channels
			}
		}
		return colourChannels
	default:
		return 1
	}
}

// derivedSize works out a dimension that is named as a sum, such as "past + 1",
// or as a total. A batch follows one that the user has decided.
func (m *Model) derivedSize(name string, dims []Dim) (size int, ok bool) {
	sizeOf := func(match func(Dim) bool) (int, bool) {
		if at := slices.IndexFunc(dims, match); at >= 0 {
			return dims[at].Size, true
		}
		return 0, false
	}
	if terms := strings.Split(name, "+"); len(terms) > 1 {
		for _, term := range terms {
			term = strings.TrimSpace(term)
			if n, err := strconv.Atoi(term); err == nil {
				size += n
			} else if n, known := sizeOf(func(d Dim) bool { return d.Name == term }); known {
				size += n
			} else if !wordsOf(term).hasAny("past") {
				size++
			}
		}
		return size, true
	}
	if m.axes[name] == roleBatch {
		return sizeOf(func(d Dim) bool { return m.axes[d.Name] == roleBatch && d.Origin >= DimBound })
	}
	if m.axes[name] != roleTotal {
		return 0, false
	}
	past, _ := sizeOf(func(d Dim) bool { return m.axes[d.Name] == rolePast && !strings.Contains(d.Name, "+") })
	tokens, known := sizeOf(func(d Dim) bool { return m.axes[d.Name] == roleToken })
	if !known {
		tokens = 1
	}
	return past + tokens, true
}
