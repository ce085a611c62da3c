package cli

import (
	"cmp"
	"context"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/tensorscope/tensorscope/internal/workbench"
	"github.com/tensorscope/tensorscope/locate"
)

func (p *Program) runtimeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "runtime list|install|use",
		Short: "List, install and choose ONNX Runtime libraries",
		Long: `ONNX Runtime is searched for in this order: ` + locate.EnvVar + ` (a file or a folder),
the choice saved by 'runtime use', those put in place by 'runtime install', the copy
packaged with the app, and the system's library path.`,
		Example: `  tensorscope runtime install
  tensorscope runtime list`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return usagef("runtime needs one of list, install and use") },
	}
	command.AddCommand(p.listCommand(), p.installCommand(), p.useCommand())
	return command
}

func (p *Program) listCommand() *cobra.Command {
	return p.action(&cobra.Command{
		Use:     "list",
		Short:   "List the runtimes on this machine, the active Python environment's too",
		Example: "  tensorscope runtime list --json",
		Args:    takes("no argument", 0, 0),
	}, func(ctx context.Context, _ []string) error { return p.listRuntimes(ctx) })
}

func (p *Program) installCommand() *cobra.Command {
	var options locate.InstallOptions
	command := &cobra.Command{
		Use:   "install",
		Short: "Install ONNX Runtime " + locate.PinnedVersion() + " for this user",
		Long: `Install ONNX Runtime ` + locate.PinnedVersion() + ` in the user's data folder, from Microsoft's npm package or
else its GitHub release, checked against a hash. Nothing else uses the network.`,
		Example: `  tensorscope runtime install
  tensorscope runtime install --from onnxruntime-linux-x64-gpu_cuda13-1.30.0.tgz`,
		Args: takes("no argument", 0, 0),
	}
	command.Flags().StringVar(&options.From, "from", "", "install from this `FILE` instead: a .tgz, .zip, .nupkg or .whl, or the library")
	return p.action(command, func(ctx context.Context, _ []string) error {
		var step string
		var current bar
		options.Progress = func(progress locate.Progress) {
			if progress.Step != step {
				current.clear()
				step, current = progress.Step, p.newBar(progress.Total, progress.Step, progressbar.OptionShowBytes(true))
				if current.drawn == nil {
					p.note("%s…", step)
				}
			}
			current.set(progress.Done)
		}
		installed, err := locate.Install(ctx, workbench.Probe, options)
		current.clear()
		if err != nil {
			return err
		}
		p.note("%v is installed at %s", installed, installed.Path)
		return p.listRuntimes(ctx)
	})
}

func (p *Program) useCommand() *cobra.Command {
	return p.action(&cobra.Command{
		Use:   "use PATH|VERSION|auto",
		Short: "Choose the runtime to use from now on",
		Long: `Save a choice of runtime: its library, its folder, or a version from 'runtime list'.
'auto' forgets the choice. ` + locate.EnvVar + ` and --runtime still come first.`,
		Example: `  tensorscope runtime use 1.30.0
  tensorscope runtime use /opt/onnxruntime-gpu/lib
  tensorscope runtime use auto`,
		Args: takes("a PATH, a VERSION or auto", 1, 1),
	}, func(ctx context.Context, args []string) (err error) {
		var chosen locate.Runtime
		if args[0] != "auto" {
			chosen, err = locate.Resolve(ctx, workbench.Probe, args[0])
		}
		if err == nil {
			err = locate.Use(chosen.Path)
		}
		if err != nil {
			return err
		}
		return p.listRuntimes(ctx)
	})
}

type runtimesJSON struct {
	Runtimes []runtimeJSON `json:"runtimes"`
}

type runtimeJSON struct {
	Path    string        `json:"path"`
	Version string        `json:"version"`
	Source  locate.Source `json:"source"`
	Active  bool          `json:"active"`
	Problem string        `json:"problem,omitempty"`
}

func (p *Program) listRuntimes(ctx context.Context) error {
	runtimes, err := locate.List(ctx, workbench.Probe)
	if err != nil {
		return err
	}
	if p.json {
		document := runtimesJSON{Runtimes: []runtimeJSON{}}
		for _, runtime := range runtimes {
			document.Runtimes = append(document.Runtimes, runtimeJSON(runtime))
		}
		return p.printJSON(document)
	}
	page := p.newPage()
	if len(runtimes) == 0 {
		page.row("No ONNX Runtime was found. Install one with 'tensorscope runtime install'.")
	}
	for _, runtime := range runtimes {
		mark := " "
		if runtime.Active {
			mark = "*"
		}
		page.row(mark+" "+cmp.Or(runtime.Version, "unusable"), string(runtime.Source), runtime.Path, runtime.Problem)
	}
	return page.flush()
}
