package derive

import (
	"context"
	"strings"
	"sync"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/recordings"
)

// Today returns a view of a run in which today's checks and known gaps apply, without
// strictness. A cell is graded again when it is first read, and nothing is stored.
func Today(ctx context.Context, b *bench.Bench, from *recordings.Recording) *recordings.Recording {
	run := from.Run
	run.Suite, run.Gaps, run.Plan.Strict = b.SuiteInfo(), b.Gaps, false
	type attempt struct {
		key    recordings.Key
		number int
	}
	var graded sync.Map
	return from.View(run, func(cell recordings.Cell) recordings.Cell {
		if _, err := b.Workable(cell.Scenario); err != nil || !isRegradable(cell) {
			return cell
		}
		if cell.Versions.Suite == b.Suite.Hash && !from.Plan.Strict {
			return run.WithChecks(cell, cell.Checks)
		}
		once, _ := graded.LoadOrStore(attempt{cell.Key, cell.Attempt}, sync.OnceValue(func() recordings.Cell {
			regraded, _, err := gradeAgain(ctx, b, run, cell)
			if err != nil {
				regraded = unreadable(cell, err)
			}
			if regraded.Status == recordings.Error && cell.Status == recordings.Fail {
				return cell // damage must not clear a failure
			}
			return regraded
		}))
		return once.(func() recordings.Cell)()
	})
}

// HasTodaysInputs reports whether a cell that has work was given what its scenario gives today.
func HasTodaysInputs(b *bench.Bench, entry recordings.Entry) bool {
	cell := entry.Cell
	scenario, err := b.Workable(cell.Scenario)
	if err != nil {
		return false
	}
	if cell.Versions.Inputs != "" {
		return cell.Versions.Inputs == scenario.Inputs()
	}
	// The first release did not record them. Damaged work is for the caller to report.
	work, err := entry.Recording.Store().WorkWithoutTranscript(cell)
	if err != nil {
		return true
	}
	samePrompt := work.Prompt == scenario.Prompt() || cell.Submission != nil && strings.HasSuffix(work.Prompt, scenario.Prompt())
	chained := entry.Recording.Plan.Chain && scenario.Chain != ""
	return samePrompt && (chained || work.Start.Hash() == scenario.Start.Tree.Hash())
}
