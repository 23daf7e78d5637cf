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
	// work is the index and any merge or rebase under way, and settings the configuration and hooks.
	work, settings gitFiles
	keys           gitrepo.Settings
	indexTime      time.Time
	// journalled is how many commands the journal held.
	journal    *Journal
	journalled int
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

func readRepository(ctx context.Context, root string, journal *Journal) (repository, error) {
	r := repository{checkout: gitrepo.Checkout(root), journal: journal, journalled: len(journal.all())}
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
	r.keys = r.checkout.Settings(ctx)
	if r.pack, err = r.checkout.PackUncommitted(ctx); err != nil {
		return r, err
	}
	r.position, err = r.checkout.Position(ctx)
	return r, err
}

// changes describes what the agents did to the repository, and what may have been done in other worktrees.
func (r repository) changes(ctx context.Context) (byAgent, elsewhere []string) {
	moves, err := r.moves(ctx)
	if err != nil || !r.work.root.has(".") {
		return []string{"broke the git repository"}, nil
	}
	for _, m := range moves {
		if m.byAgent {
			byAgent = append(byAgent, m.what)
		} else {
			elsewhere = append(elsewhere, m.what)
		}
	}
	return byAgent, elsewhere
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
	if !r.work.root.has(".") {
		return r.work.restore() // it only says so; git would otherwise act on a repository further up
	}
	return errors.Join(r.checkout.Unpack(ctx, r.pack), r.undoMoves(ctx), r.restoreIndex())
}
