package sweep

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/helix-bench/helix-bench/internal/gitrepo"
	"github.com/helix-bench/helix-bench/internal/textfile"
	"github.com/helix-bench/helix-bench/internal/tree"
)

// TempRoot returns the folder in which workspaces are made. It lies outside
// the user's home and any checkout, since agents read instructions from the
// folders above them.
func TempRoot() (string, error) {
	home, _ := os.UserHomeDir()
	home, _ = filepath.EvalSymlinks(home)
	var usable []string
	for _, dir := range []string{os.TempDir(), "/tmp", "/var/tmp"} {
		if dir, err := filepath.EvalSymlinks(dir); err == nil && filepath.IsAbs(dir) && tree.IsFolder(dir) == nil {
			usable = append(usable, dir)
		}
	}
	if len(usable) == 0 {
		return "", errors.New("there is no temporary folder to stage workspaces in; set TMPDIR")
	}
	apart := slices.IndexFunc(usable, func(dir string) bool {
		_, inCheckout := gitrepo.Top(dir)
		below, err := filepath.Rel(home, dir)
		return !inCheckout && (err != nil || !filepath.IsLocal(below))
	})
	return usable[max(apart, 0)], nil
}

// yard makes and removes the workspaces of one run.
type yard struct {
	// prefix starts the path of each of them.
	prefix string
	ignore tree.Globs

	mu sync.Mutex
	// repositories are built once for each frozen start tree, by its hash, and then copied.
	repositories map[string]func() (tree.Tree, error)
	clearing     sync.WaitGroup
}

// site is a folder that holds a workspace and its scratch folder.
type site string

func (s site) workspace() string { return filepath.Join(string(s), "project") }
func (s site) scratch() string   { return filepath.Join(string(s), "scratch") }

// newYard also clears what an earlier process left of the same run when it was killed.
func newYard(parent, run string, ignore tree.Globs) *yard {
	y := &yard{
		prefix: filepath.Join(parent, "helix-bench-"+run+"-"), ignore: ignore,
		repositories: map[string]func() (tree.Tree, error){},
	}
	left, _ := filepath.Glob(y.prefix + "*")
	for _, dir := range left {
		y.clear(site(dir))
	}
	return y
}

func (y *yard) stage(ctx context.Context, start tree.Tree, frozen bool) (site, error) {
	repository, err := y.repository(ctx, start, frozen)
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(filepath.Split(y.prefix))
	if err != nil {
		return "", textfile.PathError(filepath.Dir(y.prefix), err)
	}
	s := site(dir)
	if err := cmp.Or(repository.Write(s.workspace()), os.Mkdir(s.scratch(), 0o700)); err != nil {
		y.clear(s)
		return "", err
	}
	return s, nil
}

func (y *yard) repository(ctx context.Context, start tree.Tree, frozen bool) (tree.Tree, error) {
	build := func() (tree.Tree, error) { return gitrepo.Repository(ctx, start, y.ignore) }
	if !frozen {
		return build()
	}
	hash := start.Hash()
	y.mu.Lock()
	if y.repositories[hash] == nil {
		y.repositories[hash] = sync.OnceValues(build)
	}
	built := y.repositories[hash]
	y.mu.Unlock()
	return built()
}

// clear removes a site in the background.
func (y *yard) clear(s site) { y.clearing.Go(func() { tree.Remove(string(s)) }) }

func (y *yard) close() { y.clearing.Wait() }
