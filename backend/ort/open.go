package ort

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/onnx"
)

// GraphOptimizationLevel.
var optimizationLevels = map[backend.Optimization]uintptr{
	backend.OptimizeNone: 0, backend.OptimizeBasic: 1, backend.OptimizeExtended: 2, backend.OptimizeAll: 99,
}

// Open implements [backend.Backend]. The session is a [*Session].
func (r *Runtime) Open(ctx context.Context, path string, options backend.Options) (backend.Session, error) {
	session, err := r.OpenFile(ctx, path, options)
	if err != nil {
		return nil, err
	}
	return session, nil
}

// OpenFile loads an .onnx or .ort file. External weights must lie in its folder.
func (r *Runtime) OpenFile(ctx context.Context, path string, options backend.Options) (*Session, error) {
	model, err := onnx.ReadFile(path)
	if err == nil {
		_, err = model.CheckWeightFiles(path)
	}
	if err != nil && !errors.Is(err, onnx.ErrORTFormat) {
		return nil, err
	}
	// Links are not resolved: external weights lie beside the link, not its target.
	return r.open(ctx, model, options, func(s *scope, sessionOptions uintptr) uintptr {
		return s.get(createSession, r.env, s.cPath(path), sessionOptions)
	})
}

// OpenBytes loads the content of an .onnx or .ort file, which is not kept.
// Bytes have no folder, so a model with external weights is refused.
func (r *Runtime) OpenBytes(ctx context.Context, data []byte, options backend.Options) (*Session, error) {
	model, err := onnx.Read(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, onnx.ErrORTFormat) {
		return nil, err
	}
	if model != nil {
		for weight := range model.Weights() {
			if weight.External != nil {
				return nil, fmt.Errorf("the model's weights are in the file %s: open it by its path", weight.External.Location)
			}
		}
	}
	return r.open(ctx, model, options, func(s *scope, sessionOptions uintptr) uintptr {
		return s.get(createSessionFromArray, r.env, pin(s, data), uintptr(len(data)), sessionOptions)
	})
}

// open takes a nil model for the .ort format.
func (r *Runtime) open(ctx context.Context, model *onnx.Model, options backend.Options, create func(*scope, uintptr) uintptr) (*Session, error) {
	r.inUse.RLock()
	defer r.inUse.RUnlock()
	if r.closed {
		return nil, backend.ErrClosed
	}
	session := &Session{lifetime: r.scope("loading the model"), limit: options.MaxTensorBytes, prepared: map[*Prepared]struct{}{}}
	s := r.scope("loading the model")
	defer s.close()

	// The options own any op libraries, so they must outlive the session.
	sessionOptions := session.lifetime.own(s.get(createSessionOptions), releaseSessionOptions)
	s.configure(sessionOptions, options)
	// Otherwise the runtime goes by the file's name.
	format := "ONNX"
	if model == nil {
		format = "ORT"
	}
	s.do(addSessionConfigEntry, sessionOptions, s.cString("session.load_model_format"), s.cString(format))
	s.attachUnit(sessionOptions, options)
	if options.RecordPlacement && s.err == nil {
		session.profileDir, s.err = os.MkdirTemp("", "tensorscope-profile-")
		s.do(enableProfiling, sessionOptions, s.cPath(filepath.Join(session.profileDir, "run")))
	}

	s.fail(ctx.Err())
	stopWatching := watch(ctx, func() {
		if r.release >= loadCancellationAPI {
			_ = r.api.failure(s.op, r.api.call(setLoadCancellationFlag, sessionOptions, 1)) // only sets a flag
		}
	})
	elapsed := stopwatch()
	session.handle = session.lifetime.own(create(s, sessionOptions), releaseSession)
	session.loadTime = elapsed()
	if stopWatching() {
		s.err = fmt.Errorf("%s: %w", s.op, ctx.Err())
	}

	session.description = s.describe(session.handle, model)
	if s.err != nil {
		return nil, errors.Join(s.err, session.Close())
	}
	r.sessionsMu.Lock()
	defer r.sessionsMu.Unlock()
	r.sessions[session] = struct{}{}
	return session, nil
}

func (s *scope) configure(sessionOptions uintptr, options backend.Options) {
	level, err := backend.ParseOptimization(string(options.Optimize))
	s.fail(err)
	if options.Threads < 0 || options.Threads > backend.MaxThreads {
		s.fail(fmt.Errorf("the thread count must be from 0 to %d, not %d", backend.MaxThreads, options.Threads))
	}
	s.do(setSessionGraphOptimizationLevel, sessionOptions, optimizationLevels[level])
	s.do(setIntraOpNumThreads, sessionOptions, uintptr(options.Threads))
	for _, library := range options.OpLibraries {
		// A bare name would be looked for on the system's library path.
		path, err := filepath.Abs(library)
		s.fail(err)
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			s.fail(fmt.Errorf("the op library %s does not exist", library))
		}
		s.do(registerCustomOpsLibrary, sessionOptions, s.cPath(path))
	}
}

func (s *scope) attachUnit(sessionOptions uintptr, options backend.Options) {
	unit, err := backend.ParseUnit(string(options.Unit))
	if s.fail(err); s.err != nil {
		return
	}
	providers, unavailable := s.resolve(unit, options.ProviderOptions, map[*provider]error{})
	if unavailable != nil {
		s.fail(unavailable)
	} else if len(providers) == 0 && len(options.ProviderOptions) > 0 {
		s.fail(fmt.Errorf("unit %s runs on the CPU, which takes no provider options", unit))
	}
	for _, p := range providers {
		p.attachTo(s, sessionOptions, options.ProviderOptions)
		options.ProviderOptions = nil
	}
}

// newHelperSession loads a small graph of our own. configure may be nil.
func (s *scope) newHelperSession(configure func(sessionOptions uintptr), graph *onnx.Graph) uintptr {
	sessionOptions := s.create(createSessionOptions, releaseSessionOptions)
	s.do(setIntraOpNumThreads, sessionOptions, 1)
	if configure != nil {
		configure(sessionOptions)
	}
	model := onnx.NewModel(graph).Marshal()
	return s.create(createSessionFromArray, releaseSession, s.env, pin(s, model), uintptr(len(model)), sessionOptions)
}

// watch calls interrupt if ctx ends before stop is called. Once stop returns,
// interrupt is not running, so what it touches may be released.
func watch(ctx context.Context, interrupt func()) (stop func() (interrupted bool)) {
	if ctx.Done() == nil {
		return func() bool { return false }
	}
	done := make(chan struct{})
	prevent := context.AfterFunc(ctx, func() {
		defer close(done)
		interrupt()
	})
	return func() bool {
		if prevent() {
			return false
		}
		<-done
		return true
	}
}
