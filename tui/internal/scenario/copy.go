package scenario

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
)

// workCopy is recorded work in a temporary folder, for a person to change.
type workCopy struct {
	dir string
	// hash is that of its files as they were written.
	hash string
}

func (s *Screen) copyKeys(known string) keys.Group {
	noWork := cmp.Or(known, keys.Unless(s.subject.cell.HasWork() && s.subject.problem == nil, "there is no finished work to copy; r runs the scenario"))
	return keys.Group{Title: "Workspace", Bindings: []keys.Binding{
		{Keys: "e", Help: "Edit the file in a copy, and verify the copy", Footer: "edit a copy", Why: noWork, Do: s.edit},
		{Keys: "s", Help: "Open a shell in a copy, and verify the copy", Why: noWork, Do: s.shell},
		{Keys: "c", Help: "Verify the copy again", Why: keys.Unless(s.copy != nil, "there is no copy; e or s makes one"), Do: s.verifyCopy},
		{
			Keys: "u", Help: "Show the recording again", Footer: "recording", Do: func() { s.adopt(s.recorded) },
			Why: keys.Unless(s.subject.copied, "this is the recording"),
		},
	}}
}

func (s *Screen) edit() {
	target := "."
	if f, ok := s.subject.work.End.Get(s.showing.Path); ok && f.Readable() {
		target = "./" + f.Path
	}
	s.withCopy(func() { s.desk.Edit(s.copy.dir, target, s.verifyCopy) })
}

func (s *Screen) shell() {
	const greet = `echo "This is a copy of the workspace; git status shows the work. Exit to verify it."; exec "$1"`
	s.withCopy(func() {
		s.desk.Lend(s.copy.dir, []string{"sh", "-c", greet, "sh", cmp.Or(os.Getenv("SHELL"), "sh")}, func(err error) {
			s.verifyCopy()
			// A shell ends with the code of its last command.
			if _, ran := errors.AsType[*exec.ExitError](err); err != nil && !ran {
				s.desk.Ask(dialog.Failure("The shell did not start", err))
			}
		})
	})
}

// withCopy calls then once there is a copy. One that was changed outlives the workbench.
func (s *Screen) withCopy(then func()) {
	if s.copy != nil {
		then()
		return
	}
	bench, of, tasks := s.desk.Bench, s.recorded, s.desk.Tasks()
	tasks.Start("copying", func(ctx context.Context) func() {
		made, err := checkOut(ctx, bench, of.work)
		return func() {
			if err != nil {
				s.desk.Ask(dialog.Failure("Cannot copy the workspace", err))
				return
			}
			if tasks.AtExit(made.clear); s.recorded == of && s.copy == nil {
				s.copy = made
				then()
			}
		}
	})
}

func checkOut(ctx context.Context, b *bench.Bench, work recordings.Work) (*workCopy, error) {
	parent, err := bench.TempRoot()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(parent, "helix-bench-copy-")
	if err != nil {
		return nil, err
	}
	if err := b.Checkout(ctx, dir, work); err != nil {
		_ = os.RemoveAll(dir)
		return nil, err
	}
	files, err := tree.Snapshot(dir, tree.Filter{})
	return &workCopy{dir: dir, hash: files.Hash()}, err
}

func (w *workCopy) clear() (remark string) {
	if tree.IsFolder(w.dir) != nil {
		return ""
	}
	if files, err := tree.Snapshot(w.dir, tree.Filter{}); err != nil || files.Hash() != w.hash {
		return "The copy of a workspace that you changed is kept in " + w.dir
	}
	_ = os.RemoveAll(w.dir)
	return ""
}

// verifyCopy grades the copy's files with the recorded reply and transcript, and records nothing.
func (s *Screen) verifyCopy() {
	if s.copy == nil {
		return
	}
	bench, scenario, of, dir := s.desk.Bench, s.scenario, s.recorded, s.copy.dir
	s.desk.Tasks().Go(func(ctx context.Context) func() {
		next := &subject{from: of.from, cell: of.cell, copied: true}
		graded, err := bench.Verify(ctx, scenario, of.work, dir, of.from.recording.Plan.Strict)
		next.work, next.cell.Checks = graded.Outcome, graded.Checks
		next.cell.Warnings = graded.Warnings
		next.list()
		return func() {
			if err != nil {
				s.copy = nil
				s.desk.Ask(dialog.Failure("Cannot verify the copy", err))
			} else if s.recorded == of {
				s.adopt(next)
			}
		}
	})
}
