package worker

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/tensor"
)

// command starts a worker: tensorscope __worker REQUESTS REPLIES SCRATCH.
const command = "__worker"

// Loader makes a backend from the runtime library at a path.
type Loader func(library string) (backend.Backend, error)

// Adapt turns a backend's own constructor into a [Loader].
func Adapt[B backend.Backend](load func(string) (B, error)) Loader {
	return func(library string) (backend.Backend, error) {
		loaded, err := load(library)
		if err != nil {
			return nil, err
		}
		return loaded, nil
	}
}

// ServeIfChild returns at once unless this process was started by [Start]. In
// that case it serves the parent, and never returns.
func ServeIfChild(loaders map[backend.Format]Loader) {
	if len(os.Args) != 5 || os.Args[1] != command {
		return
	}
	requests, replies := inheritedPipe(os.Args[2]), inheritedPipe(os.Args[3])
	volunteerForOOMKiller()

	// Native code may be stuck on the serving goroutine, so this one does the
	// listening. It exits without closing the backend: runtimes have aborted in
	// their own teardown, and the system frees everything anyway.
	jobs := make(chan job, 1)
	go (&server{loaders: loaders, sessions: map[int]backend.Session{}}).serve(jobs, replies)
	listen(requests, jobs)
	_ = os.RemoveAll(os.Args[4]) // the parent does this too, if it is alive
	os.Exit(0)
}

type job struct {
	ctx    context.Context
	inputs []tensor.Named
	request
}

func listen(pipe io.Reader, jobs chan<- job) {
	requests := newReceiver[request](pipe)
	cancelLast := func() {}
	for {
		r, inputs, err := requests.receive()
		// The last job is either done, or what this message cancels.
		cancelLast()
		if err != nil {
			return
		}
		if r.Op != opCancel {
			ctx, cancel := context.WithCancel(context.Background())
			cancelLast = cancel
			jobs <- job{ctx, inputs, r}
		}
	}
}

type server struct {
	loaders     map[backend.Format]Loader
	backend     backend.Backend
	sessions    map[int]backend.Session
	lastSession int
}

func (s *server) serve(jobs <-chan job, pipe io.Writer) {
	// GPU runtimes keep state for each thread that calls them.
	runtime.LockOSThread()
	replies := newSender[reply](pipe)
	for j := range jobs {
		r, outputs, err := s.handle(j)
		r.Err = toWire(err)
		if err := replies.send(r, outputs); err != nil {
			fmt.Fprintln(os.Stderr, "replying to the parent:", err)
			os.Exit(1)
		}
	}
}

func (s *server) handle(j job) (r reply, outputs []tensor.Named, err error) {
	session := s.sessions[j.Session]
	switch {
	case j.Op == opLoad:
		return s.load(j)
	case j.Op == opUnits:
		r.Units, err = s.backend.Units(j.ctx)
	case j.Op == opOpen:
		if session, err = s.backend.Open(j.ctx, j.Path, j.Options); err == nil {
			s.lastSession++
			s.sessions[s.lastSession] = session
			r = reply{Session: s.lastSession, Description: session.Description(), Elapsed: session.LoadTime()}
		}
	case j.Op == opCloseSession && session != nil:
		delete(s.sessions, j.Session)
		err = session.Close()
	case j.Op == opRun && session != nil:
		var result *backend.Result
		if result, err = session.Run(j.ctx, backend.Request{Inputs: j.inputs, Outputs: j.Outputs}); err == nil {
			r, outputs = reply{Elapsed: result.Elapsed, Placement: result.Placement}, result.Outputs
		}
	case j.Op == opRun:
		err = backend.ErrClosed
	}
	return r, outputs, err
}

func (s *server) load(j job) (r reply, _ []tensor.Named, err error) {
	load, known := s.loaders[j.Format]
	if !known {
		return r, nil, fmt.Errorf("this program has no backend for %s models", j.Format)
	}
	if s.backend, err = load(j.Path); err == nil {
		r.Info = s.backend.Info()
	}
	return r, nil, err
}
