package testkit

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/tensorscope/tensorscope/backend"
)

// FormatEcho names a backend that gives its inputs back. Its version is its
// process id, and it hangs on opening the path "hang".
const FormatEcho backend.Format = "echo"

// The times that it reports.
const (
	EchoLoadTime = time.Second
	EchoRunTime  = time.Minute
)

type echo struct{ backend.Backend }

func loadEcho(string) (backend.Backend, error) { return echo{}, nil }

func (echo) Info() backend.Info {
	return backend.Info{Name: "echo", Version: strconv.Itoa(os.Getpid())}
}

func (echo) Open(_ context.Context, path string, _ backend.Options) (backend.Session, error) {
	if path == "hang" {
		fmt.Println("stuck in the compiler")
		time.Sleep(time.Hour)
	}
	return echoSession{}, nil
}

type echoSession struct{ backend.Session }

func (echoSession) Description() *backend.Description { return &backend.Description{} }
func (echoSession) LoadTime() time.Duration           { return EchoLoadTime }

func (echoSession) Run(_ context.Context, request backend.Request) (*backend.Result, error) {
	return &backend.Result{Outputs: request.Inputs, Elapsed: EchoRunTime}, nil
}
