package onnx

import "slices"

// Usage is what the first nodes that read an input demand of it.
type Usage struct {
	// Rows is the length of the shortest table that the input indexes, or 0.
	Rows int
	// Channels is what a convolution needs on the input's axis 1, or 0.
	Channels int
}

// These ops pass their first input's values on.
var transparentOps = []string{"Cast", "Identity", "Reshape", "Flatten", "Squeeze", "Unsqueeze", "Transpose", "Expand"}

// InputUsage follows each input of the main graph to its first real use.
func (m *Model) InputUsage() map[string]Usage {
	type origin struct {
		input    string
		reshaped bool
	}
	origins := map[string]origin{}
	for _, input := range m.Graph.Inputs {
		origins[input.Name] = origin{input: input.Name}
	}
	weights := m.Graph.weightsByName()
	usage := map[string]Usage{}
	for _, node := range m.Graph.Nodes {
		for position, name := range node.Inputs {
			from, traced := origins[name]
			if !traced {
				continue
			}
			if position == 0 && len(node.Outputs) > 0 && slices.Contains(transparentOps, node.Op) {
				origins[node.Outputs[0]] = origin{from.input, from.reshaped || node.Op != "Cast" && node.Op != "Identity"}
			}
			use := usage[from.input]
			if rows := node.indexedRows(position, weights); rows > 0 && (use.Rows == 0 || rows < use.Rows) {
				use.Rows = rows
			}
			if node.Op == "Conv" && position == 0 && !from.reshaped {
				use.Channels = node.weightSize(1, 1, weights) * node.intAttribute("group", 1)
			}
			usage[from.input] = use
		}
	}
	return usage
}

// indexedRows is the length of the table that the input at position indexes, or 0.
func (n *Node) indexedRows(position int, weights map[string]*Weight) int {
	switch {
	case n.Op == "Gather" && position == 1:
		return n.weightSize(0, n.intAttribute("axis", 0), weights)
	case n.Op == "EmbedLayerNormalization" && position <= 1:
		return n.weightSize(2+2*position, 0, weights)
	default:
		return 0
	}
}

// weightSize is the size on an axis of the input at position, or 0 if that is no weight.
func (n *Node) weightSize(position, axis int, weights map[string]*Weight) int {
	if position >= len(n.Inputs) || weights[n.Inputs[position]] == nil {
		return 0
	}
	shape := weights[n.Inputs[position]].Shape
	if axis < 0 {
		axis += len(shape)
	}
	if axis < 0 || axis >= len(shape) {
		return 0
	}
	return max(shape[axis], 0)
}

func (n *Node) intAttribute(name string, fallback int) int {
	for _, attribute := range n.Attributes {
		if attribute.Name == name && len(attribute.Ints) == 1 {
			return int(attribute.Ints[0])
		}
	}
	return fallback
}
