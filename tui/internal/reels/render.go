package reels

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/tapes"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/task"
)

// progress is one attempt to render a reel. It belongs to the loop.
type progress struct {
	started, ended bool
	filmed         int
	reel           tapes.Reel
	err            error
}

type renderKey struct {
	source
	video string
}

func (s *Screen) job() *task.Job {
	for _, job := range s.session.Tasks().Jobs() {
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
	from, tape := s.source, s.tape()
	s.session.Write("writing the tape", "Cannot write the tape", func(context.Context) (func(), error) {
		dir, err := from.folder(s.session.Bench)
		if err != nil {
			return nil, err
		}
		text := fmt.Sprintf("%s\n\nTo film it, run vhs %s in that folder.", dir, tape.File())
		return func() { s.session.Ask(&dialog.Notice{Title: "The tape is written", Text: text}) }, tape.Write(dir)
	})
}

func (s *Screen) render(chosen ...tapes.Tape) {
	from, set := s.source, s.set.Value
	renders := make([]progress, len(chosen))
	for i, tape := range chosen {
		s.renders[renderKey{from, tape.Video}] = &renders[i]
	}
	s.session.Tasks().Start(jobTitle, func(ctx context.Context) func() {
		dir, err := from.folder(s.session.Bench)
		for i := 0; i < len(chosen) && err == nil; i++ {
			err = s.film(ctx, set, chosen[i], dir, &renders[i])
		}
		cancelled := ctx.Err() != nil
		return func() { s.finish(err, cancelled) }
	})
}

// film runs off the loop. One tape's failure goes in its progress; an error that is returned stops all tapes.
func (s *Screen) film(ctx context.Context, set *tapes.Set, tape tapes.Tape, dir string, p *progress) error {
	report := func(filmed int) {
		s.session.Tasks().Post(func() {
			p.started, p.filmed = true, filmed
			s.job().Title = fmt.Sprintf("%s %d/%d", jobTitle, filmed, len(tape.Beats))
		})
	}
	report(0)
	reel, err := set.Render(ctx, tape, dir, tapes.RenderOptions{Observe: report})
	_, tapeFailed := errors.AsType[*tapes.FilmError](err)
	if err != nil && (!tapeFailed || ctx.Err() != nil) {
		return err
	}
	s.session.Tasks().Post(func() { p.ended, p.reel, p.err = true, reel, err })
	return nil
}

func (s *Screen) finish(err error, cancelled bool) {
	maps.DeleteFunc(s.renders, func(_ renderKey, p *progress) bool { return !p.ended })
	failed := slices.ContainsFunc(slices.Collect(maps.Values(s.renders)), func(p *progress) bool { return p.err != nil })
	switch {
	case cancelled:
		s.session.Say("The rendering was cancelled")
	case err != nil:
		s.session.Ask(&dialog.Notice{Title: "Cannot render", Text: err.Error() + "\n\nw writes the tape, for VHS to film elsewhere."})
	case failed:
		s.session.Say("The rendering has ended; a reel marked ✗ says why it failed")
	default:
		s.session.Say("The rendering has ended")
	}
}
