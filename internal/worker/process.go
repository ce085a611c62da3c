package worker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/tensor"
)

// cancelGrace is how long a worker gets to stop by itself before it is killed.
const cancelGrace = time.Second

// Process is a backend in a child process. Calls take turns. After a
// [*LostError] every call gives that error again.
type Process struct {
	info     backend.Info
	child    *exec.Cmd
	log      logTail
	exited   chan struct{}
	turn     chan struct{}
	requests *sender[request]
	replies  *receiver[reply]
}

var _ backend.Backend = (*Process)(nil)

// Start starts a worker, and has it load the backend for format from library.
// The program's main must call [ServeIfChild] first thing.
func Start(ctx context.Context, format backend.Format, library string) (*Process, error) {
	p, err := spawn()
	if err != nil {
		return nil, fmt.Errorf("starting the process that runs the model: %w", err)
	}
	r, _, err := p.call(ctx, request{Op: opLoad, Format: format, Path: library}, nil)
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	p.info = r.Info
	return p, nil
}

func spawn() (*Process, error) {
	program, err := ownProgram()
	if err != nil {
		return nil, err
	}
	childRequests, requests, err := newPipe()
	if err != nil {
		return nil, err
	}
	defer childRequests.Close()
	replies, childReplies, err := newPipe()
	if err != nil {
		return nil, errors.Join(err, requests.Close())
	}
	defer childReplies.Close()

	p := &Process{
		child:    exec.Command(program, command),
		exited:   make(chan struct{}),
		turn:     make(chan struct{}, 1),
		requests: newSender[request](requests),
		replies:  newReceiver[reply](replies),
	}
	p.child.Args[0] = os.Args[0]
	p.child.Stdout, p.child.Stderr, p.child.WaitDelay = &p.log, &p.log, cancelGrace
	p.child.Env = append(os.Environ(), "ORT_DISABLE_TELEMETRY=1")
	// A temporary folder of its own lets us clean up after a worker that is
	// killed. Most runs need none, so a read-only system is no failure.
	scratch, err := os.MkdirTemp("", "tensorscope-worker-")
	if err == nil {
		p.child.Env = append(p.child.Env, "TMPDIR="+scratch, "TMP="+scratch)
	}
	cleanUp := func() error { return errors.Join(requests.Close(), replies.Close(), os.RemoveAll(scratch)) }

	if err = handOver(p.child, childRequests, childReplies); err == nil {
		p.child.Args = append(p.child.Args, scratch)
		err = p.child.Start()
	}
	if err != nil {
		return nil, errors.Join(err, cleanUp())
	}
	go func() {
		defer close(p.exited)
		_ = p.child.Wait() // ProcessState tells how it ended
		_ = cleanUp()
	}()
	return p, nil
}

// call sends a request and waits for its reply. When ctx ends the worker is
// asked to stop, and then made to.
func (p *Process) call(ctx context.Context, r request, inputs []tensor.Named) (reply, []tensor.Named, error) {
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-ctx.Done():
	}
	if err := ctx.Err(); err != nil {
		return reply{}, nil, err
	}

	killed, stopWatching := p.killIfStuck(ctx)
	answer, outputs, err := p.exchange(ctx, r, inputs)
	stopWatching()
	switch {
	case <-killed:
		<-p.exited
		return reply{}, nil, &LostError{How: "did not stop when asked, so it was ended", Log: p.log.String(), Cause: ctx.Err()}
	case err != nil:
		return reply{}, nil, p.lost()
	case answer.Err != nil && answer.Err.Canceled && ctx.Err() != nil:
		return reply{}, nil, ctx.Err()
	case answer.Err != nil:
		return reply{}, nil, answer.Err
	}
	return answer, outputs, nil
}

// killIfStuck kills the worker if stop has not been called by cancelGrace after
// ctx ends. The channel then tells whether it did.
func (p *Process) killIfStuck(ctx context.Context) (killed <-chan bool, stop func()) {
	result, answered := make(chan bool, 1), make(chan struct{})
	go func() {
		select {
		case <-answered:
		case <-ctx.Done():
			select {
			case <-answered:
			case <-time.After(cancelGrace):
				_ = p.child.Process.Kill() // fails only if it is gone already
				result <- true
			}
		}
		close(result)
	}()
	return result, func() { close(answered) }
}

func (p *Process) exchange(ctx context.Context, r request, inputs []tensor.Named) (reply, []tensor.Named, error) {
	if err := p.requests.send(r, inputs); err != nil {
		return reply{}, nil, err
	}
	sent := make(chan struct{})
	prevent := context.AfterFunc(ctx, func() {
		defer close(sent)
		_ = p.requests.send(request{Op: opCancel}, nil) // a broken pipe shows in the reply
	})
	answer, outputs, err := p.replies.receive()
	if !prevent() {
		<-sent
	}
	return answer, outputs, err
}

// lost waits for a worker whose pipe broke, and says how it ended.
func (p *Process) lost() error {
	select {
	case <-p.exited:
	case <-time.After(cancelGrace):
		_ = p.Close()
	}
	how := fmt.Sprintf("crashed (%v)", p.child.ProcessState)
	if wasKilled(p.child.ProcessState) {
		how = "was killed, as the system does when memory runs out"
	}
	return &LostError{How: how, Log: p.log.String()}
}

// Alive reports whether the worker is still there.
func (p *Process) Alive() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// Close ends the worker, whatever it is doing, and waits until it is gone.
func (p *Process) Close() error {
	err := p.child.Process.Kill()
	if err == nil || errors.Is(err, os.ErrProcessDone) || !p.Alive() {
		<-p.exited
		return nil
	}
	return err
}
