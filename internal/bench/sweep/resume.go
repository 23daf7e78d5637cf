package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/recordings"
)

// Resume plans the rest of a run: its cells that are not yet run, errored,
// blocked, damaged or cut by the budget. A budget counts only what is spent from
// now on. The skill is read from where it was, unless skillDir says otherwise.
func Resume(ctx context.Context, b *bench.Bench, run, skillDir string, limits Limits) (*Sweep, error) {
	recording, err := b.Store.Find(run)
	if err != nil {
		return nil, err
	}
	if err := b.SameSuite(recording.Run); err != nil {
		return nil, err
	}
	s := &Sweep{bench: b, Header: recording.Run, resumed: recording}
	if recording.Suite.Hash != b.Suite.Hash {
		return nil, s.changed("the suite")
	}
	runtimes, err := s.makeRuntimes(recording.Plan.RuntimeNames())
	if err != nil {
		return nil, fmt.Errorf("cannot resume %s: %w", recording.ID, err)
	}
	if !slices.Equal(runtimes, recording.Plan.Runtimes) {
		return nil, s.changed("a runtime's kind or model")
	}
	if err := s.reloadSkill(ctx, skillDir); err != nil {
		return nil, err
	}
	keys := resumable(recording, slices.Collect(recording.Keys()))
	for _, key := range keys {
		cell := recording.Cell(key)
		if newer, ok := errors.AsType[*recordings.FormatError](cell.ReadError()); ok {
			return nil, newer
		}
		if cell.Status.Graded() {
			// Damage to what the suite supplied needs no new turn. If this fails, the cell runs again.
			scenario := s.scenario(key.Scenario)
			_ = b.Store.Restore(recordings.Work{Prompt: scenario.Prompt(), Start: scenario.Start.Tree})
		}
	}
	keys = resumable(recording, keys)
	limits.Timeout = cmp.Or(limits.Timeout, time.Duration(recording.TimeoutMS)*time.Millisecond)
	return s, s.schedule(keys, limits)
}

// resumable keeps the cells to run again. What a person handed in is replaced only by another submission.
func resumable(recording *recordings.Recording, keys []recordings.Key) []recordings.Key {
	return slices.DeleteFunc(keys, func(key recordings.Key) bool {
		cell := recording.Cell(key)
		isDone := !cell.Resumable() && recording.Store().CheckWork(cell) == nil
		return isDone || cell.Submission != nil
	})
}

func (s *Sweep) reloadSkill(ctx context.Context, dir string) (err error) {
	was := s.Header.Skill
	switch {
	case was == nil && dir == "":
		return nil
	case was == nil:
		return fmt.Errorf("cannot resume %s with a skill: it began without one", s.Header.ID)
	}
	ref := was.Ref
	if ref != "" {
		// A branch may have moved on since.
		ref = was.Commit
	}
	if s.skill, err = s.bench.LoadSkill(ctx, cmp.Or(dir, was.Dir), ref); err != nil {
		return fmt.Errorf("cannot resume %s without its skill (give --skill DIR if it has moved): %w", s.Header.ID, err)
	}
	if s.skill.Version.Hash != was.Hash {
		return s.changed("the skill")
	}
	return nil
}

func (s *Sweep) changed(what string) error {
	return fmt.Errorf("cannot resume %s: %s has changed since it began, so its cells would not be comparable; start a new run",
		s.Header.ID, what)
}
