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
	// hash identifies its files as they were checked out.
	hash string
}

func (s *Screen) copyKeys(unknown string) keys.Group {
	hasWork := s.result.cell.HasWork() && s.result.err == nil
	noWork := cmp.Or(unknown, keys.Unless(hasWork, "there is no finished work to copy; r runs the scenario"))
	notCopy := keys.Unless(s.result.copied, "this is the recording")
	return keys.Group{Title: "Workspace", Bindings: []keys.Binding{
		{Keys: "e", Help: "Edit the file in a copy, and verify the copy", Footer: "edit a copy", Why: noWork, Do: s.edit},
		{Keys: "s", Help: "Open a shell in a copy, and verify the copy", Why: noWork, Do: s.shell},
		{Keys: "c", Help: "Verify the copy again", Why: keys.Unless(s.copy != nil, "there is no copy; e or s makes one"), Do: s.verifyCopy},
		{Keys: "u", Help: "Show the recording again", Footer: "recording", Why: notCopy, Do: func() { s.setResult(s.recorded) }},
	}}
}

func (s *Screen) edit() {
	target := "."
	if s.showing.After.Readable() {
		target = "./" + s.showing.Path
	}
	s.withCopy(func() { s.session.Edit(s.copy.dir, target, s.verifyCopy) })
}

func (s *Screen) shell() {
	const greet = `echo "This is a copy of the workspace; git status shows the work. Exit to verify it."; exec "$1"`
	s.withCopy(func() {
		s.session.Exec(s.copy.dir, []string{"sh", "-c", greet, "sh", cmp.Or(os.Getenv("SHELL"), "sh")}, func(err error) {
			s.verifyCopy()
			// A shell ends with the code of its last command.
			if _, ran := errors.AsType[*exec.ExitError](err); err != nil && !ran {
				s.session.Ask(dialog.Failure("The shell did not start", err))
			}
		})
	})
}

// withCopy calls then once there is a copy.
func (s *Screen) withCopy(then func()) {
	if s.copy != nil {
		then()
		return
	}
	recorded := s.recorded
	s.session.Write("copying", "Cannot copy the workspace", func(ctx context.Context) (func(), error) {
		made, err := checkOut(ctx, s.session.Bench, recorded.work)
		return func() {
			s.session.Tasks().AtExit(made.cleanUp)
			if s.recorded == recorded && s.copy == nil {
				s.copy = made
				then()
			}
		}, err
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

// cleanUp removes the copy, unless the user changed it.
func (w *workCopy) cleanUp() (message string) {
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
	recorded, dir := s.recorded, s.copy.dir
	s.session.Tasks().Go(func(ctx context.Context) func() {
		graded, err := s.session.Bench.Verify(ctx, s.scenario, recorded.work, dir, recorded.from.recording.Plan.Strict)
		next := &result{from: recorded.from, cell: recorded.cell, work: graded.Outcome, copied: true}
		next.cell.Checks, next.cell.Warnings = graded.Checks, graded.Warnings
		if len(recorded.cell.Struck) > 0 || recorded.work.HasRedactions() {
			next.cell.Warnings = append(next.cell.Warnings, "secrets were redacted from the recording, so these checks cannot see them")
		}
		next.listItems()
		return func() {
			if err != nil {
				s.copy = nil
				s.session.Ask(dialog.Failure("Cannot verify the copy", err))
			} else if s.recorded == recorded {
				s.setResult(next)
			}
		}
	})
}
