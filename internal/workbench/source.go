package workbench

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/tensor"
	"github.com/tensorscope/tensorscope/tensorfmt"
)

// SourceKind is where an input's values come from.
type SourceKind string

// The kinds of source.
const (
	Zeros  SourceKind = "zeros"
	Ones   SourceKind = "ones"
	Fill   SourceKind = "fill"
	Random SourceKind = "random"
	Range  SourceKind = "range"
	// Positions counts along the last axis, from the length of the past.
	Positions SourceKind = "positions"
	Typed     SourceKind = "typed"
	File      SourceKind = "file"
	Edited    SourceKind = "edited"
	Omit      SourceKind = "omit"
)

// Source says how to make an input's value.
type Source struct {
	Kind SourceKind
	// Text is the constant of Fill, the text of Typed, or the path of File.
	Text string
	// Seed is for Random.
	Seed uint64
	// First is where Positions starts.
	First int
}

// generated sources take whatever shape the dimensions give them.
func (s Source) generated() bool {
	return slices.Contains([]SourceKind{Zeros, Ones, Fill, Random, Range, Positions}, s.Kind)
}

// String gives a short description, such as "fill:16000" or a file's name.
func (s Source) String() string {
	switch s.Kind {
	case Fill:
		return "fill:" + s.Text
	case File:
		return filepath.Base(s.Text)
	default:
		return string(s.Kind)
	}
}

// ParseSource reads a source as the command line spells it.
func ParseSource(text string, seed uint64) Source {
	word, constant, hasConstant := strings.Cut(text, ":")
	switch kind := SourceKind(strings.ToLower(word)); {
	case kind == Fill && hasConstant:
		return Source{Kind: Fill, Text: constant}
	case !hasConstant && slices.Contains([]SourceKind{Zeros, Ones, Random, Range, Omit}, kind):
		return Source{Kind: kind, Seed: seed}
	case isFile(text):
		return Source{Kind: File, Text: text}
	default:
		return Source{Kind: Typed, Text: text}
	}
}

// isFile also counts a missing tensor file, so that its name is not read as a value.
func isFile(text string) bool {
	info, err := os.Stat(text)
	return slices.Contains(tensorfmt.Extensions(), strings.ToLower(filepath.Ext(text))) ||
		err == nil && !info.IsDir() && filepath.Ext(text) != ""
}

// proposeSource picks values that the model is likely to accept.
func (m *Model) proposeSource(spec backend.Spec, seed uint64) Source {
	t, name := elementType(spec), wordsOf(spec.Name)
	random := Source{Kind: Random, Seed: seed}
	single := t.Ranked && !slices.ContainsFunc(t.Dims, func(dim tensor.Dim) bool { return dim.Size != 1 })
	switch {
	case t.Kind != tensor.KindTensor || t.DType == tensor.String:
		return random
	case m.isState(spec.Name):
		return Source{Kind: Zeros}
	case isMask(spec):
		return Source{Kind: Ones}
	case t.DType == tensor.Bool:
		return Source{Kind: Zeros}
	case t.DType.IsFloat() && len(t.Dims) <= 2 && name.hasAny("size", "sizes", "shape"):
		return Source{Kind: Fill, Text: strconv.Itoa(firstFree)}
	case !t.DType.IsInteger():
		return random
	case single && t.DType.Bits() >= 16 && namedAsSampleRate(name):
		return Source{Kind: Fill, Text: "16000"}
	case name.hasAny("position", "positions", "pos"):
		return Source{Kind: Positions}
	case name.hasAny("type", "segment"):
		return Source{Kind: Zeros}
	case m.usage[spec.Name].Rows > 0 || t.DType.Bits() <= 8:
		return random
	case name.hasAny("id", "ids", "index", "indices", "idx", "token", "tokens", "label", "labels", "axis", "axes"):
		return Source{Kind: Zeros}
	default:
		// One is a valid divisor, count, size and length.
		return Source{Kind: Ones}
	}
}

func namedAsSampleRate(name words) bool {
	return name.hasAny("sr", "samplerate") || name.hasAny("sample", "sampling") && name.hasAny("rate")
}
