// Package derive makes a run out of recorded ones, by grading again or by merging shards. It starts no runtime.
package derive

import (
	"context"

	"github.com/helix-bench/helix-bench/recordings"
)

// copyRun copies a run's preflights and decisions, and passes each cell that has a file to addCell.
func copyRun(ctx context.Context, into, from *recordings.Recording, addCell func(recordings.Cell) error) error {
	for cell := range from.Cells() {
		if err := ctx.Err(); err != nil {
			return err
		}
		if !cell.Ran() {
			continue
		}
		if err := addCell(cell); err != nil {
			return err
		}
	}
	if err := copyPreflight(into, from); err != nil {
		return err
	}
	if err := into.CopyDecisions(from); err != nil {
		return err
	}
	// A prune removes a run in one step, so one that is still there was whole while it was read.
	_, err := from.Store().Open(from.ID)
	return err
}

// copyPreflight keeps one preflight for each runtime: of several, the first that failed or is damaged.
func copyPreflight(into, from *recordings.Recording) error {
	isBad := func(cell recordings.Cell) bool {
		return cell.Status == recordings.Fail || cell.Status == recordings.Error
	}
	for _, cell := range from.Preflight() {
		cell.Key = into.PreflightKey(cell.Runtime)
		if held := into.Cell(cell.Key); held.Ran() && (isBad(held) || !isBad(cell)) {
			continue
		}
		if err := into.Copy(cell, from.Store()); err != nil {
			return err
		}
	}
	return nil
}
