package locate

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

const unpackStep = "Unpacking"

// unpack copies this platform's shared libraries from archive into a new folder.
// Only base names are used, so no entry can land elsewhere.
func (in installer) unpack(ctx context.Context, archive, folder string) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err = errors.Join(err, os.Mkdir(folder, 0o755)); err != nil {
		return err
	}

	name := filepath.Base(archive)
	switch strings.ToLower(filepath.Ext(name)) {
	case ".tgz", ".gz":
		err = in.unpackTar(in.metered(ctx, unpackStep, file, info.Size()), folder)
	case ".zip", ".nupkg", ".whl":
		err = in.unpackZip(ctx, file, info.Size(), folder)
	default:
		if !libraryName.MatchString(name) {
			return fmt.Errorf("%s is neither a .tgz, .zip, .nupkg or .whl package nor an ONNX Runtime library for this system", name)
		}
		err = saveAs(filepath.Join(folder, name), in.metered(ctx, unpackStep, file, info.Size()))
	}
	if err != nil {
		return fmt.Errorf("unpacking %s: %w", name, err)
	}
	if libraries, _ := librariesIn(folder); len(libraries) == 0 {
		return fmt.Errorf("%s holds no ONNX Runtime library for %s", name, in.platform)
	}
	return nil
}

func (in installer) unpackTar(compressed io.Reader, folder string) error {
	plain, err := gzip.NewReader(compressed)
	if err != nil {
		return err
	}
	for entries := tar.NewReader(plain); ; {
		entry, err := entries.Next()
		if err == nil && entry.Typeflag == tar.TypeReg && in.wants(entry.Name) {
			err = saveAs(filepath.Join(folder, path.Base(entry.Name)), entries)
		} else if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func (in installer) unpackZip(ctx context.Context, file io.ReaderAt, size int64, folder string) error {
	entries, err := zip.NewReader(file, size)
	if err != nil {
		return err
	}
	for _, entry := range entries.File {
		if !entry.Mode().IsRegular() || !in.wants(entry.Name) {
			continue
		}
		content, err := entry.Open()
		if err != nil {
			return err
		}
		err = saveAs(filepath.Join(folder, path.Base(entry.Name)), in.metered(ctx, unpackStep, content, int64(entry.UncompressedSize64)))
		if err = errors.Join(err, content.Close()); err != nil {
			return err
		}
	}
	return nil
}

var sharedLibrary = regexp.MustCompile(`^[\w.+-]+\.(so(\.\d+)*|dylib|dll)$`)

// wants also takes the providers' libraries, which the runtime loads from beside itself.
func (in installer) wants(entry string) bool {
	names := platformNames[in.platform]
	switch {
	case !sharedLibrary.MatchString(path.Base(entry)) || strings.Contains(entry, ".dSYM/") || strings.Contains(entry, "pybind"):
		return false
	case strings.HasPrefix(entry, "package/bin/"):
		return strings.Contains(entry, "/"+names.npm+"/")
	case strings.HasPrefix(entry, "runtimes/"):
		return strings.HasPrefix(entry, "runtimes/"+names.nuget+"/")
	default:
		return true
	}
}

func saveAs(path string, content io.Reader) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o755)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Sync(), file.Close())
}
