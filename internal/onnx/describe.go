package onnx

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tensorscope/tensorscope/backend"
)

// Describe returns the model's specs, metadata and counts.
func (m *Model) Describe() *backend.Description {
	d := &backend.Description{
		Format:     backend.FormatONNX,
		Outputs:    m.Graph.Outputs,
		Properties: m.Properties(),
		Metadata:   m.Metadata,
		Opsets:     m.Opsets,
		Ops:        m.countOps(),
	}
	// Before IR 4 every weight had to be listed as an input. Later ones may be,
	// and feeding one would quietly replace it.
	weights := m.Graph.weightsByName()
	for _, input := range m.Graph.Inputs {
		if weights[input.Name] == nil {
			d.Inputs = append(d.Inputs, input)
		}
	}
	for w := range m.Weights() {
		n, _ := w.Shape.Len()
		d.Parameters += min(int64(n), math.MaxInt64-d.Parameters)
	}
	return d
}

// Properties returns those of the model's own fields that are set.
func (m *Model) Properties() []backend.Field {
	number := func(n int64) string {
		if n == 0 {
			return ""
		}
		return strconv.FormatInt(n, 10)
	}
	return slices.DeleteFunc([]backend.Field{
		{Key: "producer", Value: strings.TrimSpace(m.Producer + " " + m.ProducerVersion)},
		{Key: "ir_version", Value: number(m.IRVersion)},
		{Key: "graph", Value: m.Graph.Name},
		{Key: "domain", Value: m.Domain},
		{Key: "model_version", Value: number(m.Version)},
		{Key: "description", Value: cmp.Or(m.Doc, m.Graph.Doc)},
	}, func(f backend.Field) bool { return f.Value == "" })
}

func (m *Model) countOps() []backend.OpCount {
	counts := map[backend.OpCount]int{}
	for graph := range m.Graphs() {
		for _, node := range graph.Nodes {
			counts[backend.OpCount{Domain: node.Domain, Op: node.Op}]++
		}
	}
	var ops []backend.OpCount
	for op, count := range counts {
		op.Count = count
		ops = append(ops, op)
	}
	slices.SortFunc(ops, func(a, b backend.OpCount) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Op, b.Op), cmp.Compare(a.Domain, b.Domain))
	})
	return ops
}

// weightsByName includes the values of Constant nodes.
func (g *Graph) weightsByName() map[string]*Weight {
	weights := make(map[string]*Weight, len(g.Weights))
	for _, w := range g.Weights {
		weights[w.Name] = w
	}
	for _, node := range g.Nodes {
		if node.Op == "Constant" && len(node.Outputs) == 1 && len(node.Attributes) == 1 && len(node.Attributes[0].Tensors) == 1 {
			weights[node.Outputs[0]] = node.Attributes[0].Tensors[0]
		}
	}
	return weights
}

// ForeignDomains lists the domains of ops that neither ONNX, ONNX Runtime nor
// the model itself defines. They need a custom-op library.
func (m *Model) ForeignDomains() []string {
	known := map[string]bool{}
	for _, function := range m.Functions {
		known[function.Domain] = true
	}
	var foreign []string
	for graph := range m.Graphs() {
		for _, node := range graph.Nodes {
			if !known[node.Domain] && !IsBuiltIn(node.Domain) {
				foreign = append(foreign, node.Domain)
			}
			known[node.Domain] = true
		}
	}
	slices.Sort(foreign)
	return foreign
}

// IsBuiltIn reports whether ONNX or ONNX Runtime defines a domain's ops.
func IsBuiltIn(domain string) bool { return slices.Contains(builtInDomains, domain) }

var builtInDomains = []string{
	DefaultDomain, "ai.onnx.ml", "ai.onnx.training", "ai.onnx.preview", "ai.onnx.preview.training",
	"com.microsoft", "com.microsoft.experimental", "com.microsoft.nchwc", "com.ms.internal.nhwc",
}
