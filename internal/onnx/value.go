package onnx

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/tensorscope/tensorscope/tensor"
)

// ReadValue reads a TensorProto, SequenceProto, MapProto or OptionalProto. The
// bytes do not say which they are, so the caller does.
func ReadValue(file io.ReaderAt, size int64, kind tensor.Kind, limit tensor.Limit) (tensor.Named, error) {
	d := valueDecoder{decoder{file: file, size: size}, limit}
	kind = cmp.Or(kind, tensor.KindTensor)
	named := tensor.Named{Value: d.value(Span{0, size}, kind)}
	for f := range d.fields(Span{0, size}) {
		if isTensor := kind == tensor.KindTensor; isTensor && f.number == tensorName || !isTensor && f.number == containerName {
			named.Name = d.text(f)
		}
	}
	var tooLarge *tensor.LimitError
	switch {
	case errors.As(d.err, &tooLarge):
		return tensor.Named{}, d.err
	case d.err != nil:
		return tensor.Named{}, fmt.Errorf("not an ONNX %v: %w", kind, d.err)
	}
	return named, nil
}

type valueDecoder struct {
	decoder
	limit tensor.Limit
}

var containerKinds = map[protowire.Number]tensor.Kind{
	containerTensor:   tensor.KindTensor,
	containerSequence: tensor.KindSequence,
	containerMap:      tensor.KindMap,
	containerOptional: tensor.KindOptional,
}

func (d *valueDecoder) value(s Span, kind tensor.Kind) tensor.Value {
	defer d.descend()()
	switch kind {
	case tensor.KindSequence:
		return d.items(s)
	case tensor.KindOptional:
		if items := d.items(s); len(items) > 0 {
			return tensor.Optional{Value: items[0]}
		}
		return tensor.Optional{}
	case tensor.KindMap:
		return d.keyed(s)
	default:
		return d.tensor(s)
	}
}

func (d *valueDecoder) items(s Span) tensor.Sequence {
	items := tensor.Sequence{}
	for f := range d.fields(s) {
		if kind, ok := containerKinds[f.number]; ok {
			d.countEntry()
			items = append(items, d.value(f.Span, kind))
		} else if f.number > containerElemType {
			d.fail("it has a field numbered %d", f.number)
		}
	}
	return items
}

func (d *valueDecoder) keyed(s Span) (m tensor.Map) {
	var numbers []int64
	var names []string
	var values tensor.Sequence
	keyType := tensor.Int64
	for f := range d.fields(s) {
		switch f.number {
		case mapKeyType:
			keyType = DTypeOf(int64(f.value))
		case mapKeys:
			for key := range d.scalars(f, protowire.VarintType) {
				numbers = append(numbers, int64(key))
			}
		case mapStringKeys:
			names = append(names, d.text(f))
		case mapValues:
			values = d.items(f.Span)
		}
	}
	if keyType == tensor.String {
		m.Keys, _ = tensor.FromSlice(tensor.Shape{len(names)}, names)
	} else {
		m.Keys, _ = tensor.FromSlice(tensor.Shape{len(numbers)}, numbers)
	}
	if d.err == nil {
		m.Values, d.err = joinScalars(values, m.Keys.Len())
	}
	return m
}

// joinScalars makes one tensor of a map's values, which are stored one by one.
func joinScalars(values tensor.Sequence, count int) (*tensor.Tensor, error) {
	if len(values) != count {
		return nil, fmt.Errorf("it has %d keys and %d values", count, len(values))
	}
	dtype := tensor.Float32
	texts := make([]string, count)
	for i, value := range values {
		scalar, ok := value.(*tensor.Tensor)
		if !ok || scalar.Len() != 1 {
			return nil, fmt.Errorf("value %d is %v, not a single element", i, value)
		}
		dtype, texts[i] = scalar.DType(), scalar.Text(0)
	}
	joined, _ := tensor.FromSlice(tensor.Shape{count}, texts)
	return joined.Cast(dtype)
}

func (d *valueDecoder) tensor(s Span) *tensor.Tensor {
	w := d.weight(s)
	switch {
	case w.DType == tensor.Invalid:
		d.fail("it has no known element type")
	case w.External != nil:
		d.fail("its data is in another file, %s", w.External.Location)
	case d.err == nil:
		d.err = d.limit.Check(w.DType, w.Shape)
	}

	// Data grows with what the file holds, not with what its shape claims.
	var data []byte
	var texts []string
	for f := range d.fields(s) {
		switch f.number {
		case tensorRawData:
			data = d.bytes(f.Span)
		case tensorStringData:
			texts = append(texts, d.text(f))
		case tensorFloatData:
			data = d.appendScalars(data, f, protowire.Fixed32Type, 4)
		case tensorDoubleData:
			data = d.appendScalars(data, f, protowire.Fixed64Type, 8)
		case tensorInt32Data, tensorInt64Data, tensorUint64Data:
			// Each number holds one element's bits, or one byte of a packed type.
			data = d.appendScalars(data, f, protowire.VarintType, min(max(w.DType.Bits()/8, 1), 8))
		}
	}
	var t *tensor.Tensor
	switch {
	case d.err != nil:
	case w.DType == tensor.String:
		t, d.err = tensor.FromSlice(w.Shape, texts)
	default:
		t, d.err = tensor.FromBytes(w.DType, w.Shape, data)
	}
	return t
}

func (d *decoder) appendScalars(data []byte, f field, typ protowire.Type, width int) []byte {
	for v := range d.scalars(f, typ) {
		data = binary.LittleEndian.AppendUint64(data, v)[:len(data)+width]
	}
	return data
}

// MarshalValue is the inverse of [ReadValue].
func MarshalValue(name string, value tensor.Value) []byte {
	var m message
	switch v := value.(type) {
	case *tensor.Tensor:
		return marshalWeight(NewWeight(name, v))
	case tensor.Sequence:
		m.text(containerName, name)
		m.items(v)
	case tensor.Optional:
		m.text(containerName, name)
		if v.Value != nil {
			m.items(tensor.Sequence{v.Value})
		}
	case tensor.Map:
		m.text(mapName, name)
		m.entries(v)
	}
	return m
}

func (m *message) items(items tensor.Sequence) {
	for i, item := range items {
		for number, kind := range containerKinds {
			if kind != item.Kind() {
				continue
			}
			if i == 0 {
				// The element types are numbered in the order of their fields.
				m.int(containerElemType, int64(number-containerElemType))
			}
			m.bytes(number, MarshalValue("", item))
		}
	}
}

func (m *message) entries(v tensor.Map) {
	m.int(mapKeyType, NumberOf(v.Keys.DType()))
	if names, err := tensor.View[string](v.Keys); err == nil {
		m.texts(mapStringKeys, names)
	} else if keys, err := v.Keys.Cast(tensor.Int64); err == nil {
		numbers, _ := tensor.View[int64](keys)
		for _, number := range numbers {
			m.int(mapKeys, number)
		}
	}
	var values message
	scalars := make(tensor.Sequence, v.Values.Len())
	for i := range scalars {
		scalar, _ := tensor.New(v.Values.DType(), nil)
		_ = scalar.SetText(0, v.Values.Text(i)) // an element's own text always fits its type
		scalars[i] = scalar
	}
	values.items(scalars)
	m.bytes(mapValues, values)
}
