//go:build !linux

package worker

import "os"

func ownProgram() (string, error) { return os.Executable() }

func newPipe() (r, w *os.File, err error) { return os.Pipe() }

func volunteerForOOMKiller() {}
