package locate_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/testkit"
	"github.com/tensorscope/tensorscope/internal/testkit/check"
	"github.com/tensorscope/tensorscope/locate"
)

func tree(files map[string]string) fstest.MapFS {
	folder := fstest.MapFS{}
	for name, text := range files {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return folder
}

func tgz(files map[string]string) []byte {
	var archive bytes.Buffer
	compressed := gzip.NewWriter(&archive)
	entries := tar.NewWriter(compressed)
	check.Must(0, errors.Join(entries.AddFS(tree(files)), entries.Close(), compressed.Close()))
	return archive.Bytes()
}

var (
	npmPackage = tgz(map[string]string{
		"package/bin/napi-v6/linux/x64/libonnxruntime.so.1":      "9.9.9",
		"package/bin/napi-v6/linux/x64/onnxruntime_binding.node": "unwanted",
		"package/bin/napi-v6/win32/x64/onnxruntime.dll":          "unwanted",
	})
	githubPackage = tgz(map[string]string{
		"onnxruntime-linux-x64-9.9.9/lib/libonnxruntime.so.9.9.9":            "9.9.9",
		"onnxruntime-linux-x64-9.9.9/lib/libonnxruntime_providers_shared.so": "provider",
	})
)

// rig is a home, a PATH that holds at most a stand-in for npm, and a GitHub on loopback.
type rig struct {
	*testing.T
	home, digest string
	server       *httptest.Server
	requests     int
}

func newRig(t *testing.T) *rig {
	t.Helper()
	r := &rig{T: t, home: testkit.EmptyHome(t), digest: fmt.Sprintf("sha256:%x", sha256.Sum256(githubPackage))}
	t.Setenv("PATH", filepath.Join(r.home, "bin"))
	r.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		switch r.requests++; request.URL.Path {
		case "/tags/v9.9.9":
			fmt.Fprintf(w, `{"assets": [{"name": "onnxruntime-linux-x64-gpu-9.9.9.tgz"},
				{"name": "onnxruntime-linux-x64-9.9.9.tgz", "digest": %q, "browser_download_url": "%s/file"}]}`, r.digest, r.server.URL)
		case "/file":
			check.Must(w.Write(githubPackage))
		default:
			http.NotFound(w, request)
		}
	}))
	t.Cleanup(r.server.Close)
	return r
}

func (r *rig) npm(script string) {
	testkit.Write(r, filepath.Join(r.home, "bin", "npm"), []byte("#!/bin/sh\n"+script))
}

func (r *rig) npmServes(content []byte) {
	source := testkit.Write(r, filepath.Join(r.home, "package"), content)
	r.npm(`[ "$1 $2" = "pack onnxruntime-node@9.9.9" ] && /bin/cp ` + source + " onnxruntime-node-9.9.9.tgz")
}

func (r *rig) install(ctx context.Context, options locate.InstallOptions) error {
	sum := sha512.Sum512(npmPackage)
	return check.Err(locate.InstallFrom(ctx, probe, options, "sha512-"+base64.StdEncoding.EncodeToString(sum[:]), r.server.URL))
}

// installed lists all that is in the folder of runtimes, hidden entries too.
func (r *rig) installed() (names []string) {
	root := filepath.Join(r.home, "data/tensorscope/runtimes")
	for _, folder := range check.Must(os.ReadDir(root)) {
		name := folder.Name() + ":"
		for _, file := range check.Must(os.ReadDir(filepath.Join(root, folder.Name()))) {
			name += " " + file.Name()
		}
		names = append(names, name)
	}
	return names
}

func TestInstallThroughNPM(t *testing.T) {
	r := newRig(t)
	r.npmServes(npmPackage)
	var last locate.Progress
	check.OK(t, r.install(t.Context(), locate.InstallOptions{Progress: func(p locate.Progress) {
		if p.Total > 0 {
			last = p
		}
	}}))
	check.Equal(t, r.installed(), []string{"9.9.9: libonnxruntime.so.1"})
	check.Equal(t, last.Done, int64(len(npmPackage)))
	check.Equal(t, found(t), "9.9.9 installed")

	// What is there is not fetched again.
	r.npm("exit 1")
	check.OK(t, r.install(t.Context(), locate.InstallOptions{}))
	check.Equal(t, r.requests, 0)
}

func TestInstallFromGitHubWithoutNPM(t *testing.T) {
	r := newRig(t)
	library(t, filepath.Join(r.home, "data/tensorscope/runtimes/9.9.9"), "broken")
	check.OK(t, r.install(t.Context(), locate.InstallOptions{}))
	check.Equal(t, r.installed(), []string{"9.9.9: libonnxruntime.so.9.9.9 libonnxruntime_providers_shared.so"})
}

func TestWhatFailsItsCheckIsNotInstalled(t *testing.T) {
	r := newRig(t)
	r.npmServes(githubPackage)
	check.Fails(t, r.install(t.Context(), locate.InstallOptions{}), "npm", "expected hash")

	r.npm("echo registry is down; exit 1")
	r.digest = "sha256:" + strings.Repeat("0", 64)
	check.Fails(t, r.install(t.Context(), locate.InstallOptions{}), "registry is down", "expected hash")
	r.digest = ""
	check.Fails(t, r.install(t.Context(), locate.InstallOptions{}), "publishes no SHA-256 digest")
	check.Equal(t, r.installed(), nil)
}

func TestAnInterruptedInstallLeavesNothing(t *testing.T) {
	for _, step := range []string{"Fetching", "Downloading", "Unpacking", "Checking"} {
		r := newRig(t)
		ctx, cancel := context.WithCancel(t.Context())
		check.Is(t, r.install(ctx, locate.InstallOptions{Progress: func(p locate.Progress) {
			// Whenever the program is killed, the search must find nothing.
			check.As[*backend.NotFoundError](t, check.Err(locate.Find(t.Context(), probe)))
			if strings.HasPrefix(p.Step, step) {
				cancel()
			}
		}}), context.Canceled)
		cancel()
		check.Equal(t, r.installed(), nil)
	}
}

func TestInstallFromAFile(t *testing.T) {
	var wheel bytes.Buffer
	entries := zip.NewWriter(&wheel)
	check.OK(t, errors.Join(entries.AddFS(tree(map[string]string{"onnxruntime/capi/libonnxruntime.so.1.26.0": "1.26.0"})), entries.Close()))
	for name, c := range map[string]struct {
		content []byte
		want    string
	}{
		"a.TGZ":             {githubPackage, "9.9.9 installed"},
		"b.whl":             {wheel.Bytes(), "1.26.0 installed"},
		"libonnxruntime.so": {[]byte("1.20.1"), "1.20.1 installed"},
	} {
		r := newRig(t)
		check.OK(t, r.install(t.Context(), locate.InstallOptions{From: testkit.Write(t, filepath.Join(r.home, name), c.content)}))
		check.Equal(t, found(t), c.want)
	}
	r := newRig(t)
	for name, c := range map[string]struct {
		content []byte
		want    string
	}{
		"cut.tgz":           {githubPackage[:len(githubPackage)/2], "unpacking cut.tgz"},
		"other.tgz":         {tgz(map[string]string{"README": ""}), "holds no ONNX Runtime library"},
		"notes.txt":         {nil, "neither"},
		"libonnxruntime.so": {[]byte("broken"), "does not load"},
	} {
		check.Fails(t, r.install(t.Context(), locate.InstallOptions{From: testkit.Write(t, filepath.Join(r.home, name), c.content)}), c.want)
	}
	check.Equal(t, r.installed(), nil)
}
