package onnx

import (
	"encoding/binary"
	"fmt"
	"io"
	"iter"

	"google.golang.org/protobuf/encoding/protowire"
)

// Limits on what is read from a stranger's file.
const (
	maxNesting = 128
	maxNodes   = 2_000_000
	// Two bytes of file can become a struct of a hundred, so the other entries
	// (attributes, specs, weights) are counted too.
	maxEntries = 16 * maxNodes
)

const windowSize = 32 << 10

// decoder walks protobuf messages in a file, reading only the fields that are
// asked for. After its first error it yields nothing more.
type decoder struct {
	file     io.ReaderAt
	size     int64
	window   []byte
	windowAt int64
	err      error

	nesting, nodes, entries int
}

// field is one entry of a message.
type field struct {
	number protowire.Number
	typ    protowire.Type
	value  uint64 // of a varint or fixed-size field
	Span          // of a length-delimited field; otherwise empty
}

func (d *decoder) fail(format string, args ...any) {
	if d.err == nil {
		d.err = fmt.Errorf(format, args...)
	}
}

// peek returns the bytes of a short span. They last until the next call.
func (d *decoder) peek(s Span) []byte {
	if s.Offset < d.windowAt || s.end() > d.windowAt+int64(len(d.window)) {
		if d.window == nil {
			d.window = make([]byte, min(windowSize, d.size))
		}
		d.window, d.windowAt = d.window[:min(windowSize, d.size-s.Offset)], s.Offset
		d.readInto(d.window, s.Offset)
	}
	return d.window[s.Offset-d.windowAt:][:s.Length]
}

func (d *decoder) readInto(buffer []byte, offset int64) {
	if n, err := d.file.ReadAt(buffer, offset); n < len(buffer) {
		d.fail("reading byte %d: %w", offset+int64(n), err)
	}
}

func (d *decoder) bytes(s Span) []byte {
	buffer := make([]byte, s.Length)
	d.readInto(buffer, s.Offset)
	return buffer
}

func (d *decoder) text(f field) string {
	switch {
	case f.Length == 0:
		return ""
	case f.Length <= windowSize:
		return string(d.peek(f.Span))
	default:
		return string(d.bytes(f.Span))
	}
}

func (d *decoder) fields(message Span) iter.Seq[field] {
	return func(yield func(field) bool) {
		for at := message.Offset; at < message.end() && d.err == nil; {
			var f field
			if f, at = d.next(at, message.end()); d.err != nil || !yield(f) {
				return
			}
		}
	}
}

func (d *decoder) next(at, end int64) (f field, after int64) {
	head := d.peek(Span{at, min(2*binary.MaxVarintLen64, end-at)})
	var tagLen int
	valueLen := -1
	if f.number, f.typ, tagLen = protowire.ConsumeTag(head); tagLen > 0 {
		f.value, valueLen = consumeScalar(f.typ, head[tagLen:])
	}
	if valueLen < 0 {
		d.fail("byte %d does not start a protobuf field", at)
		return f, end
	}
	after = at + int64(tagLen+valueLen)
	if f.typ == protowire.BytesType {
		if f.value > uint64(end-after) {
			d.fail("the field at byte %d needs %d bytes, but only %d are left", at, f.value, end-after)
			return f, end
		}
		f.Span, f.value = Span{after, int64(f.value)}, 0
		after = f.end()
	}
	return f, after
}

// consumeScalar gives the length for a length-delimited field.
func consumeScalar(typ protowire.Type, b []byte) (value uint64, n int) {
	switch typ {
	case protowire.VarintType, protowire.BytesType:
		return protowire.ConsumeVarint(b)
	case protowire.Fixed32Type:
		v, n := protowire.ConsumeFixed32(b)
		return uint64(v), n
	case protowire.Fixed64Type:
		return protowire.ConsumeFixed64(b)
	default:
		return 0, -1
	}
}

// scalars yields the values in one entry of a repeated field, packed or not.
func (d *decoder) scalars(f field, typ protowire.Type) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		if f.typ != protowire.BytesType {
			yield(f.value)
			return
		}
		for at := f.Offset; at < f.end() && d.err == nil; {
			value, n := consumeScalar(typ, d.peek(Span{at, min(binary.MaxVarintLen64, f.end()-at)}))
			if n < 0 {
				d.fail("the list at byte %d is cut short", f.Offset)
				return
			}
			if at += int64(n); !yield(value) {
				return
			}
		}
	}
}

// descend counts one level of nesting, until the returned function is called.
func (d *decoder) descend() (ascend func()) {
	if d.nesting++; d.nesting > maxNesting {
		d.fail("%w: graphs or types nest more than %d deep", errLimit, maxNesting)
	}
	return func() { d.nesting-- }
}

func (d *decoder) countEntry() {
	if d.entries++; d.entries > maxEntries {
		d.fail("%w: more than %d attributes, types and weights", errLimit, maxEntries)
	}
}

// message builds a protobuf message.
type message []byte

func (m *message) int(number protowire.Number, v int64) {
	*m = protowire.AppendVarint(protowire.AppendTag(*m, number, protowire.VarintType), uint64(v))
}

func (m *message) fixed32(number protowire.Number, v uint32) {
	*m = protowire.AppendFixed32(protowire.AppendTag(*m, number, protowire.Fixed32Type), v)
}

func (m *message) bytes(number protowire.Number, b []byte) {
	*m = protowire.AppendBytes(protowire.AppendTag(*m, number, protowire.BytesType), b)
}

func (m *message) text(number protowire.Number, s string) {
	if s != "" {
		m.bytes(number, []byte(s))
	}
}

// texts keeps empty strings, which hold a place in a list.
func (m *message) texts(number protowire.Number, list []string) {
	for _, s := range list {
		m.bytes(number, []byte(s))
	}
}
