package tensor

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// Shape holds the sizes of a tensor's axes, outermost first. An empty shape is
// a scalar. For shapes that are only partly known, see [Type].
type Shape []int

// maxElements keeps a tensor's size in bits within an int at every width.
const maxElements = math.MaxInt / 128

// Len returns the number of elements. It fails on a negative size or overflow.
func (s Shape) Len() (int, error) {
	n := 1
	for _, size := range s {
		if size < 0 {
			return 0, fmt.Errorf("shape %v has a negative size", s)
		}
		// Zeros are left out so that an empty tensor's strides cannot overflow.
		if size > 0 {
			if n > maxElements/size {
				return 0, fmt.Errorf("shape %v has too many elements to count", s)
			}
			n *= size
		}
	}
	if slices.Contains(s, 0) {
		return 0, nil
	}
	return n, nil
}

// Strides returns the distance in elements between neighbours on each axis of
// a dense row-major tensor.
func (s Shape) Strides() []int {
	strides := make([]int, len(s))
	step := 1
	for axis := len(s) - 1; axis >= 0; axis-- {
		strides[axis] = step
		step *= max(s[axis], 1)
	}
	return strides
}

// Index returns the position on each axis of the element at a row-major offset.
func (s Shape) Index(offset int) Index {
	index := make(Index, len(s))
	for axis, stride := range s.Strides() {
		index[axis], offset = offset/stride, offset%stride
	}
	return index
}

// String gives "1×28×28", or "scalar".
func (s Shape) String() string {
	if len(s) == 0 {
		return "scalar"
	}
	return joinInts(s, "×")
}

// Index is the position of one element, axis by axis.
type Index []int

// String gives "[0, 3]".
func (x Index) String() string { return "[" + joinInts(x, ", ") + "]" }

func joinInts(ints []int, separator string) string {
	parts := make([]string, len(ints))
	for i, n := range ints {
		parts[i] = strconv.Itoa(n)
	}
	return strings.Join(parts, separator)
}

// ByteLen returns the size of a dense tensor's data. It is 0 for strings.
func ByteLen(dtype DType, shape Shape) (int, error) {
	if !dtype.valid() {
		return 0, fmt.Errorf("element type %d is not valid", uint8(dtype))
	}
	n, err := shape.Len()
	return (n*dtype.Bits() + 7) / 8, err
}

// Limit is the largest tensor, in bytes, that may be allocated for untrusted
// input. Zero means [DefaultLimit].
type Limit int64

// DefaultLimit is 8 GiB.
const DefaultLimit Limit = 8 << 30

// stringOverhead is what each string element costs besides its text.
const stringOverhead = 16

// Check returns a [*LimitError] if such a tensor would be larger than l.
func (l Limit) Check(dtype DType, shape Shape) error {
	size, err := ByteLen(dtype, shape)
	if err != nil {
		return err
	}
	if dtype == String {
		n, _ := shape.Len()
		size = n * stringOverhead
	}
	if l == 0 {
		l = DefaultLimit
	}
	if int64(size) > int64(l) {
		return &LimitError{DType: dtype, Shape: slices.Clone(shape), Bytes: int64(size), Limit: l}
	}
	return nil
}

// LimitError reports a tensor that is larger than a [Limit].
type LimitError struct {
	DType DType
	Shape Shape
	Bytes int64
	Limit Limit
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("a %v tensor of shape %v takes %s, above the limit of %s for one tensor",
		e.DType, e.Shape, humanize.IBytes(uint64(e.Bytes)), humanize.IBytes(uint64(e.Limit)))
}
