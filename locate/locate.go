// Package locate finds, lists and installs ONNX Runtime libraries.
//
// It never loads a library itself. A [Probe] does, so that the caller decides
// which process takes that risk.
package locate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/store"
)

// EnvVar names a library, or a folder that holds one. If it is set, nothing
// else is tried.
const EnvVar = "TENSORSCOPE_ORT"

// Source is how a runtime was found.
type Source string

// The sources, in the order of the search.
const (
	SourceChosen      Source = "chosen" // given to [Resolve] by path
	SourceEnvironment Source = "environment"
	SourceSaved       Source = "saved"
	SourceInstalled   Source = "installed"
	SourceBundled     Source = "bundled"
	SourceSystem      Source = "system"
	SourcePython      Source = "python" // listed, but never picked by [Find]
)

// Runtime is a library on this machine.
type Runtime struct {
	Path    string
	Version string
	Source  Source
	// Active marks, in a [List], the one that [Find] picks.
	Active bool
	// Problem says why [List] found the library unusable, or why [Find] passed
	// over the saved choice to reach this one.
	Problem string
}

// String gives "ONNX Runtime 1.30.0".
func (r Runtime) String() string { return "ONNX Runtime " + r.Version }

// Probe loads the library at path and returns its version.
type Probe func(ctx context.Context, path string) (version string, err error)

var savedChoice = store.Document[string]{Name: "runtime.json", Version: 1}

// Find returns the first library that loads, from: [EnvVar], the choice saved
// by [Use], those put in place by [Install], the copy packaged with the program,
// and the system's library path. Otherwise the error is a
// [*backend.NotFoundError] that lists each place tried.
func Find(ctx context.Context, probe Probe) (Runtime, error) {
	places := searchPlaces()
	if places[0].source == SourceEnvironment {
		places = places[:1]
	}
	return firstUsable(ctx, probe, places)
}

// Resolve returns the runtime that choice names: a library, a folder that holds
// one, or a version that [List] shows.
func Resolve(ctx context.Context, probe Probe, choice string) (Runtime, error) {
	if _, err := os.Stat(choice); err == nil || parseVersion(choice) == nil {
		return firstUsable(ctx, probe, []place{{source: SourceChosen, path: choice}})
	}
	notFound := &backend.NotFoundError{Runtime: "ONNX Runtime " + choice}
	runtimes, err := List(ctx, probe)
	for _, runtime := range runtimes {
		if runtime.Version == choice {
			return runtime, nil
		}
		reason := runtime.Problem
		if reason == "" {
			reason = "it is version " + runtime.Version
		}
		notFound.Tried = append(notFound.Tried, backend.Attempt{Place: runtime.Path, Reason: reason})
	}
	if len(runtimes) == 0 {
		notFound.Tried = []backend.Attempt{{Place: "the list of runtimes", Reason: "it is empty"}}
	}
	return Runtime{}, errors.Join(err, notFound)
}

func firstUsable(ctx context.Context, probe Probe, places []place) (Runtime, error) {
	notFound := &backend.NotFoundError{Runtime: "ONNX Runtime"}
	var passedOver string
	for _, place := range places {
		libraries, err := place.libraries()
		if err != nil {
			notFound.Tried = append(notFound.Tried, backend.Attempt{Place: place.describe(place.path), Reason: err.Error()})
		}
		for _, path := range libraries {
			version, err := probe(ctx, path)
			if err == nil {
				return Runtime{Path: path, Version: version, Source: place.source, Problem: passedOver}, nil
			}
			if ctx.Err() != nil {
				return Runtime{}, ctx.Err()
			}
			notFound.Tried = append(notFound.Tried, backend.Attempt{Place: place.describe(path), Reason: reasonOf(err)})
		}
		if place.source == SourceSaved {
			passedOver = fmt.Sprintf("the runtime that was chosen, %s, is unusable: %s", place.path, notFound.Tried[len(notFound.Tried)-1].Reason)
		}
	}
	return Runtime{}, notFound
}

func reasonOf(err error) string {
	if notFound, ok := errors.AsType[*backend.NotFoundError](err); ok && len(notFound.Tried) == 1 {
		return notFound.Tried[0].Reason
	}
	return err.Error()
}

// List returns every library in the places that [Find] searches, and those in
// the active Python or conda environment. It fails only when ctx ends.
func List(ctx context.Context, probe Probe) ([]Runtime, error) {
	var runtimes []Runtime
	decided := false
	for _, place := range slices.Concat(searchPlaces(), pythonPlaces()) {
		libraries, err := place.libraries()
		if err != nil && (place.source == SourceEnvironment || place.source == SourceSaved) {
			runtimes = append(runtimes, Runtime{Path: place.path, Source: place.source, Problem: err.Error()})
		}
		for _, path := range libraries {
			if slices.ContainsFunc(runtimes, func(r Runtime) bool { return sameFile(r.Path, path) }) {
				continue
			}
			runtime := Runtime{Path: path, Source: place.source}
			if runtime.Version, err = probe(ctx, path); err != nil {
				runtime.Problem = reasonOf(err)
			} else if !decided && place.source != SourcePython {
				runtime.Active, decided = true, true
			}
			runtimes = append(runtimes, runtime)
		}
		decided = decided || place.source == SourceEnvironment
	}
	return runtimes, ctx.Err()
}

// Use saves the library at path as the user's choice. An empty path forgets it.
func Use(path string) (err error) {
	if path != "" {
		if path, err = filepath.Abs(path); err != nil {
			return err
		}
	}
	if err := savedChoice.Save(path); err != nil {
		return fmt.Errorf("saving the choice of runtime: %w", err)
	}
	return nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
