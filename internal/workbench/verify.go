package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/tensor"
)

// Verdict is how a case came out.
type Verdict string

// The verdicts.
const (
	Pass    Verdict = "pass"
	Differs Verdict = "differs"
	Refused Verdict = "refused" // it could not be read, loaded or run
)

// CaseResult is a verdict, with its reason.
type CaseResult struct {
	Name    string
	Verdict Verdict
	Detail  string
}

// Verifier runs cases.
type Verifier struct {
	Config    Config
	Options   backend.Options
	Tolerance tensor.Tolerance
}

// Verify reports each case in turn. A case that crashes the worker is refused,
// and the next gets a new one. The error is for what would fail every case.
func (v Verifier) Verify(ctx context.Context, cases []Case, report func(CaseResult)) error {
	e := engine{choice: v.Config.Runtime}
	defer e.stop()
	v.Options.MaxTensorBytes, v.Options.RecordPlacement = v.Config.Limit, cmp.Or(v.Options.Unit, backend.UnitCPU) != backend.UnitCPU
	for _, c := range cases {
		if err := e.start(ctx); err != nil {
			return err
		}
		verdict, err := v.verify(ctx, &e, c)
		if is[*backend.UnitError](err) || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), err)
		}
		result := CaseResult{Name: c.Name, Verdict: verdict}
		if err != nil {
			result.Detail = err.Error()
		}
		report(result)
	}
	return nil
}

// verify's error is the verdict's reason. A pass has one if it proves less than it seems to.
func (v Verifier) verify(ctx context.Context, e *engine, c Case) (Verdict, error) {
	if c.model == "" {
		return Refused, errors.New("the folder has test data but no model")
	}
	model, err := describe(ctx, c.model, e)
	if err != nil {
		return Refused, err
	}
	session, err := e.process.Open(ctx, c.model, v.Options)
	if err != nil {
		return Refused, model.explain(err, e.process.Info())
	}
	defer session.Close()
	var caveat error
	for _, dataSet := range c.dataSets {
		verdict, err := v.verifyDataSet(ctx, session, model, dataSet)
		if verdict != Pass {
			return verdict, fmt.Errorf("%s: %w", filepath.Base(dataSet), err)
		}
		caveat = cmp.Or(caveat, err)
	}
	return Pass, caveat
}

func (v Verifier) verifyDataSet(ctx context.Context, session backend.Session, model *Model, folder string) (Verdict, error) {
	inputs, err := readDataFiles(folder, "input", model.Inputs, v.Config.Limit)
	if err != nil {
		return Refused, err
	}
	expected, err := readDataFiles(folder, "output", model.Outputs, v.Config.Limit)
	if err != nil {
		return Refused, err
	}
	if len(expected) == 0 {
		return Refused, errors.New("there is no output_0.pb to compare with")
	}
	result, err := session.Run(ctx, backend.Request{Inputs: inputs, Outputs: namesOf(expected)})
	if err != nil {
		return Refused, err
	}
	for i, want := range expected {
		if err := v.Tolerance.Match(result.Outputs[i].Value, want.Value); err != nil {
			return Differs, fmt.Errorf("output %s: %w", want.Name, err)
		}
	}
	if run := (Run{Unit: v.Options.Unit, Placement: countByProvider(result.Placement)}); run.FellBack() {
		return Pass, fmt.Errorf("unit %s took no node, so it ran on the CPU", run.Unit)
	}
	if len(expected) < len(model.Outputs) {
		return Pass, fmt.Errorf("only %d of the %d outputs have expected values", len(expected), len(model.Outputs))
	}
	return Pass, nil
}
