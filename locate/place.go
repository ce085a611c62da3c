package locate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/tensorscope/tensorscope/internal/store"
)

// place is a library, or a folder that may hold some.
type place struct {
	source Source
	path   string
	err    error // why there is no path
}

func (p place) describe(path string) string {
	if p.source == SourceEnvironment {
		return EnvVar + "=" + path
	}
	return fmt.Sprintf("%s (%s)", path, p.source)
}

func installDir() string { return store.DataDir("runtimes") }

func searchPlaces() []place {
	var places []place
	add := func(source Source, paths ...string) {
		for _, path := range paths {
			// A relative entry would load code from whatever folder the user is in.
			if filepath.IsAbs(path) {
				places = append(places, place{source: source, path: path})
			}
		}
	}
	if path := os.Getenv(EnvVar); path != "" {
		places = append(places, place{source: SourceEnvironment, path: path})
	}
	if path, err := savedChoice.Load(); err != nil {
		places = append(places, place{SourceSaved, savedChoice.Path(), err})
	} else {
		add(SourceSaved, path)
	}
	add(SourceInstalled, installedFolders()...)
	add(SourceBundled, bundledFolders()...)
	add(SourceSystem, systemFolders()...)
	return places
}

// installedFolders has the newest version first.
func installedFolders() []string {
	entries, _ := os.ReadDir(installDir()) // with none, the search reports on the folder itself
	var folders []string
	for _, entry := range entries {
		if entry.IsDir() && parseVersion(entry.Name()) != nil {
			folders = append(folders, filepath.Join(installDir(), entry.Name()))
		}
	}
	if len(folders) == 0 {
		return []string{installDir()}
	}
	slices.SortFunc(folders, func(a, b string) int {
		return cmp.Or(slices.Compare(parseVersion(filepath.Base(b)), parseVersion(filepath.Base(a))), cmp.Compare(b, a))
	})
	return folders
}

func bundledFolders() []string {
	program, err := os.Executable()
	if err == nil {
		program, err = filepath.EvalSymlinks(program)
	}
	if err != nil {
		return nil
	}
	folder := filepath.Dir(program)
	switch runtime.GOOS {
	case "windows":
		return []string{folder}
	case "darwin":
		return []string{filepath.Join(folder, "..", "Frameworks"), folder}
	default:
		return []string{filepath.Join(folder, "..", "lib", "tensorscope"), folder}
	}
}

func systemFolders() []string {
	switch runtime.GOOS {
	case "windows":
		return filepath.SplitList(os.Getenv("PATH"))
	case "darwin":
		return append(filepath.SplitList(os.Getenv("DYLD_LIBRARY_PATH")), "/opt/homebrew/lib", "/usr/local/lib")
	default:
		multiarch := map[string]string{"amd64": "/usr/lib/x86_64-linux-gnu", "arm64": "/usr/lib/aarch64-linux-gnu"}
		return append(filepath.SplitList(os.Getenv("LD_LIBRARY_PATH")), "/usr/local/lib", multiarch[runtime.GOARCH], "/usr/lib64", "/usr/lib")
	}
}

func pythonPlaces() []place {
	prefixes := []string{os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX")}
	if python, err := exec.LookPath("python3"); err == nil {
		prefixes = append(prefixes, filepath.Dir(filepath.Dir(python)))
	} else if python, err := exec.LookPath("python"); err == nil {
		prefixes = append(prefixes, filepath.Dir(python))
	}
	var places []place
	for _, prefix := range slices.DeleteFunc(prefixes, func(prefix string) bool { return prefix == "" }) {
		for _, pattern := range []string{"lib/python3*/site-packages/onnxruntime/capi", "Lib/site-packages/onnxruntime/capi", "lib", "Library/bin"} {
			folders, _ := fs.Glob(os.DirFS(prefix), pattern) // the patterns are well-formed
			for _, folder := range folders {
				places = append(places, place{source: SourcePython, path: filepath.Join(prefix, folder)})
			}
		}
	}
	return places
}

var libraryName = regexp.MustCompile(cmp.Or(map[string]string{
	"windows": `(?i)^onnxruntime([-.][\d.]+)?\.dll$`,
	"darwin":  `^libonnxruntime(\.\d+)*\.dylib$`,
}[runtime.GOOS], `^libonnxruntime\.so(\.\d+)*$`))

// libraries returns absolute paths, or why there are none.
func (p place) libraries() ([]string, error) {
	if p.err != nil {
		return nil, p.err
	}
	path, err := filepath.Abs(p.path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("it does not exist")
	case err != nil:
		return nil, err
	case !info.IsDir():
		return []string{path}, nil
	}
	libraries, err := librariesIn(path)
	if len(libraries) == 0 && err == nil {
		// An unpacked release has it one level down.
		libraries, _ = librariesIn(filepath.Join(path, "lib"))
	}
	if len(libraries) == 0 {
		return nil, cmp.Or(err, errors.New("the folder holds no ONNX Runtime library"))
	}
	return libraries, nil
}

// librariesIn gives one name for each file, the least versioned first.
func librariesIn(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	var libraries []string
	for _, entry := range entries {
		if libraryName.MatchString(entry.Name()) {
			libraries = append(libraries, filepath.Join(folder, entry.Name()))
		}
	}
	slices.SortStableFunc(libraries, func(a, b string) int { return len(a) - len(b) })
	return slices.CompactFunc(libraries, sameFile), err
}

// parseVersion returns the numbers of "1.30.0" or "1.30.0-tag", and nil for other text.
func parseVersion(text string) (numbers []int) {
	text, _, _ = strings.Cut(text, "-")
	for part := range strings.SplitSeq(text, ".") {
		number, err := strconv.Atoi(part)
		if err != nil {
			return nil
		}
		numbers = append(numbers, number)
	}
	return numbers
}
