package handin

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"path/filepath"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/manual"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
)

// ProgressFile is where a person's progress with a cell is kept.
func ProgressFile(b *bench.Bench, run string, key recordings.Key) string {
	name := fmt.Sprintf("%s+%s+%s+%d.json", run, url.PathEscape(key.Scenario), url.PathEscape(key.Runtime), key.Trial)
	return filepath.Join(b.Store.Dir(), "checklists", name)
}

// StageFor stages an assignment in its Dir, with the run's version of the
// skill. If that cannot be found, skillDir says where to look.
func StageFor(ctx context.Context, b *bench.Bench, run recordings.Run, assignment manual.Assignment, skillDir string) (err error) {
	if err := requireSameSuite(b, run); err != nil {
		return err
	}
	loaded := skillOf(ctx, b, run)
	if loaded == nil {
		if loaded, err = b.LoadSkill(ctx, skillDir, ""); err != nil {
			return err
		}
	}
	if run.Skill != nil && run.Skill.Hash != loaded.Version.Hash {
		return fmt.Errorf("run %s tests %s, and %s now holds other files; check that version out, or start a new run",
			run.ID, run.Skill, loaded.Dir)
	}
	staged := assignment.Staged()
	return b.Stage(ctx, assignment.Dir, staged.Start.Tree, tree.Diff(tree.Tree{}, assignment.Runtime.Equipment(staged, loaded)))
}

// Gathered is what a person has so far. Its outcome is not redacted.
type Gathered struct {
	Outcome  outcome.Outcome
	received manual.Received
	warnings []string
}

// Gather reads a person's files, as Submit does, and records nothing. A file that cannot be read is an error.
func Gather(ctx context.Context, b *bench.Bench, assignment manual.Assignment, files Submission) (Gathered, error) {
	gathered, err := gather(ctx, b, assignment, files)
	return gathered, cmp.Or(err, gathered.received.Unread)
}

func gather(ctx context.Context, b *bench.Bench, assignment manual.Assignment, files Submission) (Gathered, error) {
	reply, warnings, err := bench.ReadReply(files.Reply)
	if err != nil {
		return Gathered{}, err
	}
	received, err := assignment.Receive(ctx, files.From, files.Reply, files.Video)
	start := assignment.Staged().Start.Tree
	work := outcome.Outcome{Prompt: assignment.Prompt(), Start: start, End: b.Visible(received.Files, start), Reply: reply}
	return Gathered{work, received, warnings}, err
}
