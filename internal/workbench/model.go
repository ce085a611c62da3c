package workbench

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/onnx"
)

// ModelExtensions returns the endings that model files usually have.
func ModelExtensions() []string { return []string{".onnx", ".ort"} }

// Model is what is known of a model without running it. It does not change.
type Model struct {
	*backend.Description
	// Path is as the user gave it, with links unresolved.
	Path string
	// Size is in bytes, external weights included.
	Size   int64
	States []StatePair
	// Opaque marks a file that only the runtime can read, so its ops are unknown.
	Opaque bool
	// Warnings say what stands in the way of a run.
	Warnings []string

	irVersion int64
	usage     map[string]onnx.Usage
	axes      map[string]dimUse
}

// Describe reads the model at path. Only a .ort file needs a runtime for that,
// which runtimeChoice names as in [Config].
func Describe(ctx context.Context, path, runtimeChoice string) (*Model, error) {
	e := engine{choice: runtimeChoice}
	defer e.stop()
	return describe(ctx, path, &e)
}

func describe(ctx context.Context, path string, e *engine) (*Model, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, advise(err, "the file %s does not exist", path)
	} else if err != nil {
		return nil, err
	}
	m := &Model{Path: path, Size: info.Size()}
	file, err := onnx.ReadFile(path)
	switch {
	case errors.Is(err, onnx.ErrORTFormat):
		m.Opaque = true
		if m.Description, err = describeByRuntime(ctx, path, e); err != nil {
			return nil, fmt.Errorf("%s is in the .ort format, which only ONNX Runtime can read: %w", path, err)
		}
	case err != nil:
		return nil, err
	default:
		m.fill(file)
	}
	m.States = findStates(m.Description)
	m.axes = m.classifyAxes()
	return m, nil
}

func (m *Model) fill(file *onnx.Model) {
	m.Description, m.irVersion = file.Describe(), file.IRVersion
	m.usage = file.InputUsage()
	weights, err := file.CheckWeightFiles(m.Path)
	if m.Size += weights; err != nil {
		m.Warnings = append(m.Warnings, err.Error())
	}
	if domains := file.ForeignDomains(); len(domains) > 0 {
		m.Warnings = append(m.Warnings, fmt.Sprintf("the model uses ops of %s, which need a custom-op library", strings.Join(domains, ", ")))
	}
}

func describeByRuntime(ctx context.Context, path string, e *engine) (*backend.Description, error) {
	if err := e.start(ctx); err != nil {
		return nil, err
	}
	session, err := e.process.Open(ctx, path, backend.Options{})
	if err != nil {
		return nil, err
	}
	return session.Description(), session.Close()
}

// Name returns the file's name.
func (m *Model) Name() string { return filepath.Base(m.Path) }

// Opset returns the version of a domain's ops that the model uses, or 0.
func (m *Model) Opset(domain string) int64 {
	for _, opset := range m.Opsets {
		if opset.Domain == domain {
			return opset.Version
		}
	}
	return 0
}

// Kind gives "ONNX · opset 9".
func (m *Model) Kind() string {
	switch version := m.Opset(onnx.DefaultDomain); {
	case version > 0:
		return fmt.Sprintf("ONNX · opset %d", version)
	case m.Opaque:
		return "ONNX Runtime format"
	default:
		return "ONNX"
	}
}

// Fields returns the properties, the opsets and the metadata, for people to read.
func (m *Model) Fields() []backend.Field {
	var fields []backend.Field
	for _, property := range m.Properties {
		label := strings.NewReplacer("ir_", "IR ", "_", " ").Replace(property.Key)
		fields = append(fields, backend.Field{Key: strings.ToUpper(label[:1]) + label[1:], Value: property.Value})
	}
	var opsets []string
	for _, opset := range m.Opsets {
		opsets = append(opsets, fmt.Sprintf("%s %d", opset.Domain, opset.Version))
	}
	if opsets != nil {
		fields = append(fields, backend.Field{Key: "Opsets", Value: strings.Join(opsets, ", ")})
	}
	return append(fields, m.Metadata...)
}

// OpName gives an op with its domain, unless that is ONNX's own.
func OpName(op backend.OpCount) string {
	if op.Domain == onnx.DefaultDomain {
		return op.Op
	}
	return op.Domain + ":" + op.Op
}
