package backend

import (
	"fmt"
	"slices"
	"strings"
)

// Unit is where a model runs: a kind of device, or one provider by name. The
// zero Unit is [UnitCPU].
type Unit string

// The compute units.
const (
	UnitCPU Unit = "cpu"
	// UnitGPU is the best GPU provider that works.
	UnitGPU Unit = "gpu"
	// UnitANE is Apple's Neural Engine.
	UnitANE Unit = "ane"
	// UnitAll is every working accelerator, then the CPU.
	UnitAll Unit = "all"

	UnitCUDA     Unit = "cuda"
	UnitTensorRT Unit = "tensorrt"
	UnitDirectML Unit = "directml"
	UnitWebGPU   Unit = "webgpu"
	UnitXNNPACK  Unit = "xnnpack"
	UnitOpenVINO Unit = "openvino"
	UnitQNN      Unit = "qnn"
)

var units = []struct {
	unit    Unit
	label   string
	aliases []string
}{
	{UnitCPU, "CPU", []string{""}},
	{UnitGPU, "GPU", []string{"cpu-gpu"}},
	{UnitANE, "Neural Engine", []string{"neural-engine", "cpu-ane"}},
	{UnitAll, "All units", nil},
	{UnitCUDA, "CUDA", nil},
	{UnitTensorRT, "TensorRT", nil},
	{UnitDirectML, "DirectML", nil},
	{UnitWebGPU, "WebGPU", nil},
	{UnitXNNPACK, "XNNPACK", nil},
	{UnitOpenVINO, "OpenVINO", nil},
	{UnitQNN, "QNN", nil},
}

// Units returns every unit, whether or not it works here.
func Units() []Unit {
	all := make([]Unit, len(units))
	for i, entry := range units {
		all[i] = entry.unit
	}
	return all
}

// ParseUnit takes a unit's name or alias, in any letter case.
func ParseUnit(name string) (Unit, error) {
	var names []string
	for _, entry := range units {
		if strings.EqualFold(name, string(entry.unit)) || slices.Contains(entry.aliases, strings.ToLower(name)) {
			return entry.unit, nil
		}
		names = append(names, string(entry.unit))
	}
	return "", fmt.Errorf("unknown unit %q; the units are %s", name, strings.Join(names, ", "))
}

// Label returns the unit's name for people, such as "Neural Engine".
func (u Unit) Label() string {
	for _, entry := range units {
		if entry.unit == u || slices.Contains(entry.aliases, string(u)) {
			return entry.label
		}
	}
	return string(u)
}

// UnitStatus says whether a unit works here.
type UnitStatus struct {
	Unit      Unit
	Available bool
	// Reason is why the unit is unavailable.
	Reason string
	// Providers names what an available unit tries, in order, before the CPU.
	Providers []string
}

// Optimization is how far a runtime may rewrite the graph.
type Optimization string

// The levels of optimisation. The zero value is [OptimizeAll].
const (
	OptimizeNone     Optimization = "none"
	OptimizeBasic    Optimization = "basic"
	OptimizeExtended Optimization = "extended"
	OptimizeAll      Optimization = "all"
)

// Optimizations returns the levels, the lowest first.
func Optimizations() []Optimization {
	return []Optimization{OptimizeNone, OptimizeBasic, OptimizeExtended, OptimizeAll}
}

// ParseOptimization takes a level's name, in any letter case.
func ParseOptimization(name string) (Optimization, error) {
	level := Optimization(strings.ToLower(name))
	if level == "" {
		return OptimizeAll, nil
	}
	if !slices.Contains(Optimizations(), level) {
		return "", fmt.Errorf("unknown optimisation level %q; the levels are none, basic, extended and all", name)
	}
	return level, nil
}
