package reels

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/tapes"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/task"
)

// jobTitle opens the title of the one job that renders, whichever screen began it.
const jobTitle = "filming"

type phase int

const (
	queued phase = iota
	filming
	ended
)

// shot is one attempt to render a reel. It belongs to the loop.
type shot struct {
	phase  phase
	filmed int
	reel   tapes.Reel
	err    error
}

type shotKey struct {
	source
	video string
}

func (s *Screen) shotOf(tape tapes.Tape) *shot { return s.shots[shotKey{s.set.Key.source, tape.Video}] }

func (s *Screen) job() *task.Job {
	for _, job := range s.desk.Tasks().Jobs() {
		if strings.HasPrefix(job.Title, jobTitle) {
			return job
		}
	}
	return nil
}

// folder keeps the reels of each source apart, as they have the same names.
func (from source) folder(bench *bench.Bench) (string, error) {
	dir, err := tapes.Folder(bench)
	return filepath.Join(dir, from.run, from.cell.Runtime), err
}

func (s *Screen) write() {
	bench, from, tape := s.desk.Bench, s.source, s.tapes()[s.list.Index]
	s.desk.Tasks().Start("writing the tape", func(context.Context) func() {
		dir, err := from.folder(bench)
		if err == nil {
			err = tape.Write(dir)
		}
		if err != nil {
			return func() { s.desk.Ask(dialog.Failure("Cannot write the tape", err)) }
		}
		return func() {
			s.desk.Ask(&dialog.Notice{Title: "The tape is written", Text: fmt.Sprintf("%s\n\nTo film it, run vhs %s in that folder.", dir, tape.File())})
		}
	})
}

func (s *Screen) render(chosen []tapes.Tape) {
	bench, from, set, tasks := s.desk.Bench, s.source, s.set.Value, s.desk.Tasks()
	shots := make([]*shot, len(chosen))
	for i, tape := range chosen {
		shots[i] = &shot{}
		s.shots[shotKey{from, tape.Video}] = shots[i]
	}
	tasks.Start(jobTitle, func(ctx context.Context) func() {
		dir, err := from.folder(bench)
		for i := 0; i < len(chosen) && err == nil; i++ {
			err = s.film(ctx, tasks, set, chosen[i], dir, shots[i])
		}
		cancelled := ctx.Err() != nil
		return func() { s.finish(err, cancelled) }
	})
}

// film runs off the loop. A tape that fails is its shot's business; the error is for what stops them all.
func (s *Screen) film(ctx context.Context, tasks *task.Runner, set *tapes.Set, tape tapes.Tape, dir string, at *shot) error {
	tell := func(filmed int) {
		tasks.Post(func() {
			at.phase, at.filmed = filming, filmed
			s.job().Title = fmt.Sprintf("%s %d/%d", jobTitle, filmed, len(tape.Beats))
		})
	}
	tell(0)
	reel, err := set.Render(ctx, tape, dir, tapes.RenderOptions{Observe: tell})
	if _, began := errors.AsType[*tapes.FilmError](err); err != nil && (!began || ctx.Err() != nil) {
		return err
	}
	tasks.Post(func() { at.phase, at.reel, at.err = ended, reel, err })
	return nil
}

func (s *Screen) finish(err error, cancelled bool) {
	failed := false
	for key, at := range s.shots {
		if failed = failed || at.err != nil; at.phase != ended {
			delete(s.shots, key)
		}
	}
	switch {
	case cancelled:
		s.desk.Say("The rendering was cancelled")
	case err != nil:
		s.desk.Ask(&dialog.Notice{Title: "Cannot render", Text: err.Error() + "\n\nw writes the tape, for VHS to film elsewhere."})
	case failed:
		s.desk.Say("The rendering has ended; a reel marked ✗ says why it failed")
	default:
		s.desk.Say("The rendering has ended")
	}
}
