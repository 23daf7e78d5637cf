package handin

import (
	"context"
	"errors"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
)

// SubmitToVersion is Submit to a run of the version in the submission's Skill, or else
// in the configured checkout. It makes the run if there is none to take the cell.
func SubmitToVersion(ctx context.Context, b *bench.Bench, submission Submission) (entry recordings.Entry, err error) {
	scenario, err := b.Suite.Find(submission.Scenario)
	if err != nil {
		return entry, err
	}
	if _, err := Assign(b, scenario, submission.Runtime); err != nil {
		return entry, err
	}
	loaded, err := b.LoadSkill(ctx, submission.Skill, "")
	if err != nil {
		return entry, err
	}
	key := recordings.Key{Scenario: scenario.ID, Runtime: submission.Runtime, Trial: 1, Arm: recordings.WithSkill}
	entry.Recording = runFor(b, loaded.Version.Hash, key)
	if entry.Recording != nil {
		entry.Cell, err = Submit(ctx, b, entry.Recording, submission)
		return entry, err
	}
	request := sweep.Request{Scenarios: []string{scenario.ID}, Runtimes: []string{submission.Runtime}, Skill: loaded.Dir}
	planned, err := sweep.Plan(ctx, b, request)
	if err != nil {
		return entry, err
	}
	if entry.Recording, err = planned.Run(ctx, sweep.RunOptions{}); err == nil {
		entry.Cell, err = Submit(ctx, b, entry.Recording, submission)
	}
	if err != nil && entry.Recording != nil {
		// A submission that is refused leaves nothing behind.
		err = errors.Join(err, entry.Recording.Discard())
	}
	return entry, err
}

// runFor finds the run of a version in which the cell was handed in and left unfinished, or else the
// newest in which the runtime lacks it, or nil. A finished cell is never replaced: further work is a further trial.
func runFor(b *bench.Bench, version string, key recordings.Key) (lacking *recordings.Recording) {
	for recording := range b.Store.All() {
		isOfVersion := recording.Skill != nil && recording.Skill.Hash == version
		isOrdinary := recording.Shard.Of <= 1 && !recording.Plan.Strict
		if !isOfVersion || !isOrdinary || requireSameSuite(b, recording.Run) != nil {
			continue
		}
		cell := recording.Cell(key)
		_, hasRuntime := recording.Plan.Runtime(key.Runtime)
		switch {
		case cell.Submission != nil && !isFinished(b, cell):
			return recording
		case cell.Submission == nil && hasRuntime && lacking == nil:
			lacking = recording
		}
	}
	return lacking
}

func isFinished(b *bench.Bench, cell recordings.Cell) bool {
	return cell.Status == recordings.Pass && cell.Video() != nil && !lacksTurns(b.Suite, cell)
}

// lacksTurns reports whether a conversation was handed in without some of its earlier turns.
func lacksTurns(suite *scenarios.Suite, cell recordings.Cell) bool {
	scenario, err := suite.Find(cell.Scenario)
	return err == nil && max(cell.Turns, 1) <= len(scenario.Conversation)
}
