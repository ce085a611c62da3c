package workbench

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/worker"
	"github.com/tensorscope/tensorscope/locate"
)

// probeTimeout bounds a library or driver that hangs as it starts.
const probeTimeout = 60 * time.Second

// Probe is a [locate.Probe] that loads the library in a worker.
func Probe(ctx context.Context, path string) (version string, err error) {
	process, err := startWorker(ctx, path)
	if err != nil {
		return "", err
	}
	return process.Info().Version, process.Close()
}

func startWorker(ctx context.Context, library string) (*worker.Process, error) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	return worker.Start(ctx, backend.FormatONNX, library)
}

// engine is a worker on the chosen runtime, started on demand and again after
// it is lost. It serves one goroutine at a time.
type engine struct {
	choice  string // for [locate.Resolve]; empty to search
	process *worker.Process
	runtime locate.Runtime
}

func (e *engine) alive() bool { return e.process != nil && e.process.Alive() }

func (e *engine) start(ctx context.Context) (err error) {
	if e.alive() {
		return nil
	}
	// The worker that proves a library usable is kept, which saves a second start.
	probe := func(ctx context.Context, path string) (string, error) {
		e.stop()
		process, err := startWorker(ctx, path)
		if err != nil {
			return "", err
		}
		e.process = process
		return process.Info().Version, nil
	}
	if e.choice == "" {
		e.runtime, err = locate.Find(ctx, probe)
	} else {
		e.runtime, err = locate.Resolve(ctx, probe, e.choice)
	}
	if err == nil && (!e.alive() || e.process.Info().Path != e.runtime.Path) {
		_, err = probe(ctx, e.runtime.Path)
	}
	if err != nil {
		e.stop()
	}
	return err
}

func (e *engine) stop() {
	if e.process != nil {
		_ = e.process.Close() // if it cannot be killed, it still ends with us
		e.process = nil
	}
}

// Units tries every compute unit on the runtime that choice names, or on the one
// found if choice is empty. It uses a worker of its own, as drivers can crash.
func Units(ctx context.Context, choice string) (locate.Runtime, []backend.UnitStatus, error) {
	e := engine{choice: choice}
	defer e.stop()
	if err := e.start(ctx); err != nil {
		return locate.Runtime{}, nil, err
	}
	bounded, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	statuses, err := e.process.Units(bounded)
	if err == nil || ctx.Err() != nil {
		return e.runtime, statuses, errors.Join(err, ctx.Err())
	}
	for _, unit := range backend.Units() {
		status := backend.UnitStatus{Unit: unit, Available: unit == backend.UnitCPU}
		if !status.Available {
			status.Reason = fmt.Sprintf("while the accelerators were tried, %v", err)
		}
		statuses = append(statuses, status)
	}
	return e.runtime, statuses, nil
}
