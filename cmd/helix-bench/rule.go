package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/derive"
	"github.com/helix-bench/helix-bench/internal/bench/report"
	"github.com/helix-bench/helix-bench/internal/bench/ruling"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

type ruleFlags struct {
	which            cellFlags
	request          ruling.Request
	pass, fail, show bool
}

type ruleDocument struct {
	recordings.Ruling
	Cell recordings.Cell `json:"cell"`
}

type shownRuleDocument struct {
	verify.Result
	Rule string `json:"rule"`
}

func (a *app) ruleCommand() *cobra.Command {
	var f ruleFlags
	cmd := &cobra.Command{
		Use:   "rule RUN SCENARIO CHECK",
		Short: "Settle or overrule one check of a cell",
		Long: `Give a check the status that you find right. The ruling is bound to the cell's files and
reply, so it holds for a regrade and for the same work in any other run of this data
folder. The matrix, parity, reports and release follow it. A later ruling replaces it.`,
		Example: `  helix-bench rule latest 7c 7c.2 --show
  helix-bench rule latest 7c 7c.2 --pass --note 'It asks which screen is meant.'`,
		RunE: with(a.bench, func(ctx context.Context, b *bench.Bench, args []string) error {
			f.request.Check = args[2]
			run, cell, err := f.which.find(b.Store, args)
			if err != nil {
				return err
			}
			// A candidate applies today's checks to an older run, so one of those may be meant.
			if _, err := ruling.Find(run, cell, f.request.Check); err != nil && b.SameSuite(run.Run) == nil {
				run = derive.Today(ctx, b, run)
				cell = run.Cell(cell.Key)
			}
			if f.show {
				return a.showRule(b, run, cell, f.request.Check)
			}
			return a.rule(b, run, cell, f)
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.pass, "pass", false, "the work meets the criterion")
	flags.BoolVar(&f.fail, "fail", false, "the work does not meet it")
	flags.StringVar(&f.request.Note, "note", "", "why, as `TEXT` (required)")
	flags.BoolVar(&f.show, "show", false, "show the check's rule and its evidence, and decide nothing")
	f.which.add(cmd)
	addByFlag(cmd, &f.request.By)
	cmd.PreRunE = func(*cobra.Command, []string) error {
		decides := f.pass || f.fail
		if f.pass && f.fail || decides == f.show {
			return errors.New("give one of --pass, --fail and --show")
		}
		return nil
	}
	return cmd
}

func (a *app) rule(b *bench.Bench, run *recordings.Recording, cell recordings.Cell, f ruleFlags) error {
	f.request.Status = verify.Fail
	if f.pass {
		f.request.Status = verify.Pass
	}
	ruled, err := ruling.Add(b, run, cell, f.request)
	if err != nil {
		return err
	}
	cell = run.Cell(cell.Key)
	return a.finish(ruleDocument{ruled, cell}, report.Ruled(run.Run, cell), nil)
}

func (a *app) showRule(b *bench.Bench, run *recordings.Recording, cell recordings.Cell, id string) error {
	check, err := ruling.Find(run, cell, id)
	if err != nil {
		return err
	}
	rule := b.RuleOf(run.Run, cell.Scenario, check)
	return a.finish(shownRuleDocument{check, rule}, report.Rule(check, rule), nil)
}

type rulingsDocument struct {
	Rulings []recordings.Ruling `json:"rulings"`
	Checks  []ruling.Tally      `json:"checks"`
}

func (a *app) rulingsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rulings",
		Short: "List the rulings, and how often each check was overruled",
		RunE: with(a.store, func(_ context.Context, store *recordings.Store, _ []string) error {
			rulings, err := store.Rulings()
			if err != nil {
				return err
			}
			return a.printOutline(rulingsDocument{rulings, ruling.Tallies(rulings)}, report.Rulings(rulings))
		}),
	}
	a.addFormatFlag(cmd, "text", "md", "json")
	return cmd
}
