package worker

import (
	"context"
	"time"

	"github.com/tensorscope/tensorscope/backend"
)

// Info implements [backend.Backend].
func (p *Process) Info() backend.Info { return p.info }

// Units implements [backend.Backend].
func (p *Process) Units(ctx context.Context) ([]backend.UnitStatus, error) {
	r, _, err := p.call(ctx, request{Op: opUnits}, nil)
	return r.Units, err
}

// Open implements [backend.Backend].
func (p *Process) Open(ctx context.Context, path string, options backend.Options) (backend.Session, error) {
	r, _, err := p.call(ctx, request{Op: opOpen, Path: path, Options: options}, nil)
	if err != nil {
		return nil, err
	}
	return &remoteSession{p, r.Session, r.Description, r.Elapsed}, nil
}

type remoteSession struct {
	process     *Process
	id          int
	description *backend.Description
	loadTime    time.Duration
}

func (s *remoteSession) Description() *backend.Description { return s.description }

func (s *remoteSession) LoadTime() time.Duration { return s.loadTime }

func (s *remoteSession) Run(ctx context.Context, run backend.Request) (*backend.Result, error) {
	r, outputs, err := s.process.call(ctx, request{Op: opRun, Session: s.id, Outputs: run.Outputs}, run.Inputs)
	if err != nil {
		return nil, err
	}
	return &backend.Result{Outputs: outputs, Elapsed: r.Elapsed, Placement: r.Placement}, nil
}

// closeTimeout bounds a driver that hangs while it frees a model.
const closeTimeout = 10 * time.Second

func (s *remoteSession) Close() error {
	if !s.process.Alive() {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	_, _, err := s.process.call(ctx, request{Op: opCloseSession, Session: s.id}, nil)
	return err
}
