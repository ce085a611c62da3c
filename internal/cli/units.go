package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/workbench"
)

func (p *Program) unitsCommand() *cobra.Command {
	var choice string
	command := &cobra.Command{
		Use:   "units [MODEL]",
		Short: "List the compute units, and why one is unavailable",
		Long: `Start each compute unit, and list those that work. With a MODEL, list the units
for that model's format.`,
		Example: `  tensorscope units
  tensorscope units --runtime ~/venv/lib/python3.12/site-packages/onnxruntime/capi`,
		Args:              takes("at most one MODEL", 0, 1),
		ValidArgsFunction: completeModel,
	}
	addRuntimeFlag(command, &choice)
	return p.action(command, func(ctx context.Context, args []string) error {
		for _, path := range args {
			if _, err := workbench.Describe(ctx, path, choice); err != nil {
				return err
			}
		}
		runtime, units, err := workbench.Units(ctx, choice)
		if err != nil {
			return err
		}
		if p.json {
			document := unitsJSON{Runtime: runtime.String()}
			for _, unit := range units {
				document.Units = append(document.Units, unitJSON{unit.Unit, unit.Available, unit.Reason, append([]string{}, unit.Providers...)})
			}
			return p.printJSON(document)
		}
		page := p.newPage()
		page.row(runtime.String() + " at " + runtime.Path)
		page.row()
		for _, unit := range units {
			if unit.Available {
				page.row(string(unit.Unit), "available", strings.Join(append(unit.Providers, "CPU"), ", then "))
			} else {
				page.row(string(unit.Unit), "unavailable", unit.Reason)
			}
		}
		return page.flush()
	})
}

type unitsJSON struct {
	Runtime string     `json:"runtime"`
	Units   []unitJSON `json:"units"`
}

type unitJSON struct {
	Name      backend.Unit `json:"name"`
	Available bool         `json:"available"`
	Reason    string       `json:"reason"`
	Providers []string     `json:"providers"`
}
