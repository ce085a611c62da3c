package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tensorscope/tensorscope/internal/testkit"
	"github.com/tensorscope/tensorscope/internal/testkit/check"
)

// A terminal sends Ctrl+C to the whole foreground group.
func TestCtrlCEndsARunCleanly(t *testing.T) {
	library := check.Must(filepath.EvalSymlinks(testkit.Runtime(t)))
	var stdout, stderr bytes.Buffer
	program := exec.CommandContext(t.Context(), "tensorscope", "run", testkit.Save(t, testkit.Endless()), "--input", "1", "--runtime", library, "--json")
	program.Stdout, program.Stderr, program.SysProcAttr = &stdout, &stderr, &syscall.SysProcAttr{Setpgid: true}
	check.OK(t, program.Start())

	var child string
	check.Eventually(t, "the worker has the runtime loaded", func() bool {
		for _, list := range check.Must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", program.Process.Pid))) {
			if text, _ := os.ReadFile(list); len(text) > 0 {
				child = "/proc/" + strings.Fields(string(text))[0]
			}
		}
		mapped, _ := os.ReadFile(child + "/maps")
		return bytes.Contains(mapped, []byte(library))
	})
	check.OK(t, syscall.Kill(-program.Process.Pid, syscall.SIGINT))
	check.Equal(t, check.As[*exec.ExitError](t, program.Wait()).ExitCode(), 1)
	check.Contains(t, stdout.String(), `"kind":"cancelled"`)
	check.Equal(t, strings.Contains(stderr.String(), "SIG"), false)
	check.Is(t, check.Err(os.Stat(child)), os.ErrNotExist)
}
