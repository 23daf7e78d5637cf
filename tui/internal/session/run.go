package session

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/task"
)

// liveEvents is how many of a cell's newest events are sure to be held. Its recording has them all.
const liveEvents = 300

// Run is a sweep as it goes. Its methods accept a nil Run.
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
	Phase sweep.Phase
	Began time.Time
	// Work has the prompt, the start tree and the workspace as it now is. It is nil until the turn starts.
	Work *recordings.Work
	// Events are the newest of Told. An event is never altered once it is there.
	Events []outcome.Event
	Told   int
	Tokens int64
}

// Active reports whether the sweep is still going.
func (r *Run) Active() bool { return r != nil && r.job != nil }

// Is reports whether the sweep writes to the recording with the given id.
func (r *Run) Is(id string) bool { return r != nil && r.Recording != nil && r.Recording.ID == id }

// Live returns a cell that is at work, or nil.
func (r *Run) Live(key recordings.Key) *Live {
	if !r.Active() {
		return nil
	}
	return r.cells[key]
}

// Queued reports whether a cell has yet to end.
func (r *Run) Queued(key recordings.Key) bool { return r.Active() && r.queued[key] }

// AtWork returns the lowest trial at work of a scenario on a runtime, whatever the key's own trial.
func (r *Run) AtWork(place recordings.Key) (key recordings.Key, live *Live) {
	if !r.Active() {
		return key, nil
	}
	for other, cell := range r.cells {
		if place.Trial = other.Trial; place == other && (live == nil || other.Trial < key.Trial) {
			key, live = other, cell
		}
	}
	return key, live
}

func (r *Run) cancel() {
	r.cancelled, r.job.Title = true, "stopping"
	r.job.Cancel()
}

func (d *Desk) run(planned *sweep.Sweep, consent bool, started func(*Run)) {
	if why := d.Busy(); why != "" {
		d.Say(why)
		return
	}
	r := &Run{cells: map[recordings.Key]*Live{}, queued: map[recordings.Key]bool{}, counts: score.Counts{}, total: len(planned.Pending)}
	for _, key := range planned.Pending {
		r.queued[key] = true
	}
	if d.Run = r; planned.Header.Skill != nil {
		d.skill = planned.Header.Skill.String()
	}
	tasks := d.Tasks()
	r.job = tasks.Start("starting", func(ctx context.Context) func() {
		_, err := planned.Run(ctx, sweep.RunOptions{Consent: consent, Live: true, Observe: func(news sweep.Progress) {
			tasks.Post(func() { d.observe(r, news, started) })
		}})
		return func() { d.ended(r, err) }
	})
}

func (d *Desk) observe(r *Run, news sweep.Progress, started func(*Run)) {
	switch news.Phase {
	case sweep.Begun:
		d.Revision++
		if r.Recording = news.Recording; started != nil {
			started(r)
		}
	case sweep.Probed:
		d.Revision++
		delete(r.cells, news.Key)
	case sweep.Done:
		d.Revision++
		delete(r.cells, news.Key)
		delete(r.queued, news.Key)
		if r.counts[news.Cell.Status]++; news.Cell.Source == agent.FromAgent {
			d.spent = outcome.Sum(d.spent, news.Cell.Usage)
		}
	case sweep.Probing, sweep.Staging:
		r.cells[news.Key], r.Newest = &Live{Phase: news.Phase, Began: time.Now()}, news.Key
	default:
		if live := r.cells[news.Key]; live != nil {
			live.take(news)
		}
		return
	}
	if !r.cancelled {
		r.job.Title = "running"
		if r.total > 1 {
			r.job.Title = fmt.Sprintf("%d of %d done", r.counts.Total(), r.total)
		}
	}
}

func (l *Live) take(news sweep.Progress) {
	if l.Phase = news.Phase; news.Work != nil {
		l.Work = news.Work
	}
	if news.Event == nil {
		return
	}
	if len(l.Events) == 2*liveEvents {
		l.Events = append(make([]outcome.Event, 0, 2*liveEvents), l.Events[liveEvents:]...)
	}
	l.Events, l.Told, l.Tokens = append(l.Events, *news.Event), l.Told+1, max(l.Tokens, news.Event.Tokens)
}

func (d *Desk) ended(r *Run, err error) {
	r.job = nil
	d.Revision++
	switch {
	case errors.Is(err, context.Canceled):
		d.Say("Cancelled. Finished cells are kept; r on the Runs tab resumes the rest.")
	case err != nil:
		d.Ask(dialog.Failure("The run stopped", err))
	case r.total > 1:
		d.Say("Finished: " + r.counts.String())
	}
}
