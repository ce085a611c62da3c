package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/tensor"
	"github.com/tensorscope/tensorscope/tensorfmt"
)

// Case is a folder in ONNX's test layout: a model, and beside it folders named
// test_data_set_N that hold input_N.pb and output_N.pb.
type Case struct {
	Name     string
	Folder   string
	model    string
	dataSets []string
}

// FindCases returns the cases at or under root, named by their path from it.
func FindCases(root string) ([]Case, error) {
	if _, err := os.Stat(root); errors.Is(err, fs.ErrNotExist) {
		return nil, advise(err, "the folder %s does not exist", root)
	}
	var cases []Case
	folder := os.DirFS(root)
	err := fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		entries, err := fs.ReadDir(folder, path)
		c := Case{Name: path, Folder: filepath.Join(root, path)}
		for _, entry := range entries {
			switch name, full := strings.ToLower(entry.Name()), filepath.Join(c.Folder, entry.Name()); {
			case strings.HasPrefix(name, "test_data_set_"):
				c.dataSets = append(c.dataSets, full)
			case name == "model.onnx" || c.model == "" && !strings.HasPrefix(name, ".") && slices.Contains(ModelExtensions(), filepath.Ext(name)):
				c.model = full
			}
		}
		if path == "." {
			absolute, _ := filepath.Abs(root)
			c.Name = filepath.Base(absolute)
		}
		if len(c.dataSets) > 0 {
			cases = append(cases, c)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", root, err)
	}
	if len(cases) == 0 {
		return nil, fmt.Errorf("%s holds no test case: a folder with model.onnx and test_data_set_0", root)
	}
	return cases, nil
}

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
	v.Options.MaxTensorBytes = v.Config.Limit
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
	for _, dataSet := range c.dataSets {
		if verdict, err := v.verifyDataSet(ctx, session, model, dataSet); err != nil {
			return verdict, fmt.Errorf("%s: %w", filepath.Base(dataSet), err)
		}
	}
	return Pass, nil
}

func (v Verifier) verifyDataSet(ctx context.Context, session backend.Session, model *Model, folder string) (Verdict, error) {
	inputs, err := v.readValues(folder, "input", model.Inputs)
	if err != nil {
		return Refused, err
	}
	expected, err := v.readValues(folder, "output", model.Outputs)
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
	return Pass, nil
}

// readValues gives each file to the spec that it names, or else to the one at its number.
func (v Verifier) readValues(folder, prefix string, specs []backend.Spec) ([]tensor.Named, error) {
	var values []tensor.Named
	for i, spec := range specs {
		path := filepath.Join(folder, fmt.Sprintf("%s_%d.pb", prefix, i))
		read, err := tensorfmt.ReadFile(path, tensorfmt.ReadOptions{Kind: spec.Type.Kind, Limit: v.Config.Limit})
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(specs, func(s backend.Spec) bool { return s.Name == read[0].Name }) {
			read[0].Name = spec.Name
		}
		values = append(values, read[0])
	}
	return values, nil
}
