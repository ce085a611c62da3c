package tensor

import "fmt"

// FromStrided copies a tensor out of memory in which neighbours on each axis
// lie strides elements apart, as in padded rows or column-major order.
func FromStrided(dtype DType, shape Shape, strides []int, data []byte) (*Tensor, error) {
	width := dtype.Bits() / 8
	if width == 0 {
		return nil, fmt.Errorf("%v elements cannot be strided", dtype)
	}
	if err := checkStrides(shape, strides, len(data)/width); err != nil {
		return nil, err
	}
	t, err := New(dtype, shape)
	if err != nil || t.len == 0 {
		return t, err
	}

	// Inner axes that are already dense are copied as one run.
	run, outer := 1, len(shape)
	for outer > 0 && (strides[outer-1] == run || shape[outer-1] == 1) {
		outer--
		run *= shape[outer]
	}
	index := make([]int, outer)
	for to, from := 0, 0; to < t.len; to += run {
		copy(t.data[to*width:(to+run)*width], data[from*width:])
		for axis := outer - 1; axis >= 0; axis-- {
			index[axis]++
			from += strides[axis]
			if index[axis] < shape[axis] {
				break
			}
			from -= index[axis] * strides[axis]
			index[axis] = 0
		}
	}
	return t, nil
}

func checkStrides(shape Shape, strides []int, available int) error {
	if len(strides) != len(shape) {
		return fmt.Errorf("shape %v needs %d strides, not %d", shape, len(shape), len(strides))
	}
	if n, err := shape.Len(); err != nil || n == 0 {
		return err
	}
	room := available - 1
	for axis, stride := range strides {
		steps := shape[axis] - 1
		if stride < 0 || steps > 0 && stride > room/steps {
			room = -1
			break
		}
		room -= steps * stride
	}
	if room < 0 {
		return fmt.Errorf("shape %v with strides %v reaches outside the %d elements given", shape, strides, available)
	}
	return nil
}
