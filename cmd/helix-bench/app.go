package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/internal/system/datadir"
	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/recordings"
)

type app struct {
	output
	json, sure bool
	format     string
	options    bench.Options
	// skill has --skill and --skill-ref, for hints, where the command takes them.
	skill skillFlags
}

// The help of flags that several commands have.
const (
	skillHelp      = "the `DIR` of a checkout of the skill"
	functionalHelp = "agree to spend tokens (or set TEST_FUNCTIONAL=1)"
	rehearseHelp   = "run agent CLIs against a scripted model, at no cost"
	verboseHelp    = "show what each runtime says and does"
	replyHelp      = "a `FILE` that holds the runtime's last reply, or - for standard input"
)

func (a *app) addFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.BoolVar(&a.json, "json", false, "print the result as JSON")
	flags.StringVar(&a.options.Config, "config", "",
		"the configuration `FILE` (default: "+config.FileName+", looked for up to the repository's root)")
	flags.StringVar(&a.options.DataDir, "data-dir", "", "the `DIR` that holds runs (default: $HELIX_BENCH_DATA, else .helix-bench)")
	flags.StringVar(&a.options.Suite, "suite", "", "a suite's `DIR`, or a built-in one: helix or helix-full (default: the configuration's, else helix)")
	_ = root.MarkPersistentFlagFilename("config", "yaml", "yml")
	_ = root.MarkPersistentFlagDirname("data-dir")
	_ = root.MarkPersistentFlagDirname("suite")
	a.options.Version = root.Version
}

// begin runs before each command, once its flags are parsed.
func (a *app) begin(cmd *cobra.Command, args []string) error {
	// A command without the flag gives an error, and "".
	a.skill.dir, _ = cmd.Flags().GetString("skill")
	a.skill.ref, _ = cmd.Flags().GetString("skill-ref")
	return refuseEmptyPaths(cmd, args)
}

// hints are the flags in force, which a suggested command repeats.
func (a *app) hints() hint.Flags {
	flags := a.options.Flags()
	flags.Skill, flags.SkillRef = a.skill.dir, a.skill.ref
	return flags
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
