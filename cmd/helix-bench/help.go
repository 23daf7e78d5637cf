package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

const helpHead = `helix-bench tests a skill on coding agents, and takes nothing on faith.
It checks an edit, says whether a version can ship, and films a demo:

  helix-bench try --runtime claude-code --skill ../helix --functional
  helix-bench candidate --skill ../helix
  helix-bench reel evolve --out demo

--functional spends tokens; --rehearse in its place tests your set-up for free.
With no command it opens the workbench, which needs no agent or login.
`

const helpFoot = `A cell is one trial of one scenario on one runtime. A SCENARIO is an id or a
name. A RUN is an id, a part of it that is unique, or "latest".

Exit codes: 0 passed; 1 a check failed, or runtimes disagree; 2 bad usage or
input; 3 something could not be judged, or nothing ran; 130 interrupted.

Usage: helix-bench [COMMAND] [flags]. Each command has its own --help.
`

// mainJobs is how many of the first groups have their commands described. The others have only their names listed.
const mainJobs = 3

type commandGroup struct {
	title    string
	commands []*cobra.Command
}

func group(parent *cobra.Command, title string, commands ...*cobra.Command) {
	parent.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, command := range commands {
		command.GroupID = title
		parent.AddCommand(command)
	}
}

// addGroups adds the commands, and gives the root a help that lists them in this order.
func addGroups(root *cobra.Command, groups []commandGroup) {
	for _, g := range groups {
		group(root, g.title, g.commands...)
	}
	commandHelp := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if cmd != root {
			commandHelp(cmd, args)
			return
		}
		fmt.Fprint(root.OutOrStdout(), rootHelp(root, groups))
	})
}

func rootHelp(root *cobra.Command, groups []commandGroup) string {
	var text strings.Builder
	text.WriteString(helpHead)
	for _, group := range groups[:mainJobs] {
		fmt.Fprintf(&text, "\n%s:\n", group.title)
		for _, command := range group.commands {
			fmt.Fprintf(&text, "  %-10s %s\n", command.Name(), command.Short)
		}
	}
	text.WriteString("\n")
	for _, group := range groups[mainJobs:] {
		var names []string
		for _, command := range group.commands {
			names = append(names, command.Name())
		}
		fmt.Fprintf(&text, "%-15s %s\n", group.title+":", strings.Join(names, ", "))
	}
	fmt.Fprintf(&text, "%-15s completion\n", "Your shell:")
	fmt.Fprintf(&text, "\nFlags:\n%s\n%s", root.LocalFlags().FlagUsagesWrapped(80), helpFoot)
	return text.String()
}
