package worker

import (
	"os"

	"golang.org/x/sys/unix"
)

// ownProgram stays this very program when an upgrade replaces its file.
func ownProgram() (string, error) { return "/proc/self/exe", nil }

// newPipe asks for the largest buffer allowed by default, which takes a
// sixteenth of the context switches to move a large tensor.
func newPipe() (r, w *os.File, err error) {
	if r, w, err = os.Pipe(); err != nil {
		return nil, nil, err
	}
	if raw, err := w.SyscallConn(); err == nil {
		// If refused, the pipe is only slower.
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) })
	}
	return r, w, nil
}

// volunteerForOOMKiller has the kernel end the worker rather than the window.
func volunteerForOOMKiller() {
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0) // refused in some sandboxes
}
