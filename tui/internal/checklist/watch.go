package checklist

import (
	"context"
	"os"
	"time"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/handin"
	"github.com/helix-bench/helix-bench/internal/bench/manual"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

const watchInterval = 500 * time.Millisecond

// preview is the workspace's checks as it is now.
type preview struct {
	// dir is empty while there is no workspace.
	dir string
	// content identifies what was graded.
	content string
	changed int
	graded  bench.Graded
	err     error
}

// watch polls the workspace for as long as the screen is drawn. It is not a
// task, because the header would then always show work under way.
func (s *Screen) watch() {
	if s.watching || len(s.procedure.Steps) == 0 {
		return
	}
	s.watching = true
	tasks, procedure, previous := s.session.Tasks(), s.procedure, s.preview
	strict := s.recording != nil && s.recording.Plan.Strict
	go func() {
		next := grade(tasks.Context(), s.session.Bench, procedure, strict, previous)
		tasks.Post(func() { s.preview = next })
		time.Sleep(watchInterval)
		tasks.Post(func() { s.watching = false })
	}()
}

// grade runs the checks, unless nothing has changed since the previous preview.
func grade(ctx context.Context, bench *bench.Bench, p manual.Procedure, strict bool, previous preview) preview {
	files := existingFiles(p)
	if files.From == "" || !p.Works() {
		return preview{dir: files.From}
	}
	gathered, err := handin.Gather(ctx, bench, p.Assignment, files)
	if err != nil {
		return preview{dir: files.From, err: err}
	}
	work := gathered.Outcome
	next := preview{dir: files.From, content: work.End.Hash() + work.Reply, changed: len(tree.Diff(work.Start, work.End))}
	next.graded = previous.graded
	if next.content != previous.content || previous.err != nil {
		next.graded, next.err = bench.Grade(ctx, p.Scenario, work, strict)
	}
	return next
}

// existingFiles returns those of a procedure's files that exist.
func existingFiles(p manual.Procedure) handin.Submission {
	files := handin.Submission{From: firstExisting(p.Result, p.Dir), Reply: firstExisting(p.Reply)}
	if p.Works() {
		files.Video = firstExisting(p.Video, p.Dir+".mov", p.Dir+".webm")
	}
	return files
}

func firstExisting(paths ...string) string {
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}
