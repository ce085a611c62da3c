package backend

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tensorscope/tensorscope/tensor"
)

// Validate returns a [*MismatchError] unless v has the declared kind, element
// type, rank and fixed sizes. Nil stands for an absent value.
//
// Axes that share a name may differ in size: exporters reuse names loosely, and
// runtimes do not hold them to it.
func (s Spec) Validate(v tensor.Value) error {
	if mismatch := validate(s.Type, v); mismatch != nil {
		mismatch.Name = s.Name + mismatch.Name
		return mismatch
	}
	return nil
}

func validate(want tensor.Type, v tensor.Value) *MismatchError {
	switch v = tensor.Unwrap(v); {
	case isHollow(v):
		return &MismatchError{Aspect: AspectMissing, Want: want.String(), Got: "a nil tensor"}
	case want.Kind == tensor.KindOptional && (v == nil || want.Elem == nil):
		return nil
	case want.Kind == tensor.KindOptional:
		return validate(*want.Elem, v)
	case v == nil:
		return &MismatchError{Aspect: AspectMissing, Want: want.String(), Got: "nothing"}
	case want.Kind == tensor.KindUnknown:
		return nil
	case v.Kind() != want.Kind:
		return &MismatchError{Aspect: AspectType, Want: want.String(), Got: v.String()}
	}
	switch v := v.(type) {
	case *tensor.Tensor:
		return validateTensor(want, v)
	case tensor.Map:
		return validateMap(want, v)
	case tensor.Sequence:
		return validateItems(want.Elem, v)
	}
	return nil
}

// isHollow is true of a nil tensor, and of a map that lacks one.
func isHollow(v tensor.Value) bool {
	t, isTensor := v.(*tensor.Tensor)
	m, isMap := v.(tensor.Map)
	return isTensor && t == nil || isMap && (m.Keys == nil || m.Values == nil)
}

// ValidateShape is [Spec.Validate] for a tensor that is yet to be made.
func (s Spec) ValidateShape(shape tensor.Shape) error {
	if aspect := shapeMisfit(s.Content(), shape); aspect != "" {
		return &MismatchError{Name: s.Name, Aspect: aspect, Want: s.Content().ShapeString(), Got: shape.String()}
	}
	return nil
}

func validateTensor(want tensor.Type, t *tensor.Tensor) *MismatchError {
	aspect := shapeMisfit(want, t.Shape())
	if t.DType() != want.DType {
		aspect = AspectType
	}
	if aspect == "" {
		return nil
	}
	return &MismatchError{Aspect: aspect, Want: fmt.Sprintf("%v [%s]", want.DType, want.ShapeString()), Got: fmt.Sprintf("%v [%v]", t.DType(), t.Shape())}
}

func shapeMisfit(want tensor.Type, shape tensor.Shape) Aspect {
	fits := func(dim tensor.Dim, size int) bool { return dim.IsDynamic() || dim.Size == size }
	switch {
	case want.Ranked && len(shape) != len(want.Dims):
		return AspectRank
	case want.Ranked && !slices.EqualFunc(want.Dims, shape, fits):
		return AspectShape
	default:
		return ""
	}
}

func validateMap(want tensor.Type, m tensor.Map) *MismatchError {
	switch {
	case m.Keys.DType() != want.DType || want.Elem != nil && m.Values.DType() != want.Elem.DType:
		return &MismatchError{Aspect: AspectType, Want: want.String(), Got: m.String()}
	case m.Keys.Len() != m.Values.Len():
		return &MismatchError{
			Aspect: AspectLength,
			Want:   fmt.Sprintf("a value for each of %d keys", m.Keys.Len()),
			Got:    fmt.Sprintf("%d values", m.Values.Len()),
		}
	}
	return nil
}

func validateItems(want *tensor.Type, items tensor.Sequence) *MismatchError {
	if want == nil {
		return nil
	}
	for i, item := range items {
		if mismatch := validate(*want, item); mismatch != nil {
			mismatch.Name = fmt.Sprintf("[%d]%s", i, mismatch.Name)
			return mismatch
		}
	}
	return nil
}

// ValidateInputs checks that inputs gives each required input once, and nothing
// else, with values that fit. It returns the spec of each.
func (d *Description) ValidateInputs(inputs []tensor.Named) ([]Spec, error) {
	names := make([]string, len(inputs))
	given := make(map[string]tensor.Value, len(inputs))
	for i, input := range inputs {
		names[i], given[input.Name] = input.Name, input.Value
	}
	specs, err := Select(d.Inputs, names)
	if err != nil {
		return nil, err
	}
	for _, spec := range d.Inputs {
		if err := spec.Validate(given[spec.Name]); err != nil {
			return nil, err
		}
	}
	return specs, nil
}

// Select returns the specs with these names, in that order. A name that is
// unknown or repeated is a [*MismatchError].
func Select(specs []Spec, names []string) ([]Spec, error) {
	const taken = -1
	offsets := make(map[string]int, len(specs))
	for i, spec := range specs {
		offsets[spec.Name] = i
	}
	selected := make([]Spec, len(names))
	for i, name := range names {
		switch offset, known := offsets[name]; {
		case !known:
			return nil, &MismatchError{Name: name, Aspect: AspectName, Want: listNames(specs), Got: name}
		case offset == taken:
			return nil, &MismatchError{Name: name, Aspect: AspectRepeated, Want: "one value", Got: "several"}
		default:
			selected[i], offsets[name] = specs[offset], taken
		}
	}
	return selected, nil
}

func listNames(specs []Spec) string {
	const most = 12
	if len(specs) == 0 {
		return "none"
	}
	var names []string
	for _, spec := range specs[:min(len(specs), most)] {
		names = append(names, spec.Name)
	}
	if len(specs) > most {
		names = append(names, fmt.Sprintf("and %d more", len(specs)-most))
	}
	return strings.Join(names, ", ")
}
