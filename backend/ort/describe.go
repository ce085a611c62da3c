package ort

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/onnx"
	"github.com/tensorscope/tensorscope/tensor"
)

// ONNXType.
const (
	typeTensor   = 1
	typeSequence = 2
	typeMap      = 3
	typeOptional = 6
)

// describe takes the inputs from the file where it can be read, because the
// runtime reports a scalar and an unknown rank alike. The outputs are the
// runtime's, since it infers what the file leaves out or has wrong.
func (s *scope) describe(session uintptr, model *onnx.Model) *backend.Description {
	outputs := s.specs(session, sessionGetOutputCount, sessionGetOutputName, sessionGetOutputTypeInfo)
	if model == nil {
		d := s.metadata(session).Describe()
		d.Inputs = s.specs(session, sessionGetInputCount, sessionGetInputName, sessionGetInputTypeInfo)
		d.Outputs = outputs
		return d
	}
	d := model.Describe()
	for i, declared := range d.Outputs {
		if i < len(outputs) && outputs[i].Name == declared.Name {
			outputs[i].Doc = declared.Doc
			if len(outputs[i].Type.Dims) == 0 && declared.Type.Kind == tensor.KindTensor {
				outputs[i].Type.Ranked = declared.Type.Ranked && len(declared.Type.Dims) == 0
			}
		}
	}
	d.Outputs = outputs
	return d
}

func (s *scope) specs(session uintptr, count, name, typeInfo slot) []backend.Spec {
	specs := make([]backend.Spec, s.get(count, session))
	for i := range specs {
		specs[i].Name = s.text(name, session, uintptr(i), s.allocator)
		specs[i].Type = s.valueType(s.create(typeInfo, releaseTypeInfo, session, uintptr(i)))
	}
	return specs
}

func (s *scope) valueType(info uintptr) (t tensor.Type) {
	elem := func(function slot, container uintptr) *tensor.Type {
		return new(s.valueType(s.create(function, releaseTypeInfo, container)))
	}
	switch s.get(getOnnxTypeFromTypeInfo, info) {
	case typeTensor:
		t = s.tensorType(s.get(castTypeInfoToTensorInfo, info))
	case typeSequence:
		t = tensor.Type{Kind: tensor.KindSequence, Elem: elem(getSequenceElementType, s.get(castTypeInfoToSequenceTypeInfo, info))}
	case typeOptional:
		t = tensor.Type{Kind: tensor.KindOptional, Elem: elem(getOptionalContainedTypeInfo, s.get(castTypeInfoToOptionalTypeInfo, info))}
	case typeMap:
		mapInfo := s.get(castTypeInfoToMapTypeInfo, info)
		t = tensor.Type{Kind: tensor.KindMap, DType: reportedDType(s.get(getMapKeyType, mapInfo)), Elem: elem(getMapValueType, mapInfo)}
	}
	return t
}

func (s *scope) tensorType(info uintptr) tensor.Type {
	dtype, shape := s.typeAndShape(info)
	names := make([]uintptr, len(shape))
	s.do(getSymbolicDimensions, info, pin(s, names), uintptr(len(names)))
	t := tensor.TypeOf(dtype, tensor.Fixed(shape...)...)
	for axis, name := range names {
		if t.Dims[axis].IsDynamic() {
			t.Dims[axis] = tensor.Dim{Size: tensor.Dynamic, Name: goString(name)}
		}
	}
	// With no axes it may be a scalar or of any rank; the runtime accepts either.
	t.Ranked = len(shape) > 0 || s.hasShape(info)
	return t
}

func (s *scope) hasShape(info uintptr) bool {
	return s.err == nil && s.release >= hasShapeAPI && byte(s.api.call(tensorTypeAndShapeHasShape, info)) != 0
}

func (s *scope) typeAndShape(info uintptr) (tensor.DType, tensor.Shape) {
	shape := make(tensor.Shape, s.get(getDimensionsCount, info))
	s.do(getDimensions, info, pin(s, shape), uintptr(len(shape)))
	return reportedDType(s.get(getTensorElementType, info)), shape
}

// metadata returns a model with only what the runtime tells of it.
func (s *scope) metadata(session uintptr) *onnx.Model {
	metadata := s.create(sessionGetModelMetadata, releaseModelMetadata, session)
	model := &onnx.Model{
		Producer: s.text(modelMetadataGetProducerName, metadata, s.allocator),
		Domain:   s.text(modelMetadataGetDomain, metadata, s.allocator),
		Doc:      s.text(modelMetadataGetDescription, metadata, s.allocator),
		Graph:    &onnx.Graph{Name: s.text(modelMetadataGetGraphName, metadata, s.allocator)},
	}
	list := make([]uintptr, 1)
	count := s.get(modelMetadataGetCustomMetadataMapKeys, metadata, s.allocator, pin(s, list))
	for _, key := range unsafe.Slice(native[uintptr](s.own(list[0], allocatorFree)), count) {
		model.Metadata = append(model.Metadata, backend.Field{
			Key:   goString(s.own(key, allocatorFree)),
			Value: s.text(modelMetadataLookupCustomMetadataMap, metadata, s.allocator, key),
		})
	}
	slices.SortFunc(model.Metadata, func(a, b backend.Field) int { return cmp.Compare(a.Key, b.Key) })
	return model
}
