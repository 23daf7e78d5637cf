package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/bench/try"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/task"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// liveEvents is how many of a running cell's newest events are always kept. Its recording has them all.
const liveEvents = 300

// Run is a sweep under way. The zero value stands for none.
type Run struct {
	// Recording is nil until the run is on disk.
	Recording *recordings.Recording
	// Live has the running cells, of which Newest began last, and Queued all that have yet to end.
	Live   map[recordings.Key]*Live
	Queued map[recordings.Key]bool
	Newest recordings.Key

	counts    score.Counts
	total     int
	job       *task.Job
	cancelled bool
	isPaid    bool
	timeout   time.Duration
	// ending says how the last run ended, while none is under way.
	ending string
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

	// heard is when it last said or did anything, and deadline when its turn times out.
	began, heard, deadline time.Time
	tokens                 int64
}

// Active reports whether a sweep is under way.
func (r *Run) Active() bool { return r.job != nil }

// For returns the run if it writes to the recording, and otherwise none.
func (r *Run) For(recording *recordings.Recording) *Run {
	if r.Recording == nil || recording == nil || r.Recording.ID != recording.ID {
		return &Run{}
	}
	return r
}

// FirstLive returns the lowest trial of a key that is running, or nil.
func (r *Run) FirstLive(key recordings.Key) (first *Live) {
	key.Trial = 0
	for _, live := range r.Live {
		if live.Key.Matches(key) && (first == nil || live.Key.Trial < first.Key.Trial) {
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

// Title is the terminal's: how far the run has come, or how the last one ended.
func (r *Run) Title() string {
	if r.Active() {
		return r.job.Title + " · helix-bench"
	}
	return strings.TrimPrefix(printable.Line(r.ending)+" · helix-bench", " · ")
}

// launch starts a run with the cells of a sweep. work returns what the loop does when it has ended.
func (s *Session) launch(
	first *sweep.Sweep, consent bool, started func(*recordings.Recording), work func(context.Context, *Run, sweep.RunOptions) func(),
) {
	r := &Run{Live: map[recordings.Key]*Live{}, Queued: map[recordings.Key]bool{}, counts: score.Counts{}, total: len(first.Pending)}
	r.isPaid, r.timeout = consent, first.Limits().Timeout
	for _, key := range first.Pending {
		r.Queued[key] = true
	}
	s.Run = r
	r.job = s.Tasks().Start("starting", func(ctx context.Context) func() {
		return work(ctx, r, sweep.RunOptions{Consent: consent, Live: true, Observe: func(progress sweep.Progress) {
			s.Tasks().Post(func() { s.observe(r, progress, started) })
		}})
	})
}

func (s *Session) runSweep(planned *sweep.Sweep, consent bool, started func(*recordings.Recording)) {
	s.launch(planned, consent, started, func(ctx context.Context, r *Run, options sweep.RunOptions) func() {
		_, err := planned.Run(ctx, options)
		return func() {
			s.finish(r.counts.String(), err)
			switch {
			case errors.Is(err, context.Canceled):
				s.Say("Cancelled. Finished cells are kept; r on the Runs tab resumes the rest.")
			case err != nil:
				s.Ask(dialog.Failure("The run stopped", err))
			case r.total > 1:
				s.Say("Finished: " + r.counts.String())
			}
		}
	})
}

func (s *Session) runTry(planned *try.Try, consent bool, ended func(try.Result, error)) {
	s.launch(planned.Screening, consent, func(*recordings.Recording) {}, func(ctx context.Context, _ *Run, options sweep.RunOptions) func() {
		result, err := planned.Run(ctx, options)
		return func() {
			s.finish(result.Headline(), err)
			ended(result, err)
		}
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
		delete(r.Live, key)
	case sweep.Done:
		s.Reload()
		delete(r.Live, key)
		delete(r.Queued, key)
		r.counts[progress.Cell.Status]++
		if progress.Cell.Source == agent.FromAgent {
			s.spent = outcome.Sum(s.spent, progress.Cell.Usage)
		}
	case sweep.Probing, sweep.Staging:
		now := time.Now()
		r.Live[key] = &Live{Key: key, Phase: progress.Phase, began: now, heard: now, deadline: now.Add(r.timeout)}
		r.Newest = key
	default:
		if live := r.Live[key]; live != nil {
			live.update(progress)
		}
	}
	switch {
	case r.cancelled:
	case r.counts.Total() >= r.total && len(r.Live) > 0: // a try goes on past its first cells
		r.job.Title = fmt.Sprintf("%d done", r.counts.Total())
	case r.total > 1:
		r.job.Title = fmt.Sprintf("%d of %d done", r.counts.Total(), max(r.total, r.counts.Total()))
	default:
		r.job.Title = "running"
	}
}

// finish tells a user who has looked away, unless they stopped the run themselves.
func (s *Session) finish(ending string, err error) {
	s.Run = &Run{ending: ending}
	s.Reload()
	if err != nil {
		s.Run.ending = "stopped"
	}
	if !errors.Is(err, context.Canceled) {
		s.Do(tea.Raw("\a"))
	}
}

func (l *Live) update(progress sweep.Progress) {
	l.Phase, l.heard = progress.Phase, time.Now()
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

// Spent is the time and tokens that the cell has used so far. A turn also says how long it has been silent, and when it times out.
func (l *Live) Spent(now time.Time) string {
	seconds := func(d time.Duration) string { return max(0, d).Truncate(time.Second).String() }
	parts := []string{seconds(now.Sub(l.began)), wording.If(l.tokens > 0, figure.Tokens(l.tokens))}
	if l.Phase == sweep.Running {
		const worthSaying = 2 * time.Second
		silence := now.Sub(l.heard)
		parts = append(parts, wording.If(silence >= worthSaying, "silent "+seconds(silence)), "timeout in "+seconds(l.deadline.Sub(now)))
	}
	return wording.List(parts...)
}

// Busy says why no run can start, or is empty. Only one runs at a time.
func (s *Session) Busy() string {
	return keys.Unless(!s.planning && !s.Run.Active(), "a run is under way; x cancels it")
}

// CancelKey is the action that stops the run.
func (s *Session) CancelKey() keys.Binding {
	idle := keys.Unless(s.Run.Active(), "nothing is running")
	return keys.Binding{Keys: "x", Help: "Cancel the run; finished cells are kept", Footer: "cancel", Why: idle, Do: s.askToCancel}
}

func (s *Session) askToCancel() {
	r := s.Run
	if !r.isPaid || r.cancelled {
		r.cancel()
		return
	}
	text := fmt.Sprintf("The turns under way (%d) are paid for, and their work will not be graded. Finished cells are kept.", len(r.Live))
	s.Ask(&dialog.Confirm{Title: "Cancel paid work?", Text: text, Verb: "cancel it", Yes: r.cancel})
}
