package gitrepo

import (
	"context"

	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Pack is some of a repository's objects, in git's own format.
type Pack string

// PackUncommitted copies the objects that the index and the stash need and HEAD
// does not hold. Once they are unstaged or dropped, git gc may delete them.
func (c Checkout) PackUncommitted(ctx context.Context) (Pack, error) {
	var revisions string
	if head := c.Commit(ctx, "HEAD"); head != "" {
		revisions = "^" + head + "\n^" + head + "^{tree}\n"
	}
	if stashes := c.ask(ctx, "rev-list", "--walk-reflogs", "refs/stash", "--"); stashes != "" {
		revisions += stashes + "\n"
	}
	out, err := invocation{dir: string(c), input: revisions, limit: tree.MaxBytes}.
		run(ctx, "pack-objects", "--revs", "--indexed-objects", "--window=0", "--stdout", "--quiet")
	return Pack(out), err
}

// Unpack puts back those of a pack's objects that are gone.
func (c Checkout) Unpack(ctx context.Context, pack Pack) error {
	_, err := c.run(ctx, string(pack), "unpack-objects", "-q")
	return err
}
