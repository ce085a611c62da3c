package ort

import (
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	kernel32         = windows.NewLazySystemDLL("kernel32.dll")
	counterValue     = kernel32.NewProc("QueryPerformanceCounter")
	counterFrequency = kernel32.NewProc("QueryPerformanceFrequency")
)

func query(counter *windows.LazyProc) (value int64) {
	_, _, _ = counter.Call(uintptr(unsafe.Pointer(&value))) // documented never to fail
	return value
}

// stopwatch uses the performance counter, because Go's clock on Windows moves
// in steps longer than a small model's run.
func stopwatch() (elapsed func() time.Duration) {
	frequency, start := query(counterFrequency), query(counterValue)
	return func() time.Duration {
		return time.Duration(float64(query(counterValue)-start) / float64(frequency) * float64(time.Second))
	}
}
