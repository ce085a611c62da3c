// Package worker runs a backend in a child process of the same binary, so that
// a crash, hang or lack of memory in native code costs only that child.
//
// The two sides talk over a pair of pipes of their own, and whatever the child
// prints goes to a log. The child exits when the request pipe closes, which the
// system sees to however the parent ends.
package worker

import (
	"bufio"
	"encoding/gob"
	"io"
	"time"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/tensor"
)

// Each request but opCancel gets one reply, and only one is open at a time.
type op int

const (
	opLoad op = iota + 1
	opUnits
	opOpen
	opRun
	opCloseSession
	opCancel
)

type request struct {
	Op      op
	Format  backend.Format
	Path    string // of the library or the model
	Options backend.Options
	Session int
	Outputs []string
}

type reply struct {
	Err         *wireError
	Info        backend.Info
	Units       []backend.UnitStatus
	Session     int
	Description *backend.Description
	Elapsed     time.Duration
	Placement   []backend.PlacedNode
}

// packet is a message with its values. Both ends are the same binary, so the
// format needs no version.
type packet[M request | reply] struct {
	Message M
	Values  []wireValue
}

// sender writes a gob of each packet, and then its tensors' bytes straight from
// their own memory.
type sender[M request | reply] struct {
	pipe    *bufio.Writer
	encoder *gob.Encoder
}

func newSender[M request | reply](pipe io.Writer) *sender[M] {
	buffered := bufio.NewWriter(pipe)
	return &sender[M]{buffered, gob.NewEncoder(buffered)}
}

func (s *sender[M]) send(message M, values []tensor.Named) error {
	p := packet[M]{Message: message}
	var payloads [][]byte
	for _, named := range values {
		wire := flatten(named.Value, &payloads)
		wire.Name = named.Name
		p.Values = append(p.Values, wire)
	}
	if err := s.encoder.Encode(p); err != nil {
		return err
	}
	for _, payload := range payloads {
		if _, err := s.pipe.Write(payload); err != nil {
			return err
		}
	}
	return s.pipe.Flush()
}

type receiver[M request | reply] struct {
	pipe    *bufio.Reader
	decoder *gob.Decoder
}

func newReceiver[M request | reply](pipe io.Reader) *receiver[M] {
	// Given a ByteReader, gob reads no further than its own message.
	buffered := bufio.NewReader(pipe)
	return &receiver[M]{buffered, gob.NewDecoder(buffered)}
}

func (r *receiver[M]) receive() (message M, values []tensor.Named, err error) {
	var p packet[M]
	if err := r.decoder.Decode(&p); err != nil {
		return message, nil, err
	}
	for _, wire := range p.Values {
		value, err := wire.rebuild(r.pipe)
		if err != nil {
			return message, nil, err
		}
		values = append(values, tensor.Named{Name: wire.Name, Value: value})
	}
	return p.Message, values, nil
}
