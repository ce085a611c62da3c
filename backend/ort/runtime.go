// Package ort runs ONNX models on ONNX Runtime 1.16 or later, through its C API
// and without cgo.
//
// The runtime is native code: a bad model can crash the process that loads it.
package ort

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/tensor"
)

const runtimeName = "ONNX Runtime"

// Enumerators of the C API.
const (
	logWarning      = 2 // OrtLoggingLevel
	deviceAllocator = 0 // OrtAllocatorType
	defaultMemory   = 0 // OrtMemType
)

// Runtime is a loaded library with its environment.
type Runtime struct {
	info    backend.Info
	release int // N of version 1.N
	library uintptr
	api     api

	env, cpuMemory, allocator uintptr
	lifetime                  *scope

	// inUse is held for reading by calls that make sessions, and for writing by Close.
	inUse  sync.RWMutex
	closed bool

	sessionsMu sync.Mutex
	sessions   map[*Session]struct{}

	lateTypeNumbers func() map[tensor.DType]uintptr
}

var _ backend.Backend = (*Runtime)(nil)

// environment is locked while a Runtime is open: the library keeps one
// environment for the whole process.
var environment sync.Mutex

// Load opens the library at path, with its telemetry off. Only one Runtime may
// be open at a time. The error is a [*backend.NotFoundError] for a file that is
// no usable library, and a [*backend.VersionError] for one that is too old.
func Load(path string) (*Runtime, error) {
	if !environment.TryLock() {
		return nil, errors.New("an ONNX Runtime is already open in this process; close it first")
	}
	r, err := load(path)
	if err != nil {
		environment.Unlock()
	}
	return r, err
}

func load(path string) (*Runtime, error) {
	r, err := bind(path)
	if err != nil {
		return nil, err
	}
	s := r.scope("starting ONNX Runtime")
	r.lifetime = s
	r.env = s.create(createEnv, releaseEnv, logWarning, s.cString("tensorscope"))
	s.do(disableTelemetryEvents, r.env)
	r.cpuMemory = s.create(createCPUMemoryInfo, releaseMemoryInfo, deviceAllocator, defaultMemory)
	r.allocator = s.get(getAllocatorWithDefaultOptions)
	if s.err != nil {
		s.close()
		return nil, s.err
	}
	r.sessions = map[*Session]struct{}{}
	r.lateTypeNumbers = sync.OnceValue(r.probeLateTypes)
	return r, nil
}

// bind loads the library, for good: unloading one that has started threads is unsafe.
func bind(path string) (*Runtime, error) {
	notFound := func(reason string) error {
		return &backend.NotFoundError{Runtime: runtimeName, Tried: []backend.Attempt{{Place: path, Reason: reason}}}
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// The library reads this as it loads; the API's own switch comes too late.
	if err := os.Setenv("ORT_DISABLE_TELEMETRY", "1"); err != nil {
		return nil, err
	}
	library, err := openLibrary(path)
	if err != nil {
		return nil, notFound(err.Error())
	}
	getAPIBase, err := findSymbol(library, "OrtGetApiBase")
	if err != nil {
		return nil, notFound("the library is not ONNX Runtime: it has no OrtGetApiBase")
	}

	const getAPI, getVersionString = 0, 1
	address, _, _ := purego.SyscallN(getAPIBase)
	base := api(unsafe.Slice(native[uintptr](address), 2))
	info := backend.Info{Name: runtimeName, Version: goString(base.call(getVersionString)), Path: path}

	// Asking for a version that the library lacks makes it print an error.
	var minor, version int
	_, _ = fmt.Sscanf(info.Version, "1.%d", &minor) // unreadable counts as too old
	for known := range tableLens {
		if minor >= known {
			version = max(version, known)
		}
	}
	if version != 0 {
		if table := base.call(getAPI, uintptr(version)); table != 0 {
			return &Runtime{info: info, release: minor, library: library, api: unsafe.Slice(native[uintptr](table), tableLens[version])}, nil
		}
	}
	return nil, &backend.VersionError{Have: info, Need: fmt.Sprintf("1.%d", oldestAPI)}
}

// Info implements [backend.Backend].
func (r *Runtime) Info() backend.Info { return r.info }

// Close waits for calls in progress, then closes the sessions and the
// environment. Closing twice does nothing.
func (r *Runtime) Close() error {
	r.inUse.Lock()
	defer r.inUse.Unlock()
	if r.closed {
		return nil
	}
	r.closed = true

	r.sessionsMu.Lock()
	sessions := slices.Collect(maps.Keys(r.sessions))
	r.sessionsMu.Unlock()
	var err error
	for _, session := range sessions {
		err = errors.Join(err, session.Close())
	}
	r.lifetime.close()
	environment.Unlock()
	return err
}
