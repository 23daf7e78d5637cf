package skill

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
)

// commitOf returns the commit that a checkout is at, and whether git shows changes to the skill's files.
// entry is the path of SKILL.md below root. A copy inside a repository that does not track it has no commit.
func (s Spec) commitOf(ctx context.Context, root, entry string) (commit string, dirty bool) {
	top, inRepository := gitrepo.Top(root)
	if !inRepository {
		return "", false
	}
	checkout := gitrepo.Checkout(top)
	commit = checkout.Commit(ctx, "HEAD")
	if commit == "" {
		return "", false
	}
	prefix := ""
	if below, _ := filepath.Rel(top, root); below != "." {
		prefix = filepath.ToSlash(below) + "/"
		if tracked, _ := checkout.Objects(ctx, commit, []string{path.Join(prefix, entry)}); tracked.Len() == 0 {
			return "", false
		}
	}
	changed, err := checkout.Uncommitted(ctx)
	isWhole := entry != s.Entry() || len(s.Files) == 0
	return commit, err != nil || slices.ContainsFunc(changed, func(name string) bool {
		name, isInside := strings.CutPrefix(name, prefix)
		return isInside && (isWhole || s.Files.Covers(name))
	})
}
