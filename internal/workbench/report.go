package workbench

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/tensorscope/tensorscope/backend"
)

// FellBack reports that an accelerator was asked for, but took no node.
func (r *Run) FellBack() bool {
	return r.Unit != backend.UnitCPU && r.Unit != backend.UnitAll && len(r.Placement) == 1 && r.Placement[backend.CPUProvider] > 0
}

// Where names the providers that really ran the nodes: "WebGPU + CPU".
func (r *Run) Where() string {
	var labels []string
	for _, provider := range r.providers() {
		labels = append(labels, providerLabel(provider))
	}
	return cmp.Or(strings.Join(labels, " + "), r.Unit.Label())
}

// DescribePlacement gives "every node on CPU", or "40 nodes on WebGPU, 2 on CPU".
func (r *Run) DescribePlacement() string {
	providers := r.providers()
	switch len(providers) {
	case 0:
		return "it is not known where the nodes ran"
	case 1:
		return "every node on " + providerLabel(providers[0])
	}
	parts := make([]string, len(providers))
	for i, provider := range providers {
		count := strconv.Itoa(r.Placement[provider])
		if i == 0 {
			count = english.Plural(r.Placement[provider], "node", "")
		}
		parts[i] = count + " on " + providerLabel(provider)
	}
	return strings.Join(parts, ", ")
}

// providers has the busiest first.
func (r *Run) providers() []string {
	return slices.SortedFunc(maps.Keys(r.Placement), func(a, b string) int {
		return cmp.Or(r.Placement[b]-r.Placement[a], cmp.Compare(a, b))
	})
}

func providerLabel(provider string) string {
	name := strings.TrimSuffix(provider, "ExecutionProvider")
	if unit, err := backend.ParseUnit(name); err == nil {
		return unit.Label()
	}
	return cmp.Or(map[string]string{"Dml": "DirectML", "CoreML": "Core ML"}[name], name)
}

// FormatDuration gives three significant digits: "0.042 ms", "18.4 ms", "2.51 s".
func FormatDuration(d time.Duration) string {
	switch ms := d.Seconds() * 1000; {
	case ms >= 1000:
		return fmt.Sprintf("%.2f s", d.Seconds())
	case ms >= 100:
		return fmt.Sprintf("%.0f ms", ms)
	case ms >= 10:
		return fmt.Sprintf("%.1f ms", ms)
	case ms >= 1:
		return fmt.Sprintf("%.2f ms", ms)
	default:
		return fmt.Sprintf("%.3f ms", ms)
	}
}
