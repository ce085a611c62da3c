package ort

import (
	"cmp"
	"fmt"
	"strings"
	"unsafe"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/onnx"
	"github.com/tensorscope/tensorscope/tensor"
)

// newValue returns an OrtValue that s owns, for a value that has been validated
// against declared. Numeric tensors are not copied.
func (s *scope) newValue(value tensor.Value, declared tensor.Type) uintptr {
	var parts []uintptr
	var kind uintptr
	switch v := tensor.Unwrap(value).(type) {
	case *tensor.Tensor:
		return s.newTensor(v)
	case tensor.Map:
		parts, kind = []uintptr{s.newTensor(v.Keys), s.newTensor(v.Values)}, typeMap
	case tensor.Sequence:
		itemType := cmp.Or(declared.Elem, &tensor.Type{})
		if len(v) == 0 && itemType.Kind == tensor.KindTensor {
			return s.newEmptySequence(itemType.DType)
		}
		for _, item := range v {
			parts = append(parts, s.newValue(item, *itemType))
		}
		kind = typeSequence
	}
	return s.create(createValue, releaseValue, pin(s, parts), uintptr(len(parts)), kind)
}

// newEmptySequence has a one-node model make it, since CreateValue needs an item.
func (s *scope) newEmptySequence(dtype tensor.DType) uintptr {
	const output = "empty"
	session := s.newHelperSession(nil, &onnx.Graph{
		Name:    output,
		Nodes:   []onnx.Node{onnx.NewNode("SequenceEmpty", output).With(onnx.Int("dtype", onnx.NumberOf(dtype)))},
		Outputs: []backend.Spec{{Name: output, Type: tensor.Type{Kind: tensor.KindSequence, Elem: &tensor.Type{Kind: tensor.KindTensor, DType: dtype}}}},
	})
	return s.create(run, releaseValue, session, 0, s.cStrings(nil), s.cStrings(nil), 0, s.cStrings([]string{output}), 1)
}

func (s *scope) newTensor(t *tensor.Tensor) uintptr {
	shape, rank, number := pin(s, t.Shape()), uintptr(len(t.Shape())), s.typeNumber(t.DType())
	if t.DType() != tensor.String {
		return s.create(createTensorWithDataAsOrtValue, releaseValue, s.cpuMemory, pin(s, t.Bytes()), uintptr(len(t.Bytes())), shape, rank, number)
	}

	// The elements are C++ objects, which only the runtime can make.
	texts, _ := tensor.View[string](t)
	value := s.create(createTensorAsOrtValue, releaseValue, s.allocator, shape, rank, number)
	s.do(fillStringTensor, value, s.cStrings(texts), uintptr(len(texts)))
	for i, text := range texts {
		// The fill stops at a NUL.
		if strings.ContainsRune(text, 0) {
			if buffer := s.get(getResizedStringTensorElementBuffer, value, uintptr(i), uintptr(len(text))); buffer != 0 {
				copy(unsafe.Slice(native[byte](buffer), len(text)), text)
			}
		}
	}
	return value
}

// readValue copies an OrtValue into Go memory. It is nil for an absent value.
func (s *scope) readValue(value uintptr, limit tensor.Limit) tensor.Value {
	if value == 0 || s.get(hasValue, value) == 0 {
		return nil
	}
	part := func(i uintptr) uintptr { return s.create(getValue, releaseValue, value, i, s.allocator) }
	switch kind := s.get(getValueType, value); kind {
	case typeTensor:
		return s.readTensor(value, limit)
	case typeMap:
		return tensor.Map{Keys: s.readTensor(part(0), limit), Values: s.readTensor(part(1), limit)}
	case typeSequence:
		items := make(tensor.Sequence, s.get(getValueCount, value))
		for i := range items {
			items[i] = s.readValue(part(uintptr(i)), limit)
		}
		return items
	default:
		s.fail(fmt.Errorf("an output is a sparse or opaque value (ONNXType %d), which cannot be read", kind))
		return nil
	}
}

func (s *scope) readTensor(value uintptr, limit tensor.Limit) *tensor.Tensor {
	dtype, shape := s.typeAndShape(s.create(getTensorTypeAndShape, releaseTensorTypeAndShapeInfo, value))
	if s.fail(limit.Check(dtype, shape)); s.err != nil {
		return nil
	}
	t, err := tensor.New(dtype, shape)
	if s.fail(err); err != nil || t.Len() == 0 {
		return t
	}
	if dtype == tensor.String {
		s.readStrings(value, t)
	} else if data := s.get(getTensorMutableData, value); data != 0 {
		copy(t.Bytes(), unsafe.Slice(native[byte](data), len(t.Bytes())))
	}
	return t
}

// readStrings gets them end to end, with no terminators.
func (s *scope) readStrings(value uintptr, into *tensor.Tensor) {
	content := make([]byte, s.get(getStringTensorDataLength, value))
	offsets := make([]int, into.Len()+1)
	s.do(getStringTensorContent, value, pin(s, content), uintptr(len(content)), pin(s, offsets), uintptr(into.Len()))
	offsets[into.Len()] = len(content)
	all := string(content)
	texts, _ := tensor.View[string](into)
	for i := range texts {
		texts[i] = all[offsets[i]:offsets[i+1]]
	}
}
