package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/workbench"
	"github.com/tensorscope/tensorscope/tensorfmt"
)

type runFlags struct {
	config  workbench.Config
	request workbench.RunRequest
	inputs  inputFlags
	save    string
}

func (p *Program) runCommand() *cobra.Command {
	var flags runFlags
	command := &cobra.Command{
		Use:   "run MODEL",
		Short: "Predict, and print or save the outputs",
		Long: `Run a model once. Inputs that are not given get proposed values, and stderr says so.

The SOURCE of an input is one of:
  FILE                  .npy, .npz or ONNX .pb
  [[1, 2], [3, 4]]      a JSON literal
  zeros, ones, fill:V   a constant
  random, range         seeded random values, or 0, 1, 2, ...
  omit                  nothing, for an optional input
NAME= may be left out for the only input, or for a .npz that holds inputs by name.`,
		Example: `  tensorscope run model.onnx
  tensorscope run model.onnx --input digit.npy --save outputs.npz
  tensorscope run model.onnx --input 'ids=[[1, 15043, 3186]]' --output logits --json
  tensorscope run model.onnx --dim height=480 --dim width=640 --unit gpu`,
		Args:              takes("one MODEL", 1, 1),
		ValidArgsFunction: completeModel,
	}
	flags.inputs.add(command)
	addSessionFlags(command, &flags.config, &flags.request.Options)
	command.Flags().Uint64Var(&flags.config.Seed, "seed", 0, "seed `N` of random values")
	command.Flags().StringArrayVar(&flags.request.Outputs, "output", nil, "fetch only the output of this `NAME`; may repeat")
	command.Flags().StringVar(&flags.save, "save", "", "write the outputs to a `FILE`: .npz for all, .npy or .pb for one")
	completeWith(command, "output", completeNames("", outputNames))
	return p.action(command, func(ctx context.Context, args []string) error { return p.run(ctx, args[0], flags) })
}

func (p *Program) run(ctx context.Context, path string, flags runFlags) error {
	bench, err := workbench.Open(ctx, path, flags.config)
	if err != nil {
		return err
	}
	defer bench.Close()
	if flags.save != "" {
		if err := tensorfmt.CheckWritable(flags.save, cmp.Or(len(flags.request.Outputs), len(bench.Model.Outputs))); err != nil {
			return usagef("--save: %w", err)
		}
		if _, err := os.Stat(filepath.Dir(flags.save)); err != nil {
			return fmt.Errorf("the folder to save %s in cannot be used: %w", flags.save, err)
		}
	}
	if err := bench.Change(func(in *workbench.Inputs) (*workbench.Inputs, error) {
		return p.apply(flags.inputs, flags.config.Seed, in)
	}); err != nil {
		return err
	}

	run, err := bench.Run(ctx, flags.request)
	p.noteProposed(bench.Inputs())
	if err != nil {
		return err
	}
	if run.Runtime.Problem != "" {
		p.note("warning: %s", run.Runtime.Problem)
	}
	if run.Resized {
		p.note("the first sizes proposed failed, and these worked: %s", run.Inputs.GuessedDims())
	}
	if run.FellBack() {
		p.note("warning: unit %s took no node, so the whole model ran on the CPU", run.Unit)
	}
	if flags.save != "" {
		if err := tensorfmt.WriteFile(flags.save, run.Outputs); err != nil {
			return err
		}
		p.note("saved %s", flags.save)
	}
	if p.json {
		return p.printJSON(newRunJSON(bench.Model, run))
	}
	return p.printRun(run)
}

func (p *Program) noteProposed(inputs *workbench.Inputs) {
	const most = 8
	proposed := inputs.Proposed()
	for _, input := range proposed[:min(len(proposed), most)] {
		p.note("input %s was not given, so it is proposed: %v, %v", input.Spec.Name, input.Source, input.Shape)
	}
	if len(proposed) > most {
		p.note("%d more inputs were not given, so they are proposed", len(proposed)-most)
	}
}

type runJSON struct {
	Unit           backend.Unit   `json:"unit"`
	Runtime        string         `json:"runtime"`
	RuntimePath    string         `json:"runtime_path"`
	Translated     bool           `json:"translated"`
	ProposedInputs []string       `json:"proposed_inputs"`
	Dims           map[string]int `json:"dims"`
	Outputs        []valueJSON    `json:"outputs"`
	States         []valueJSON    `json:"states"`
	LoadMS         float64        `json:"load_ms"`
	RunMS          float64        `json:"run_ms"`
	Placement      map[string]int `json:"placement"`
}

func newRunJSON(model *workbench.Model, run *workbench.Run) runJSON {
	j := runJSON{
		Unit: run.Unit, Runtime: run.Runtime.String(), RuntimePath: run.Runtime.Path,
		ProposedInputs: []string{}, Dims: map[string]int{}, Outputs: []valueJSON{}, States: []valueJSON{},
		LoadMS: milliseconds(run.Load), RunMS: milliseconds(run.Elapsed), Placement: run.Placement,
	}
	for _, input := range run.Inputs.Proposed() {
		j.ProposedInputs = append(j.ProposedInputs, input.Spec.Name)
	}
	for _, dim := range run.Inputs.Dims {
		j.Dims[dim.Name] = dim.Size
	}
	for _, output := range run.Outputs {
		j.Outputs = append(j.Outputs, newValueJSON(output.Name, output.Value))
	}
	for _, pair := range model.States {
		if at := slices.IndexFunc(j.Outputs, func(v valueJSON) bool { return v.Name == pair.Output }); at >= 0 {
			state := j.Outputs[at]
			state.Name = pair.Input.Name
			j.States = append(j.States, state)
		}
	}
	return j
}
