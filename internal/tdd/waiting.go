package tdd

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/project/shell"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

// Waiting returns the stories that wait for a person.
func (b *Board) Waiting(ctx context.Context) ([]story.Story, error) { return b.store.Waiting(ctx) }

const notifyTimeout = 10 * time.Second

// notify runs the user's command for a story that has begun to wait. The story reaches
// it in variables and on stdin, never in the line. A failure is logged, and undoes nothing.
func (b *Board) notify(ctx context.Context, s story.Story) (story.Story, error) {
	if b.settings.TDD.Notify == "" {
		return s, nil
	}
	record, err := json.Marshal(s)
	if err != nil {
		return s, err
	}
	title, awaited := printable.Line(s.Title), "its tests to be approved"
	if s.Stage == story.Review {
		awaited = "its review"
	}
	ran, err := shell.Command{
		Line: b.settings.TDD.Notify, Dir: b.dir, Stdin: string(record) + "\n", Timeout: notifyTimeout,
		Env: []string{
			"HELIX_BENCH_STORY=" + s.ID, "HELIX_BENCH_TITLE=" + title, "HELIX_BENCH_STAGE=" + string(s.Stage),
			fmt.Sprintf("HELIX_BENCH_MESSAGE=Story %s waits for %s: %s", s.ID, awaited, title),
		},
	}.Run(ctx)
	if err == nil && ran.Code != 0 {
		err = fmt.Errorf("exit code %d: %s", ran.Code, printable.Clip(secrets().Text(ran.Output), 200))
	}
	if err == nil {
		return s, nil
	}
	failure := "tdd.notify failed: " + err.Error()
	return b.store.Change(ctx, s.ID, func(s *story.Story) error {
		s.Note(story.Notify, itself, failure)
		return nil
	})
}

// Decision is a person's answer to what an agent last handed over.
type Decision string

// The decisions. Moved is a story that was taken off its stages, and Undecided one for which nothing was ever handed over.
const (
	Pending   Decision = "pending"
	Approved  Decision = "approved"
	Rejected  Decision = "rejected"
	Finished  Decision = "done"
	Moved     Decision = "moved"
	Undecided Decision = "none"
)

func decisionOn(s *story.Story) Decision {
	if s.Stage.Checkpoint() {
		return Pending
	}
	decisions := map[story.Action]Decision{story.Approve: Approved, story.Reject: Rejected, story.Finish: Finished, story.Move: Moved}
	if decision, ok := decisions[s.Last(story.Approve, story.Reject, story.Finish, story.Move, story.Start).Action]; ok {
		return decision
	}
	return Undecided
}

// Wait returns a story once it no longer waits for a person, or else after the timeout.
func (a Agent) Wait(ctx context.Context, id string, timeout time.Duration) (story.Story, Decision, error) {
	const interval = 250 * time.Millisecond
	deadline := time.Now().Add(timeout)
	// The card notes any source that was written since the proposal.
	card, err := a.board.Card(ctx, id)
	s := card.Story
	for err == nil && s.Stage.Checkpoint() && time.Now().Before(deadline) {
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case <-time.After(min(interval, time.Until(deadline))):
			s, err = a.board.Story(ctx, id)
		}
	}
	return s, decisionOn(&s), err
}
