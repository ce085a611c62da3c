package workbench

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/onnx"
)

// advice words an error for the user, and keeps the typed error behind it.
type advice struct {
	text  string
	cause error
}

func (a *advice) Error() string { return a.text }
func (a *advice) Unwrap() error { return a.cause }

func advise(cause error, format string, args ...any) error {
	return &advice{fmt.Sprintf(format, args...), cause}
}

// The runtime gives most of these the same code, so only the text tells them apart.
var (
	unregisteredOp = regexp.MustCompile(`([\w.]*):(\w+)\(-?\d+\) is not a registered function/op|No Op registered for (\w+)`)
	newIRVersion   = regexp.MustCompile(`max supported IR version: (\d+)`)
	newOpset       = regexp.MustCompile(`official support for domain ([\w.]+) is till opset (\d+)`)
	missingKernel  = regexp.MustCompile(`Could not find an implementation for (\w+)\((\d+)\) node with name '(.*)'`)
	missingLocale  = regexp.MustCompile(`Failed to construct locale with name: ?([\w.@-]+)`)
)

// explain rewords the failures to load that have a known remedy.
func (m *Model) explain(err error, runtime backend.Info) error {
	failure, ok := errors.AsType[*backend.RuntimeError](err)
	if !ok {
		return err
	}
	if match := unregisteredOp.FindStringSubmatch(failure.Message); match != nil {
		return m.explainOp(err, runtime, match[1], match[2]+match[3])
	}
	if match := newIRVersion.FindStringSubmatch(failure.Message); match != nil {
		return advise(err, "the model is of IR version %d, but %v reads up to version %s. Export it with an older IR version, or choose a newer runtime",
			m.irVersion, runtime, match[1])
	}
	if match := newOpset.FindStringSubmatch(failure.Message); match != nil {
		return advise(err, "the model uses opset %d of %s, but %v supports up to opset %s. Export it with an older opset, or choose a newer runtime",
			m.Opset(match[1]), match[1], runtime, match[2])
	}
	if match := missingKernel.FindStringSubmatch(failure.Message); match != nil {
		return advise(err, "%v has no kernel on this unit for the op %s (version %s, node %q), or none for its element types. "+
			"Try another unit or runtime, or cast types such as bfloat16 to float32 around the op", runtime, match[1], match[2], match[3])
	}
	if m.Opaque && strings.Contains(failure.Message, "Failed to find op_id") {
		return advise(err, "this .ort file was made for other kernels than this unit needs. Run it on the CPU, or open the .onnx that it was made from")
	}
	if match := missingLocale.FindStringSubmatch(failure.Message); match != nil {
		return advise(err, "the model's text ops need the locale %s, which is not installed. On Debian or Ubuntu: "+
			"sudo apt-get install locales && sudo localedef -i %s -f UTF-8 %[1]s", match[1], strings.Split(match[1], ".")[0])
	}
	return err
}

func (m *Model) explainOp(err error, runtime backend.Info, domain, op string) error {
	if at := slices.IndexFunc(m.Ops, func(used backend.OpCount) bool { return used.Op == op }); domain == "" && at >= 0 {
		domain = m.Ops[at].Domain
	}
	if domain == "" || onnx.IsBuiltIn(domain) {
		return advise(err, "%v does not know the op %s at the model's opset. Choose a newer runtime, or export the model without it",
			runtime, OpName(backend.OpCount{Domain: cmp.Or(domain, onnx.DefaultDomain), Op: op}))
	}
	library := "the library that implements " + domain
	if domain == "com.microsoft.extensions" || domain == "ai.onnx.contrib" {
		library = "the onnxruntime-extensions library (libortextensions)"
	}
	return advise(err, "the model needs the op %s:%s, which is not part of %v. Load %s as an op library (--op-library, or Options in the window)",
		domain, op, runtime, library)
}
