package ort

import (
	"unicode/utf16"

	"golang.org/x/sys/windows"
)

// openLibrary takes an absolute path, so that the older onnxruntime.dll in
// System32 cannot win, and finds the library's own imports beside it first.
func openLibrary(path string) (uintptr, error) {
	library, err := windows.LoadLibraryEx(path, 0, windows.LOAD_WITH_ALTERED_SEARCH_PATH)
	return uintptr(library), err
}

func findSymbol(library uintptr, name string) (uintptr, error) {
	return windows.GetProcAddress(windows.Handle(library), name)
}

// cPath returns a string of ORTCHAR_T, which every path parameter takes.
func (s *scope) cPath(path string) uintptr {
	return pin(s, append(utf16.Encode([]rune(path)), 0))
}
