package onnx

import (
	"math"
	"strconv"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/tensor"
)

// Marshal returns the bytes of a model that was built in memory. It writes
// neither functions nor sparse weights.
func (m *Model) Marshal() []byte {
	var out message
	out.int(modelIRVersion, m.IRVersion)
	out.text(modelProducer, m.Producer)
	out.text(modelProducerVersion, m.ProducerVersion)
	out.text(modelDomain, m.Domain)
	out.int(modelVersion, m.Version)
	out.text(modelDoc, m.Doc)
	out.bytes(modelGraph, marshalGraph(m.Graph))
	for _, opset := range m.Opsets {
		var entry message
		entry.text(opsetDomain, storedDomain(opset.Domain))
		entry.int(opsetVersion, opset.Version)
		out.bytes(modelOpset, entry)
	}
	for _, field := range m.Metadata {
		out.bytes(modelMetadata, marshalEntry(field.Key, field.Value))
	}
	return out
}

func storedDomain(domain string) string {
	if domain == DefaultDomain {
		return ""
	}
	return domain
}

func marshalEntry(key, value string) (out message) {
	out.text(entryKey, key)
	out.text(entryValue, value)
	return out
}

func marshalGraph(g *Graph) (out message) {
	for _, node := range g.Nodes {
		out.bytes(graphNode, marshalNode(node))
	}
	out.text(graphName, g.Name)
	for _, weight := range g.Weights {
		out.bytes(graphInitializer, marshalWeight(weight))
	}
	out.text(graphDoc, g.Doc)
	for _, spec := range g.Inputs {
		out.bytes(graphInput, marshalSpec(spec))
	}
	for _, spec := range g.Outputs {
		out.bytes(graphOutput, marshalSpec(spec))
	}
	for _, spec := range g.Values {
		out.bytes(graphValueInfo, marshalSpec(spec))
	}
	return out
}

func marshalNode(node Node) (out message) {
	out.texts(nodeInput, node.Inputs)
	out.texts(nodeOutput, node.Outputs)
	out.text(nodeName, node.Name)
	out.text(nodeOp, node.Op)
	for _, attribute := range node.Attributes {
		out.bytes(nodeAttribute, marshalAttribute(attribute))
	}
	out.text(nodeDomain, storedDomain(node.Domain))
	return out
}

func marshalAttribute(a Attribute) (out message) {
	out.text(attributeName, a.Name)
	switch a.Type {
	case AttributeFloat:
		out.fixed32(attributeFloat, math.Float32bits(a.Floats[0]))
	case AttributeInt:
		out.int(attributeInt, a.Ints[0])
	case AttributeString:
		out.texts(attributeString, a.Strings)
	case AttributeTensor:
		out.bytes(attributeTensor, marshalWeight(a.Tensors[0]))
	case AttributeGraph:
		out.bytes(attributeGraph, marshalGraph(a.Graphs[0]))
	case AttributeFloats:
		for _, v := range a.Floats {
			out.fixed32(attributeFloats, math.Float32bits(v))
		}
	case AttributeInts:
		for _, v := range a.Ints {
			out.int(attributeInts, v)
		}
	case AttributeStrings:
		out.texts(attributeStrings, a.Strings)
	}
	out.int(attributeType, int64(a.Type))
	return out
}

func marshalSpec(spec backend.Spec) (out message) {
	out.text(valueInfoName, spec.Name)
	out.bytes(valueInfoType, marshalType(spec.Type))
	out.text(valueInfoDoc, spec.Doc)
	return out
}

func marshalType(t tensor.Type) (out message) {
	var inner message
	switch t.Kind {
	case tensor.KindTensor:
		inner.int(tensorTypeElement, NumberOf(t.DType))
		if t.Ranked {
			inner.bytes(tensorTypeShape, marshalDims(t.Dims))
		}
		out.bytes(typeTensor, inner)
	case tensor.KindSequence:
		inner.bytes(wrapperTypeElem, marshalType(*t.Elem))
		out.bytes(typeSequence, inner)
	case tensor.KindOptional:
		inner.bytes(wrapperTypeElem, marshalType(*t.Elem))
		out.bytes(typeOptional, inner)
	case tensor.KindMap:
		inner.int(mapTypeKey, NumberOf(t.DType))
		inner.bytes(mapTypeValue, marshalType(*t.Elem))
		out.bytes(typeMap, inner)
	case tensor.KindUnknown:
	}
	return out
}

func marshalDims(dims []tensor.Dim) (out message) {
	for _, dim := range dims {
		var entry message
		if dim.IsDynamic() {
			entry.text(dimParam, dim.Name)
		} else {
			entry.int(dimValue, int64(dim.Size))
		}
		out.bytes(shapeDim, entry)
	}
	return out
}

func marshalWeight(w *Weight) (out message) {
	for _, size := range w.Shape {
		out.int(tensorDims, int64(size))
	}
	out.int(tensorDataType, NumberOf(w.DType))
	out.text(tensorName, w.Name)
	switch {
	case w.External != nil:
		out.bytes(tensorExternalData, marshalEntry("location", w.External.Location))
		out.bytes(tensorExternalData, marshalEntry("offset", strconv.FormatInt(w.External.Offset, 10)))
		out.bytes(tensorExternalData, marshalEntry("length", strconv.FormatInt(w.External.Length, 10)))
		out.int(tensorDataLocation, locationExternal)
	case w.DType == tensor.String:
		texts, _ := tensor.View[string](w.Value)
		out.texts(tensorStringData, texts)
	default:
		out.bytes(tensorRawData, w.Value.Bytes())
	}
	return out
}
