//go:build !windows

package ort

import "github.com/ebitengine/purego"

func openLibrary(path string) (uintptr, error) {
	return purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func findSymbol(library uintptr, name string) (uintptr, error) {
	return purego.Dlsym(library, name)
}

// cPath returns a string of ORTCHAR_T, which every path parameter takes.
func (s *scope) cPath(path string) uintptr { return s.cString(path) }
