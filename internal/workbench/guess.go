package workbench

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/tensor"
)

// guess holds the sizes proposed for the roles that have no natural one.
type guess struct{ free, token int }

const (
	firstFree = 256
	leastFree = 16
	// mostGuessed keeps a size that suits pictures from being tried on volumes.
	mostGuessed = 1 << 22
	// mostGuessedSound keeps one that suits sound from being tried on the rest.
	mostGuessedSound = 1 << 18
)

// laterGuesses are tried if a run fails. Small sizes come late, because they
// have crashed runtimes.
var laterGuesses = []guess{
	{512, 1}, {224, 1}, {384, 1}, {640, 1}, {299, 1}, {518, 1}, {1024, 1}, {128, 1}, {3000, 1}, {16000, 1}, {firstFree, 16}, {32, 1},
}

func (in *Inputs) withGuess(g guess) *Inputs {
	next := *in
	next.guess = g
	return next.resolved()
}

// firstGuess halves the usual size until the inputs are of a reasonable one.
func (in *Inputs) firstGuess() *Inputs {
	least := in.withGuess(guess{leastFree, 1})
	for free := firstFree; free > leastFree; free /= 2 {
		if larger := least.withGuess(guess{free, 1}); larger.changedWithin(least, mostGuessed) {
			return larger
		}
	}
	return least
}

// changedWithin reports that no input that differs from before has more than most elements.
func (in *Inputs) changedWithin(before *Inputs, most int) bool {
	for i, input := range in.List {
		if n, err := input.Shape.Len(); input != before.List[i] && (err != nil || n > most) {
			return false
		}
	}
	return true
}

// alternatives returns the same inputs with other sizes for the dimensions that
// were guessed.
func (in *Inputs) alternatives() []*Inputs {
	tried := []*Inputs{in}
	for _, g := range laterGuesses {
		other, most := in.withGuess(g), mostGuessed
		if g.free > 1024 {
			most = mostGuessedSound
		}
		isNew := !slices.ContainsFunc(tried, func(earlier *Inputs) bool { return slices.Equal(earlier.Dims, other.Dims) })
		if isNew && other.changedWithin(in, most) {
			tried = append(tried, other)
		}
	}
	return tried[1:]
}

// The runtime has no code for a failure on shape, so those on values are ruled out.
var failureOnValues = regexp.MustCompile(`(?i)indices element out of|index out of range|by zero`)

func mayBeShape(err error) bool {
	return is[*backend.RuntimeError](err) && !failureOnValues.MatchString(err.Error())
}

// GuessedDims gives "height=256, width=256" for the sizes that the user did not decide.
func (in *Inputs) GuessedDims() string {
	var guessed []string
	for _, dim := range in.Dims {
		if dim.Origin < DimBound {
			guessed = append(guessed, fmt.Sprintf("%s=%d", dim.Name, dim.Size))
		}
	}
	for _, input := range in.List {
		if t := elementType(input.Spec); t.Kind == tensor.KindTensor && !t.Ranked && !input.ownShape && input.Source.generated() {
			guessed = append(guessed, fmt.Sprintf("the shape of %s=%v", input.Spec.Name, input.Shape))
		}
	}
	return strings.Join(guessed, ", ")
}
