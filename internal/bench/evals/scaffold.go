package evals

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/proc"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

const (
	// scaffoldTimeout is that of `claude plugin eval`.
	scaffoldTimeout = 2 * time.Minute
	outputShown     = 300
	// uncommitted succeeds in a repository that has a commit, and changes since.
	uncommitted = `git rev-parse --verify HEAD && test -n "$(git status --porcelain)"`
)

// scaffold runs a case's set-up script once, in an empty folder, and returns what it made.
func (im *importer) scaffold(ctx context.Context, caseDir string, script field) (tree.Tree, error) {
	var name string
	if decode(script, &name) != nil {
		return tree.Tree{}, errors.New("scaffold_script must be the path of a script")
	}
	path, err := im.source.named(caseDir, name)
	if err != nil {
		return tree.Tree{}, err
	}
	if !im.Scaffold {
		return tree.Tree{}, fmt.Errorf("its files are made by %s; read that script, and give --scaffold to run it", path)
	}
	temp, err := bench.TempRoot()
	if err == nil {
		temp, err = os.MkdirTemp(temp, "helix-bench-scaffold-")
	}
	if err != nil {
		return tree.Tree{}, err
	}
	defer tree.Remove(temp)
	work, home := filepath.Join(temp, "project"), filepath.Join(temp, "home")
	if err := errors.Join(os.Mkdir(work, 0o755), os.Mkdir(home, 0o755)); err != nil {
		return tree.Tree{}, err
	}
	output := proc.Buffer{Limit: disk.MiB, Truncate: true}
	shell := child.Shell{
		Line: `exec bash "$SCAFFOLD"`, Dir: work, Writable: []string{home}, Timeout: scaffoldTimeout, Output: &output,
		Env: []string{"SCAFFOLD=" + absolute(path), "HOME=" + home, "GIT_CONFIG_NOSYSTEM=1"},
	}
	exit, timedOut, err := shell.Run(ctx, &im.jail)
	switch printed := output.Lines(); {
	case err != nil:
		return tree.Tree{}, err
	case timedOut:
		return tree.Tree{}, fmt.Errorf("%s did not finish within %s", name, figure.Duration(scaffoldTimeout))
	case exit != 0:
		return tree.Tree{}, fmt.Errorf("%s exited with %d: %s", name, exit, printable.Line(printed[max(0, len(printed)-outputShown):]))
	}
	if err := im.checkLeftovers(ctx, shell, home, script.place); err != nil {
		return tree.Tree{}, fmt.Errorf("%s %w", name, err)
	}
	// Without bubblewrap, a script could put a link in the place of its folder.
	if resolved, _ := filepath.EvalSymlinks(work); resolved != work {
		return tree.Tree{}, fmt.Errorf("%s replaced its own folder", name)
	}
	return snapshot(work)
}

// checkLeftovers looks for what a script made that a start tree cannot hold.
func (im *importer) checkLeftovers(ctx context.Context, shell child.Shell, home string, where place) error {
	installed, _ := tree.Snapshot(home, tree.Filter{Ignore: tree.Globs{".gitconfig", ".config/git", ".cache", ".npm"}})
	if installed.Len() > 0 {
		return fmt.Errorf("writes ~/%s, and a start tree holds only the workspace", installed.Files()[0].Path)
	}
	if !exists(shell.Dir, ".git") {
		return nil
	}
	// The script wrote the repository's configuration, so git is confined as the script was.
	shell.Line = uncommitted
	exit, _, err := shell.Run(ctx, &im.jail)
	switch {
	case err != nil:
		return fmt.Errorf("made a repository that cannot be read: %w", err)
	case exit == 0:
		return errors.New("leaves uncommitted changes, and a workspace starts with every file committed")
	}
	im.note(where, Changed, "the script's repository is not kept: a workspace has one commit, one branch and no remote")
	return nil
}
