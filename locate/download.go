package locate

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

var errWrongHash = errors.New("does not have the expected hash, so it was not installed")

// download puts a checked archive in folder.
func (in installer) download(ctx context.Context, folder string) (archive string, err error) {
	if _, built := platformNames[in.platform]; !built {
		return "", fmt.Errorf("there is no ONNX Runtime to download for %s; install your own build from a file", in.platform)
	}
	archive, npmErr := in.fromNPM(ctx, folder)
	if npmErr != nil && ctx.Err() == nil && !errors.Is(npmErr, errWrongHash) {
		if archive, err = in.fromGitHub(ctx, folder); err != nil && ctx.Err() == nil {
			return "", fmt.Errorf("ONNX Runtime %s could not be downloaded; it can also be installed from a file.\n  npm: %w\n  GitHub: %w",
				in.release.version, npmErr, err)
		}
		npmErr = nil
	}
	return archive, cmp.Or(ctx.Err(), npmErr)
}

// fromNPM goes through the user's npm, and so through their mirror or proxy.
// Packing runs none of the package's scripts.
func (in installer) fromNPM(ctx context.Context, folder string) (string, error) {
	in.Progress(Progress{Step: "Fetching ONNX Runtime " + in.release.version + " with npm"})
	npm := exec.CommandContext(ctx, "npm", "pack", "onnxruntime-node@"+in.release.version, "--loglevel=error")
	npm.Dir, npm.WaitDelay = folder, time.Second
	if output, err := npm.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w %s", err, bytes.TrimSpace(output))
	}
	archive := filepath.Join(folder, "onnxruntime-node-"+in.release.version+".tgz")
	sum, err := hashFile(archive, sha512.New())
	if err == nil && "sha512-"+base64.StdEncoding.EncodeToString(sum) != in.release.integrity {
		err = fmt.Errorf("the package that npm fetched %w", errWrongHash)
	}
	return archive, err
}

type releaseAsset struct {
	Name   string `json:"name"`
	URL    string `json:"browser_download_url"`
	Digest string `json:"digest"`
}

func (in installer) fromGitHub(ctx context.Context, folder string) (string, error) {
	step := "Downloading ONNX Runtime " + in.release.version + " from GitHub"
	in.Progress(Progress{Step: step})
	asset, err := in.findAsset(ctx)
	if err != nil {
		return "", err
	}
	response, err := get(ctx, asset.URL)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	archive, digest := filepath.Join(folder, asset.Name), sha256.New()
	if err := saveAs(archive, io.TeeReader(in.metered(ctx, step, response.Body, response.ContentLength), digest)); err != nil {
		return "", err
	}
	if fmt.Sprintf("sha256:%x", digest.Sum(nil)) != asset.Digest {
		return "", fmt.Errorf("%s %w", asset.Name, errWrongHash)
	}
	return archive, nil
}

func (in installer) findAsset(ctx context.Context) (releaseAsset, error) {
	response, err := get(ctx, in.releasesURL+"/tags/v"+in.release.version)
	if err != nil {
		return releaseAsset{}, err
	}
	defer response.Body.Close()
	var published struct {
		Assets []releaseAsset `json:"assets"`
	}
	if err := json.NewDecoder(response.Body).Decode(&published); err != nil {
		return releaseAsset{}, fmt.Errorf("reading the release: %w", err)
	}
	stem := fmt.Sprintf("onnxruntime-%s-%s", platformNames[in.platform].github, in.release.version)
	for _, asset := range published.Assets {
		if asset.Name != stem+".tgz" && asset.Name != stem+".zip" {
			continue
		}
		if !strings.HasPrefix(asset.Digest, "sha256:") {
			return asset, fmt.Errorf("the release publishes no SHA-256 digest to check %s against", asset.Name)
		}
		return asset, nil
	}
	return releaseAsset{}, fmt.Errorf("the release has no %s", stem)
}

func get(ctx context.Context, url string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err == nil && response.StatusCode != http.StatusOK {
		return nil, errors.Join(fmt.Errorf("%s answered %s", url, response.Status), response.Body.Close())
	}
	return response, err
}
