package sitting

import (
	"cmp"
	"context"
	"time"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/handin"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// preview is a task's files and checks as they are now.
type preview struct {
	// dir is the task's workspace, or is empty while it has none.
	dir   string
	saved handin.Submission
	// content identifies what was graded.
	content string
	changes []tree.Change
	graded  bench.Graded
	err     error
}

// watch polls the workspace for as long as the screen is drawn. It is not a
// task, because the header would then always show work under way.
func (s *Screen) watch() {
	if s.watching || !s.task().Staged {
		return
	}
	s.watching = true
	tasks, b, t, previous := s.session.Tasks(), s.session.Bench, s.task(), s.preview
	strict := s.request.Run != nil && s.request.Run.Plan.Strict
	go func() {
		next := grade(tasks.Context(), b, t, strict, previous)
		tasks.Post(func() { s.preview = next })
		time.Sleep(500 * time.Millisecond)
		tasks.Post(func() { s.watching = false })
	}()
}

// grade runs the checks, unless nothing has changed since the previous preview. Until there is an export, it reads the staged files.
func grade(ctx context.Context, b *bench.Bench, t handin.Task, strict bool, previous preview) preview {
	next := preview{dir: t.Dir, saved: t.Saved()}
	if !t.Works() {
		return next
	}
	files := next.saved
	files.From = cmp.Or(files.From, t.Dir)
	gathered, err := handin.Gather(ctx, b, t.Assignment, files)
	if err != nil {
		next.err = err
		return next
	}
	work := gathered.Outcome
	next.content, next.changes = t.Dir+work.End.Hash()+work.Reply, tree.Diff(work.Start, work.End)
	for _, turn := range work.Earlier {
		next.content += turn.End.Hash() + turn.Reply
	}
	next.graded = previous.graded
	if next.content != previous.content || previous.err != nil {
		next.graded, next.err = b.Grade(ctx, t.Scenario, work, strict)
	}
	return next
}
