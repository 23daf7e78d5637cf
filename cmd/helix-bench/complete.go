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

func (a *app) scenarioNames(cmd *cobra.Command) (names []string) {
	if bench, err := a.bench(cmd); err == nil {
		for _, scenario := range bench.Suite.All() {
			names = append(names, cobra.CompletionWithDesc(scenario.ID, scenario.Title), cobra.CompletionWithDesc(scenario.Name, scenario.Summary))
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
	if bench, err := a.bench(cmd); err == nil {
		for _, name := range bench.Runtimes.Names() {
			names = append(names, typed[:strings.LastIndex(typed, ",")+1]+name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// finish gives each command of the tree its completions and, unless it has
// one, the check of its arguments.
func (a *app) finish(cmd *cobra.Command) {
	switch {
	case cmd.Args != nil:
	case cmd.HasSubCommands():
		cmd.Args = subcommand
	default:
		cmd.Args = asUsed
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
		a.finish(child)
	}
}
