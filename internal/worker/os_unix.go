//go:build unix

package worker

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// handOver passes the pipes to the child and names them in its arguments.
func handOver(child *exec.Cmd, pipes ...*os.File) error {
	const firstExtra = 3
	child.ExtraFiles = pipes
	for i := range pipes {
		child.Args = append(child.Args, strconv.Itoa(firstExtra+i))
	}
	// In a group of its own the worker gets no Ctrl+C, on which Go aborts once
	// native code has replaced its signal handlers.
	child.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return nil
}

func inheritedPipe(argument string) *os.File {
	descriptor, _ := strconv.Atoi(argument) // written by handOver
	syscall.CloseOnExec(descriptor)
	return os.NewFile(uintptr(descriptor), "pipe")
}

func wasKilled(state *os.ProcessState) bool {
	status, ok := state.Sys().(syscall.WaitStatus)
	return ok && status.Signaled() && status.Signal() == syscall.SIGKILL
}
