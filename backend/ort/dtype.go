package ort

import (
	"fmt"

	"github.com/tensorscope/tensorscope/internal/onnx"
	"github.com/tensorscope/tensorscope/tensor"
)

// Up to 23, the C API numbers element types as ONNX files do. These are the
// header's numbers after that, which is how the runtime reports them.
var lateTypes = map[uintptr]tensor.DType{24: tensor.Uint2, 25: tensor.Int2, 26: tensor.Float8E8M0}

func reportedDType(number uintptr) tensor.DType {
	if dtype, late := lateTypes[number]; late {
		return dtype
	}
	return onnx.DTypeOf(int64(number))
}

// typeNumber returns the number with which a tensor of dtype is created.
func (s *scope) typeNumber(dtype tensor.DType) uintptr {
	number := uintptr(onnx.NumberOf(dtype))
	if _, late := lateTypes[number]; !late {
		return number
	}
	number, known := s.lateTypeNumbers()[dtype]
	if !known {
		s.fail(fmt.Errorf("%v has no %v tensors", s.info, dtype))
	}
	return number
}

// probeLateTypes asks the library which number makes which type: 1.30 creates
// tensors by the files' numbers, although its header says otherwise.
func (r *Runtime) probeLateTypes() map[tensor.DType]uintptr {
	numbers := map[tensor.DType]uintptr{}
	for number := range lateTypes {
		s := r.scope("probing element types")
		value := s.create(createTensorAsOrtValue, releaseValue, r.allocator, pin(s, []int{1}), 1, number)
		dtype, _ := s.typeAndShape(s.create(getTensorTypeAndShape, releaseTensorTypeAndShapeInfo, value))
		if s.err == nil {
			numbers[dtype] = number
		}
		s.close()
	}
	return numbers
}
