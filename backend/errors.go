package backend

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// ErrClosed is returned by a backend or session that has been closed.
var ErrClosed = errors.New("already closed")

// NotFoundError reports that no usable runtime library was found.
type NotFoundError struct {
	Runtime string
	Tried   []Attempt
}

// Attempt is one place that was searched, and why it failed.
type Attempt struct {
	Place, Reason string
}

func (e *NotFoundError) Error() string {
	var text strings.Builder
	fmt.Fprintf(&text, "no usable %s was found. Tried:", e.Runtime)
	for _, attempt := range e.Tried {
		fmt.Fprintf(&text, "\n  %s: %s", attempt.Place, attempt.Reason)
	}
	return text.String()
}

// VersionError reports a runtime whose API is too old.
type VersionError struct {
	Have Info
	Need string
}

func (e *VersionError) Error() string {
	return fmt.Sprintf("%v at %s is too old: %s or later is needed", e.Have, e.Have.Path, e.Need)
}

// RuntimeError is a failure that the runtime reported.
type RuntimeError struct {
	// Op is what was being done, such as "loading the model".
	Op string
	// Code is the runtime's own error code.
	Code int
	// Message is the runtime's own text, whole.
	Message string
}

func (e *RuntimeError) Error() string {
	return fmt.Sprintf("%s: %s (code %d)", e.Op, e.Summary(), e.Code)
}

// sourcePlace matches what C++ runtimes put before the reason: a status prefix,
// or a source line with the function's whole signature.
var sourcePlace = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[ONNXRuntimeError\] : \d+ : \w+ : |` +
		`(?:\b[A-Z]:)?[\w./\\+-]+\.(?:cc|cpp|h|mm):\d+ (?:[\w:<>{},*& ~]+\((?:[^()]|\([^()]*\))*\)(?:::<lambda\([^()]*\)>)*(?: const)?(?: \[with [^\]]*\])?|[\w:~]+) `)
})

// Summary returns the message on one line, without the runtime's source places.
func (e *RuntimeError) Summary() string {
	return strings.Join(strings.Fields(sourcePlace().ReplaceAllString(e.Message, " ")), " ")
}

// UnitError reports a compute unit that cannot start.
type UnitError struct {
	Unit   Unit
	Reason string
}

func (e *UnitError) Error() string {
	return fmt.Sprintf("unit %s is unavailable: %s", e.Unit, e.Reason)
}

// Aspect is the respect in which a value does not fit its spec.
type Aspect string

// The aspects.
const (
	AspectName     Aspect = "name"
	AspectRepeated Aspect = "repeated"
	AspectMissing  Aspect = "missing"
	AspectType     Aspect = "type"
	AspectRank     Aspect = "rank"
	AspectShape    Aspect = "shape"
	AspectLength   Aspect = "length"
)

// MismatchError reports a value that does not fit the model.
type MismatchError struct {
	Name      string
	Aspect    Aspect
	Want, Got string
}

func (e *MismatchError) Error() string {
	switch e.Aspect {
	case AspectName:
		return fmt.Sprintf("the name %q is not among the model's: %s", e.Name, e.Want)
	case AspectRepeated:
		return fmt.Sprintf("%s is given more than once", e.Name)
	case AspectMissing:
		return fmt.Sprintf("%s is required: the model takes %s", e.Name, e.Want)
	default:
		return fmt.Sprintf("%s has the wrong %s: the model declares %s, but got %s", e.Name, e.Aspect, e.Want, e.Got)
	}
}
