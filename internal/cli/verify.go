package cli

import (
	"context"
	"fmt"
	"math"
	"path"
	"path/filepath"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/tensorscope/tensorscope/internal/workbench"
	"github.com/tensorscope/tensorscope/tensor"
)

func (p *Program) verifyCommand() *cobra.Command {
	verifier := workbench.Verifier{Tolerance: tensor.Tolerance{Rel: 1e-3, Abs: 1e-5}}
	command := &cobra.Command{
		Use:   "verify DIR...",
		Short: "Run the cases in ONNX's test layout found under each DIR",
		Long: `Run every case under each DIR. A case is a folder with model.onnx and folders
test_data_set_N of input_N.pb and output_N.pb.

An element matches when |got - expected| <= atol + rtol*|expected|, and NaN matches
NaN. The exit status is 3 if any case did not pass.`,
		Example: `  tensorscope verify onnx/backend/test/data/node
  tensorscope verify cases --unit gpu --atol 1e-3 --json`,
		Args:              takes("a DIR", 1, math.MaxInt),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
	}
	addSessionFlags(command, &verifier.Config, &verifier.Options)
	addToleranceFlag(command, "rtol", "relative tolerance", &verifier.Tolerance.Rel)
	addToleranceFlag(command, "atol", "absolute tolerance", &verifier.Tolerance.Abs)
	return p.action(command, func(ctx context.Context, roots []string) error { return p.verify(ctx, verifier, roots) })
}

type verifyJSON struct {
	Passed int        `json:"passed"`
	Failed int        `json:"failed"`
	Cases  []caseJSON `json:"cases"`
}

type caseJSON struct {
	Name   string            `json:"name"`
	Result workbench.Verdict `json:"result"`
	Detail string            `json:"detail"`
}

func (p *Program) verify(ctx context.Context, verifier workbench.Verifier, roots []string) error {
	cases, err := findCases(roots)
	if err != nil {
		return err
	}
	bar := p.newBar(int64(len(cases)), "Verifying", progressbar.OptionShowCount())
	var report verifyJSON
	err = verifier.Verify(ctx, cases, func(result workbench.CaseResult) {
		report.Cases = append(report.Cases, caseJSON{result.Name, result.Verdict, result.Detail})
		if result.Verdict == workbench.Pass {
			report.Passed++
		} else {
			report.Failed++
		}
		bar.set(int64(len(report.Cases)))
	})
	bar.clear()
	if err == nil {
		err = p.printVerified(report)
	}
	if err == nil && report.Failed > 0 {
		return errDiffers
	}
	return err
}

// findCases puts the root before each name where several roots could share one.
func findCases(roots []string) ([]workbench.Case, error) {
	var all []workbench.Case
	for _, root := range roots {
		cases, err := workbench.FindCases(root)
		if err != nil {
			return nil, err
		}
		for _, c := range cases {
			if len(roots) > 1 && c.Folder != filepath.Clean(root) {
				c.Name = path.Join(filepath.ToSlash(root), c.Name)
			}
			all = append(all, c)
		}
	}
	return all, nil
}

func (p *Program) printVerified(report verifyJSON) error {
	if p.json {
		return p.printJSON(report)
	}
	page := p.newPage()
	for _, c := range report.Cases {
		if c.Detail != "" {
			page.row(string(c.Result), c.Name+": "+c.Detail)
		}
	}
	page.row(fmt.Sprintf("%d of %d cases passed", report.Passed, len(report.Cases)))
	return page.flush()
}
