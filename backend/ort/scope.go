package ort

import (
	"runtime"
	"slices"
	"unsafe"
)

// scope owns native objects, and keeps in place the Go memory that the runtime
// points at. Every object is made through a scope and released by its close,
// once. After a failure a scope makes no more calls, so a run of calls needs
// one check of err at its end.
type scope struct {
	*Runtime
	op     string // what is being done, for errors
	err    error
	owned  []ownedObject
	pinner runtime.Pinner
}

type ownedObject struct {
	handle  uintptr
	release slot
}

func (r *Runtime) scope(op string) *scope { return &scope{Runtime: r, op: op} }

func (s *scope) close() {
	for _, object := range slices.Backward(s.owned) {
		if object.release == allocatorFree {
			_ = s.api.failure(s.op, s.api.call(allocatorFree, s.allocator, object.handle)) // freeing cannot fail
		} else {
			s.api.call(object.release, object.handle)
		}
	}
	s.owned = nil
	s.pinner.Unpin()
}

func (s *scope) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// do runs a function that returns a status.
func (s *scope) do(function slot, args ...uintptr) {
	if s.err == nil {
		s.err = s.api.failure(s.op, s.api.call(function, args...))
	}
}

// get runs a function whose last parameter receives a number or a borrowed handle.
func (s *scope) get(function slot, args ...uintptr) uintptr {
	out := make([]uintptr, 1)
	s.do(function, append(args, pin(s, out))...)
	return out[0]
}

// create is get for an object that the scope then owns.
func (s *scope) create(function, release slot, args ...uintptr) uintptr {
	return s.own(s.get(function, args...), release)
}

func (s *scope) own(handle uintptr, release slot) uintptr {
	if handle != 0 {
		s.owned = append(s.owned, ownedObject{handle, release})
	}
	return handle
}

// text is get for a string that the runtime allocates.
func (s *scope) text(function slot, args ...uintptr) string {
	return goString(s.create(function, allocatorFree, args...))
}

// pin returns the address of values, which is good until s closes. It is not 0
// for an empty slice, since the runtime refuses null.
func pin[T byte | uint16 | int | uintptr](s *scope, values []T) uintptr {
	if len(values) == 0 {
		values = make([]T, 1)
	}
	s.pinner.Pin(&values[0])
	return uintptr(unsafe.Pointer(&values[0]))
}

func (s *scope) cString(text string) uintptr {
	return pin(s, append([]byte(text), 0))
}

func (s *scope) cStrings(texts []string) uintptr {
	size := len(texts)
	for _, text := range texts {
		size += len(text)
	}
	block := make([]byte, size)
	base, at := pin(s, block), 0
	addresses := make([]uintptr, len(texts))
	for i, text := range texts {
		addresses[i] = base + uintptr(at)
		at += copy(block[at:], text) + 1
	}
	return pin(s, addresses)
}
