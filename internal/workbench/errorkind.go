package workbench

import (
	"context"
	"errors"
	"io/fs"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/worker"
	"github.com/tensorscope/tensorscope/tensor"
)

// ErrorKind sorts failures by what the user can do about them. The values
// appear in the command line's JSON.
type ErrorKind string

// The kinds of error.
const (
	KindCancelled       ErrorKind = "cancelled"
	KindRuntimeNotFound ErrorKind = "runtime_not_found"
	KindUnitUnavailable ErrorKind = "unit_unavailable"
	KindMismatch        ErrorKind = "mismatch"
	KindLimit           ErrorKind = "limit"
	KindRuntime         ErrorKind = "runtime"
	KindWorkerLost      ErrorKind = "worker_lost"
	KindFile            ErrorKind = "file"
	KindOther           ErrorKind = "failed"
)

// KindOf returns the kind of err.
func KindOf(err error) ErrorKind {
	switch {
	case errors.Is(err, context.Canceled):
		return KindCancelled
	case is[*backend.NotFoundError](err) || is[*backend.VersionError](err):
		return KindRuntimeNotFound
	case is[*backend.UnitError](err):
		return KindUnitUnavailable
	case is[*backend.MismatchError](err):
		return KindMismatch
	case is[*tensor.LimitError](err):
		return KindLimit
	case is[*backend.RuntimeError](err):
		return KindRuntime
	case is[*worker.LostError](err):
		return KindWorkerLost
	case is[*fs.PathError](err):
		return KindFile
	default:
		return KindOther
	}
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// WasStopped reports that a cancelled worker had to be killed.
func WasStopped(err error) bool {
	return errors.Is(err, context.Canceled) && is[*worker.LostError](err)
}
