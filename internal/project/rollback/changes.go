package rollback

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Changes is what was done since a snapshot.
type Changes struct {
	Files []tree.Change
	// Git describes what was done to the repository, such as a commit. Staging is left out.
	Git []string
	// Elsewhere describes what may have been done to it in other worktrees. That is never undone.
	Elsewhere []string
}

// Changes compares the work tree with the snapshot.
func (s *Snapshot) Changes(ctx context.Context) (Changes, error) {
	s.findWorktrees(ctx)
	now, err := s.readJudged(ctx)
	if err != nil {
		return Changes{}, err
	}
	changes := Changes{Files: diff(s.judged, now)}
	changes.Git, changes.Elsewhere = s.git.changes(ctx)
	return changes, nil
}

// Judges reports whether, after the changes, a path is a regular file that the snapshot judges.
func (s *Snapshot) Judges(name string, after Changes) bool {
	if i := slices.IndexFunc(after.Files, func(change tree.Change) bool { return change.Path == name }); i >= 0 {
		return after.Files[i].After.Readable()
	}
	file, _ := s.judged.Get(name)
	return file.Readable()
}

// Patch is the changed files as a unified diff.
func (c Changes) Patch() string {
	var out strings.Builder
	for _, change := range c.Files {
		before, after := change.Before.Data, change.After.Data
		from, to := "a/"+change.Path, "b/"+change.Path
		fmt.Fprintf(&out, "diff --git %s %s\n", from, to)
		was, now := gitrepo.Mode(change.Before.Kind), gitrepo.Mode(change.After.Kind)
		switch {
		case change.Op == tree.Added:
			from = "/dev/null"
			fmt.Fprintf(&out, "new file mode %s\n", now)
		case change.Op == tree.Deleted:
			to = "/dev/null"
			fmt.Fprintf(&out, "deleted file mode %s\n", was)
		case was != now:
			fmt.Fprintf(&out, "old mode %s\nnew mode %s\n", was, now)
		}
		switch {
		case before == after:
		case strings.Contains(before, "\x00"), strings.Contains(after, "\x00"), len(before)+len(after) > 2*disk.MiB:
			fmt.Fprintf(&out, "Binary files %s and %s differ\n", from, to)
		default:
			out.WriteString(udiff.Unified(from, to, before, after))
		}
	}
	return out.String()
}

// Summary lists the first few changes on one line.
func (c Changes) Summary() string {
	const limit = 8
	parts := slices.Clone(c.Git)
	for _, change := range c.Files {
		parts = append(parts, string(change.Op)+" "+change.Path)
	}
	if len(parts) > limit {
		parts = append(parts[:limit], fmt.Sprintf("and %d more", len(parts)-limit))
	}
	return strings.Join(parts, ", ")
}

// None reports whether nothing was done.
func (c Changes) None() bool { return len(c.Files)+len(c.Git) == 0 }
