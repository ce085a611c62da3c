package worker

import (
	"context"
	"errors"
	"strings"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/tensor"
)

// LostError reports that the worker is gone, and its sessions with it.
type LostError struct {
	// How completes "the process that runs the model".
	How string
	// Log is the end of what the worker printed.
	Log string
	// Cause is the context's error, if the worker was stopped for ignoring it.
	Cause error
}

func (e *LostError) Error() string {
	text := "the process that runs the model " + e.How
	if log := strings.TrimSpace(e.Log); log != "" {
		text += ". The end of its log:\n" + log
	}
	return text
}

func (e *LostError) Unwrap() error { return e.Cause }

// wireError carries an error across the pipe, keeping its text and the typed
// errors in it.
type wireError struct {
	Text     string
	NotFound *backend.NotFoundError
	Version  *backend.VersionError
	Runtime  *backend.RuntimeError
	Unit     *backend.UnitError
	Mismatch *backend.MismatchError
	Limit    *tensor.LimitError
	Canceled bool
	Closed   bool
}

func toWire(err error) *wireError {
	if err == nil {
		return nil
	}
	w := &wireError{Text: err.Error(), Canceled: errors.Is(err, context.Canceled), Closed: errors.Is(err, backend.ErrClosed)}
	errors.As(err, &w.NotFound)
	errors.As(err, &w.Version)
	errors.As(err, &w.Runtime)
	errors.As(err, &w.Unit)
	errors.As(err, &w.Mismatch)
	errors.As(err, &w.Limit)
	return w
}

func (w *wireError) Error() string { return w.Text }

func (w *wireError) Unwrap() error {
	switch {
	case w.NotFound != nil:
		return w.NotFound
	case w.Version != nil:
		return w.Version
	case w.Runtime != nil:
		return w.Runtime
	case w.Unit != nil:
		return w.Unit
	case w.Mismatch != nil:
		return w.Mismatch
	case w.Limit != nil:
		return w.Limit
	case w.Closed:
		return backend.ErrClosed
	default:
		return nil
	}
}
