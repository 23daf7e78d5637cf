package skill

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/system/stamp"
)

// Stamps covers all that can change what Load gives for a folder: the skill's files, and the commit that they are at.
func Stamps(ctx context.Context, dir string, spec Spec) stamp.Set {
	stamps := stamp.Set{}
	root, err := rootOf(dir, spec)
	if err != nil {
		stamps.Add(dir)
		return stamps
	}
	entry, packagedEntry := filepath.Join(root, spec.Entry()), filepath.Join(root, "SKILL.md")
	stamps.Add(entry, packagedEntry)
	switch {
	case isFile(entry) && len(spec.Files) > 0:
		for _, glob := range spec.Files {
			if !strings.HasPrefix(glob, "!") {
				stamps.AddAll(filepath.Join(root, fixedPart(glob)))
			}
		}
	case isFile(entry), isFile(packagedEntry):
		stamps.AddAll(root)
	}
	stampCommit(ctx, stamps, root)
	return stamps
}

// fixedPart is the path at or below which all of a pattern's matches lie.
func fixedPart(glob string) string {
	if !strings.ContainsAny(glob, `*?[{\`) {
		return glob
	}
	folder, _ := doublestar.SplitPattern(glob)
	return folder
}

func stampCommit(ctx context.Context, stamps stamp.Set, root string) {
	top, inRepository := gitrepo.Top(root)
	if !inRepository {
		stamps.Add(filepath.Join(root, ".git"))
		return
	}
	checkout := gitrepo.Checkout(top)
	own, shared, err := checkout.Folders(ctx)
	if err != nil {
		return
	}
	stamps.Add(filepath.Join(own, "HEAD"), filepath.Join(own, "index"))
	stamps.Add(filepath.Join(shared, "refs", "heads", checkout.Branch(ctx)), filepath.Join(shared, "reftable"))
}
