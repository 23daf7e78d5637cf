package main

import (
	"cmp"
	"os"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/tui"
)

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:               "helix-bench",
		Short:             "Test the HELIX skill on coding agents, and take nothing on faith",
		Version:           version(),
		Args:              subcommand,
		PersistentPreRunE: a.begin,
		RunE:              a.workbench,
		SilenceErrors:     true,
		SilenceUsage:      true,
	}
	root.SetOut(a.raw)
	root.SetErr(a.stderr)
	root.SetVersionTemplate("helix-bench {{.Version}}\n")
	root.SetFlagErrorFunc(flagError)
	a.addFlags(root)

	addGroups(root, []commandGroup{
		{"Check an edit", []*cobra.Command{a.tryCommand(), a.runCommand(), a.compareCommand(), a.historyCommand(), a.versionsCommand()}},
		{"Ship a version", []*cobra.Command{
			a.candidateCommand(), a.procedureCommand(), a.submitCommand(), a.signoffCommand(), a.waiveCommand(), a.releaseCommand(),
		}},
		{"Film a demo", []*cobra.Command{a.reelCommand(), a.tapeCommand()}},
		{"Scenarios", []*cobra.Command{a.listCommand(), a.stageCommand(), a.verifyCommand()}},
		{"Recorded runs", []*cobra.Command{
			a.runsCommand(), a.reportCommand(), a.ruleCommand(), a.rulingsCommand(), a.regradeCommand(), a.mergeCommand(),
		}},
		{"Write a suite", []*cobra.Command{a.initCommand(), a.importCommand(), a.coverageCommand(), a.schemaCommand()}},
		{"Free checks", []*cobra.Command{a.doctorCommand(), a.lintCommand()}},
		{"QA and TDD", []*cobra.Command{a.qaCommand(), a.storyCommand(), a.mcpCommand(), a.serveCommand()}},
	})
	prune := a.pruneCommand()
	prune.Hidden = true // the help lists it under runs
	root.AddCommand(prune, a.presentCommand(), a.replayCommand(), a.excerptCommand())
	a.addArgHandling(root)
	return root
}

// helpOnly answers a command that was given nothing to do.
func helpOnly(cmd *cobra.Command, _ []string) error {
	_ = cmd.Help()
	return exitUsage
}

func (a *app) workbench(cmd *cobra.Command, _ []string) error {
	if a.json || !term.IsTerminal(os.Stdin.Fd()) || !term.IsTerminal(os.Stdout.Fd()) {
		return helpOnly(cmd, nil)
	}
	b, err := a.bench(cmd.Context())
	if err != nil {
		return err
	}
	return cmp.Or[error](tui.Run(cmd.Context(), b), exitQuit)
}
