package sweep

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// workspaces makes and removes the workspaces of one run.
type workspaces struct {
	// prefix starts the path of each of them.
	prefix string
	ignore tree.Globs

	mu sync.Mutex
	// repositories are built once for each scenario's own start tree, by its hash, and then copied.
	repositories map[string]tree.Tree
	spare        *spare

	background sync.WaitGroup
}

// spare is a workspace that is made before a cell asks for it.
type spare struct {
	// start is the hash of its files.
	start string
	made  func() (cellDir, error)
}

// cellDir is a folder that holds one cell's workspace and scratch folder.
type cellDir string

func (d cellDir) workspace() string { return filepath.Join(string(d), "project") }
func (d cellDir) scratch() string   { return filepath.Join(string(d), "scratch") }

// newWorkspaces also removes what a killed process left of the same run.
func newWorkspaces(parent, run string, ignore tree.Globs) *workspaces {
	w := &workspaces{
		prefix:       filepath.Join(parent, "helix-bench-"+run+"-"),
		ignore:       ignore,
		repositories: map[string]tree.Tree{},
	}
	w.removeAll()
	return w
}

// stage gives a new workspace. The repository of a start tree that is reused is kept for the next cell.
func (w *workspaces) stage(ctx context.Context, start tree.Tree, reused bool) (cellDir, error) {
	ahead := w.swapSpare(nil)
	if ahead == nil {
		return w.create(ctx, start, reused)
	}
	dir, err := ahead.made()
	if ahead.start == start.Hash() {
		return dir, err
	}
	if err == nil {
		w.remove(dir)
	}
	return w.create(ctx, start, reused)
}

// stageAhead begins a workspace, which the next cell takes if it has the same start tree.
func (w *workspaces) stageAhead(ctx context.Context, start tree.Tree) {
	made := sync.OnceValues(func() (cellDir, error) { return w.create(ctx, start, true) })
	w.swapSpare(&spare{start: start.Hash(), made: made})
	w.background.Go(func() { _, _ = made() })
}

func (w *workspaces) swapSpare(next *spare) (last *spare) {
	w.mu.Lock()
	defer w.mu.Unlock()
	last, w.spare = w.spare, next
	return last
}

func (w *workspaces) create(ctx context.Context, start tree.Tree, reused bool) (cellDir, error) {
	repository, err := w.repository(ctx, start, reused)
	if err != nil {
		return "", err
	}
	made, err := os.MkdirTemp(filepath.Split(w.prefix))
	if err != nil {
		return "", disk.PathError(filepath.Dir(w.prefix), err)
	}
	dir := cellDir(made)
	if err := errors.Join(repository.Write(dir.workspace()), os.Mkdir(dir.scratch(), 0o700)); err != nil {
		w.remove(dir)
		return "", err
	}
	return dir, nil
}

func (w *workspaces) repository(ctx context.Context, start tree.Tree, reused bool) (tree.Tree, error) {
	if !reused {
		return gitrepo.Repository(ctx, start, w.ignore)
	}
	hash := start.Hash()
	w.mu.Lock()
	defer w.mu.Unlock()
	if built, ok := w.repositories[hash]; ok {
		return built, nil
	}
	built, err := gitrepo.Repository(ctx, start, w.ignore)
	if err == nil {
		w.repositories[hash] = built
	}
	return built, err
}

// remove deletes a cell's folder in the background.
func (w *workspaces) remove(dir cellDir) { w.background.Go(func() { tree.Remove(string(dir)) }) }

// removeAll waits for the work in the background, and deletes whatever is left.
func (w *workspaces) removeAll() {
	w.background.Wait()
	parent, prefix := filepath.Split(w.prefix)
	left, _ := fs.Glob(os.DirFS(parent), prefix+"*")
	for _, name := range left {
		tree.Remove(filepath.Join(parent, name))
	}
}
