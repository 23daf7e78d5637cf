package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/recordings"
)

// completeArgs offers, for each argument, what its name in the Use line calls for.
func (a *app) completeArgs(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	words := strings.Fields(cmd.Use)[1:]
	word := ""
	for i, candidate := range words {
		if i == len(args) || i < len(args) && strings.Contains(candidate, "...") {
			word = strings.Trim(candidate, "[].")
			break
		}
	}
	switch word {
	case "SCENARIO":
		return a.scenarioNames(cmd), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	case "RUN":
		return a.completeRuns(cmd, nil, "")
	case "DIR", "DATA_DIR":
		return nil, cobra.ShellCompDirectiveFilterDirs
	}
	return nil, cobra.ShellCompDirectiveNoFileComp
}

func completeFrom(choices ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)
}

func (a *app) scenarioNames(cmd *cobra.Command) (names []string) {
	if b, err := a.bench(cmd); err == nil {
		for _, scenario := range b.Suite.All() {
			names = append(names, cobra.CompletionWithDesc(scenario.ID, scenario.Title))
			names = append(names, cobra.CompletionWithDesc(scenario.Name, scenario.Summary))
		}
	}
	return names
}

func (a *app) completeRuns(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	var ids []string
	if store, err := a.store(cmd); err == nil {
		ids, _ = store.IDs()
	}
	return append([]string{recordings.Latest}, ids...), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

// completeRuntimes also completes the last name of a list with commas.
func (a *app) completeRuntimes(cmd *cobra.Command, _ []string, typed string) (names []string, _ cobra.ShellCompDirective) {
	if b, err := a.bench(cmd); err == nil {
		for _, name := range b.Runtimes.Names() {
			names = append(names, typed[:strings.LastIndex(typed, ",")+1]+name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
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
