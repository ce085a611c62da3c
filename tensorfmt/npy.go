package tensorfmt

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tensorscope/tensorscope/tensor"
)

// The header is parsed here because npyio panics on a damaged one, allocates
// whatever length it claims, and writes no shape of rank 3 from flat data.

const (
	npyMagic     = "\x93NUMPY"
	npyAlignment = 64
	npyMaxHeader = 1 << 16
)

var npyTypes = map[string]tensor.DType{
	"b1": tensor.Bool,
	"i1": tensor.Int8, "i2": tensor.Int16, "i4": tensor.Int32, "i8": tensor.Int64,
	"u1": tensor.Uint8, "u2": tensor.Uint16, "u4": tensor.Uint32, "u8": tensor.Uint64,
	"f2": tensor.Float16, "f4": tensor.Float32, "f8": tensor.Float64,
	"c8": tensor.Complex64, "c16": tensor.Complex128,
}

var (
	npyDescr   = regexp.MustCompile(`['"]descr['"]\s*:\s*['"]([<>|=]?)([A-Za-z])(\d{0,9})[^'"]*['"]`)
	npyFortran = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	npyShape   = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([^)]*)\)`)
)

type npyHeader struct {
	dtype     tensor.DType
	shape     tensor.Shape
	width     int // of an element, in bytes
	word      int // of the units that have a byte order
	bigEndian bool
	fortran   bool
}

// ReadNPY reads a .npy file of size bytes, in either byte order and either
// order of axes. Pickled objects are refused.
func ReadNPY(r io.Reader, size int64, options ReadOptions) (*tensor.Tensor, error) {
	rest := &io.LimitedReader{R: r, N: size}
	h, err := readNPYHeader(rest)
	if err != nil {
		return nil, err
	}
	// The second check is for wide strings.
	stored := append(slices.Clone(h.shape), h.width)
	if err := cmp.Or(options.Limit.Check(h.dtype, h.shape), options.Limit.Check(tensor.Uint8, stored)); err != nil {
		return nil, err
	}
	need, _ := stored.Len()
	if int64(need) > rest.N {
		return nil, fmt.Errorf("the file is cut short: %v %v takes %d bytes, but only %d follow the header", h.dtype, h.shape, need, rest.N)
	}
	data := make([]byte, need)
	if _, err := io.ReadFull(rest, data); err != nil {
		return nil, err
	}
	if h.bigEndian {
		for word := range slices.Chunk(data, h.word) {
			slices.Reverse(word)
		}
	}
	if h.fortran {
		if data, err = h.toRowMajor(data); err != nil {
			return nil, err
		}
	}
	if h.dtype == tensor.String {
		return h.decodeStrings(data)
	}
	return tensor.FromBytes(h.dtype, h.shape, data)
}

func readNPYHeader(r io.Reader) (npyHeader, error) {
	var start [len(npyMagic) + 2]byte
	if _, err := io.ReadFull(r, start[:]); err != nil || !bytes.HasPrefix(start[:], []byte(npyMagic)) {
		return npyHeader{}, errors.New("not a .npy file: it does not start as numpy.save writes one")
	}
	var length [4]byte
	lengthSize := 4
	if major := start[len(npyMagic)]; major == 1 {
		lengthSize = 2
	} else if major != 2 && major != 3 {
		return npyHeader{}, fmt.Errorf("the .npy format version %d is not known", major)
	}
	_, err := io.ReadFull(r, length[:lengthSize])
	text := make([]byte, min(binary.LittleEndian.Uint32(length[:]), npyMaxHeader))
	if err == nil {
		_, err = io.ReadFull(r, text)
	}
	if err != nil || len(text) == npyMaxHeader {
		return npyHeader{}, errors.New("the .npy header is cut short or damaged")
	}
	return parseNPYHeader(string(text))
}

func parseNPYHeader(text string) (h npyHeader, err error) {
	descr, order, shape := npyDescr.FindStringSubmatch(text), npyFortran.FindStringSubmatch(text), npyShape.FindStringSubmatch(text)
	switch {
	case order == nil || shape == nil:
		return h, errors.New("the .npy header is damaged")
	case descr == nil:
		return h, errors.New("the array has named fields; save each field as an array of its own")
	}
	h.bigEndian, h.fortran = descr[1] == ">", order[1] == "True"
	for _, size := range strings.FieldsFunc(shape[1], func(r rune) bool { return r == ',' || r == ' ' }) {
		n, err := strconv.Atoi(strings.TrimSuffix(size, "L")) // Python 2 wrote "3L"
		if err != nil {
			return h, fmt.Errorf("the .npy header has the shape (%s)", shape[1])
		}
		h.shape = append(h.shape, n)
	}

	count, _ := strconv.Atoi(descr[3])
	switch kind := descr[2]; kind {
	case "O":
		return h, errors.New("the array holds pickled Python objects, which can run code and are not read; save it with a numeric or str dtype")
	case "U":
		h.dtype, h.width, h.word = tensor.String, 4*count, 4
	case "S":
		h.dtype, h.width, h.word = tensor.String, count, 1
	default:
		if h.dtype = npyTypes[kind+descr[3]]; h.dtype == tensor.Invalid {
			return h, fmt.Errorf("NumPy's type %q is not one that models take", kind+descr[3])
		}
		if h.width, h.word = count, count; h.dtype.IsComplex() {
			h.word /= 2
		}
	}
	return h, nil
}

// toRowMajor treats each element's bytes as one more axis, so it serves strings too.
func (h npyHeader) toRowMajor(data []byte) ([]byte, error) {
	strides, step := make([]int, len(h.shape)), h.width
	for axis, size := range h.shape {
		strides[axis], step = step, step*size
	}
	t, err := tensor.FromStrided(tensor.Uint8, append(slices.Clone(h.shape), h.width), append(strides, 1), data)
	if err != nil {
		return nil, err
	}
	return t.Bytes(), nil
}

func (h npyHeader) decodeStrings(data []byte) (*tensor.Tensor, error) {
	count, _ := h.shape.Len()
	if h.width == 0 && count > npyMaxHeader {
		return nil, errors.New("the .npy header is damaged: it claims many strings of no width")
	}
	texts := make([]string, count)
	for i := range texts {
		element := data[i*h.width:][:h.width]
		if h.word == 4 {
			var decoded []byte
			for code := range slices.Chunk(element, 4) {
				decoded = utf8.AppendRune(decoded, rune(binary.LittleEndian.Uint32(code)))
			}
			element = decoded
		}
		texts[i] = string(bytes.TrimRight(element, "\x00"))
	}
	return tensor.FromSlice(h.shape, texts)
}

// widened returns the narrowest NumPy type that holds every value of dtype.
func widened(dtype tensor.DType) tensor.DType {
	switch {
	case dtype == tensor.String || npyCode(dtype) != "":
		return dtype
	case dtype.IsFloat():
		return tensor.Float32
	case dtype.IsSigned():
		return tensor.Int8
	default:
		return tensor.Uint8
	}
}

func npyCode(dtype tensor.DType) string {
	for code, known := range npyTypes {
		if known == dtype {
			return code
		}
	}
	return ""
}

// WriteNPY writes t as a .npy file. Types that NumPy lacks are widened, without
// loss, to float32, int8 or uint8.
func WriteNPY(w io.Writer, t *tensor.Tensor) (err error) {
	if wide := widened(t.DType()); wide != t.DType() {
		if t, err = t.Cast(wide); err != nil {
			return err
		}
	}
	code, data := npyCode(t.DType()), t.Bytes()
	if t.DType() == tensor.String {
		code, data = encodeStrings(t)
	}
	order := "<"
	if t.DType().Bits() == 8 {
		order = "|"
	}
	sizes := strings.Trim(tensor.Index(t.Shape()).String(), "[]")
	if len(t.Shape()) == 1 {
		sizes += ","
	}
	text := fmt.Sprintf("{'descr': '%s%s', 'fortran_order': False, 'shape': (%s), }", order, code, sizes)
	const start = npyMagic + "\x01\x00"
	text += strings.Repeat(" ", npyAlignment-1-(len(start)+2+len(text))%npyAlignment) + "\n"
	if len(text) >= npyMaxHeader {
		return fmt.Errorf("a tensor of rank %d does not fit a .npy file", len(t.Shape()))
	}
	if _, err := w.Write(append(binary.LittleEndian.AppendUint16([]byte(start), uint16(len(text))), text...)); err != nil {
		return err
	}
	_, err = w.Write(data)
	return err
}

func encodeStrings(t *tensor.Tensor) (code string, data []byte) {
	texts, _ := tensor.View[string](t)
	longest, longestBytes, allText := 1, 1, true
	for _, text := range texts {
		longest, longestBytes = max(longest, utf8.RuneCountInString(text)), max(longestBytes, len(text))
		allText = allText && utf8.ValidString(text)
	}
	// A string tensor may hold any bytes, such as an encoded picture.
	if !allText {
		data = make([]byte, longestBytes*len(texts))
		for i, text := range texts {
			copy(data[i*longestBytes:], text)
		}
		return "S" + strconv.Itoa(longestBytes), data
	}
	data = make([]byte, 4*longest*len(texts))
	for i, text := range texts {
		for j, r := range []rune(text) {
			binary.LittleEndian.PutUint32(data[4*(i*longest+j):], uint32(r))
		}
	}
	return "U" + strconv.Itoa(longest), data
}
