package onnx

import "slices"

// Usage is what the first nodes that read an input demand of it.
type Usage struct {
	// Rows is the length of the shortest table that the input indexes, or 0.
	Rows int
	// Sizes holds, by axis, the sizes that a weight dictates.
	Sizes map[int]int
}

var (
	// These ops keep both the values and the axes of their first input.
	relabellingOps = []string{"Cast", "Identity", "QuantizeLinear", "DequantizeLinear", "DynamicQuantizeLinear"}
	// These keep only the values, and these only the axes.
	reshapingOps   = []string{"Reshape", "Flatten", "Squeeze", "Unsqueeze", "Expand"}
	elementwiseOps = []string{"Add", "Sub", "Mul", "Div", "Clip", "Relu", "Pad"}
)

// trace says how a tensor derives from an input.
type trace struct {
	input      string
	sameValues bool
	// axes gives the input's axis for each of the tensor's. It is nil if unknown.
	axes []int
}

// InputUsage follows each input of the main graph to its first real use.
func (m *Model) InputUsage() map[string]Usage {
	traces, usage := map[string]trace{}, map[string]Usage{}
	for _, input := range m.Graph.Inputs {
		start := trace{input: input.Name, sameValues: true}
		for axis := range input.Type.Dims {
			start.axes = append(start.axes, axis)
		}
		traces[input.Name] = start
	}
	weights := m.Graph.weightsByName()
	for _, node := range m.Graph.Nodes {
		if len(node.Inputs) == 0 || len(node.Outputs) == 0 {
			continue
		}
		if weight := weights[node.Inputs[0]]; weight != nil && slices.Contains(relabellingOps, node.Op) {
			weights[node.Outputs[0]] = weight
		}
		for position, name := range node.Inputs {
			if from, traced := traces[name]; traced {
				usage[from.input] = node.demand(usage[from.input], from, position, weights)
				if next, goesOn := node.follow(from); goesOn && position == 0 {
					traces[node.Outputs[0]] = next
				}
			}
		}
	}
	return usage
}

// follow returns the trace of the node's output, given that of its first input.
func (n *Node) follow(t trace) (_ trace, goesOn bool) {
	switch {
	case slices.Contains(reshapingOps, n.Op):
		t.axes = nil
	case slices.Contains(elementwiseOps, n.Op):
		t.sameValues = false
	case n.Op == "Transpose":
		var axes []int
		for _, axis := range n.ints("perm") {
			if axis < 0 || axis >= int64(len(t.axes)) {
				return t, false
			}
			axes = append(axes, t.axes[axis])
		}
		t.axes = axes
	default:
		return t, slices.Contains(relabellingOps, n.Op)
	}
	return t, true
}

// demand adds what the node needs of its input at position.
func (n *Node) demand(use Usage, t trace, position int, weights map[string]*Weight) Usage {
	if rows := n.indexedRows(position, weights); t.sameValues && rows > 0 && (use.Rows == 0 || rows < use.Rows) {
		use.Rows = rows
	}
	axis, size := n.dictatedSize(len(t.axes), weights)
	if position == 0 && size > 0 && axis >= 0 && axis < len(t.axes) && use.Sizes[t.axes[axis]] == 0 {
		if use.Sizes == nil {
			use.Sizes = map[int]int{}
		}
		use.Sizes[t.axes[axis]] = size
	}
	return use
}

// dictatedSize is the axis of the first input that the node's weight fixes. The
// size is 0 if there is none.
func (n *Node) dictatedSize(rank int, weights map[string]*Weight) (axis, size int) {
	switch n.Op {
	case "Conv", "ConvInteger":
		return 1, n.weightSize(1, 1, weights) * n.intAttribute("group", 1)
	case "QLinearConv":
		return 1, n.weightSize(3, 1, weights) * n.intAttribute("group", 1)
	case "MatMul", "MatMulInteger":
		return rank - 1, n.weightSize(1, -2, weights)
	case "Gemm":
		return 1 - n.intAttribute("transA", 0), n.weightSize(1, n.intAttribute("transB", 0), weights)
	case "LSTM", "GRU", "RNN":
		return 2, n.weightSize(1, 2, weights)
	default:
		return 0, 0
	}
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

func (n *Node) ints(name string) []int64 {
	for _, attribute := range n.Attributes {
		if attribute.Name == name {
			return attribute.Ints
		}
	}
	return nil
}

func (n *Node) intAttribute(name string, fallback int) int {
	if values := n.ints(name); len(values) == 1 {
		return int(values[0])
	}
	return fallback
}
