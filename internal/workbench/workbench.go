// Package workbench is one open model: its inputs, its worker and its runs. The
// window and the command line both go through it.
package workbench

import (
	"context"
	"sync"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/tensor"
)

// Config holds what stays the same while a model is open.
type Config struct {
	// Runtime is a library, a folder or a version. If empty, one is searched for.
	Runtime string
	// Seed is for the random values that are proposed.
	Seed  uint64
	Limit tensor.Limit
	// KeepBytes caps the memory of the list of runs, and that of the undo list.
	// Zero means DefaultKeepBytes.
	KeepBytes int64
}

// DefaultKeepBytes is 1 GiB.
const DefaultKeepBytes = 1 << 30

// Workbench is an open model. Its methods may be called from any goroutine, and
// only Change, Run, DropRuntime and Close can be slow.
type Workbench struct {
	Model  *Model
	config Config

	// changing puts changes to the inputs in order, without holding up readers.
	changing sync.Mutex

	mu         sync.Mutex
	inputs     *Inputs
	undo, redo []*Inputs
	runs       []*Run
	runCount   int

	// running guards the worker and what lives in it.
	running sync.Mutex
	engine  engine
	loaded  *loaded
	closed  bool
}

// Open reads the model at path and proposes inputs for it.
func Open(ctx context.Context, path string, config Config) (*Workbench, error) {
	if config.KeepBytes == 0 {
		config.KeepBytes = DefaultKeepBytes
	}
	w := &Workbench{config: config, engine: engine{choice: config.Runtime}}
	model, err := describe(ctx, path, &w.engine)
	if err != nil {
		w.engine.stop()
		return nil, err
	}
	w.Model, w.inputs = model, model.Propose(config.Seed, config.Limit)
	return w, nil
}

// DropRuntime ends the worker after any run in progress, so that the next run
// searches for a runtime anew.
func (w *Workbench) DropRuntime() {
	w.running.Lock()
	defer w.running.Unlock()
	w.engine.stop()
}

// Close ends the worker, after any run in progress.
func (w *Workbench) Close() {
	w.running.Lock()
	defer w.running.Unlock()
	w.closed = true
	w.engine.stop()
}

// loaded is a session in the current worker.
type loaded struct {
	backend.Session
	options backend.Options
	ran     bool
}
