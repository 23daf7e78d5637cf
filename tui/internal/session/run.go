package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/format/figure"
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

func (s *Session) run(planned *sweep.Sweep, consent bool, started func(*recordings.Recording)) {
	if why := s.Busy(); why != "" {
		s.Say(why)
		return
	}
	r := &Run{Live: map[recordings.Key]*Live{}, Queued: map[recordings.Key]bool{}, counts: score.Counts{}, total: len(planned.Pending)}
	for _, key := range planned.Pending {
		r.Queued[key] = true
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
		r.Live[key] = &Live{Key: key, Phase: progress.Phase, began: time.Now()}
		r.Newest = key
	default:
		if live := r.Live[key]; live != nil {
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
	s.Run = &Run{}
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
	return wording.List(now.Sub(l.began).Truncate(time.Second).String(), wording.If(l.tokens > 0, figure.Tokens(l.tokens)))
}

// Busy says why no run can start, or is empty. Only one runs at a time.
func (s *Session) Busy() string {
	return keys.Unless(!s.planning && !s.Run.Active(), "a run is under way; x cancels it")
}

// CancelKey is the action that stops the run.
func (s *Session) CancelKey() keys.Binding {
	idle := keys.Unless(s.Run.Active(), "nothing is running")
	return keys.Binding{Keys: "x", Help: "Cancel the run; finished cells are kept", Footer: "cancel", Why: idle, Do: s.Run.cancel}
}

// Start plans a sweep, asks for the skill and for consent where they are
// needed, and runs it. It calls started once the run is on disk.
func (s *Session) Start(request sweep.Request, started func(*recordings.Recording)) {
	needsSkill := slices.ContainsFunc(request.Runtimes, func(name string) bool { return s.Runtime(name).Source != agent.FromControl })
	s.plan(started, func(ctx context.Context, skillDir string) (*sweep.Sweep, error) {
		// Ask no questions for a run that could only be blocked.
		if names := request.Runtimes; len(names) == 1 {
			if err := s.Bench.Runtimes.Locate(names[0]); err != nil {
				return nil, fmt.Errorf("%s cannot run here: %w\n\nFix that and try again, or choose another runtime", names[0], err)
			}
		}
		if needsSkill {
			request.Skill = skillDir
		}
		return sweep.Plan(ctx, s.Bench, request)
	})
}

// Resume is Start for what a run has left to do.
func (s *Session) Resume(id string, started func(*recordings.Recording)) {
	s.plan(started, func(ctx context.Context, skillDir string) (*sweep.Sweep, error) {
		planned, err := sweep.Resume(ctx, s.Bench, id, "", sweep.Limits{})
		if err != nil && skillDir != "" {
			if moved, err := sweep.Resume(ctx, s.Bench, id, skillDir, sweep.Limits{}); err == nil {
				return moved, nil
			}
		}
		return planned, err
	})
}

func (s *Session) plan(started func(*recordings.Recording), plan func(ctx context.Context, skillDir string) (*sweep.Sweep, error)) {
	if why := s.Busy(); why != "" {
		s.Say(why)
		return
	}
	s.planning = true
	skillDir := s.SkillDir
	s.Tasks().Go(func(ctx context.Context) func() {
		planned, err := plan(ctx, skillDir)
		var cost []string
		if err == nil {
			estimate := fmt.Sprintf("%s would spend %s.", strings.Join(planned.Paid(), " and "), planned.Estimate())
			cost = append([]string{estimate}, planned.Warnings()...)
			if planned.CanRehearse() {
				cost = append(cost, "A rehearsal tries the same program for free.")
			}
		}
		return func() {
			s.planning = false
			switch {
			case err != nil:
				s.Ask(dialog.Failure("The run cannot start", err))
			case len(planned.LacksSkill()) > 0:
				s.AskForSkill(func() { s.plan(started, plan) })
			case len(planned.Paid()) > 0:
				yes := func() { s.run(planned, true, started) }
				s.Ask(&dialog.Confirm{Title: "Spend tokens?", Text: strings.Join(cost, "\n\n"), Verb: "spend them", Yes: yes})
			default:
				s.run(planned, false, started)
			}
		}
	})
}
