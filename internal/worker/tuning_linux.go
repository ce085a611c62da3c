package worker

import (
	"os"

	"golang.org/x/sys/unix"
)

// ownProgram stays this very program when an upgrade replaces its file.
func ownProgram() (string, error) { return "/proc/self/exe", nil }

// newPipe is a socket pair, because a Linux pipe copies under one lock: its
// writer would wait while its reader faults in a new tensor's pages.
func newPipe() (r, w *os.File, err error) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, 0)
	if err != nil {
		return nil, nil, err
	}
	return os.NewFile(uintptr(ends[0]), "pipe"), os.NewFile(uintptr(ends[1]), "pipe"), nil
}

// volunteerForOOMKiller has the kernel end the worker rather than the window.
func volunteerForOOMKiller() {
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0) // refused in some sandboxes
}
