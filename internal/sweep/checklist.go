package sweep

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"

	"github.com/helix-bench/helix-bench/internal/manual"
	"github.com/helix-bench/helix-bench/internal/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// ProgressFile is where a person's progress with a cell is kept.
func (b *Bench) ProgressFile(run string, key recordings.Key) string {
	name := fmt.Sprintf("%s+%s+%s+%d.json", run, url.PathEscape(key.Scenario), url.PathEscape(key.Runtime), key.Trial)
	return filepath.Join(b.Store.Dir(), "checklists", name)
}

// StageFor stages an assignment in its Dir, with the very skill that the run
// has. Where that is no longer to be found, skillDir says where to look.
func (b *Bench) StageFor(ctx context.Context, run recordings.Run, assignment manual.Assignment, skillDir string) (err error) {
	if err := b.takesCells(run); err != nil {
		return err
	}
	loaded := b.skillOf(ctx, run)
	if loaded == nil {
		if loaded, err = b.LoadSkill(ctx, skillDir, ""); err != nil {
			return err
		}
	}
	if run.Skill != nil && run.Skill.Hash != loaded.Version.Hash {
		return fmt.Errorf("run %s tests %s, and %s now holds other files; check that version out, or start a new run", run.ID, run.Skill, loaded.Dir)
	}
	staged := assignment.Staged()
	return b.Stage(ctx, assignment.Dir, staged.Start.Tree, tree.Diff(tree.Tree{}, assignment.Runtime.Equipment(staged, loaded)))
}

// Gather reads what a person has so far, as Submit would. It records nothing.
func (b *Bench) Gather(ctx context.Context, assignment manual.Assignment, files Submission) (recordings.Work, manual.Received, error) {
	reply, err := ReadReply(files.Reply)
	if err != nil {
		return recordings.Work{}, manual.Received{}, err
	}
	received, err := assignment.Receive(ctx, files.From, files.Reply, files.Video)
	start := assignment.Staged().Start.Tree
	work := recordings.Work{Prompt: assignment.Prompt(), Start: start, End: b.Visible(received.Files, start), Reply: reply}
	return work.Redacted(b.Secrets()), received, err
}

// Preview grades gathered work of any scenario but the preflight, and records nothing.
func (b *Bench) Preview(ctx context.Context, assignment manual.Assignment, work recordings.Work, strict bool) (verify.Results, error) {
	results, _, err := b.grade(ctx, assignment.Scenario, &work, strict)
	return results, err
}
