//go:build !cgo

package main

import "errors"

func openWindow([]string) error {
	return errors.New("this build has no window, because it was made without cgo; 'tensorscope --help' lists its commands")
}
