// Package testkit gives tests their rigs and their small models.
//
// A rig that is missing skips the test, unless TENSORSCOPE_REQUIRE names it:
// "tools" for what scripts/setup installs, "gpu" for SwiftShader, and "corpus".
package testkit

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/adrg/xdg"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/backend/ort"
	"github.com/tensorscope/tensorscope/internal/testkit/check"
	"github.com/tensorscope/tensorscope/internal/worker"
	"github.com/tensorscope/tensorscope/locate"
)

// Missing skips or fails the test for want of a rig of a group.
func Missing(tb testing.TB, group, what string) {
	tb.Helper()
	if strings.Contains(os.Getenv("TENSORSCOPE_REQUIRE"), group) {
		tb.Fatalf("%s is missing", what)
	}
	tb.Skipf("%s is missing", what)
}

// Root returns the path of a file in the repository.
func Root(parts ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", ".."}, parts...)...)
}

// Corpus returns the path of a file in the corpus of real models, which is
// TENSORSCOPE_CORPUS or ../shared/corpus.
func Corpus(tb testing.TB, name string) string {
	tb.Helper()
	folder := os.Getenv("TENSORSCOPE_CORPUS")
	if folder == "" {
		folder = Root("..", "shared", "corpus")
	}
	return existing(tb, "corpus", filepath.Join(folder, name))
}

func existing(tb testing.TB, group, path string) string {
	tb.Helper()
	if _, err := os.Stat(path); err != nil {
		Missing(tb, group, path)
	}
	return path
}

// Tool returns the path of a program.
func Tool(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(tb, "tools", name)
	}
	return path
}

// The search runs before any test can change the environment.
var pinnedRuntime, _ = locate.Find(context.Background(), func(_ context.Context, path string) (string, error) {
	if path != os.Getenv(locate.EnvVar) && filepath.Base(filepath.Dir(path)) != locate.PinnedVersion() {
		return "", os.ErrInvalid
	}
	return locate.PinnedVersion(), nil
})

// Runtime returns the library that `make runtime` installs.
func Runtime(tb testing.TB) string {
	tb.Helper()
	if pinnedRuntime.Path == "" {
		Missing(tb, "tools", "ONNX Runtime "+locate.PinnedVersion())
	}
	return pinnedRuntime.Path
}

// OldRuntime returns the library of the oldest supported version.
func OldRuntime(tb testing.TB) string {
	tb.Helper()
	libraries, _ := filepath.Glob(Root(".cache", "onnxruntime-1.16.3", "libonnxruntime.*"))
	if len(libraries) == 0 {
		Missing(tb, "tools", "ONNX Runtime 1.16.3")
	}
	return libraries[0]
}

// NeedLinux skips a test whose rig exists only on x86-64 Linux.
func NeedLinux(tb testing.TB) {
	tb.Helper()
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		tb.Skip("the rig is for x86-64 Linux")
	}
}

// UseSwiftShader gives the workers that the test starts a software GPU.
func UseSwiftShader(tb testing.TB) {
	tb.Helper()
	NeedLinux(tb)
	const driver = "/usr/lib/chromium/vk_swiftshader_icd.json"
	tb.Setenv("VK_ICD_FILENAMES", existing(tb, "gpu", driver))
	tb.Setenv("XDG_RUNTIME_DIR", tb.TempDir())
}

// HideGPUs leaves the workers that the test starts with no Vulkan driver.
func HideGPUs(tb testing.TB) {
	tb.Helper()
	NeedLinux(tb)
	tb.Setenv("VK_ICD_FILENAMES", filepath.Join(tb.TempDir(), "none.json"))
	tb.Setenv("CUDA_VISIBLE_DEVICES", "")
}

// UseLocale provides en_US.UTF-8, which ONNX Runtime's text ops need on Linux.
func UseLocale(tb testing.TB) {
	tb.Helper()
	if runtime.GOOS != "linux" {
		return
	}
	folder := tb.TempDir()
	check.OK(tb, os.Symlink(existing(tb, "tools", "/usr/lib/locale/C.utf8"), filepath.Join(folder, "en_US.UTF-8")))
	tb.Setenv("LOCPATH", folder)
}

// EmptyHome gives the test empty data and configuration folders, and no runtime.
func EmptyHome(tb testing.TB) string {
	tb.Helper()
	home := tb.TempDir()
	tb.Cleanup(xdg.Reload)
	for _, name := range []string{locate.EnvVar, "VIRTUAL_ENV", "CONDA_PREFIX", "LD_LIBRARY_PATH"} {
		tb.Setenv(name, "")
	}
	tb.Setenv("XDG_DATA_HOME", filepath.Join(home, "data"))
	tb.Setenv("XDG_CONFIG_HOME", filepath.Join(home, "config"))
	xdg.Reload()
	return home
}

// ServeIfWorker lets a test binary be its own worker, as the program is.
func ServeIfWorker() {
	worker.ServeIfChild(map[backend.Format]worker.Loader{backend.FormatONNX: worker.Adapt(ort.Load), FormatEcho: loadEcho})
}

// CLibrary compiles one of this package's C rigs, with these macros defined.
func CLibrary(tb testing.TB, name string, macros map[string]string) string {
	tb.Helper()
	if runtime.GOOS == "windows" {
		tb.Skip("the C rigs are for Unix")
	}
	library := filepath.Join(tb.TempDir(), name+".so")
	args := []string{"-shared", "-fPIC", "-Wall", "-o", library, Root("internal", "testkit", "testdata", name+".c")}
	for macro, text := range macros {
		args = append(args, fmt.Sprintf("-D%s=%q", macro, text))
	}
	if output, err := exec.CommandContext(tb.Context(), Tool(tb, "cc"), args...).CombinedOutput(); err != nil {
		tb.Fatalf("compiling %s: %v\n%s", name, err, output)
	}
	return library
}
