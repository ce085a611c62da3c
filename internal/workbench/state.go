package workbench

import (
	"slices"
	"strings"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/tensor"
)

// StatePair is an input that takes what an output gave on the step before.
type StatePair struct {
	Input  backend.Spec
	Output string
}

// findStates pairs an input and an output whose names differ only by a mark of
// time (state and stateN, x and x_out, past and present), and whose types agree.
func findStates(d *backend.Description) []StatePair {
	outputs := map[string][]backend.Spec{}
	for _, output := range d.Outputs {
		if stem, marked := outputStem(output.Name); marked {
			outputs[stem] = append(outputs[stem], output)
		}
	}
	var pairs []StatePair
	for i, input := range d.Inputs {
		// A model's first input is what it works on, even if named like its output.
		if i == 0 && !namedAsState(input.Name) {
			continue
		}
		stem := inputStem(input.Name)
		if at := slices.IndexFunc(outputs[stem], func(output backend.Spec) bool { return canCarry(output.Type, input.Type) }); at >= 0 {
			pairs = append(pairs, StatePair{input, outputs[stem][at].Name})
			outputs[stem] = slices.Delete(outputs[stem], at, at+1)
		}
	}
	return pairs
}

func inputStem(name string) string {
	w := wordsOf(name)
	if len(w) == 2 && w[1] == "0" && len(w[0]) == 1 { // h0 goes with hn
		return w[0]
	}
	return kvStem(w.without("in", "input", "prev", "previous", "old", "initial", "init", "past"))
}

func outputStem(name string) (stem string, marked bool) {
	if lower := strings.ToLower(name); lower == "hn" || lower == "cn" {
		return lower[:1], true
	}
	w := wordsOf(name)
	bare := w.without("out", "output", "new", "next", "updated", "final", "present", "n")
	return kvStem(bare), len(bare) < len(w) && (len(bare) > 0 || w.hasAny("present"))
}

// kvStem lets past_key_values.0.key meet present.0.key.
func kvStem(w words) string {
	return strings.TrimSpace(strings.TrimPrefix(w.String(), "key values"))
}

func canCarry(output, input tensor.Type) bool {
	if output.Kind != tensor.KindTensor || input.Kind != tensor.KindTensor || output.DType != input.DType {
		return false
	}
	return !output.Ranked || !input.Ranked || slices.EqualFunc(output.Dims, input.Dims, func(a, b tensor.Dim) bool {
		return a.IsDynamic() || b.IsDynamic() || a.Size == b.Size
	})
}

// namedAsState leaves out hidden_states, which transformers call their activations.
func namedAsState(name string) bool {
	w := wordsOf(name)
	return w.hasAny("past", "cache", "state") && !w.hasAny("position", "use", "last", "encoder") || w.hasAny("past")
}

func (m *Model) isState(input string) bool {
	// An LSTM's h and c come together; either letter alone may be anything.
	has := func(stem string) bool {
		return slices.ContainsFunc(m.Inputs, func(spec backend.Spec) bool { return inputStem(spec.Name) == stem })
	}
	if stem := inputStem(input); (stem == "h" || stem == "c") && has("h") && has("c") {
		return true
	}
	return namedAsState(input) || slices.ContainsFunc(m.States, func(pair StatePair) bool { return pair.Input.Name == input })
}
