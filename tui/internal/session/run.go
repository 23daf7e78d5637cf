package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/task"
)

// liveEvents is how many of a running cell's newest events are always kept. Its recording has them all.
const liveEvents = 300

// Run is a sweep under way. Its exported methods accept a nil Run.
type Run struct {
	// Recording is nil until the run is on disk.
	Recording *recordings.Recording
	// Newest is the cell that began last.
	Newest recordings.Key

	cells     map[recordings.Key]*Live
	queued    map[recordings.Key]bool
	counts    score.Counts
	total     int
	job       *task.Job
	cancelled bool
}

// Live is a cell that has begun and not ended.
type Live struct {
	Key   recordings.Key
	Phase sweep.Phase
	// Work has the prompt, the start tree and the current workspace. It is nil until the turn starts.
	Work *recordings.Work
	// Events are the newest of EventCount events. None is altered once it is there.
	Events     []outcome.Event
	EventCount int

	began  time.Time
	tokens int64
}

// For returns the run if it writes to the recording, and otherwise nil.
func (r *Run) For(recording *recordings.Recording) *Run {
	if r == nil || r.Recording == nil || recording == nil || r.Recording.ID != recording.ID {
		return nil
	}
	return r
}

// Live returns a running cell, or nil.
func (r *Run) Live(key recordings.Key) *Live {
	if r == nil {
		return nil
	}
	return r.cells[key]
}

// Queued reports whether a cell has yet to end.
func (r *Run) Queued(key recordings.Key) bool { return r != nil && r.queued[key] }

// FirstLive is Live for any trial of a key. It returns the lowest.
func (r *Run) FirstLive(key recordings.Key) (first *Live) {
	if r == nil {
		return nil
	}
	for _, live := range r.cells {
		key.Trial = live.Key.Trial
		if key == live.Key && (first == nil || key.Trial < first.Key.Trial) {
			first = live
		}
	}
	return first
}

func (r *Run) cancel() {
	r.cancelled = true
	r.job.Title = "stopping"
	r.job.Cancel()
}

func (s *Session) run(planned *sweep.Sweep, consent bool, started func(*recordings.Recording)) {
	if why := s.Busy(); why != "" {
		s.Say(why)
		return
	}
	r := &Run{cells: map[recordings.Key]*Live{}, queued: map[recordings.Key]bool{}, counts: score.Counts{}, total: len(planned.Pending)}
	for _, key := range planned.Pending {
		r.queued[key] = true
	}
	if planned.Header.Skill != nil {
		s.skillVersion = planned.Header.Skill.String()
	}
	s.Run = r
	r.job = s.Tasks().Start("starting", func(ctx context.Context) func() {
		_, err := planned.Run(ctx, sweep.RunOptions{Consent: consent, Live: true, Observe: func(progress sweep.Progress) {
			s.Tasks().Post(func() { s.observe(r, progress, started) })
		}})
		return func() { s.finish(r, err) }
	})
}

func (s *Session) observe(r *Run, progress sweep.Progress, started func(*recordings.Recording)) {
	key := progress.Key
	switch progress.Phase {
	case sweep.Begun:
		s.Reload()
		r.Recording = progress.Recording
		started(r.Recording)
	case sweep.Probed:
		s.Reload()
		delete(r.cells, key)
	case sweep.Done:
		s.Reload()
		delete(r.cells, key)
		delete(r.queued, key)
		r.counts[progress.Cell.Status]++
		if progress.Cell.Source == agent.FromAgent {
			s.spent = outcome.Sum(s.spent, progress.Cell.Usage)
		}
	case sweep.Probing, sweep.Staging:
		r.cells[key] = &Live{Key: key, Phase: progress.Phase, began: time.Now()}
		r.Newest = key
	default:
		if live := r.cells[key]; live != nil {
			live.update(progress)
		}
	}
	switch {
	case r.cancelled:
	case r.total > 1:
		r.job.Title = fmt.Sprintf("%d of %d done", r.counts.Total(), r.total)
	default:
		r.job.Title = "running"
	}
}

func (s *Session) finish(r *Run, err error) {
	s.Run = nil
	s.Reload()
	switch {
	case errors.Is(err, context.Canceled):
		s.Say("Cancelled. Finished cells are kept; r on the Runs tab resumes the rest.")
	case err != nil:
		s.Ask(dialog.Failure("The run stopped", err))
	case r.total > 1:
		s.Say("Finished: " + r.counts.String())
	}
}

func (l *Live) update(progress sweep.Progress) {
	l.Phase = progress.Phase
	l.Work = cmp.Or(progress.Work, l.Work)
	if progress.Event == nil {
		return
	}
	if len(l.Events) == 2*liveEvents {
		l.Events = slices.Clone(l.Events[liveEvents:])
	}
	l.Events = append(l.Events, *progress.Event)
	l.EventCount++
	l.tokens = max(l.tokens, progress.Event.Tokens)
}

// Status is the cell's phase, with its time and tokens so far.
func (l *Live) Status(c *pane.Canvas) string {
	return c.Dots(c.Spinner()+" "+string(l.Phase), l.Spent(c.Now))
}

// Spent is the time and tokens that the cell has used so far.
func (l *Live) Spent(now time.Time) string {
	text := now.Sub(l.began).Truncate(time.Second).String()
	if l.tokens > 0 {
		text += ", " + figure.Tokens(l.tokens)
	}
	return text
}
