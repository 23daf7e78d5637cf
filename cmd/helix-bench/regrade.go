package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/derive"
	"github.com/helix-bench/helix-bench/internal/bench/judge"
	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/recordings"
)

// judgeFlag names a judge, or is empty.
type judgeFlag string

func (f *judgeFlag) add(cmd *cobra.Command) {
	cmd.Flags().StringVar((*string)(f), "judge", "", "put each unsure check to the model of this `RUNTIME`; needs --functional")
}

// open returns nil without the flag.
func (f judgeFlag) open(b *bench.Bench, rehearse bool) (*judge.Judge, error) {
	if f == "" {
		return nil, nil
	}
	return judge.New(b, string(f), rehearse)
}

type regradeFlags struct {
	strict, functional bool
	judge              judgeFlag
	budget             sweep.Budget
}

func (a *app) regradeCommand() *cobra.Command {
	var f regradeFlags
	cmd := &cobra.Command{
		Use:   "regrade RUN",
		Short: "Apply today's checks to a run's stored work, as a new run",
		Long: `Apply today's checks and known gaps to a run's stored work, as a new run. Rulings
and earlier judgements hold. No scenario is run again, and the old run stays as it is.`,
		Example: "  helix-bench regrade latest --judge claude-code --functional",
		PreRunE: requirePositive("budget-usd", "budget-tokens"),
	}
	cmd.RunE = a.onRun(func(ctx context.Context, b *bench.Bench, run *recordings.Recording, _ []string) error {
		if !cmd.Flags().Changed("strict") {
			f.strict = run.Plan.Strict
		}
		return a.regrade(ctx, b, run, f)
	})
	flags := cmd.Flags()
	flags.BoolVar(&f.strict, "strict", false, "fail deviations (default: as the run did)")
	f.judge.add(cmd)
	flags.BoolVar(&f.functional, "functional", false, functionalHelp)
	flags.Float64Var(&f.budget.USD, "budget-usd", 0, "ask the judge no more once `X` US dollars are spent")
	flags.Int64Var(&f.budget.Tokens, "budget-tokens", 0, "ask the judge no more once `N` tokens are spent")
	a.addSureFlag(cmd)
	return cmd
}

func (a *app) regrade(ctx context.Context, b *bench.Bench, run *recordings.Recording, f regradeFlags) error {
	if f.judge == "" && f.budget != (sweep.Budget{}) {
		return errors.New("a regrade spends nothing without --judge, so it takes no budget")
	}
	options := sweep.RunOptions{Consent: consents(f.functional), Observe: report.Progress(a.stderr, 0, false)}
	var err error
	if options.Judge, err = f.judge.open(b, false); err != nil {
		return err
	}
	if err := sweep.CheckJudge(options.Judge, options.Consent, f.budget); err != nil {
		return err
	}
	regraded, err := derive.Regrade(ctx, b, run, f.strict)
	if err == nil && options.Judge != nil {
		err = sweep.Judge(ctx, regraded, f.budget, options)
	}
	return a.conclude(regraded, err)
}
