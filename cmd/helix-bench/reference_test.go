package main

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/testenv"
)

func TestTheCommandReferenceIsCurrent(t *testing.T) {
	root := (&app{output: newOutput()}).rootCommand()
	var page strings.Builder
	fmt.Fprintf(&page, `# Commands

Generated from the code; `+"`helix-bench COMMAND --help`"+` prints the same. With no command, helix-bench opens
[the workbench](workbench.md). Results go to stdout and progress to stderr; [exit codes](ci.md#exit-codes) give the verdict.
A scenario is named by id or name, and a run by its id, a part of it that is unique, or `+"`latest`"+`.
`+"`helix-bench completion bash|zsh|fish`"+` prints shell completions. Every command takes:

%s`, fenced(root.PersistentFlags().FlagUsagesWrapped(110)))
	for _, group := range root.Groups() {
		fmt.Fprintf(&page, "\n## %s\n", group.ID)
		for _, cmd := range root.Commands() {
			if cmd.GroupID == group.ID {
				describe(&page, cmd)
			}
		}
	}
	testenv.Current(t, "../../docs/commands.md", page.String())
}

func describe(page *strings.Builder, cmd *cobra.Command) {
	if !cmd.IsAvailableCommand() {
		return
	}
	fmt.Fprintf(page, "\n### %s\n\n", strings.TrimPrefix(cmd.CommandPath(), "helix-bench "))
	parts := []string{cmd.Parent().CommandPath() + " " + cmd.Use, cmp.Or(cmd.Long, cmd.Short+".")}
	if flags := cmd.LocalFlags().FlagUsagesWrapped(110); flags != "" {
		parts = append(parts, strings.TrimRight(flags, "\n"))
	}
	if cmd.Example != "" {
		parts = append(parts, "Examples:\n"+cmd.Example)
	}
	page.WriteString(fenced(strings.Join(parts, "\n\n") + "\n"))
	for _, child := range cmd.Commands() {
		describe(page, child)
	}
}

func fenced(text string) string { return "```text\n" + text + "```\n" }

func TestTheSchemasAreCurrent(t *testing.T) {
	for name, schema := range schemas() {
		testenv.Current(t, "../../docs/schemas/"+name+".json", schema().String())
	}
}
