package tensor

import (
	"fmt"
	"strings"
)

// DType is the type of a tensor's elements. The zero value is invalid.
type DType uint8

// The element types. Those narrower than a byte are packed, low bits first.
const (
	Invalid DType = iota
	Bool
	String
	Int2
	Int4
	Int8
	Int16
	Int32
	Int64
	Uint2
	Uint4
	Uint8
	Uint16
	Uint32
	Uint64
	Float4E2M1
	Float8E4M3FN
	Float8E4M3FNUZ
	Float8E5M2
	Float8E5M2FNUZ
	Float8E8M0
	Float16
	BFloat16
	Float32
	Float64
	Complex64
	Complex128
)

type class uint8

const (
	otherClass class = iota
	signedClass
	unsignedClass
	floatClass
	complexClass
)

type dtypeInfo struct {
	name  string
	bits  int
	class class
}

var dtypes = [...]dtypeInfo{
	Invalid:        {"invalid", 0, otherClass},
	Bool:           {"bool", 8, otherClass},
	String:         {"string", 0, otherClass},
	Int2:           {"int2", 2, signedClass},
	Int4:           {"int4", 4, signedClass},
	Int8:           {"int8", 8, signedClass},
	Int16:          {"int16", 16, signedClass},
	Int32:          {"int32", 32, signedClass},
	Int64:          {"int64", 64, signedClass},
	Uint2:          {"uint2", 2, unsignedClass},
	Uint4:          {"uint4", 4, unsignedClass},
	Uint8:          {"uint8", 8, unsignedClass},
	Uint16:         {"uint16", 16, unsignedClass},
	Uint32:         {"uint32", 32, unsignedClass},
	Uint64:         {"uint64", 64, unsignedClass},
	Float4E2M1:     {"float4e2m1", 4, floatClass},
	Float8E4M3FN:   {"float8e4m3fn", 8, floatClass},
	Float8E4M3FNUZ: {"float8e4m3fnuz", 8, floatClass},
	Float8E5M2:     {"float8e5m2", 8, floatClass},
	Float8E5M2FNUZ: {"float8e5m2fnuz", 8, floatClass},
	Float8E8M0:     {"float8e8m0", 8, floatClass},
	Float16:        {"float16", 16, floatClass},
	BFloat16:       {"bfloat16", 16, floatClass},
	Float32:        {"float32", 32, floatClass},
	Float64:        {"float64", 64, floatClass},
	Complex64:      {"complex64", 64, complexClass},
	Complex128:     {"complex128", 128, complexClass},
}

// DTypes returns every valid element type.
func DTypes() []DType {
	all := make([]DType, len(dtypes)-1)
	for i := range all {
		all[i] = DType(i + 1)
	}
	return all
}

// ParseDType is the inverse of [DType.String], in any letter case.
func ParseDType(name string) (DType, error) {
	for _, d := range DTypes() {
		if strings.EqualFold(name, d.String()) {
			return d, nil
		}
	}
	return Invalid, fmt.Errorf("unknown element type %q", name)
}

func (d DType) info() *dtypeInfo {
	if int(d) >= len(dtypes) {
		d = Invalid
	}
	return &dtypes[d]
}

func (d DType) valid() bool { return d != Invalid && int(d) < len(dtypes) }

// String returns the type's name as NumPy or ONNX spell it, such as "float32".
func (d DType) String() string { return d.info().name }

// Bits returns the width of one element. It is 0 for [String].
func (d DType) Bits() int { return d.info().bits }

// IsFloat reports whether d is a real floating-point type.
func (d DType) IsFloat() bool { return d.info().class == floatClass }

// IsComplex reports whether d is a complex type.
func (d DType) IsComplex() bool { return d.info().class == complexClass }

// IsSigned reports whether d is a signed integer type.
func (d DType) IsSigned() bool { return d.info().class == signedClass }

// IsInteger reports whether d is a signed or unsigned integer type.
func (d DType) IsInteger() bool { return d.IsSigned() || d.info().class == unsignedClass }
