package cli

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/workbench"
	"github.com/tensorscope/tensorscope/tensor"
)

// parsed is a flag that set checks and stores, so that a bad value is a usage error.
type parsed struct {
	placeholder string
	set         func(string) error
}

func (p parsed) Set(text string) error { return p.set(text) }
func (p parsed) Type() string          { return p.placeholder }
func (p parsed) String() string        { return "" }

func addFlag(command *cobra.Command, name, placeholder, usage string, set func(string) error) {
	command.Flags().Var(parsed{placeholder, set}, name, usage)
}

func addRuntimeFlag(command *cobra.Command, choice *string) {
	command.Flags().StringVar(choice, "runtime", "", "ONNX Runtime to use, by `PATH` of its library or folder, or by version")
}

// addSessionFlags adds the flags that say how a model is loaded.
func addSessionFlags(command *cobra.Command, config *workbench.Config, options *backend.Options) {
	addRuntimeFlag(command, &config.Runtime)
	addFlag(command, "unit", "UNIT", "where to run: cpu (default), gpu, ane, all, or a provider; see 'tensorscope units'", func(text string) (err error) {
		options.Unit, err = backend.ParseUnit(text)
		return err
	})
	addFlag(command, "threads", "N", "threads within one op (default: the runtime's choice)", func(text string) (err error) {
		options.Threads, err = workbench.ParseThreads(text)
		return err
	})
	addFlag(command, "optimize", "LEVEL", "graph optimisation: none, basic, extended or all (default)", func(text string) (err error) {
		options.Optimize, err = backend.ParseOptimization(text)
		return err
	})
	addFlag(command, "provider-option", "K=V", "an option of the unit's provider; may repeat", func(text string) error {
		return workbench.AddProviderOption(options, text)
	})
	command.Flags().StringArrayVar(&options.OpLibraries, "op-library", nil, "load custom ops from this `FILE`, running its code; may repeat")
	addFlag(command, "max-tensor-bytes", "SIZE", "the largest tensor to allow, such as 16GiB (default 8GiB)", func(text string) error {
		size, err := humanize.ParseBytes(text)
		if err != nil || size == 0 || size > math.MaxInt64 {
			return errors.New("a size is a number of bytes above 0, such as 1000000 or 16GiB")
		}
		config.Limit = tensor.Limit(size)
		return nil
	})
	completeWith(command, "unit", fixed(backend.Units()))
	completeWith(command, "optimize", fixed(backend.Optimizations()))
}

func addToleranceFlag(command *cobra.Command, name, usage string, value *float64) {
	addFlag(command, name, "X", fmt.Sprintf("%s (default %g)", usage, *value), func(text string) (err error) {
		if *value, err = strconv.ParseFloat(text, 64); err != nil || !(*value >= 0) {
			return errors.New("a tolerance is a number of 0 or more")
		}
		return nil
	})
}

// cutAssignment splits NAME=VALUE at the last "=", since names may hold one.
func cutAssignment(text, form string) (name, value string, err error) {
	at := strings.LastIndex(text, "=")
	if at <= 0 {
		return "", "", fmt.Errorf("the form is %s", form)
	}
	return strings.TrimSpace(text[:at]), text[at+1:], nil
}
