package checklist

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/handin"
	"github.com/helix-bench/helix-bench/internal/bench/manual"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify"
)

const watchEvery = 500 * time.Millisecond

// watch looks at the workspace again and again, but only while the screen is
// drawn. It is no task of the runner, whose mark of work would never rest.
type watch struct {
	looking, begun bool
	seen           sight
}

// sight is what one look found.
type sight struct {
	// files has no From when there is no workspace yet.
	files handin.Submission
	// content identifies what was graded.
	content  string
	changed  int
	checks   verify.Results
	warnings []string
	problem  error
}

func (s *Screen) keepWatching() {
	if s.watch.looking || len(s.procedure.Steps) == 0 {
		return
	}
	wait := time.Duration(0)
	if s.watch.begun {
		wait = watchEvery
	}
	s.watch.looking, s.watch.begun = true, true
	tasks, bench, procedure, was := s.desk.Tasks(), s.desk.Bench, s.procedure, s.watch.seen
	strict := s.recording != nil && s.recording.Plan.Strict
	time.AfterFunc(wait, func() {
		seen := look(tasks.Context(), bench, procedure, strict, was)
		tasks.Post(func() { s.watch.looking, s.watch.seen = false, seen })
	})
}

func look(ctx context.Context, bench *bench.Bench, p manual.Procedure, strict bool, was sight) sight {
	now := sight{files: found(p)}
	if now.files.From == "" || !p.Works() {
		return now
	}
	gathered, err := handin.Gather(ctx, bench, p.Assignment, now.files)
	if err != nil {
		now.problem = err
		return now
	}
	work := gathered.Outcome
	now.changed, now.content = len(tree.Diff(work.Start, work.End)), work.End.Hash()+work.Reply
	now.checks, now.warnings = was.checks, was.warnings
	if now.content != was.content || was.problem != nil {
		graded, err := bench.Grade(ctx, p.Scenario, work, strict)
		now.checks, now.warnings, now.problem = graded.Checks, graded.Warnings, err
	}
	return now
}

// found gives those of a procedure's files that exist.
func found(p manual.Procedure) handin.Submission {
	files := handin.Submission{From: existing(p.Result, p.Dir), Reply: existing(p.Reply)}
	if p.Works() {
		files.Video = existing(p.Video, p.Dir+".mov", p.Dir+".webm")
	}
	return files
}

// existing is the first of the paths that is there, or "".
func existing(paths ...string) string {
	i := slices.IndexFunc(paths, func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	})
	if i < 0 {
		return ""
	}
	return paths[i]
}
