package sweep

import (
	"context"
	"errors"
	"fmt"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/gitrepo"
	"github.com/helix-bench/helix-bench/internal/tree"
	"github.com/helix-bench/helix-bench/recordings"
)

// Installation returns the files that put the skill into a workspace, where the named runtime finds it.
func (b *Bench) Installation(ctx context.Context, runtime, skillDir string) (tree.Tree, error) {
	entry, err := b.Roster.Get(runtime, false)
	if err != nil {
		return tree.Tree{}, err
	}
	installer, ok := entry.Runtime.(agent.Installer)
	if !ok {
		return tree.Tree{}, fmt.Errorf("%s looks for no skill in a workspace; leave out --runtime", runtime)
	}
	loaded, err := b.LoadSkill(ctx, skillDir, "")
	if errors.Is(err, ErrNoSkill) {
		err = fmt.Errorf("there is no skill to install for %s: %w", runtime, err)
	}
	if err != nil {
		return tree.Tree{}, err
	}
	return installer.Installation(loaded), nil
}

// Stage writes a git repository whose one commit holds start, and then makes
// the changes in its worktree. The folder must be new or empty, and is left as
// it was if anything goes wrong.
func (b *Bench) Stage(ctx context.Context, dir string, start tree.Tree, changes []tree.Change) error {
	repository, err := gitrepo.Repository(ctx, start, b.Suite.Ignore)
	if err != nil {
		return err
	}
	return tree.Create(dir, append(tree.Diff(tree.Tree{}, repository), changes...))
}

// Checkout writes a copy of recorded work: the start tree is committed, and
// what the runtime did shows in `git status`.
func (b *Bench) Checkout(ctx context.Context, dir string, work recordings.Work) error {
	return b.Stage(ctx, dir, work.Start, tree.Diff(work.Start, work.End))
}
