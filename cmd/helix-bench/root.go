package main

import (
	"cmp"
	"os"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/tui"
)

func newRoot(out output) *cobra.Command {
	a := &app{output: out}
	root := &cobra.Command{
		Use:   "helix-bench",
		Short: "Test the HELIX skill on coding agents, and take nothing on faith",
		Long: `helix-bench stages a fixture, has a runtime work on it, and checks what it left.

With no command it opens the workbench. To try it without an agent or tokens:
  helix-bench run --runtime reference,flawed

A cell is one trial of one scenario on one runtime. A SCENARIO is an id or a
name. A RUN is an id, a part of it that is unique, or "latest".

Exit codes: 0 passed; 1 a check failed, or runtimes disagree; 2 bad usage or
input; 3 something could not be judged, or nothing ran; 130 interrupted.`,
		Version:           version(),
		Args:              subcommand,
		PersistentPreRunE: refuseEmptyPaths,
		RunE:              a.workbench,
		SilenceErrors:     true,
		SilenceUsage:      true,
	}
	root.SetOut(out.raw)
	root.SetErr(out.stderr)
	root.SetVersionTemplate("helix-bench {{.Version}}\n")
	root.SetFlagErrorFunc(flagError)
	a.addFlags(root)

	group(root, "Is my edit worse, and can it ship?", a.tryCommand(), a.historyCommand(), a.candidateCommand(), a.versionsCommand())
	group(root, "Scenarios", a.listCommand(), a.runCommand(), a.stageCommand(), a.verifyCommand())
	group(root, "Recorded runs", a.runsCommand(), a.reportCommand(), a.regradeCommand(), a.compareCommand(), a.mergeCommand())
	group(root, "Manual runs and releases",
		a.procedureCommand(), a.submitCommand(), a.ruleCommand(), a.rulingsCommand(),
		a.signoffCommand(), a.waiveCommand(), a.releaseCommand())
	group(root, "Demo reels", a.tapeCommand(), a.reelCommand())
	group(root, "Checks that cost nothing", a.lintCommand(), a.doctorCommand(), a.coverageCommand())
	group(root, "QA loop", a.qaCommand())
	group(root, "TDD checkpoints", a.storyCommand(), a.mcpCommand(), a.serveCommand())
	group(root, "Other skills", a.initCommand(), a.importCommand(), a.schemaCommand())
	prune := a.pruneCommand()
	prune.Hidden = true // the help lists it under runs
	root.AddCommand(prune, a.presentCommand(), a.replayCommand(), a.excerptCommand())
	a.addArgHandling(root)
	return root
}

func group(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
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
