package locate

import "context"

// InstallFrom is Install of version 9.9.9 for x86-64 Linux, with another pin and another GitHub.
func InstallFrom(ctx context.Context, probe Probe, options InstallOptions, integrity, releasesURL string) (Runtime, error) {
	return installer{options, probe, "linux/amd64", release{"9.9.9", integrity}, releasesURL}.install(ctx)
}

// VersionFor returns the version that is pinned for GOOS/GOARCH.
func VersionFor(name string) string { return platform(name).release().version }
