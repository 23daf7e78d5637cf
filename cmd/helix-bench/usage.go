package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/recordings"
)

// argNames reads a command's Use line: NAME is required, [NAME] is optional, and ... allows more.
func argNames(cmd *cobra.Command) (words []string, variadic bool) {
	use, _, _ := strings.Cut(cmd.Use, " -")
	return strings.Fields(use)[1:], strings.Contains(use, "...")
}

func checkArgs(cmd *cobra.Command, args []string) error {
	words, variadic := argNames(cmd)
	usage := cmd.Parent().CommandPath() + " " + cmd.Use
	switch {
	case len(args) < len(words) && !strings.HasPrefix(words[len(args)], "["):
		return fmt.Errorf("%s is missing; usage: %s", strings.TrimSuffix(words[len(args)], "..."), usage)
	case len(args) > len(words) && !variadic:
		return fmt.Errorf("%q is one argument too many; usage: %s", args[len(words)], usage)
	case slices.Contains(args, ""):
		return fmt.Errorf("an argument is empty; usage: %s", usage)
	}
	return nil
}

// subcommand checks the arguments of a command that only has subcommands.
func subcommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, child := range cmd.Commands() {
		if child.IsAvailableCommand() {
			names = append(names, child.Name())
		}
	}
	return suggest.Unknown("command", args[0], names)
}

func flagError(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	if cmd.HasSubCommands() && cmd.Flags().NArg() > 0 {
		return subcommand(cmd, cmd.Flags().Args())
	}
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if nearest, near := suggest.Nearest(unknown.GetSpecifiedName(), names); near {
		return fmt.Errorf("%w; did you mean --%s?", err, nearest)
	}
	return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
}

// refuseEmptyPaths keeps an unset shell variable from quietly choosing a default.
func refuseEmptyPaths(cmd *cobra.Command, _ []string) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		kind, _ := pflag.UnquoteUsage(flag)
		if slices.Contains([]string{"DIR", "FILE", "RUN", "GIT_REF", "I/N", "RUNTIME"}, kind) && flag.Value.String() == "" {
			err = fmt.Errorf("--%s is empty; give it a %s, or leave it out", flag.Name, kind)
		}
	})
	return err
}

// requirePositive refuses a number or a duration that was given as 0 or less.
func requirePositive(names ...string) runE {
	return func(cmd *cobra.Command, _ []string) error {
		for _, name := range names {
			value := cmd.Flag(name).Value.String()
			notPositive := slices.Contains([]string{"0", "0s", "NaN"}, value) || strings.HasPrefix(value, "-")
			if cmd.Flags().Changed(name) && notPositive {
				return fmt.Errorf("--%s must be above 0", name)
			}
		}
		return nil
	}
}

const noFiles = cobra.ShellCompDirectiveNoFileComp

// completeArgs offers, for each argument, what its name in the Use line calls for.
func (a *app) completeArgs(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	words, variadic := argNames(cmd)
	word := ""
	if len(args) < len(words) || variadic {
		word = words[min(len(args), len(words)-1)]
	}
	switch strings.Trim(word, "[].") {
	case "SCENARIO":
		return a.scenarioNames(cmd), noFiles | cobra.ShellCompDirectiveKeepOrder
	case "RUN":
		return a.completeRuns(cmd, nil, "")
	case "DIR", "DATA_DIR":
		return nil, cobra.ShellCompDirectiveFilterDirs
	}
	return nil, noFiles
}

func completeFrom(choices ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(choices, noFiles)
}

func (a *app) scenarioNames(cmd *cobra.Command) (names []string) {
	if b, err := a.bench(cmd.Context()); err == nil {
		for _, scenario := range b.Suite.All() {
			names = append(names, cobra.CompletionWithDesc(scenario.ID, scenario.Title))
			names = append(names, cobra.CompletionWithDesc(scenario.Name, scenario.Summary))
		}
	}
	return names
}

func (a *app) completeRuns(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	var ids []string
	if store, err := a.store(cmd.Context()); err == nil {
		ids, _ = store.IDs()
	}
	return append([]string{recordings.Latest}, ids...), noFiles | cobra.ShellCompDirectiveKeepOrder
}

// completeRuntimes also completes the last name of a list with commas.
func (a *app) completeRuntimes(cmd *cobra.Command, _ []string, typed string) (names []string, _ cobra.ShellCompDirective) {
	if b, err := a.bench(cmd.Context()); err == nil {
		for _, name := range b.Runtimes.Names() {
			names = append(names, typed[:strings.LastIndex(typed, ",")+1]+name)
		}
	}
	return names, noFiles
}

// addArgHandling gives each command of the tree completions and a check of its arguments, unless it has its own.
func (a *app) addArgHandling(cmd *cobra.Command) {
	switch {
	case cmd.Args != nil:
	case cmd.HasSubCommands():
		cmd.Args = subcommand
	default:
		cmd.Args = checkArgs
	}
	if cmd.ValidArgsFunction == nil {
		cmd.ValidArgsFunction = a.completeArgs
	}
	// Each of these fails only where the command has no such flag.
	_ = cmd.RegisterFlagCompletionFunc("runtime", a.completeRuntimes)
	_ = cmd.RegisterFlagCompletionFunc("resume", a.completeRuns)
	_ = cmd.RegisterFlagCompletionFunc("run", a.completeRuns)
	_ = cmd.MarkFlagDirname("skill")
	for _, child := range cmd.Commands() {
		a.addArgHandling(child)
	}
}
