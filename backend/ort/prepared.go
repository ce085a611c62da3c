package ort

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/tensor"
)

// Prepared is a run whose inputs and outputs are bound once, so that repeating
// it copies and allocates nothing.
type Prepared struct {
	session *Session
	call    *call // nil once closed
}

// Prepare binds inputs, and numeric tensors that the named outputs are written
// into. Between runs the caller may change the elements of numeric inputs in
// place; other inputs are copied now.
//
// Everything is checked before anything is bound: an unknown or repeated name,
// or a wrong type or shape, is a [*backend.MismatchError]. The size of a dynamic
// axis can only be checked by the run.
func (s *Session) Prepare(inputs, outputs []tensor.Named) (*Prepared, error) {
	specs, err := s.validateBuffers(outputs)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	c, err := s.newCall(inputs, specs)
	if err != nil {
		return nil, err
	}
	for i, output := range outputs {
		c.outputs[i] = c.newValue(output.Value, specs[i].Content())
	}
	if c.err != nil {
		c.close()
		return nil, c.err
	}
	p := &Prepared{session: s, call: c}
	s.prepared[p] = struct{}{}
	return p, nil
}

func (s *Session) validateBuffers(outputs []tensor.Named) ([]backend.Spec, error) {
	if len(outputs) == 0 {
		return nil, errors.New("a prepared run needs at least one output")
	}
	names := make([]string, len(outputs))
	for i, output := range outputs {
		names[i] = output.Name
	}
	specs, err := backend.Select(s.description.Outputs, names)
	if err != nil {
		return nil, err
	}
	for i, output := range outputs {
		if err := specs[i].Validate(output.Value); err != nil {
			return nil, err
		}
		// The runtime would hand the input back, and leave the buffer as it is.
		if slices.ContainsFunc(s.description.Inputs, func(input backend.Spec) bool { return input.Name == output.Name }) {
			return nil, fmt.Errorf("the output %s is the input of that name, so nothing would be written to its buffer", output.Name)
		}
		if t, ok := output.Value.(*tensor.Tensor); !ok || t.DType() == tensor.String {
			return nil, &backend.MismatchError{
				Name: output.Name, Aspect: backend.AspectType,
				Want: specs[i].Type.String(), Got: "a buffer, which only a numeric tensor can be",
			}
		}
	}
	return specs, nil
}

// Run predicts once, into the output tensors.
func (p *Prepared) Run(ctx context.Context) error {
	p.session.mu.Lock()
	defer p.session.mu.Unlock()
	if p.call == nil {
		return backend.ErrClosed
	}
	return p.call.run(ctx)
}

// Close unbinds the tensors, which stay the caller's. Closing twice does nothing.
func (p *Prepared) Close() error {
	p.session.mu.Lock()
	defer p.session.mu.Unlock()
	p.release()
	return nil
}

func (p *Prepared) release() {
	if p.call != nil {
		p.call.close()
		p.call = nil
		delete(p.session.prepared, p)
	}
}
