package rollback

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// repository is the state of git itself.
type repository struct {
	checkout gitrepo.Checkout
	position gitrepo.Position
	// work is the index and any merge or rebase under way, settings the configuration and hooks, and stash the list of stashes.
	work, settings, stash gitFiles
	indexTime             time.Time
	// pack is the content of what is staged or stashed.
	pack string
}

// gitFiles is a snapshot of some files and folders in a git folder.
type gitFiles struct {
	root  folder
	names []string
	saved files
}

func saveGitFiles(dir string, names ...string) gitFiles {
	g := gitFiles{root: folder{dir: dir}, names: names}
	g.saved = g.read()
	return g
}

func (g gitFiles) read() files {
	var names []string
	for _, name := range g.names {
		below, _ := g.root.walk(name, tree.MaxFiles)
		names = append(names, below...)
	}
	found, _ := g.root.read(names...) // these are far below the limit
	return found
}

func (g gitFiles) restore() error {
	if !g.root.has(".") {
		return fmt.Errorf("%s is gone, and the history in it cannot be restored", g.root.dir)
	}
	return g.root.undo(diff(g.saved, g.read()), g.saved)
}

func readRepository(ctx context.Context, root string) (repository, error) {
	r := repository{checkout: gitrepo.Checkout(root)}
	own, shared, err := r.checkout.Folders(ctx)
	if err != nil {
		return r, err
	}
	if info, err := os.Stat(filepath.Join(own, "index")); err == nil {
		r.indexTime = info.ModTime()
	}
	r.work = saveGitFiles(own,
		"index", "MERGE_HEAD", "MERGE_MSG", "MERGE_MODE", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply", "sequencer")
	r.work.names = append(r.work.names, "index.lock") // a lock that an interrupted git left is removed, and never restored
	r.settings = saveGitFiles(shared, "config", "info/exclude", "info/attributes", "info/sparse-checkout", "hooks")
	r.stash = saveGitFiles(shared, "logs/refs/stash")
	if r.pack, err = r.checkout.PackUncommitted(ctx); err != nil {
		return r, err
	}
	r.position, err = r.checkout.Position(ctx)
	return r, err
}

func (r repository) changes(ctx context.Context) []string {
	now, err := r.checkout.Position(ctx)
	if err != nil || !r.work.root.has(".") {
		return []string{"broke the git repository"}
	}
	changes := r.position.Moves(now)
	edits := diff(r.settings.saved, r.settings.read())
	if len(changes)+len(edits) == 0 {
		edits = diff(r.stash.saved, r.stash.read())
	}
	for _, edit := range edits {
		changes = append(changes, fmt.Sprintf("%s .git/%s", edit.Op, edit.Path))
	}
	return changes
}

// restoreIndex also restores the index's modification time, which git uses to find stale entries.
func (r repository) restoreIndex() error {
	err := r.work.restore()
	for _, name := range []string{"rebase-merge", "rebase-apply", "sequencer"} {
		removeIfEmpty(r.work.root.join(name))
	}
	if err != nil || !r.work.root.has("index") {
		return err
	}
	return os.Chtimes(r.work.root.join("index"), r.indexTime, r.indexTime)
}

func (r repository) restore(ctx context.Context) error {
	if err := r.settings.restore(); err != nil {
		return err
	}
	return errors.Join(r.checkout.Unpack(ctx, r.pack), r.checkout.Return(ctx, r.position), r.stash.restore(), r.restoreIndex())
}
