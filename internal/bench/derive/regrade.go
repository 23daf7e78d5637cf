package derive

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// Regrade applies today's checks and known gaps to a run's stored work, as a
// new run. No runtime is started. Cells that were never graded are carried over as they are.
func Regrade(ctx context.Context, b *bench.Bench, from *recordings.Recording, strict bool) (*recordings.Recording, error) {
	if err := b.SameSuite(from.Run); err != nil {
		return nil, err
	}
	run := from.Run
	run.Bench = b.Version
	run.Suite, run.Gaps = b.SuiteInfo(), b.Gaps
	run.Plan.Strict = strict
	run.Regrades, run.Merges = from.ID, nil
	return b.Store.Build(run, func(into *recordings.Recording) error {
		return copyRun(ctx, into, from, func(cell recordings.Cell) error { return regradeCell(ctx, b, into, cell) })
	})
}

func isRegradable(cell recordings.Cell) bool {
	return cell.HasWork() && cell.Status != recordings.Error
}

func regradeCell(ctx context.Context, b *bench.Bench, into *recordings.Recording, cell recordings.Cell) error {
	if !isRegradable(cell) {
		return into.Copy(cell, b.Store)
	}
	cell, commands, err := gradeAgain(ctx, b, into.Run, cell)
	// Files and reply stay as they were, since sign-offs and waivers are bound to them.
	if err == nil && cell.Status != recordings.Error {
		cell = into.WithChecks(cell, b.Suite.DoubtOtherInputs(cell.Scenario, cell.Versions.Inputs, cell.Checks))
		cell, err = b.Store.WithCommands(cell, commands)
	}
	if err == nil {
		_, err = into.Add(cell, nil)
	}
	return err
}

// gradeAgain returns a cell as it would be in a run with today's suite, and the results of its checks' commands.
func gradeAgain(ctx context.Context, b *bench.Bench, run recordings.Run, cell recordings.Cell) (recordings.Cell, []outcome.CommandResult, error) {
	scenario, err := b.Workable(cell.Scenario)
	if err != nil {
		return cell, nil, fmt.Errorf("cannot regrade with today's suite: %w", err)
	}
	work, err := b.Store.WorkWithoutTranscript(cell)
	if err != nil {
		return unreadable(cell, err), nil, nil
	}
	work.End = b.Visible(work.End, work.Start)
	for i, turn := range work.Earlier {
		work.Earlier[i].End = b.Visible(turn.End, work.Start)
	}
	graded, err := b.Grade(ctx, scenario, work, run.Plan.Strict)
	if err != nil {
		return cell, nil, err
	}
	if len(cell.Struck) > 0 || work.HasRedactions() {
		sameSuite := cell.Versions.Suite == b.Suite.Hash
		doubtSearches(graded.Checks, cell.Checks, sameSuite)
		graded = keepStruckVerdicts(graded, cell, run.Plan.Strict, sameSuite)
	}
	cell.Versions.Suite = b.Suite.Hash
	return graded.Cell(run, cell), graded.Outcome.Commands, nil
}

func unreadable(cell recordings.Cell, err error) recordings.Cell {
	cell.Status, cell.Cause, cell.Detail = recordings.Error, outcome.Crash, err.Error()
	cell.Tag, cell.Reason = "", ""
	cell.Checks, cell.Struck = nil, nil
	cell.Unsure = false
	return cell
}

// doubtSearches is for work in which secrets were struck out. A search that passes may forbid
// just what is gone, unless the same check passed surely while the work was whole.
func doubtSearches(now, was verify.Results, sameSuite bool) {
	for i, check := range now {
		searches := slices.Contains([]string{"text", "tool", "command", "order"}, check.Kind)
		wasSure := slices.ContainsFunc(was, func(earlier verify.Result) bool { return earlier.ID == check.ID && !earlier.Unsure })
		sawWhole := sameSuite && wasSure
		if searches && check.Status == verify.Pass && !sawWhole {
			now[i].Unsure, now[i].Doubt = true, "secrets were struck out of the stored work, and the check may be about them"
		}
	}
}

// keepStruckVerdicts is for work in which secrets were struck out. It carries over the verdicts
// that rested on them, and lets no failure become a pass, since what failed may be among them.
func keepStruckVerdicts(graded bench.Graded, was recordings.Cell, strict, sameSuite bool) bench.Graded {
	for _, earlier := range was.Checks {
		// In another suite, the id of a check that passed may stand for another rule.
		struck := slices.Contains(was.Struck, earlier.ID) && (sameSuite || earlier.Status == verify.Fail)
		i := slices.IndexFunc(graded.Checks, func(now verify.Result) bool { return now.ID == earlier.ID })
		failedOutright := earlier.Status == verify.Fail && len(earlier.Deviations) == 0
		failureVanished := failedOutright && i >= 0 && graded.Checks[i].Status != verify.Fail
		if strict && len(earlier.Deviations) > 0 {
			earlier.Status = verify.Fail
		}
		switch {
		case i >= 0 && (struck || failureVanished):
			earlier.Advisory = graded.Checks[i].Advisory
			graded.Checks[i] = earlier
		case struck && earlier.Blocks():
			// The check may only have been renamed.
			graded.Checks = append(graded.Checks, earlier)
		default:
			continue
		}
		if !slices.Contains(graded.Struck, earlier.ID) {
			graded.Struck = append(graded.Struck, earlier.ID)
		}
	}
	graded.Warnings = append(graded.Warnings, "secrets were struck out of the stored work, so this regrade cannot see all of it")
	if len(graded.Struck) > 0 {
		graded.Shape = was.Shape
		graded.Warnings = append(graded.Warnings, "the first verdict stands for "+strings.Join(graded.Struck, ", "))
	}
	return graded
}
