package sweep

import (
	"cmp"
	"context"
	"fmt"

	"github.com/helix-bench/helix-bench/internal/outcome"
	"github.com/helix-bench/helix-bench/recordings"
)

// Regrade applies today's checks and known gaps to a run's stored work, as a
// new run. No runtime is started. Cells that were never graded are carried over as they are.
func (b *Bench) Regrade(ctx context.Context, from *recordings.Recording, strict bool) (*recordings.Recording, error) {
	if err := b.SameSuite(from.Run); err != nil {
		return nil, err
	}
	run := from.Run
	run.Bench, run.Suite, run.Gaps, run.Plan.Strict, run.Regrades, run.Merges = b.Version, b.suiteInfo(), b.Gaps, strict, from.ID, nil
	return b.derive(run, func(into *recordings.Recording) error {
		if err := cmp.Or(copyPreflight(into, from), into.CopyDecisions(from)); err != nil {
			return err
		}
		for cell := range from.Cells() {
			if err := cmp.Or(ctx.Err(), b.regradeCell(ctx, into, cell)); err != nil {
				return err
			}
		}
		return nil
	})
}

func (b *Bench) regradeCell(ctx context.Context, into *recordings.Recording, cell recordings.Cell) error {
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
	work, err := b.Store.Work(cell)
	if err != nil {
		cell.Status, cell.Cause, cell.Detail, cell.Tag, cell.Checks = recordings.Error, outcome.Crash, err.Error(), "", nil
		return into.Copy(cell, b.Store)
	}
	stored := work
	cell.Versions.Suite, work.End = b.Suite.Hash, b.Visible(work.End, work.Start)
	if err := b.Judge(ctx, into.Run, scenario, &cell, &work); err != nil {
		return err
	}
	// Files and reply stay as they were, since sign-offs and waivers are bound to them.
	stored.Commands = work.Commands
	_, err = into.Add(cell, &stored)
	return err
}

// derive makes a run out of others: all of it, or nothing.
func (b *Bench) derive(run recordings.Run, fill func(into *recordings.Recording) error) (*recordings.Recording, error) {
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
