package locate

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// release is a version to install, with the integrity hash of its npm package.
type release struct {
	version, integrity string
}

var (
	current = release{"1.30.0", "sha512-twhs1C2C/BFkz1yc5OY0KIU2GUq6DURO7hD4bx5Q2Qy3nAMJwRXW8xU3NVczE29VA9lolLOYepoD8fjTGOfIqw=="}
	// Microsoft built none for Intel Macs after this one.
	lastForIntelMacs = release{"1.23.2", "sha512-OBTsG0W8ddBVOeVVVychpVBS87A9YV5sa2hJ6lc025T97Le+J4v++PwSC4XFs1C62SWyNdof0Mh4KvnZgtt4aw=="}
)

// platform is GOOS/GOARCH.
type platform string

const thisPlatform = platform(runtime.GOOS + "/" + runtime.GOARCH)

// platformNames holds what each of Microsoft's packages calls a platform.
var platformNames = map[platform]struct{ npm, github, nuget string }{
	"linux/amd64":   {"linux/x64", "linux-x64", "linux-x64"},
	"linux/arm64":   {"linux/arm64", "linux-aarch64", "linux-arm64"},
	"darwin/amd64":  {"darwin/x64", "osx-x86_64", "osx-x64"},
	"darwin/arm64":  {"darwin/arm64", "osx-arm64", "osx-arm64"},
	"windows/amd64": {"win32/x64", "win-x64", "win-x64"},
	"windows/arm64": {"win32/arm64", "win-arm64", "win-arm64"},
}

func (p platform) release() release {
	if p == "darwin/amd64" {
		return lastForIntelMacs
	}
	return current
}

// PinnedVersion returns the version that [Install] downloads on this machine.
func PinnedVersion() string { return thisPlatform.release().version }

// InstallOptions adjust [Install].
type InstallOptions struct {
	// From is a file to install instead of downloading: Microsoft's npm, GitHub,
	// NuGet or Python package, or the library itself.
	From string
	// Progress, if set, is called as the work goes on.
	Progress func(Progress)
}

// Progress is how far a step of an install has come.
type Progress struct {
	Step string
	// Done and Total are in bytes. Total is 0 if it is not known.
	Done, Total int64
}

// Install puts [PinnedVersion] in the user's data folder, unless it is there.
// It takes Microsoft's npm package through the user's npm, checked against a
// pinned hash, or else Microsoft's GitHub release, checked against the digest
// that the release publishes. The library appears whole, and only after probe
// has loaded it.
func Install(ctx context.Context, probe Probe, options InstallOptions) (Runtime, error) {
	return installer{
		InstallOptions: options,
		probe:          probe,
		platform:       thisPlatform,
		release:        thisPlatform.release(),
		releasesURL:    "https://api.github.com/repos/microsoft/onnxruntime/releases",
	}.install(ctx)
}

type installer struct {
	InstallOptions
	probe       Probe
	platform    platform
	release     release
	releasesURL string
}

func (in installer) install(ctx context.Context) (Runtime, error) {
	if in.Progress == nil {
		in.Progress = func(Progress) {}
	}
	if info, err := os.Stat(in.From); err == nil && info.IsDir() {
		return Runtime{}, fmt.Errorf("%s is a folder, which can be used as it is; only a file is installed", in.From)
	}
	if in.From == "" {
		if installed, err := in.usable(ctx, filepath.Join(installDir(), in.release.version)); err == nil {
			return installed, nil
		}
	}
	staging, err := newStagingDir()
	if err != nil {
		return Runtime{}, err
	}
	defer os.RemoveAll(staging)

	// A user's own build is kept apart from Microsoft's of the same version.
	archive, suffix := in.From, ""
	if archive == "" {
		archive, err = in.download(ctx, staging)
	} else if sum, sumErr := hashFile(archive, sha256.New()); sumErr == nil {
		suffix = fmt.Sprintf("-%x", sum[:4])
	} else {
		err = sumErr
	}
	if err != nil {
		return Runtime{}, err
	}
	unpacked := filepath.Join(staging, "unpacked")
	if err := in.unpack(ctx, archive, unpacked); err != nil {
		return Runtime{}, err
	}
	in.Progress(Progress{Step: "Checking that it loads"})
	staged, err := in.usable(ctx, unpacked)
	if err != nil {
		return Runtime{}, err
	}
	if parseVersion(staged.Version) == nil || !filepath.IsLocal(staged.Version) {
		return Runtime{}, fmt.Errorf("the library gives its version as %q", staged.Version)
	}
	return in.commit(ctx, staged, filepath.Join(installDir(), staged.Version+suffix))
}

// commit moves a staged library's folder into place in one step.
func (in installer) commit(ctx context.Context, staged Runtime, folder string) (Runtime, error) {
	if installed, err := in.usable(ctx, folder); err == nil {
		return installed, nil
	}
	if err := ctx.Err(); err != nil {
		return Runtime{}, err
	}
	if err := errors.Join(os.RemoveAll(folder), os.Rename(filepath.Dir(staged.Path), folder)); err != nil {
		return Runtime{}, err
	}
	staged.Path = filepath.Join(folder, filepath.Base(staged.Path))
	return staged, nil
}

func (in installer) usable(ctx context.Context, folder string) (Runtime, error) {
	return firstUsable(ctx, in.probe, []place{{source: SourceInstalled, path: folder}})
}

// newStagingDir makes a folder that the search ignores, on the same volume as
// the final one. It also sweeps away those of installs that were killed.
func newStagingDir() (string, error) {
	const prefix, abandonedAfter = ".install-", 6 * time.Hour
	if err := os.MkdirAll(installDir(), 0o755); err != nil {
		return "", err
	}
	entries, err := os.ReadDir(installDir())
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), prefix) && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.RemoveAll(filepath.Join(installDir(), entry.Name())) // tried again next time
		}
	}
	return os.MkdirTemp(installDir(), prefix)
}

func hashFile(path string, h hash.Hash) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	_, err = io.Copy(h, file)
	return h.Sum(nil), err
}

// meter reports what is read through it, and stops when ctx ends.
type meter struct {
	ctx      context.Context
	source   io.Reader
	progress Progress
	report   func(Progress)
}

func (m *meter) Read(buffer []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.source.Read(buffer)
	m.progress.Done += int64(n)
	m.report(m.progress)
	return n, err
}

func (in installer) metered(ctx context.Context, step string, source io.Reader, total int64) io.Reader {
	return &meter{ctx, source, Progress{Step: step, Total: max(total, 0)}, in.Progress}
}
