package main

import (
	"cmp"
	"context"
	"os"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/system/datadir"
	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui"
)

type app struct {
	output
	json    bool
	format  string
	options bench.Options
}

// The help of flags that several commands have.
const (
	skillHelp = "the `DIR` of a checkout of the skill"
	replyHelp = "a `FILE` that holds the runtime's last reply, or - for standard input"
)

func (a *app) addFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.BoolVar(&a.json, "json", false, "print the result as JSON")
	flags.StringVar(&a.options.Config, "config", "",
		"the configuration `FILE` (default: "+config.FileName+", looked for up to the repository's root)")
	flags.StringVar(&a.options.DataDir, "data-dir", "", "the `DIR` that holds runs (default: $HELIX_BENCH_DATA, else .helix-bench)")
	flags.StringVar(&a.options.Suite, "suite", "", "a suite's `DIR`, in place of the built-in HELIX suite")
	_ = root.MarkPersistentFlagFilename("config", "yaml", "yml")
	_ = root.MarkPersistentFlagDirname("data-dir")
	_ = root.MarkPersistentFlagDirname("suite")
	a.options.Version = root.Version
}

// handler is the work of a command on the part that it opens, such as the bench.
type handler[T any] func(ctx context.Context, part T, args []string) error

type runE = func(*cobra.Command, []string) error

func with[T any](open func(context.Context) (T, error), run handler[T]) runE {
	return func(cmd *cobra.Command, args []string) error {
		part, err := open(cmd.Context())
		if err != nil {
			return err
		}
		return run(cmd.Context(), part, args)
	}
}

// onRun also finds the run that the first argument names, or else the latest.
func (a *app) onRun(do func(context.Context, *bench.Bench, *recordings.Recording, []string) error) runE {
	return with(a.bench, func(ctx context.Context, b *bench.Bench, args []string) error {
		run, err := b.Store.Find(append(args, recordings.Latest)[0])
		if err != nil {
			return err
		}
		return do(ctx, b, run, args)
	})
}

func (a *app) bench(ctx context.Context) (*bench.Bench, error) { return bench.Open(ctx, a.options) }

// store needs no suite. A broken configuration is still an error.
func (a *app) store(ctx context.Context) (*recordings.Store, error) {
	_, dataDir, err := a.settings(ctx)
	return recordings.NewStore(dataDir), err
}

func (a *app) board(ctx context.Context) (*tdd.Board, error) {
	settings, dataDir, err := a.settings(ctx)
	return tdd.Open(dataDir, ".", settings), err
}

func (a *app) settings(ctx context.Context) (settings config.Config, dataDir string, err error) {
	if settings, err = config.Load(a.options.Config); err == nil {
		dataDir, err = datadir.Find(ctx, a.options.DataDir)
	}
	return settings, dataDir, err
}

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

	group(root, "Scenarios", a.listCommand(), a.runCommand(), a.stageCommand(), a.verifyCommand())
	group(root, "Recorded runs", a.runsCommand(), a.reportCommand(), a.regradeCommand(), a.compareCommand(), a.mergeCommand())
	group(root, "Manual runs and releases",
		a.procedureCommand(), a.submitCommand(), a.signoffCommand(), a.waiveCommand(), a.releaseCommand())
	group(root, "Demo reels", a.tapeCommand(), a.reelCommand(), a.excerptCommand())
	group(root, "Checks that cost nothing", a.lintCommand(), a.doctorCommand())
	group(root, "QA loop", a.qaCommand())
	group(root, "TDD checkpoints", a.storyCommand(), a.mcpCommand(), a.serveCommand())
	group(root, "Other skills", a.initCommand(), a.schemaCommand())
	for _, shortcut := range []*cobra.Command{a.pruneCommand(), a.replayCommand()} {
		shortcut.Hidden = true // the help lists them under runs
		root.AddCommand(shortcut)
	}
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
