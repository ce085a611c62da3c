package tensorfmt

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tensorscope/tensorscope/tensor"
)

// bracketedWord tells a string such as "[CLS] text" from a list of strings.
var bracketedWord = regexp.MustCompile(`^\[\pL`)

// ParseValue reads typed or pasted text as a value of want's element type.
//
// Nested lists, in JSON or as Python prints them, give their own shape, and a
// map is a JSON object. Other text is read by [ParseCells]. That has no shape of
// its own, so it takes current if it has as many elements, or else is laid along
// the last axes of want that can hold its rows and columns.
func ParseValue(text string, want tensor.Type, current tensor.Shape) (tensor.Value, error) {
	trimmed := strings.TrimSpace(strings.TrimPrefix(text, byteOrderMark))
	if want.Kind == tensor.KindOptional && want.Elem != nil {
		want = *want.Elem
	}
	if want.Kind != tensor.KindTensor || strings.HasPrefix(trimmed, "[") && (want.DType != tensor.String || !bracketedWord.MatchString(trimmed)) {
		l, err := parseLiteral(trimmed)
		if err != nil {
			return nil, err
		}
		return l.as(want)
	}

	if lines := commaPairs(trimmed, want.DType); lines > 0 {
		_, asNumbers := fitShape(lines, 1, want, current)
		if _, asPairs := fitShape(lines, 2, want, current); asNumbers && asPairs {
			return nil, ambiguousComma(trimmed)
		} else if asNumbers {
			text = strings.Join(strings.Fields(trimmed), ";\n") + ";"
		}
	}
	cells, err := splitCells(text, want.DType)
	if err != nil {
		return nil, err
	}
	shape, fits := fitShape(len(cells), len(cells[0]), want, current)
	if !fits {
		return nil, fmt.Errorf("%d×%d values do not fit the shape %s", len(cells), len(cells[0]), want.ShapeString())
	}
	t, err := fromTexts(want.DType, shape, slices.Concat(cells...))
	if err != nil {
		return nil, err
	}
	return t, nil
}

func fitShape(rows, columns int, want tensor.Type, current tensor.Shape) (tensor.Shape, bool) {
	isOne := func(size int) bool { return size == 1 }
	sizes := slices.DeleteFunc([]int{rows, columns}, isOne)
	if n, err := current.Len(); err == nil && n == rows*columns && (!want.Ranked || len(current) == len(want.Dims)) {
		// A table must keep its rows, so that a transposed one is not scrambled.
		if long := slices.DeleteFunc(slices.Clone(current), isOne); len(sizes) < 2 || long[len(long)-1] == columns {
			return current, true
		}
	}
	if !want.Ranked {
		return sizes, true
	}
	return layAlong(sizes, want.Dims)
}

// layAlong puts sizes on the last axes that take them, and 1 on the others.
func layAlong(sizes []int, dims []tensor.Dim) (tensor.Shape, bool) {
	if len(dims) == 0 || len(sizes) > len(dims) {
		return tensor.Shape{}, len(sizes) == 0
	}
	dim, outer := dims[len(dims)-1], dims[:len(dims)-1]
	if last := len(sizes) - 1; last >= 0 && (dim.IsDynamic() || dim.Size == sizes[last]) {
		if shape, ok := layAlong(sizes[:last], outer); ok {
			return append(shape, sizes[last]), true
		}
	}
	if !dim.IsDynamic() && dim.Size != 1 {
		return nil, false
	}
	shape, ok := layAlong(sizes, outer)
	return append(shape, 1), ok
}

// FormatValue writes a value as text that [ParseValue] reads back: nested lists,
// with each innermost list on a line of its own.
func FormatValue(value tensor.Value) string {
	var text strings.Builder
	formatValue(&text, value, 0)
	return text.String()
}

func formatValue(text *strings.Builder, value tensor.Value, depth int) {
	switch v := tensor.Unwrap(value).(type) {
	case *tensor.Tensor:
		formatAxes(text, v, v.Shape(), v.Shape().Strides(), 0, depth)
	case tensor.Sequence:
		formatList(text, len(v), depth, true, func(i int) { formatValue(text, v[i], depth+1) })
	case tensor.Map:
		entries := make([]string, v.Keys.Len())
		for i := range entries {
			entries[i] = quote(v.Keys.Text(i)) + ": " + formatElement(v.Values, i)
		}
		text.WriteString("{" + strings.Join(entries, ", ") + "}")
	}
}

func formatAxes(text *strings.Builder, t *tensor.Tensor, shape tensor.Shape, strides []int, offset, depth int) {
	if len(shape) == 0 {
		text.WriteString(formatElement(t, offset))
		return
	}
	formatList(text, shape[0], depth, len(shape) > 1, func(i int) {
		formatAxes(text, t, shape[1:], strides[1:], offset+i*strides[0], depth+1)
	})
}

func formatList(text *strings.Builder, count, depth int, onLines bool, item func(int)) {
	separator := ", "
	if onLines {
		separator = ",\n" + strings.Repeat(" ", depth+1)
	}
	text.WriteByte('[')
	for i := range count {
		if i > 0 {
			text.WriteString(separator)
		}
		item(i)
	}
	text.WriteByte(']')
}

func formatElement(t *tensor.Tensor, i int) string {
	if t.DType() == tensor.String {
		return quote(t.Text(i))
	}
	return t.Text(i)
}

func quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // any string can be encoded
	return strings.TrimSuffix(quoted.String(), "\n")
}
