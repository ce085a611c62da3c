package ort

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/onnx"
	"github.com/tensorscope/tensorscope/tensor"
)

// provider is one way of appending an execution provider.
type provider struct {
	label    string
	compiled string // its name in GetAvailableProviders
	defaults map[string]string
	attach   func(s *scope, sessionOptions uintptr, options map[string]string)
}

var (
	cuda = &provider{label: "CUDA", compiled: "CUDAExecutionProvider",
		attach: withOptionsObject(createCUDAProviderOptions, updateCUDAProviderOptions, appendProviderCUDA, releaseCUDAProviderOptions)}
	tensorRT = &provider{label: "TensorRT", compiled: "TensorrtExecutionProvider",
		attach: withOptionsObject(createTensorRTProviderOptions, updateTensorRTProviderOptions, appendProviderTensorRT, releaseTensorRTProviderOptions)}
	directML = &provider{label: "DirectML", compiled: "DmlExecutionProvider", attach: attachDirectML}
	webGPU   = &provider{label: "WebGPU", compiled: "WebGpuExecutionProvider", attach: byName("WebGPU")}
	xnnpack  = &provider{label: "XNNPACK", compiled: "XnnpackExecutionProvider", attach: byName("XNNPACK")}
	openVINO = &provider{label: "OpenVINO", compiled: "OpenVINOExecutionProvider", attach: byName("OpenVINO")}
	qnn      = &provider{label: "QNN", compiled: "QNNExecutionProvider", attach: byName("QNN")}

	coreMLGPU = coreML("CPUAndGPU", 0x20)
	coreMLANE = coreML("CPUAndNeuralEngine", 0x4)
	coreMLAll = coreML("ALL", 0)
)

// plan says which of a unit's providers are used. The CPU takes what they leave.
type plan struct {
	providers []*provider
	choose    choice
}

type choice int

const (
	everyOne     choice = iota // all must start
	firstWorking               // one must start
	allWorking                 // none need start
)

var plans = map[backend.Unit]plan{
	backend.UnitCPU:      {},
	backend.UnitGPU:      {[]*provider{cuda, directML, coreMLGPU, webGPU}, firstWorking},
	backend.UnitANE:      {providers: []*provider{coreMLANE}},
	backend.UnitAll:      {[]*provider{tensorRT, cuda, directML, coreMLAll, qnn, openVINO, webGPU, xnnpack}, allWorking},
	backend.UnitCUDA:     {providers: []*provider{cuda}},
	backend.UnitTensorRT: {providers: []*provider{tensorRT, cuda}},
	backend.UnitDirectML: {providers: []*provider{directML}},
	backend.UnitWebGPU:   {providers: []*provider{webGPU}},
	backend.UnitXNNPACK:  {providers: []*provider{xnnpack}},
	backend.UnitOpenVINO: {providers: []*provider{openVINO}},
	backend.UnitQNN:      {providers: []*provider{qnn}},
}

func byName(name string) func(*scope, uintptr, map[string]string) {
	return func(s *scope, sessionOptions uintptr, options map[string]string) {
		s.do(appendProvider, append([]uintptr{sessionOptions, s.cString(name)}, s.keysAndValues(options)...)...)
	}
}

func withOptionsObject(create, update, attach, release slot) func(*scope, uintptr, map[string]string) {
	return func(s *scope, sessionOptions uintptr, options map[string]string) {
		object := s.create(create, release)
		s.do(update, append([]uintptr{object}, s.keysAndValues(options)...)...)
		s.do(attach, sessionOptions, object)
	}
}

func attachDirectML(s *scope, sessionOptions uintptr, options map[string]string) {
	s.do(disableMemPattern, sessionOptions)
	// Every version has the export; only later ones know the name, which takes options.
	if len(options) == 0 {
		s.attachByExport("OrtSessionOptionsAppendExecutionProvider_DML", sessionOptions, 0)
	} else {
		byName("DML")(s, sessionOptions, options)
	}
}

func coreML(computeUnits string, flags uintptr) *provider {
	const namedSince = 21
	return &provider{
		label:    "Core ML",
		compiled: "CoreMLExecutionProvider",
		defaults: map[string]string{"MLComputeUnits": computeUnits, "ModelFormat": "MLProgram"},
		attach: func(s *scope, sessionOptions uintptr, options map[string]string) {
			if s.release >= namedSince {
				byName("CoreML")(s, sessionOptions, options)
			} else {
				s.attachByExport("OrtSessionOptionsAppendExecutionProvider_CoreML", sessionOptions, flags)
			}
		},
	}
}

func (s *scope) attachByExport(name string, sessionOptions, argument uintptr) {
	function, err := findSymbol(s.library, name)
	if s.fail(err); s.err == nil {
		status, _, _ := purego.SyscallN(function, sessionOptions, argument)
		s.err = s.api.failure(s.op, status)
	}
}

func (s *scope) keysAndValues(options map[string]string) []uintptr {
	keys := slices.Sorted(maps.Keys(options))
	values := make([]string, len(keys))
	for i, key := range keys {
		values[i] = options[key]
	}
	return []uintptr{s.cStrings(keys), s.cStrings(values), uintptr(len(keys))}
}

func (p *provider) attachTo(s *scope, sessionOptions uintptr, options map[string]string) {
	merged := map[string]string{}
	maps.Copy(merged, p.defaults)
	maps.Copy(merged, options)
	p.attach(s, sessionOptions, merged)
}

// Units implements [backend.Backend].
func (r *Runtime) Units(ctx context.Context) ([]backend.UnitStatus, error) {
	r.inUse.RLock()
	defer r.inUse.RUnlock()
	if r.closed {
		return nil, backend.ErrClosed
	}
	var statuses []backend.UnitStatus
	tried := map[*provider]error{}
	for _, unit := range backend.Units() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		providers, err := r.resolve(unit, nil, tried)
		status := backend.UnitStatus{Unit: unit, Available: err == nil}
		if err != nil {
			status.Reason = err.Reason
		}
		for _, p := range providers {
			status.Providers = append(status.Providers, p.label)
		}
		statuses = append(statuses, status)
	}
	return statuses, nil
}

// resolve returns the providers that a unit comes to. Results are kept in tried.
func (r *Runtime) resolve(unit backend.Unit, options map[string]string, tried map[*provider]error) ([]*provider, *backend.UnitError) {
	plan, known := plans[unit]
	if !known {
		return nil, &backend.UnitError{Unit: unit, Reason: "it does not run ONNX models"}
	}
	if plan.choose != everyOne {
		// Options that are meant for one provider must not rule out the others.
		options = nil
	}
	var working []*provider
	var reasons []string
	for _, p := range plan.providers {
		err, done := tried[p]
		if !done {
			err = r.try(p, options)
			tried[p], options = err, nil
		}
		switch {
		case err == nil && plan.choose == firstWorking:
			return []*provider{p}, nil
		case err == nil:
			working = append(working, p)
		case plan.choose == everyOne:
			return nil, &backend.UnitError{Unit: unit, Reason: err.Error()}
		case !errors.Is(err, errNotBuiltIn):
			reasons = append(reasons, err.Error())
		}
	}
	if plan.choose == firstWorking {
		return nil, &backend.UnitError{Unit: unit, Reason: cmp.Or(strings.Join(reasons, "; "), "this build of ONNX Runtime has no GPU provider")}
	}
	return working, nil
}

var errNotBuiltIn = errors.New("is not in this build of ONNX Runtime")

// try loads a one-node model on p: being compiled in does not mean that a
// provider has its device, driver and libraries.
func (r *Runtime) try(p *provider, options map[string]string) error {
	if !slices.Contains(r.compiledProviders(), p.compiled) {
		if p == coreMLANE && runtime.GOOS != "darwin" {
			return errors.New("the Neural Engine is only on Macs")
		}
		return fmt.Errorf("%s %w", p.label, errNotBuiltIn)
	}
	s := r.scope("starting " + p.label)
	defer s.close()
	square := tensor.TypeOf(tensor.Float32, tensor.Fixed(4, 4)...)
	s.newHelperSession(func(sessionOptions uintptr) { p.attachTo(s, sessionOptions, options) }, &onnx.Graph{
		Name:    "probe",
		Nodes:   []onnx.Node{onnx.NewNode("Relu", "y", "x")},
		Inputs:  []backend.Spec{{Name: "x", Type: square}},
		Outputs: []backend.Spec{{Name: "y", Type: square}},
	})
	if failure, ok := errors.AsType[*backend.RuntimeError](s.err); ok {
		return fmt.Errorf("%s cannot start: %s", p.label, startFailure(failure.Summary()))
	}
	return s.err
}

var missingLibrary = regexp.MustCompile(`([^\s/]+): cannot open shared object file`)

// startFailure rewords the two usual reasons, which the runtime buries in detail.
func startFailure(reason string) string {
	match := missingLibrary.FindStringSubmatch(reason)
	switch {
	case match != nil && strings.Contains(match[1], "onnxruntime_providers"):
		return match[1] + " is not beside this runtime; choose a GPU build of ONNX Runtime"
	case match != nil:
		return match[1] + " is not on the library path"
	case strings.Contains(reason, "Failed to get a WebGPU adapter"):
		return "no supported adapter was found; it needs a GPU with a Vulkan, Metal or Direct3D 12 driver"
	case strings.Contains(reason, "887A0004"): // DXGI_ERROR_UNSUPPORTED
		return "no GPU with a Direct3D 12 driver was found"
	default:
		return reason
	}
}

func (r *Runtime) compiledProviders() (names []string) {
	s := r.scope("listing providers")
	defer s.close()
	list := make([]uintptr, 1)
	count := s.get(getAvailableProviders, pin(s, list))
	for _, name := range unsafe.Slice(native[uintptr](list[0]), count) {
		names = append(names, goString(name))
	}
	s.do(releaseAvailableProviders, list[0], count)
	return names
}
