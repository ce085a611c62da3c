package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/workbench"
)

func (p *Program) inspectCommand() *cobra.Command {
	var runtime string
	command := &cobra.Command{
		Use:   "inspect MODEL",
		Short: "Show a model's specs and metadata",
		Long: `Show a model's inputs, outputs, states, metadata and ops. No weights are read,
and only a .ort file needs a runtime.`,
		Example: `  tensorscope inspect model.onnx
  tensorscope inspect model.onnx --json | jq '.inputs[].shape'`,
		Args:              takes("one MODEL", 1, 1),
		ValidArgsFunction: completeModel,
	}
	addRuntimeFlag(command, &runtime)
	return p.action(command, func(ctx context.Context, args []string) error {
		model, err := workbench.Describe(ctx, args[0], runtime)
		if err != nil {
			return err
		}
		for _, warning := range model.Warnings {
			p.note("warning: %s", warning)
		}
		if p.json {
			return p.printJSON(newInspectJSON(model))
		}
		return p.printModel(model)
	})
}

type inspectJSON struct {
	Format    backend.Format `json:"format"`
	Inputs    []specJSON     `json:"inputs"`
	Outputs   []specJSON     `json:"outputs"`
	States    []specJSON     `json:"states"`
	Functions []string       `json:"functions"`
	// The counts are null for a file that only the runtime can read.
	Nodes      *int              `json:"nodes"`
	Parameters *int64            `json:"parameters"`
	Metadata   map[string]string `json:"metadata"`
	Properties map[string]string `json:"properties"`
	Opsets     map[string]int64  `json:"opsets"`
	Ops        map[string]int    `json:"ops"`
	SizeBytes  int64             `json:"size_bytes"`
	Warnings   []string          `json:"warnings"`
}

func newInspectJSON(model *workbench.Model) inspectJSON {
	j := inspectJSON{
		Format: model.Format, Inputs: specsJSON(model.Inputs), Outputs: specsJSON(model.Outputs),
		States: []specJSON{}, Functions: []string{},
		Metadata: fieldsJSON(model.Metadata), Properties: fieldsJSON(model.Properties),
		Opsets: map[string]int64{}, Ops: map[string]int{},
		SizeBytes: model.Size, Warnings: append([]string{}, model.Warnings...),
	}
	if !model.Opaque {
		j.Nodes, j.Parameters = new(model.Nodes()), &model.Parameters
	}
	for _, pair := range model.States {
		state := newSpecJSON(pair.Input)
		state.Output = pair.Output
		j.States = append(j.States, state)
	}
	for _, opset := range model.Opsets {
		j.Opsets[opset.Domain] = opset.Version
	}
	for _, op := range model.Ops {
		j.Ops[workbench.OpName(op)] = op.Count
	}
	return j
}

func fieldsJSON(fields []backend.Field) map[string]string {
	j := map[string]string{}
	for _, field := range fields {
		j[field.Key] = field.Value
	}
	return j
}

func (p *Program) printModel(model *workbench.Model) error {
	const longestField = 200
	page := p.newPage()
	summary := []string{model.Name(), model.Kind(), humanize.Bytes(uint64(model.Size))}
	if !model.Opaque {
		summary = append(summary, counted(int64(model.Nodes()), "node"), counted(model.Parameters, "parameter"))
	}
	page.row(strings.Join(summary, " · "))

	page.specs("Inputs", model.Inputs)
	page.specs("Outputs", model.Outputs)
	if len(model.States) > 0 {
		page.heading("States (paired by name and shape)")
	}
	for _, pair := range model.States {
		page.row("", pair.Output, "→ "+pair.Input.Name)
	}
	page.heading("Model")
	for _, field := range model.Fields() {
		page.row("", field.Key, shorten(field.Value, longestField))
	}
	if len(model.Ops) > 0 {
		page.heading("Ops")
	}
	for _, op := range model.Ops {
		page.row("", workbench.OpName(op), fmt.Sprint(op.Count))
	}
	return page.flush()
}

func (p page) specs(title string, specs []backend.Spec) {
	p.heading(title)
	if len(specs) == 0 {
		p.row("", "none")
	}
	for _, spec := range specs {
		p.row("", spec.Name, spec.Type.String())
	}
}

func counted(n int64, noun string) string {
	return humanize.Comma(n) + " " + english.PluralWord(int(n), noun, "")
}
