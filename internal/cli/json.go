package cli

import (
	"encoding/json"
	"math"
	"strconv"
	"time"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/tensor"
)

// maxListedValues is the most elements that a tensor's JSON lists.
const maxListedValues = 1024

func (p *Program) printJSON(document any) error {
	encoder := json.NewEncoder(p.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}

type failureJSON struct {
	Error errorJSON `json:"error"`
}

type errorJSON struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

var null = json.RawMessage("null")

func stringJSON(text string) json.RawMessage {
	quoted, _ := json.Marshal(text) // any string can be encoded
	return quoted
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

type specJSON struct {
	Name string `json:"name"`
	typeJSON
	Optional bool `json:"optional"`
	// ONNX declares neither ranges nor enumerated shapes, so they are null.
	Ranges           [][2]int `json:"ranges"`
	EnumeratedShapes [][]int  `json:"enumerated_shapes"`
	Doc              string   `json:"doc,omitempty"`
	// Output is set for a state: the output that gives its next value.
	Output string `json:"output,omitempty"`
}

// typeJSON gives a sequence or map the dtype of the tensors within it.
type typeJSON struct {
	Kind     string            `json:"kind"`
	DType    string            `json:"dtype"`
	Shape    []json.RawMessage `json:"shape"`
	KeyDType string            `json:"key_dtype,omitempty"`
	Element  *typeJSON         `json:"element,omitempty"`
}

func specsJSON(specs []backend.Spec) []specJSON {
	list := []specJSON{}
	for _, spec := range specs {
		list = append(list, newSpecJSON(spec))
	}
	return list
}

func newSpecJSON(spec backend.Spec) specJSON {
	return specJSON{Name: spec.Name, typeJSON: newTypeJSON(spec.Content()), Optional: spec.Optional(), Doc: spec.Doc}
}

func newTypeJSON(t tensor.Type) typeJSON {
	j := typeJSON{Kind: t.Kind.String(), DType: t.DType.String()}
	if t.Kind == tensor.KindMap {
		j.KeyDType = j.DType
	}
	if t.Elem != nil {
		j.Element = new(newTypeJSON(*t.Elem))
		j.DType = j.Element.DType
	}
	if t.Ranked {
		j.Shape = []json.RawMessage{}
	}
	for _, dim := range t.Dims {
		switch {
		case !dim.IsDynamic():
			j.Shape = append(j.Shape, json.RawMessage(strconv.Itoa(dim.Size)))
		case dim.Name != "":
			j.Shape = append(j.Shape, stringJSON(dim.Name))
		default:
			j.Shape = append(j.Shape, null)
		}
	}
	return j
}

type valueJSON struct {
	Name string `json:"name"`
	*tensorJSON
	Items   []valueJSON                `json:"items,omitzero"`
	Entries map[string]json.RawMessage `json:"entries,omitzero"`
	Absent  bool                       `json:"absent,omitempty"`
}

type tensorJSON struct {
	DType  string            `json:"dtype"`
	Shape  []int             `json:"shape"`
	Min    json.RawMessage   `json:"min"`
	Max    json.RawMessage   `json:"max"`
	Mean   *float64          `json:"mean"`
	NaN    int               `json:"nan"`
	Inf    int               `json:"inf"`
	Values []json.RawMessage `json:"values,omitzero"`
}

func newValueJSON(name string, value tensor.Value) valueJSON {
	j := valueJSON{Name: name}
	switch v := tensor.Unwrap(value).(type) {
	case *tensor.Tensor:
		j.tensorJSON = newTensorJSON(v)
	case tensor.Sequence:
		j.Items = []valueJSON{}
		for i, item := range v {
			j.Items = append(j.Items, newValueJSON(name+"["+strconv.Itoa(i)+"]", item))
		}
	case tensor.Map:
		j.Entries = map[string]json.RawMessage{}
		for i := range v.Keys.Len() {
			j.Entries[v.Keys.Text(i)] = elementJSON(v.Values, i)
		}
	default:
		j.Absent = true
	}
	return j
}

func newTensorJSON(t *tensor.Tensor) *tensorJSON {
	stats := t.Stats()
	j := &tensorJSON{DType: t.DType().String(), Shape: t.Shape(), NaN: stats.NaN, Inf: stats.Inf}
	if stats.Finite > 0 {
		j.Min, j.Max, j.Mean = json.RawMessage(t.NumberText(stats.MinAt)), json.RawMessage(t.NumberText(stats.MaxAt)), &stats.Mean
	}
	if t.Len() <= maxListedValues {
		j.Values = make([]json.RawMessage, t.Len())
		for i := range j.Values {
			j.Values[i] = elementJSON(t, i)
		}
	}
	return j
}

// elementJSON writes numbers as their own text, so that none goes through a float64.
func elementJSON(t *tensor.Tensor, i int) json.RawMessage {
	if v := t.Float(i); math.IsNaN(v) || math.IsInf(v, 0) || t.DType().IsComplex() {
		return stringJSON(t.Text(i))
	}
	return json.RawMessage(t.Text(i))
}
