//go:build cgo

package main

import "github.com/tensorscope/tensorscope/ui"

func openWindow(paths []string) error { return ui.Run(paths) }
