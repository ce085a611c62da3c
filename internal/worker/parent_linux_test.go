package worker_test

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/testkit"
	"github.com/tensorscope/tensorscope/internal/testkit/check"
	"github.com/tensorscope/tensorscope/internal/worker"
	"github.com/tensorscope/tensorscope/tensor"
)

func TestNoWorkerOutlivesItsParent(t *testing.T) {
	temporary := t.TempDir()
	parent := exec.CommandContext(t.Context(), check.Must(os.Executable()))
	parent.Env = append(os.Environ(), beParent+"=1", "TMPDIR="+temporary)
	output := check.Must(parent.StdoutPipe())
	check.OK(t, parent.Start())
	var child int
	check.Must(fmt.Fscanln(output, &child))
	time.Sleep(100 * time.Millisecond)
	check.OK(t, parent.Process.Kill())
	check.Fails(t, parent.Wait(), "killed")

	check.Eventually(t, "the worker has exited", func() bool {
		// It stays a zombie where nothing reaps orphans.
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", child))
		return err != nil || strings.Contains(string(status), ") Z ")
	})
	check.Equal(t, len(check.Must(os.ReadDir(temporary))), 0)
}

func TestCancelEndsAWorkerThatReadsNothing(t *testing.T) {
	process := start(t, testkit.FormatEcho, "")
	session := check.Must(process.Open(t.Context(), "", backend.Options{}))
	check.OK(t, syscall.Kill(check.Must(strconv.Atoi(process.Info().Version)), syscall.SIGSTOP))
	moreThanThePipeHolds := check.Must(tensor.New(tensor.Uint8, tensor.Shape{8 << 20}))
	check.As[*worker.LostError](t, check.Err(run(soon(t), session, moreThanThePipeHolds)))
}
