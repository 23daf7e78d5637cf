// Package derive makes a run out of recorded ones, by grading again or by merging shards. It starts no runtime.
package derive

import (
	"cmp"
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
	run.Bench, run.Suite, run.Gaps, run.Plan.Strict, run.Regrades, run.Merges = b.Version, b.SuiteInfo(), b.Gaps, strict, from.ID, nil
	return derive(b, run, func(into *recordings.Recording) error {
		if err := cmp.Or(copyPreflight(into, from), into.CopyDecisions(from)); err != nil {
			return err
		}
		for cell := range from.Cells() {
			if err := cmp.Or(ctx.Err(), regradeCell(ctx, b, into, cell)); err != nil {
				return err
			}
		}
		return nil
	})
}

func regradeCell(ctx context.Context, b *bench.Bench, into *recordings.Recording, cell recordings.Cell) error {
	switch {
	case !cell.Ran():
		return nil
	case !cell.HasWork() || cell.Status == recordings.Error:
		return into.Copy(cell, b.Store)
	}
	scenario, err := b.Workable(cell.Scenario)
	if err != nil {
		return fmt.Errorf("cannot regrade with today's suite: %w", err)
	}
	work, err := b.Store.WorkWithoutTranscript(cell)
	if err != nil {
		cell.Status, cell.Cause, cell.Detail, cell.Tag, cell.Checks = recordings.Error, outcome.Crash, err.Error(), "", nil
		return into.Copy(cell, b.Store)
	}
	work.End = b.Visible(work.End, work.Start)
	graded, err := b.Grade(ctx, scenario, work, into.Plan.Strict)
	if err != nil {
		return err
	}
	if work.HasRedactions() {
		graded = keepStruckVerdicts(graded, cell, into.Plan.Strict)
	}
	cell.Versions.Suite = b.Suite.Hash
	// Files and reply stay as they were, since sign-offs and waivers are bound to them.
	if cell, err = b.Store.WithCommands(cell, graded.Outcome.Commands); err != nil {
		return err
	}
	_, err = into.Add(graded.Cell(into.Run, cell), nil)
	return err
}

// keepStruckVerdicts carries over the verdicts that rested on text which the store does not hold.
func keepStruckVerdicts(graded bench.Graded, was recordings.Cell, strict bool) bench.Graded {
	for _, earlier := range was.Checks {
		i := slices.IndexFunc(graded.Checks, func(now verify.Result) bool { return now.ID == earlier.ID })
		if i < 0 || !slices.Contains(was.Struck, earlier.ID) {
			continue
		}
		if strict && len(earlier.Deviations) > 0 {
			earlier.Status = verify.Fail
		}
		earlier.Advisory = graded.Checks[i].Advisory
		graded.Checks[i] = earlier
		graded.Struck = append(graded.Struck, earlier.ID)
	}
	warning := "secrets were struck out of the stored work, so this regrade cannot see all of it"
	if len(graded.Struck) > 0 {
		graded.Shape = was.Shape
		warning += "; the first verdict stands for " + strings.Join(graded.Struck, ", ")
	}
	graded.Warnings = append(graded.Warnings, warning)
	return graded
}

// derive makes a run out of others: all of it, or nothing.
func derive(b *bench.Bench, run recordings.Run, fill func(into *recordings.Recording) error) (*recordings.Recording, error) {
	into, release, err := b.Store.Create(run)
	if err != nil {
		return nil, err
	}
	defer release()
	if err := fill(into); err != nil {
		_ = into.Discard()
		return nil, err
	}
	return into, nil
}

// copyPreflight keeps one preflight for each runtime, and of several a failed one.
func copyPreflight(into, from *recordings.Recording) error {
	for _, cell := range from.Preflight() {
		cell.Key = into.PreflightKey(cell.Runtime)
		if held := into.Cell(cell.Key); held.Ran() && (held.Status == recordings.Fail || cell.Status != recordings.Fail) {
			continue
		}
		if err := into.Copy(cell, from.Store()); err != nil {
			return err
		}
	}
	return nil
}
