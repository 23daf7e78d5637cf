package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/compare"
	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/bench/try"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/recordings"
)

type tryDocument struct {
	Status verdict.Verdict `json:"status"`
	try.Result
}

func (a *app) tryCommand() *cobra.Command {
	var request try.Request
	var functional, verbose bool
	cmd := &cobra.Command{
		Use:   "try [SCENARIO...] --runtime NAME",
		Short: "Say whether your edit made the skill worse, and why",
		Long: `Hold the skill as it is now against a git ref. Stored cells of that baseline are reused,
each scenario is screened once, and further trials go only to what looks changed.
It exits 1 when a criterion is worse, and 3 when something could not be judged.` + summaryHelp,
		Example: `  helix-bench try --runtime claude-code --skill ../helix --functional
  helix-bench try evolve --runtime claude-code --against main --functional --budget-usd 5`,
	}
	cmd.RunE = with(a.bench, func(ctx context.Context, b *bench.Bench, args []string) error {
		if err := requirePositive("max-cells", "jobs", "timeout", "budget-usd", "budget-tokens")(cmd, nil); err != nil {
			return err
		}
		request.Scenarios = args
		request.Retries = cmp.Or(request.Retries, -1)
		planned, err := try.Plan(ctx, b, request)
		if err != nil {
			return err
		}
		a.warn(planned.Screening.Warnings()...)
		result, err := planned.Run(ctx, sweep.RunOptions{Consent: consents(functional), Observe: report.Progress(a.stderr, 0, verbose)})
		if err != nil {
			return err
		}
		fmt.Fprintln(a.stderr)
		err = a.printOutline(tryDocument{result.Verdict(), result}, report.Try(result))
		return cmp.Or(err, exitFor(result.Verdict()))
	})
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&request.Runtime, "runtime", "", "the runtime's `NAME`")
	flags.StringVar(&request.Skill, "skill", "", skillHelp)
	flags.StringVar(&request.Against, "against", "HEAD", "the baseline's `GIT_REF`")
	flags.BoolVar(&functional, "functional", false, functionalHelp)
	flags.BoolVar(&request.Rehearse, "rehearse", false, rehearseHelp)
	flags.IntVar(&request.MaxCells, "max-cells", 0, "run at most `N` cells (default: 6 for each scenario, and 12 more)")
	addLimitFlags(cmd, &request.Limits)
	flags.BoolVarP(&verbose, "verbose", "v", false, verboseHelp)
	a.addFormatFlag(cmd, "text", "md", "json")
	return cmd
}

type compareDocument struct {
	Status verdict.Verdict `json:"status"`
	compare.Result
}

func (a *app) compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare RUN RUN",
		Short: "Say what got worse or better from one run to another",
		Long: `Compare each criterion of two runs; name the earlier first. A change counts when
chance is unlikely to explain it, which takes at least 3 trials in each run.
Exits 1 on a regression, and 3 when the later run could not grade a cell.` + summaryHelp,
		Example: "  helix-bench compare 20260114-0930 latest",
		RunE: with(a.store, func(_ context.Context, store *recordings.Store, args []string) error {
			before, err := store.Find(args[0])
			after, afterErr := store.Find(args[1])
			if err := cmp.Or(err, afterErr); err != nil {
				return err
			}
			comparison, err := compare.Of(compare.SideOf(before), compare.SideOf(after))
			if err != nil {
				return err
			}
			err = a.printOutline(compareDocument{comparison.Verdict(), comparison}, report.Comparison(comparison))
			return cmp.Or(err, exitFor(comparison.Verdict()))
		}),
	}
	a.addFormatFlag(cmd, "text", "md", "json")
	return cmd
}
