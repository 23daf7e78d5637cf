package rollback

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// repository is the state of git itself.
type repository struct {
	checkout gitrepo.Checkout
	position gitrepo.Position
	// work is what is staged or under way, settings what git is told to do, and stash the list of stashes.
	work, settings, stash part
	// objects is the content of what is staged or stashed.
	objects gitrepo.Pack
}

// part is some files and folders of a git folder.
type part struct {
	dir   folder
	names []string
	files files
}

func (p part) read() files {
	var names []string
	for _, name := range p.names {
		below, _, _ := p.dir.walk(name, tree.MaxFiles)
		names = append(names, below...)
	}
	found, _ := p.dir.read(names, p.files) // these are far below the limit
	return found
}

func (p part) restore() error {
	if _, err := os.Stat(string(p.dir)); err != nil {
		return fmt.Errorf("%s is gone, and the history in it cannot be put back", p.dir)
	}
	return p.dir.restore(p.files, p.read(), "")
}

func readRepository(ctx context.Context, root string) (repository, error) {
	r := repository{checkout: gitrepo.Checkout(root)}
	own, shared, err := r.checkout.Folders(ctx)
	if err != nil {
		return r, err
	}
	r.work = part{dir: folder(own), names: []string{
		"index", "index.lock", "MERGE_HEAD", "MERGE_MSG", "MERGE_MODE", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply", "sequencer",
	}}
	r.settings = part{dir: folder(shared), names: []string{"config", "info/exclude", "info/attributes", "info/sparse-checkout", "hooks"}}
	r.stash = part{dir: folder(shared), names: []string{"logs/refs/stash"}}
	for _, p := range []*part{&r.work, &r.settings, &r.stash} {
		p.files = p.read()
	}
	delete(r.work.files, "index.lock") // one that an interrupted git left is removed, and none is ever put back
	if r.objects, err = r.checkout.PackUncommitted(ctx); err != nil {
		return r, err
	}
	r.position, err = r.checkout.Position(ctx)
	return r, err
}

// worktreesInside are the repository's other worktrees that lie in this one, where the user may be at work.
func (r repository) worktreesInside() (names []string) {
	entries, _ := os.ReadDir(r.settings.dir.join("worktrees")) // most repositories have none
	for _, entry := range entries {
		dir := r.settings.dir.join("worktrees/" + entry.Name())
		data, _ := os.ReadFile(filepath.Join(dir, "gitdir"))
		link := strings.TrimSpace(string(data))
		if !filepath.IsAbs(link) {
			link = filepath.Join(dir, link)
		}
		name, err := filepath.Rel(string(r.checkout), filepath.Dir(link))
		if _, gone := os.Lstat(link); err == nil && gone == nil && name != "." && filepath.IsLocal(name) {
			names = append(names, filepath.ToSlash(name))
		}
	}
	return names
}

func (r repository) changes(ctx context.Context) []string {
	now, err := r.checkout.Position(ctx)
	if _, gone := os.Stat(string(r.work.dir)); err != nil || gone != nil {
		return []string{"broke the git repository"}
	}
	changes := r.position.Moves(now)
	for _, p := range []part{r.settings, r.stash} {
		for _, change := range compare(p.files, p.read()) {
			if change.Path != "logs/refs/stash" || len(changes) == 0 {
				changes = append(changes, fmt.Sprintf("%s .git/%s", change.Op, change.Path))
			}
		}
	}
	return changes
}

// restoreOwn gives the index its old time too, by which git knows which of its entries to doubt.
func (r repository) restoreOwn() error {
	err := r.work.restore()
	for _, name := range []string{"rebase-merge", "rebase-apply", "sequencer"} {
		removeIfEmpty(r.work.dir.join(name))
	}
	if index, ok := r.work.files["index"]; ok && err == nil {
		err = os.Chtimes(r.work.dir.join("index"), index.modified, index.modified)
	}
	return err
}

func (r repository) restore(ctx context.Context) error {
	if err := r.settings.restore(); err != nil {
		return err
	}
	return errors.Join(r.checkout.Unpack(ctx, r.objects), r.checkout.Return(ctx, r.position), r.stash.restore(), r.restoreOwn())
}
