// Package cli is the command line: flags in, text or JSON out, and an exit status.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/workbench"
)

// Exit statuses.
const (
	exitDone = iota
	exitFailed
	exitUsage
	exitDiffers
)

// errDiffers ends a command that has already said what differs.
var errDiffers = errors.New("found a difference")

// usageError is a fault in the command line itself.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Program is the command line's surroundings.
type Program struct {
	Stdout, Stderr io.Writer
	// OpenWindow shows the models at paths, and returns when the user quits.
	OpenWindow func(paths []string) error

	json bool
	// started is set once cobra has accepted the arguments.
	started bool
}

// Main runs the command in args, and returns the exit status.
func (p *Program) Main(args []string) int {
	root := p.rootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteC()
	if err == nil {
		return exitDone
	}
	if errors.Is(err, errDiffers) {
		return exitDiffers
	}

	status, kind, message := exitFailed, string(workbench.KindOf(err)), err.Error()
	if _, misused := errors.AsType[usageError](err); misused || !p.started {
		status, kind = exitUsage, "usage"
		// Parsing may have stopped before it reached the flag.
		p.json = p.json || slices.Contains(args, "--json")
	}
	notFound, _ := errors.AsType[*backend.NotFoundError](err)
	switch {
	case status == exitUsage:
		message += fmt.Sprintf("\nSee '%s --help'.", command.CommandPath())
	case kind == string(workbench.KindLimit):
		message += "; --max-tensor-bytes raises it"
	// With one place tried, it was the user's own choice that failed.
	case notFound != nil && len(notFound.Tried) > 1:
		message += "\nInstall one with 'tensorscope runtime install'."
	}
	fmt.Fprintln(p.Stderr, "tensorscope:", plainLines(message))
	if p.json {
		_ = p.printJSON(failureJSON{errorJSON{kind, err.Error()}}) // the status reports the failure
	}
	return status
}

func (p *Program) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "tensorscope [MODEL...]",
		Short: "Open, inspect and run ONNX models",
		Long: `Tensorscope opens ONNX models, shows what they take and give, and runs them.
With no command it opens a window for each MODEL.

Exit status: 0 done, 1 failed, 2 wrong usage, 3 found a difference.`,
		Example: `  tensorscope model.onnx
  tensorscope inspect model.onnx
  tensorscope run model.onnx --input image=digit.npy --unit gpu`,
		Args:                       cobra.ArbitraryArgs,
		ValidArgsFunction:          completeModel,
		SilenceErrors:              true,
		SilenceUsage:               true,
		SuggestionsMinimumDistance: 2,
		RunE:                       p.openWindow,
	}
	root.SetOut(p.Stdout)
	root.SetErr(p.Stderr)
	root.AddCommand(p.inspectCommand(), p.runCommand(), p.verifyCommand(), p.unitsCommand(), p.runtimeCommand())
	return root
}

func (p *Program) openWindow(root *cobra.Command, paths []string) error {
	p.started = true
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil || filepath.Ext(path) != "" {
			continue
		}
		if similar := root.SuggestionsFor(path); len(similar) > 0 {
			return usagef("%q is neither a command nor a file; did you mean %s?", path, strings.Join(similar, " or "))
		}
		return usagef("%q is neither a command nor a file", path)
	}
	return p.OpenWindow(paths)
}

// action makes command run do, with --json, and with Ctrl+C ending its context.
func (p *Program) action(command *cobra.Command, do func(ctx context.Context, args []string) error) *cobra.Command {
	command.Flags().BoolVar(&p.json, "json", false, "print one JSON document")
	command.RunE = func(command *cobra.Command, args []string) error {
		p.started = true
		ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		// A second Ctrl+C ends the program at once.
		context.AfterFunc(ctx, stop)
		err := do(ctx, args)
		if err != nil && ctx.Err() != nil && !workbench.WasStopped(err) {
			return interrupted{}
		}
		return err
	}
	return command
}

type interrupted struct{}

func (interrupted) Error() string { return "interrupted" }
func (interrupted) Unwrap() error { return context.Canceled }

// takes accepts from least to most arguments, where what names them.
func takes(what string, least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("%s needs %s", command.Name(), what)
		case len(args) > most:
			return fmt.Errorf("%s takes %s, so %q is one too many", command.Name(), what, args[most])
		}
		return nil
	}
}
