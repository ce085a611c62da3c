package locate_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/testkit"
	"github.com/tensorscope/tensorscope/internal/testkit/check"
	"github.com/tensorscope/tensorscope/locate"
)

// probe takes a file's text as its version. It refuses real libraries, so that
// none on this machine takes part.
func probe(_ context.Context, path string) (string, error) {
	text, err := os.ReadFile(path)
	if err != nil || len(text) > 20 || string(text) == "broken" {
		return "", errors.New("it does not load")
	}
	return string(text), nil
}

func library(t *testing.T, folder, version string) string {
	t.Helper()
	return testkit.Write(t, filepath.Join(folder, "libonnxruntime.so.1"), []byte(version))
}

func found(t *testing.T) string {
	t.Helper()
	runtime, err := locate.Find(t.Context(), probe)
	check.OK(t, err)
	return runtime.Version + " " + string(runtime.Source)
}

func TestSearchOrder(t *testing.T) {
	home := testkit.EmptyHome(t)
	t.Setenv("VIRTUAL_ENV", filepath.Join(home, "venv"))
	library(t, filepath.Join(home, "venv/lib/python3.12/site-packages/onnxruntime/capi"), "1.26.0")
	check.As[*backend.NotFoundError](t, check.Err(locate.Find(t.Context(), probe)))

	t.Setenv("LD_LIBRARY_PATH", filepath.Dir(library(t, filepath.Join(home, "system"), "1.17.0")))
	check.Equal(t, found(t), "1.17.0 system")

	bundled := library(t, filepath.Dir(check.Must(os.Executable())), "1.18.0")
	t.Cleanup(func() { check.OK(t, os.Remove(bundled)) })
	check.Equal(t, found(t), "1.18.0 bundled")

	for _, version := range []string{"1.9.0", "1.19.0"} {
		library(t, filepath.Join(home, "data/tensorscope/runtimes", version), version)
	}
	library(t, filepath.Join(home, "data/tensorscope/runtimes/1.20.0"), "broken")
	check.Equal(t, found(t), "1.19.0 installed")

	check.OK(t, locate.Use(library(t, filepath.Join(home, "own"), "1.21.0")))
	check.Equal(t, found(t), "1.21.0 saved")

	library(t, filepath.Join(home, "release", "lib"), "1.22.0")
	t.Setenv(locate.EnvVar, filepath.Join(home, "release"))
	check.Equal(t, found(t), "1.22.0 environment")

	var listed []string
	for _, runtime := range check.Must(locate.List(t.Context(), probe)) {
		if runtime.Active {
			listed = append(listed, "*")
		}
		if runtime.Version != "" || runtime.Source == locate.SourceInstalled {
			listed = append(listed, runtime.Version+runtime.Problem)
		}
	}
	check.Equal(t, strings.Join(listed, " "), "* 1.22.0 1.21.0 it does not load 1.19.0 1.9.0 1.18.0 1.17.0 1.26.0")
	check.Equal(t, check.Must(locate.Resolve(t.Context(), probe, "1.26.0")).Source, locate.SourcePython)
	check.Fails(t, check.Err(locate.Resolve(t.Context(), probe, "1.5.0")), "1.5.0", "it is version 1.22.0")

	t.Setenv(locate.EnvVar, "")
	library(t, filepath.Join(home, "own"), "broken")
	check.Contains(t, check.Must(locate.Find(t.Context(), probe)).Problem, "own/libonnxruntime.so.1", "does not load")
	check.OK(t, locate.Use(""))
	check.Equal(t, found(t), "1.19.0 installed")
}

func TestAnUnusableEnvVarIsTheError(t *testing.T) {
	home := testkit.EmptyHome(t)
	library(t, filepath.Join(home, "data/tensorscope/runtimes/1.30.0"), "1.30.0")
	t.Setenv(locate.EnvVar, home)
	notFound := check.As[*backend.NotFoundError](t, check.Err(locate.Find(t.Context(), probe)))
	check.Equal(t, notFound.Tried, []backend.Attempt{{Place: locate.EnvVar + "=" + home, Reason: "the folder holds no ONNX Runtime library"}})
}

func TestTheErrorListsEachPlace(t *testing.T) {
	home := testkit.EmptyHome(t)
	broken := library(t, home, "broken")
	// This is what version 1 of the saved choice looks like.
	testkit.Write(t, filepath.Join(home, "config/tensorscope/runtime.json"), []byte(`{"version": 1, "data": "`+broken+`"}`))
	check.Fails(t, check.Err(locate.Find(t.Context(), probe)),
		broken+" (saved): it does not load", "tensorscope/runtimes (installed): it does not exist", "(bundled): ", "/usr/lib (system): ")
}

func TestPins(t *testing.T) {
	check.Equal(t, locate.VersionFor("darwin/amd64"), "1.23.2")
	check.Equal(t, locate.VersionFor("darwin/arm64"), "1.30.0")
}
