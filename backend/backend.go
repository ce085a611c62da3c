// Package backend is the contract between Tensorscope and whatever runs a
// model: descriptions, compute units, sessions and typed errors.
package backend

import (
	"context"
	"time"

	"github.com/tensorscope/tensorscope/tensor"
)

// Backend runs models of one format. Later abilities come as separate
// interfaces, so this one does not grow.
type Backend interface {
	// Info names the runtime behind the backend.
	Info() Info
	// Units tries to start every compute unit.
	Units(ctx context.Context) ([]UnitStatus, error)
	// Open loads the model at path. A unit that cannot start is a [*UnitError].
	Open(ctx context.Context, path string, options Options) (Session, error)
	// Close closes the backend and its sessions.
	Close() error
}

// Session is a loaded model. Its methods may be called from any goroutine.
type Session interface {
	// Description is the model as the runtime sees it. It must not be changed.
	Description() *Description
	// LoadTime is how long the runtime took to load the model.
	LoadTime() time.Duration
	// Run predicts once. The inputs are checked against the description first,
	// and must not change until Run returns. When ctx ends, the error wraps
	// the context's.
	Run(ctx context.Context, request Request) (*Result, error)
	// Close frees the model. Results outlive it.
	Close() error
}

// Info names a runtime.
type Info struct {
	Name    string
	Version string
	Path    string // of the library; empty for a part of the system
}

// String gives "ONNX Runtime 1.30.0".
func (i Info) String() string { return i.Name + " " + i.Version }

// MaxThreads is the largest [Options.Threads].
const MaxThreads = 1024

// Options say how to load a model. The zero value runs on the CPU with the
// runtime's defaults.
type Options struct {
	Unit     Unit
	Threads  int // within one op; 0 lets the runtime choose
	Optimize Optimization
	// ProviderOptions go to the unit's provider, or to the first of several.
	ProviderOptions map[string]string
	// OpLibraries are paths of libraries with custom ops. Loading one runs its code.
	OpLibraries []string
	// RecordPlacement profiles the first run, which slows it, to learn where
	// the nodes ran.
	RecordPlacement bool
	// MaxTensorBytes limits each output.
	MaxTensorBytes tensor.Limit
}

// Request is one prediction's inputs, and the outputs to fetch.
type Request struct {
	Inputs  []tensor.Named
	Outputs []string // all of them if empty
}

// Result is what one prediction gave. The caller owns its values.
type Result struct {
	Outputs []tensor.Named
	// Elapsed is the time within the runtime's own call.
	Elapsed time.Duration
	// Placement lists the nodes that the session's first run ran, after the
	// runtime's optimisations. It is nil without [Options.RecordPlacement].
	Placement []PlacedNode
}

// PlacedNode says which provider ran a node.
type PlacedNode struct {
	Name, Op, Provider string
}

// CPUProvider is the [PlacedNode.Provider] of nodes that ran on the CPU.
const CPUProvider = "CPUExecutionProvider"
