// Package capture runs the commands that checks need the results of.
package capture

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/system/proc"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// maxOutput is how much of a command's output is kept.
const maxOutput = disk.MiB

// Missing runs each command that known has no result for, and returns known
// with the new results. Each gets a fresh repository in which start is
// committed and end is the worktree, and an environment without secrets. Since
// it may run what an agent wrote, bubblewrap confines it where that works.
func Missing(
	ctx context.Context, commands []outcome.Command, known []outcome.CommandResult, start, end tree.Tree,
) ([]outcome.CommandResult, error) {
	var jail child.Jail
	for _, command := range commands {
		if slices.ContainsFunc(known, func(result outcome.CommandResult) bool { return result.Run == command.Run }) {
			continue
		}
		repository, err := gitrepo.Repository(ctx, start, nil)
		if err != nil {
			return nil, err
		}
		files := end.With(repository.Only(tree.Globs{".git/**"}).Files()...)
		result, err := run(ctx, &jail, command, files)
		if err != nil {
			return nil, err
		}
		known = append(slices.Clip(known), result)
	}
	return known, nil
}

func run(ctx context.Context, jail *child.Jail, command outcome.Command, files tree.Tree) (outcome.CommandResult, error) {
	result := outcome.CommandResult{Run: command.Run}
	parent, err := os.MkdirTemp("", "helix-bench-check-")
	if err != nil {
		return result, err
	}
	defer tree.Remove(parent)
	dir, home := filepath.Join(parent, "project"), filepath.Join(parent, "home")
	if err := errors.Join(files.Write(dir), os.Mkdir(home, 0o700)); err != nil {
		return result, err
	}
	// One stream keeps the order of stdout and stderr.
	args := []string{"sh", "-c", "exec 2>&1\n" + command.Run}
	if err := jail.Check(); err == nil {
		args = child.Confine(args, parent)
	} else if !proc.IsNotInstalled(err) {
		return result, err
	}
	limited, cancel := context.WithTimeout(ctx, command.Timeout)
	defer cancel()
	output := proc.Buffer{Limit: maxOutput, Truncate: true}
	err = proc.Run(limited, proc.Command{
		Args: args, Dir: dir, Stdout: &output,
		Env: append(child.Environment(), "PWD="+dir, "TMPDIR="+home, "XDG_CACHE_HOME="+home),
	})
	result.Output, result.Clipped = textfile.Decode(output.Lines()), output.Full()
	if exit, ok := errors.AsType[*proc.ExitError](err); ok {
		result.Exit = exit.Code
		return result, nil
	}
	if ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded) {
		result.Exit, result.TimedOut = -1, true
		return result, nil
	}
	return result, err
}
