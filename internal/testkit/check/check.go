// Package check holds the few assertions that every test uses.
package check

import (
	"errors"
	"reflect"
	"strings"
	"time"
)

// T is the part of [testing.T] and rapid's T that is needed.
type T interface {
	Helper()
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// OK stops the test on an error.
func OK(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("unexpected error: %v", err)
	}
}

// Must returns a result, and panics on an error, which fails the test.
func Must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

// Equal compares deeply.
func Equal[V any](t T, got, want V) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// Contains wants each part in text.
func Contains(t T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in %q", part, text)
		}
	}
}

// Fails wants an error whose text has each part.
func Fails(t T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	} else {
		Contains(t, err.Error(), parts...)
	}
}

// As wants an error of type E, and returns it.
func As[E error](t T, err error) E {
	t.Helper()
	typed, ok := errors.AsType[E](err)
	if !ok {
		t.Fatalf("got the error %v, want a %T", err, typed)
	}
	return typed
}

// Is wants an error that wraps target.
func Is(t T, err, target error) {
	t.Helper()
	if !errors.Is(err, target) {
		t.Fatalf("got the error %v, want %v", err, target)
	}
}

// Err drops the result of a call that should fail.
func Err[V any](_ V, err error) error { return err }

// Eventually waits for what another goroutine or process brings about.
func Eventually(t T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
			return
		}
	}
}
