package workbench

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/tensor"
)

// ParseSize reads the size of an axis.
func ParseSize(text string) (int, error) {
	size, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || size < 0 {
		return 0, fmt.Errorf("%q is not a size: that is a whole number of 0 or more", text)
	}
	return size, nil
}

// ParseShape reads "1x3x224", "1×3×224", "(1, 3, 224)" or "scalar".
func ParseShape(text string) (tensor.Shape, error) {
	inner := strings.Trim(strings.ToLower(text), " ()[]")
	shape := tensor.Shape{}
	if inner == "scalar" || inner == "" && strings.TrimSpace(text) != "" {
		return shape, nil
	}
	for part := range strings.SplitSeq(strings.NewReplacer("×", "x", ",", "x", "*", "x").Replace(strings.TrimSuffix(inner, ",")), "x") {
		size, err := ParseSize(part)
		if err != nil {
			return nil, fmt.Errorf("%q is not a shape such as 1x3x224x224, or scalar", text)
		}
		shape = append(shape, size)
	}
	return shape, nil
}

// ParseThreads reads a thread count, where 0 or nothing leaves it to the runtime.
func ParseThreads(text string) (int, error) {
	if strings.TrimSpace(text) == "" {
		return 0, nil
	}
	threads, err := ParseSize(text)
	if err != nil || threads > backend.MaxThreads {
		return 0, fmt.Errorf("the thread count is a whole number up to %d, not %q", backend.MaxThreads, text)
	}
	return threads, nil
}

// AddProviderOption reads KEY=VALUE into options.
func AddProviderOption(options *backend.Options, text string) error {
	key, value, _ := strings.Cut(text, "=")
	key, value = strings.TrimSpace(key), strings.TrimSpace(value)
	if key == "" || value == "" {
		return fmt.Errorf("a provider option has the form KEY=VALUE, not %q", text)
	}
	if options.ProviderOptions == nil {
		options.ProviderOptions = map[string]string{}
	}
	options.ProviderOptions[key] = value
	return nil
}
