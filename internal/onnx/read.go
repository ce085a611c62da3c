package onnx

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/tensor"
)

// ErrORTFormat is returned for ONNX Runtime's own file format, which only the
// runtime can describe.
var ErrORTFormat = errors.New("the file is in ONNX Runtime's .ort format")

var errLimit = errors.New("the file is over a limit")

// ReadFile reads a model's structure, without its weights.
func ReadFile(path string) (*Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, fmt.Errorf("%s is a folder, not an ONNX model", path)
	}
	model, err := Read(file, info.Size())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return model, nil
}

// Read is [ReadFile] on size bytes of file.
func Read(file io.ReaderAt, size int64) (*Model, error) {
	d := &decoder{file: file, size: size}
	switch head := d.peek(Span{0, min(size, 64)}); {
	case size == 0:
		return nil, errors.New("the file is empty")
	case len(head) >= 8 && string(head[4:8]) == "ORTM":
		return nil, ErrORTFormat
	case bytes.HasPrefix(head, []byte("version https://git-lfs")):
		return nil, errors.New("the file is a Git LFS pointer, not the model itself; fetch it with `git lfs pull`")
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return nil, errors.New("the file is a zip archive, as PyTorch and Keras save them, not an ONNX model")
	case bytes.HasPrefix(bytes.TrimSpace(head), []byte("<")):
		return nil, errors.New("the file is a web page or XML, not an ONNX model; download the raw file")
	}
	model := d.model(Span{0, size})
	switch {
	case errors.Is(d.err, errLimit):
		return nil, d.err
	case d.err != nil:
		return nil, fmt.Errorf("not an ONNX model, or one that is cut short or damaged: %w", d.err)
	case model.Graph == nil:
		return nil, errors.New("not an ONNX model: the file holds no graph")
	}
	return model, nil
}

func (d *decoder) model(s Span) *Model {
	m := &Model{}
	for f := range d.fields(s) {
		switch f.number {
		case modelIRVersion:
			m.IRVersion = int64(f.value)
		case modelProducer:
			m.Producer = d.text(f)
		case modelProducerVersion:
			m.ProducerVersion = d.text(f)
		case modelDomain:
			m.Domain = d.text(f)
		case modelVersion:
			m.Version = int64(f.value)
		case modelDoc:
			m.Doc = d.text(f)
		case modelGraph:
			// Protobuf merges a message that appears twice, and so does the runtime.
			m.Graph = d.graph(f.Span, cmp.Or(m.Graph, &Graph{}))
		case modelOpset:
			m.Opsets = append(m.Opsets, d.opset(f.Span))
		case modelMetadata:
			m.Metadata = append(m.Metadata, d.entry(f.Span))
		case modelFunction:
			m.Functions = append(m.Functions, d.function(f.Span))
		}
	}
	return m
}

func (d *decoder) opset(s Span) backend.Opset {
	d.countEntry()
	opset := backend.Opset{Domain: DefaultDomain}
	for f := range d.fields(s) {
		switch f.number {
		case opsetDomain:
			opset.Domain = cmp.Or(d.text(f), DefaultDomain)
		case opsetVersion:
			opset.Version = int64(f.value)
		}
	}
	return opset
}

func (d *decoder) entry(s Span) (entry backend.Field) {
	d.countEntry()
	for f := range d.fields(s) {
		switch f.number {
		case entryKey:
			entry.Key = d.text(f)
		case entryValue:
			entry.Value = d.text(f)
		}
	}
	return entry
}

func (d *decoder) graph(s Span, g *Graph) *Graph {
	d.countEntry()
	defer d.descend()()
	for f := range d.fields(s) {
		switch f.number {
		case graphNode:
			g.Nodes = append(g.Nodes, d.node(f.Span))
		case graphName:
			g.Name = d.text(f)
		case graphDoc:
			g.Doc = d.text(f)
		case graphInitializer:
			g.Weights = append(g.Weights, d.weight(f.Span))
		case graphSparseInitializer:
			g.Weights = append(g.Weights, d.sparseWeight(f.Span))
		case graphInput:
			g.Inputs = append(g.Inputs, d.valueInfo(f.Span))
		case graphOutput:
			g.Outputs = append(g.Outputs, d.valueInfo(f.Span))
		case graphValueInfo:
			g.Values = append(g.Values, d.valueInfo(f.Span))
		}
	}
	return g
}

func (d *decoder) function(s Span) Function {
	function := Function{Domain: DefaultDomain, Body: &Graph{}}
	body := function.Body
	d.countEntry()
	for f := range d.fields(s) {
		d.countEntry()
		switch f.number {
		case functionName:
			body.Name = d.text(f)
		case functionDomain:
			function.Domain = cmp.Or(d.text(f), DefaultDomain)
		case functionInput:
			body.Inputs = append(body.Inputs, backend.Spec{Name: d.text(f)})
		case functionOutput:
			body.Outputs = append(body.Outputs, backend.Spec{Name: d.text(f)})
		case functionNode:
			body.Nodes = append(body.Nodes, d.node(f.Span))
		}
	}
	return function
}

func (d *decoder) node(s Span) Node {
	if d.nodes++; d.nodes > maxNodes {
		d.fail("%w: more than %d nodes", errLimit, maxNodes)
	}
	node := Node{Domain: DefaultDomain}
	for f := range d.fields(s) {
		switch f.number {
		case nodeInput:
			node.Inputs = append(node.Inputs, d.text(f))
		case nodeOutput:
			node.Outputs = append(node.Outputs, d.text(f))
		case nodeName:
			node.Name = d.text(f)
		case nodeOp:
			node.Op = d.text(f)
		case nodeDomain:
			node.Domain = cmp.Or(d.text(f), DefaultDomain)
		case nodeAttribute:
			node.Attributes = append(node.Attributes, d.attribute(f.Span))
		}
	}
	return node
}

func (d *decoder) attribute(s Span) (a Attribute) {
	d.countEntry()
	for f := range d.fields(s) {
		switch f.number {
		case attributeName:
			a.Name = d.text(f)
		case attributeType:
			a.Type = AttributeType(f.value)
		case attributeFloat, attributeFloats:
			for v := range d.scalars(f, protowire.Fixed32Type) {
				a.Floats = append(a.Floats, math.Float32frombits(uint32(v)))
			}
		case attributeInt, attributeInts:
			for v := range d.scalars(f, protowire.VarintType) {
				a.Ints = append(a.Ints, int64(v))
			}
		case attributeString, attributeStrings:
			a.Strings = append(a.Strings, d.text(f))
		case attributeTensor, attributeTensors:
			a.Tensors = append(a.Tensors, d.weight(f.Span))
		case attributeSparseTensor, attributeSparseTensors:
			a.Tensors = append(a.Tensors, d.sparseWeight(f.Span))
		case attributeGraph, attributeGraphs:
			a.Graphs = append(a.Graphs, d.graph(f.Span, &Graph{}))
		}
	}
	return a
}

func (d *decoder) valueInfo(s Span) (spec backend.Spec) {
	d.countEntry()
	for f := range d.fields(s) {
		switch f.number {
		case valueInfoName:
			spec.Name = d.text(f)
		case valueInfoType:
			spec.Type = d.valueType(f.Span)
		case valueInfoDoc:
			spec.Doc = d.text(f)
		}
	}
	return spec
}

func (d *decoder) valueType(s Span) (t tensor.Type) {
	d.countEntry()
	defer d.descend()()
	for f := range d.fields(s) {
		switch f.number {
		case typeTensor:
			t = d.tensorType(f.Span)
		case typeSequence:
			t = d.containerType(f.Span, tensor.KindSequence, wrapperTypeElem)
		case typeOptional:
			t = d.containerType(f.Span, tensor.KindOptional, wrapperTypeElem)
		case typeMap:
			t = d.containerType(f.Span, tensor.KindMap, mapTypeValue)
		}
	}
	return t
}

func (d *decoder) containerType(s Span, kind tensor.Kind, elemField protowire.Number) tensor.Type {
	t := tensor.Type{Kind: kind, Elem: &tensor.Type{}}
	for f := range d.fields(s) {
		if f.number == elemField {
			*t.Elem = d.valueType(f.Span)
		} else if kind == tensor.KindMap && f.number == mapTypeKey {
			t.DType = DTypeOf(int64(f.value))
		}
	}
	return t
}

func (d *decoder) tensorType(s Span) tensor.Type {
	t := tensor.Type{Kind: tensor.KindTensor}
	for f := range d.fields(s) {
		switch f.number {
		case tensorTypeElement:
			t.DType = DTypeOf(int64(f.value))
		case tensorTypeShape:
			t.Ranked = true
			for dim := range d.fields(f.Span) {
				if dim.number == shapeDim {
					t.Dims = append(t.Dims, d.dim(dim.Span))
				}
			}
		}
	}
	return t
}

// dim tells an explicit 0, which is literal, from an absent or negative size.
func (d *decoder) dim(s Span) tensor.Dim {
	dim := tensor.Dim{Size: tensor.Dynamic}
	for f := range d.fields(s) {
		switch f.number {
		case dimValue:
			dim = tensor.Dim{Size: max(int(f.value), tensor.Dynamic)}
		case dimParam:
			dim = tensor.Dim{Size: tensor.Dynamic, Name: d.text(f)}
		}
	}
	return dim
}
