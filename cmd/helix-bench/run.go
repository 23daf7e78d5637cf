package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/judge"
	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/recordings"
)

type runFlags struct {
	sweep.Request
	shard, resume, label                 string
	functional, dryRun, verbose, missing bool
	judge                                judgeFlag
}

type dryRunDocument struct {
	DryRun   bool             `json:"dry_run"`
	Plan     recordings.Plan  `json:"plan"`
	Cells    []recordings.Key `json:"cells"`
	Estimate sweep.Estimate   `json:"estimate"`
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [SCENARIO...] --runtime A,B",
		Short: "Run scenarios on runtimes, check the results, and record them",
		Long: `Run each named scenario, or all, on each runtime. A scenario is named by id or name.

reference, flawed and noop are controls, and cost nothing. claude-code, codex-cli,
copilot-cli, ddx, grok-build and opencode are the real programs: they need --skill, and
either --functional to spend tokens or --rehearse to run against a scripted model.
genie and copilot-ide are driven by a person: see procedure. The configuration
can add runtimes of your own.`,
		Example: `  helix-bench run --runtime reference --strict
  helix-bench run 1 --runtime claude-code --skill ../helix --rehearse
  helix-bench run --runtime claude-code,codex-cli --skill ../helix --functional --trials 3
  helix-bench run --resume latest --functional`,
		PreRunE: requirePositive("trials", "jobs", "timeout", "budget-usd", "budget-tokens"),
	}
	cmd.RunE = with(a.bench, func(ctx context.Context, b *bench.Bench, args []string) error {
		f.Scenarios = args
		planned, err := f.plan(ctx, b, cmd.Flags().Changed)
		if errors.Is(err, release.ErrNothingMissing) {
			nothing := dryRunDocument{DryRun: f.dryRun, Cells: []recordings.Key{}}
			rest := a.hints().Show(hint.New("To see what else is", "candidate").WithVersion())
			return a.printResult(nothing, "No cell that a program can run is missing. "+rest+"\n")
		}
		if err != nil {
			return err
		}
		secondOpinion, err := f.judge.open(b, planned.Header.Plan.Rehearse)
		if err != nil {
			return err
		}
		return a.run(ctx, planned, secondOpinion, f)
	})
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringSliceVar(&f.Runtimes, "runtime", nil, "the runtimes' `NAMES`, with commas between")
	flags.StringSliceVar(&f.Tags, "tag", nil, "run only the scenarios with this `TAG`, or with one of several")
	flags.StringVar(&f.Skill, "skill", "", skillHelp)
	flags.StringVar(&f.SkillRef, "skill-ref", "", "run the skill as it was at this `GIT_REF`")
	flags.BoolVar(&f.functional, "functional", false, functionalHelp)
	flags.BoolVar(&f.Rehearse, "rehearse", false, rehearseHelp)
	flags.BoolVar(&f.Strict, "strict", false, "fail deviations from a criterion's letter")
	a.addSureFlag(cmd)
	f.judge.add(cmd)
	flags.BoolVar(&f.Chain, "chain", false, "start each scenario from the runtime's own output for its parent")
	flags.IntVar(&f.Trials, "trials", 1, "run each cell `N` times")
	flags.BoolVar(&f.WithoutSkill, "without-skill", false, "also run each cell without the skill")
	flags.StringVar(&f.shard, "shard", "", "run only part `I/N` of the cells; merge joins the parts")
	addLimitFlags(cmd, &f.Limits)
	flags.StringVar(&f.label, "label", "", "name the run with this `TEXT`")
	flags.BoolVar(&f.missing, "missing", false, "run only what the candidate lacks; scenarios and --runtime narrow that")
	flags.BoolVar(&f.dryRun, "dry-run", false, "show the cells and the estimate, and run nothing")
	flags.StringVar(&f.resume, "resume", "", "finish this `RUN`: its cells not yet run, errored, blocked or cut by the budget")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, verboseHelp)
	return cmd
}

func addLimitFlags(cmd *cobra.Command, limits *sweep.Limits) {
	flags := cmd.Flags()
	flags.IntVar(&limits.Jobs, "jobs", sweep.DefaultJobs, "run up to `N` cells at once")
	flags.DurationVar(&limits.Timeout, "timeout", sweep.DefaultTimeout, "the `TIME` allowed for one cell")
	flags.IntVar(&limits.Retries, "retries", sweep.DefaultRetries, "after a passing limit or an outage, try a cell again up to `N` times")
	flags.Float64Var(&limits.Budget.USD, "budget-usd", 0, "start no more cells once `X` US dollars are spent")
	flags.Int64Var(&limits.Budget.Tokens, "budget-tokens", 0, "start no more cells once `N` tokens are spent")
}

func (a *app) run(ctx context.Context, planned *sweep.Sweep, secondOpinion *judge.Judge, f runFlags) error {
	a.warn(planned.Warnings()...)
	if f.dryRun {
		document := dryRunDocument{true, planned.Header.Plan, append([]recordings.Key{}, planned.Pending...), planned.Estimate()}
		return a.finish(document, report.Plan(planned.Header, planned.Pending, document.Estimate.String()), nil)
	}
	progress := report.Progress(a.stderr, len(planned.Pending), f.verbose)
	run, err := planned.Run(ctx, sweep.RunOptions{Consent: consents(f.functional), Observe: progress, Judge: secondOpinion})
	// An interrupted run is still reported.
	if run == nil || err != nil && ctx.Err() == nil {
		return err
	}
	fmt.Fprintln(a.stderr)
	return a.conclude(run, nil)
}

func consents(functional bool) bool { return functional || os.Getenv("TEST_FUNCTIONAL") == "1" }

// plan completes the request, in which 0 stands for a default, and plans it.
func (f runFlags) plan(ctx context.Context, b *bench.Bench, given func(flag string) bool) (planned *sweep.Sweep, err error) {
	f.Retries = cmp.Or(f.Retries, -1)
	if !given("timeout") {
		f.Timeout = 0
	}
	if f.resume != "" {
		return f.planResume(ctx, b, given)
	}
	if f.shard != "" {
		if f.Shard, err = recordings.ParseShard(f.shard); err != nil {
			return nil, err
		}
	}
	if f.missing {
		planned, err = f.planMissing(ctx, b)
	} else {
		planned, err = sweep.Plan(ctx, b, f.Request)
	}
	if err == nil {
		planned.Header.Label = recordings.CleanLabel(b.Secrets.Text(f.label))
	}
	return planned, err
}

func (f runFlags) planMissing(ctx context.Context, b *bench.Bench) (*sweep.Sweep, error) {
	if f.Chain {
		return nil, errors.New("--missing runs single cells, so it takes no --chain")
	}
	candidate, err := skillFlags{f.Skill, f.SkillRef}.candidate(ctx, b)
	if err != nil {
		return nil, err
	}
	return candidate.PlanMissing(ctx, b, f.Request)
}

func (f runFlags) planResume(ctx context.Context, b *bench.Bench, given func(flag string) bool) (*sweep.Sweep, error) {
	const takesNo = "--resume finishes a run as it was planned, so it takes no "
	if len(f.Scenarios) > 0 {
		return nil, errors.New(takesNo + "scenarios")
	}
	for _, flag := range []string{"runtime", "tag", "skill-ref", "strict", "chain", "trials", "without-skill", "shard", "label", "missing"} {
		if given(flag) {
			return nil, errors.New(takesNo + "--" + flag)
		}
	}
	planned, err := sweep.Resume(ctx, b, f.resume, f.Skill, f.Limits)
	if err == nil && f.Rehearse && !planned.Header.Plan.Rehearse {
		return nil, fmt.Errorf("run %s was no rehearsal, so it cannot be finished as one", planned.Header.ID)
	}
	return planned, err
}
