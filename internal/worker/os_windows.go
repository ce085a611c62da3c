package worker

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
)

// handOver passes the pipes to the child and names them in its arguments.
func handOver(child *exec.Cmd, pipes ...*os.File) error {
	// Without a console the worker shows no window and gets no Ctrl+C.
	child.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
	for _, pipe := range pipes {
		handle := pipe.Fd()
		if err := windows.SetHandleInformation(windows.Handle(handle), windows.HANDLE_FLAG_INHERIT, windows.HANDLE_FLAG_INHERIT); err != nil {
			return err
		}
		child.SysProcAttr.AdditionalInheritedHandles = append(child.SysProcAttr.AdditionalInheritedHandles, syscall.Handle(handle))
		child.Args = append(child.Args, strconv.FormatUint(uint64(handle), 10))
	}
	return nil
}

func inheritedPipe(argument string) *os.File {
	handle, _ := strconv.ParseUint(argument, 10, 64) // written by handOver
	return os.NewFile(uintptr(handle), "pipe")
}

func wasKilled(*os.ProcessState) bool { return false }
