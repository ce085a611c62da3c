package ort

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/tensor"
)

// Session is a loaded model. Its runs take turns, as DirectML demands.
type Session struct {
	description *backend.Description
	loadTime    time.Duration
	limit       tensor.Limit

	mu         sync.Mutex
	lifetime   *scope
	handle     uintptr // 0 once closed
	prepared   map[*Prepared]struct{}
	profileDir string // until the first run's profile has been read
	placement  []backend.PlacedNode
}

var _ backend.Session = (*Session)(nil)

// Description implements [backend.Session].
func (s *Session) Description() *backend.Description { return s.description }

// LoadTime implements [backend.Session].
func (s *Session) LoadTime() time.Duration { return s.loadTime }

// Run implements [backend.Session]. The runtime notices cancellation between nodes.
func (s *Session) Run(ctx context.Context, request backend.Request) (*backend.Result, error) {
	specs := s.description.Outputs
	if len(request.Outputs) > 0 {
		var err error
		if specs, err = backend.Select(specs, request.Outputs); err != nil {
			return nil, err
		}
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	c, err := s.newCall(request.Inputs, specs)
	if err != nil {
		return nil, err
	}
	defer c.close()
	elapsed := stopwatch()
	c.err = c.run(ctx)
	result := &backend.Result{Elapsed: elapsed()}
	for i, spec := range specs {
		value := c.readValue(c.own(c.outputs[i], releaseValue), s.limit)
		if spec.Optional() || value == nil {
			value = tensor.Optional{Value: value}
		}
		result.Outputs = append(result.Outputs, tensor.Named{Name: spec.Name, Value: value})
	}
	if c.err == nil && s.profileDir != "" {
		c.err = s.readPlacement(c.scope)
	}
	if c.err != nil {
		return nil, c.err
	}
	result.Placement = slices.Clone(s.placement)
	return result, nil
}

// call holds the arguments of the runtime's Run.
type call struct {
	*scope
	runOptions uintptr
	outputs    []uintptr // 0 where the runtime allocates
	args       []uintptr
}

func (s *Session) newCall(inputs []tensor.Named, outputs []backend.Spec) (*call, error) {
	if s.handle == 0 {
		return nil, backend.ErrClosed
	}
	specs, err := s.description.ValidateInputs(inputs)
	if err != nil {
		return nil, err
	}
	c := &call{scope: s.lifetime.scope("running the model"), outputs: make([]uintptr, len(outputs))}
	var inputNames, outputNames []string
	var values []uintptr
	for i, input := range inputs {
		// An absent optional is expressed by leaving the input out.
		if tensor.Unwrap(input.Value) != nil {
			inputNames, values = append(inputNames, input.Name), append(values, c.newValue(input.Value, specs[i].Content()))
		}
	}
	for _, spec := range outputs {
		outputNames = append(outputNames, spec.Name)
	}
	c.runOptions = c.create(createRunOptions, releaseRunOptions)
	c.args = []uintptr{
		s.handle, c.runOptions,
		c.cStrings(inputNames), pin(c.scope, values), uintptr(len(values)),
		c.cStrings(outputNames), uintptr(len(outputs)), pin(c.scope, c.outputs),
	}
	if c.err != nil {
		c.close()
		return nil, c.err
	}
	return c, nil
}

func (c *call) run(ctx context.Context) error {
	if ctx.Done() == nil {
		return c.api.failure(c.op, c.api.call(run, c.args...))
	}
	setFlag := func(function slot) { _ = c.api.failure(c.op, c.api.call(function, c.runOptions)) } // cannot fail
	if ctx.Err() == nil {
		stopWatching := watch(ctx, func() { setFlag(runOptionsSetTerminate) })
		err := c.api.failure(c.op, c.api.call(run, c.args...))
		if !stopWatching() {
			return err
		}
		setFlag(runOptionsUnsetTerminate)
	}
	return fmt.Errorf("%s: %w", c.op, ctx.Err())
}

// Close waits for a run in progress, then frees the model and its prepared
// runs. Closing twice does nothing.
func (s *Session) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for p := range s.prepared {
		p.release()
	}
	s.lifetime.close()
	s.handle = 0

	r := s.lifetime.Runtime
	r.sessionsMu.Lock()
	defer r.sessionsMu.Unlock()
	delete(r.sessions, s)
	s.removeProfile()
	return nil
}

func (s *Session) removeProfile() {
	_ = os.RemoveAll(s.profileDir) // a temporary file that stays is no reason to fail
	s.profileDir = ""
}
