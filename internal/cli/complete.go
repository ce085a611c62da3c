package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/workbench"
)

func completeWith(command *cobra.Command, flag string, complete cobra.CompletionFunc) {
	// Only a misspelt flag name can fail.
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, complete))
}

func fixed[T ~string](choices []T) cobra.CompletionFunc {
	texts := make([]string, len(choices))
	for i, choice := range choices {
		texts[i] = string(choice)
	}
	return cobra.FixedCompletions(texts, cobra.ShellCompDirectiveNoFileComp)
}

func completeModel(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	extensions := workbench.ModelExtensions()
	for i, extension := range extensions {
		extensions[i] = strings.TrimPrefix(extension, ".")
	}
	return extensions, cobra.ShellCompDirectiveFilterFileExt
}

// completeNames offers names from the model on the command line, each followed by suffix.
func completeNames(suffix string, names func(*workbench.Model) []string) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) == 0 || strings.Contains(typed, "=") {
			return nil, cobra.ShellCompDirectiveDefault
		}
		model, err := workbench.Describe(command.Context(), args[0], "")
		if err != nil {
			return nil, cobra.ShellCompDirectiveDefault
		}
		var offers []string
		for _, name := range names(model) {
			// Shells have run what a completion held.
			if strings.HasPrefix(name, typed) && !strings.ContainsAny(name, "$`\\\"'();&|<>") && plain(name) == name {
				offers = append(offers, name+suffix)
			}
		}
		if suffix == "" {
			return offers, cobra.ShellCompDirectiveNoFileComp
		}
		return offers, cobra.ShellCompDirectiveNoSpace
	}
}

func inputNames(model *workbench.Model) []string  { return specNames(model.Inputs) }
func outputNames(model *workbench.Model) []string { return specNames(model.Outputs) }

func dimNames(model *workbench.Model) (names []string) {
	for _, dim := range model.Propose(0, 0).Dims {
		names = append(names, dim.Name)
	}
	return names
}

func specNames(specs []backend.Spec) (names []string) {
	for _, spec := range specs {
		names = append(names, spec.Name)
	}
	return names
}
