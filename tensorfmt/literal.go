package tensorfmt

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/tensorscope/tensorscope/tensor"
)

const maxNesting = 128

// literal is a leaf, a list, or an object, whose items are keys and values in turn.
type literal struct {
	opener byte // '[', '{', or 0 for a leaf
	text   string
	items  []literal
}

// literalParser reads JSON, and also what Python prints: lists parted by spaces,
// single quotes, and bare words such as nan. Numbers stay text, so none is rounded.
type literalParser struct {
	rest string
}

func parseLiteral(text string) (literal, error) {
	p := literalParser{text}
	value, err := p.value(0)
	if p.skip(); err == nil && p.rest != "" {
		err = fmt.Errorf("unexpected %.20q after the value", p.rest)
	}
	return value, err
}

func (p *literalParser) skip() { p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace) }

func (p *literalParser) accept(mark byte) bool {
	p.skip()
	if p.rest == "" || p.rest[0] != mark {
		return false
	}
	p.rest = p.rest[1:]
	return true
}

func (p *literalParser) value(depth int) (literal, error) {
	switch {
	case depth > maxNesting:
		return literal{}, fmt.Errorf("the brackets nest more than %d deep", maxNesting)
	case p.accept('['):
		return p.items('[', ']', depth)
	case p.accept('{'):
		return p.items('{', '}', depth)
	case p.rest == "":
		return literal{}, errors.New("the text ends before a closing bracket")
	case p.rest[0] == '"':
		var text string
		decoder := json.NewDecoder(strings.NewReader(p.rest))
		if err := decoder.Decode(&text); err != nil {
			return literal{}, fmt.Errorf("the string at %.20q: %w", p.rest, err)
		}
		p.rest = p.rest[decoder.InputOffset():]
		return literal{text: text}, nil
	case p.rest[0] == '\'':
		text, rest, closed := strings.Cut(p.rest[1:], "'")
		if !closed {
			return literal{}, fmt.Errorf("the string at %.20q has no closing quote", p.rest)
		}
		p.rest = rest
		return literal{text: text}, nil
	default:
		return p.word()
	}
}

func (p *literalParser) word() (literal, error) {
	end := strings.IndexFunc(p.rest, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("[]{},:", r) })
	if end < 0 {
		end = len(p.rest)
	}
	word := p.rest[:end]
	switch word {
	case "":
		return literal{}, fmt.Errorf("a value is missing before %.20q", p.rest)
	case "...", "…":
		return literal{}, errors.New(`the text was shortened with "...", so values are missing; save the array as .npy instead`)
	}
	p.rest = p.rest[end:]
	return literal{text: word}, nil
}

func (p *literalParser) items(opener, closer byte, depth int) (literal, error) {
	list := literal{opener: opener}
	for !p.accept(closer) {
		item, err := p.value(depth + 1)
		if err != nil {
			return list, err
		}
		list.items = append(list.items, item)
		if isKey := opener == '{' && len(list.items)%2 == 1; !isKey {
			p.accept(',')
		} else if !p.accept(':') {
			return list, fmt.Errorf("the key %q has no colon after it", item.text)
		}
	}
	if opener == '{' && len(list.items)%2 == 1 {
		return list, errors.New("the last key has no value")
	}
	return list, nil
}

func (l literal) as(want tensor.Type) (tensor.Value, error) {
	switch {
	case want.Kind == tensor.KindTensor:
		return l.asTensor(want)
	case want.Elem == nil:
		return nil, fmt.Errorf("a value of %v type cannot be given as text", want.Kind)
	case want.Kind == tensor.KindOptional:
		return l.as(*want.Elem)
	case want.Kind == tensor.KindMap:
		return l.asMap(want)
	case l.opener != '[':
		return nil, fmt.Errorf("a %v is written as a list: [item, item]", want)
	}
	items := make(tensor.Sequence, len(l.items))
	for i, item := range l.items {
		var err error
		if items[i], err = item.as(*want.Elem); err != nil {
			return nil, fmt.Errorf("item %d: %w", i, err)
		}
	}
	return items, nil
}

func (l literal) asMap(want tensor.Type) (m tensor.Map, err error) {
	if l.opener != '{' {
		return m, fmt.Errorf(`a %v is written as {"key": value}`, want)
	}
	halves := [2]literal{{opener: '['}, {opener: '['}}
	for i, item := range l.items {
		if item.opener != 0 {
			return m, errors.New("the keys and values of a map are single elements")
		}
		halves[i%2].items = append(halves[i%2].items, item)
	}
	if m.Keys, err = halves[0].asTensor(tensor.Type{DType: want.DType}); err == nil {
		m.Values, err = halves[1].asTensor(tensor.Type{DType: want.Elem.DType})
	}
	return m, err
}

func (l literal) asTensor(want tensor.Type) (*tensor.Tensor, error) {
	var shape tensor.Shape
	for first := l; first.opener == '['; first = first.items[0] {
		if shape = append(shape, len(first.items)); len(first.items) == 0 {
			// An empty list cannot show the axes inside it.
			for _, dim := range want.Dims[min(len(shape), len(want.Dims)):] {
				shape = append(shape, max(dim.Size, 0))
			}
			break
		}
	}
	texts, err := l.appendLeaves(nil, shape)
	if err != nil {
		return nil, err
	}
	return fromTexts(want.DType, shape, texts)
}

func (l literal) appendLeaves(texts []string, shape tensor.Shape) (_ []string, err error) {
	switch {
	case l.opener == '{':
		return nil, errors.New("a tensor is written with square brackets, not braces")
	case (l.opener == 0) != (len(shape) == 0):
		return nil, errors.New("the lists are not all nested equally deep")
	case l.opener == 0:
		return append(texts, l.text), nil
	case len(l.items) != shape[0]:
		return nil, fmt.Errorf("one list has %d values where the first has %d", len(l.items), shape[0])
	}
	for _, item := range l.items {
		if texts, err = item.appendLeaves(texts, shape[1:]); err != nil {
			return nil, err
		}
	}
	return texts, nil
}

func fromTexts(dtype tensor.DType, shape tensor.Shape, texts []string) (*tensor.Tensor, error) {
	t, err := tensor.FromSlice(shape, texts)
	if err != nil {
		return nil, err
	}
	return t.Cast(dtype)
}
