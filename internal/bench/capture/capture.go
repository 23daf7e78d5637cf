// Package capture runs the commands that checks need the results of.
package capture

import (
	"context"
	"fmt"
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

// Missing is Complete for work that no runtime did.
func Missing(
	ctx context.Context, commands []outcome.Command, known []outcome.CommandResult, start, end tree.Tree,
) ([]outcome.CommandResult, error) {
	return Complete(ctx, commands, outcome.Outcome{Commands: known, Start: start, End: end})
}

// Complete runs each command that the work has no result for, and returns all the
// results. Each gets a fresh repository in which the start is committed and the end
// is the worktree. If the work was done in a container, they run in the same image.
func Complete(ctx context.Context, commands []outcome.Command, work outcome.Outcome) ([]outcome.CommandResult, error) {
	var jail child.Jail
	known := work.Commands
	for _, command := range commands {
		then, recorded := work.AfterTurn(command.Turn)
		if !recorded || slices.ContainsFunc(known, func(result outcome.CommandResult) bool { return result.IsOf(command) }) {
			continue
		}
		result, err := run(ctx, &jail, command, then)
		if err != nil {
			return nil, err
		}
		known = append(slices.Clip(known), result)
	}
	return known, nil
}

func run(ctx context.Context, jail *child.Jail, command outcome.Command, work outcome.Outcome) (outcome.CommandResult, error) {
	result := outcome.CommandResult{Run: command.Run, Turn: command.Turn}
	repository, err := gitrepo.Repository(ctx, work.Start, nil)
	if err != nil {
		return result, err
	}
	parent, err := os.MkdirTemp("", "helix-bench-check-")
	if err != nil {
		return result, err
	}
	defer tree.Remove(parent)
	output := proc.Buffer{Limit: maxOutput, Truncate: true}
	shell := child.Shell{
		Line: command.Run, Dir: filepath.Join(parent, "project"), Writable: []string{parent}, Timeout: command.Timeout, Output: &output,
	}
	if err := work.End.With(repository.Only(tree.Globs{".git/**"}).Files()...).Write(shell.Dir); err != nil {
		return result, err
	}
	if work.Image != nil {
		if shell.Image, err = child.FindImage(ctx, work.Image.Engine, work.Image.ID); err != nil {
			return result, fmt.Errorf("the work was done in %s: %w", work.Image.Name, err)
		}
	}
	result.Exit, result.TimedOut, err = shell.Run(ctx, jail)
	result.Output, result.Clipped = textfile.Decode(output.Lines()), output.Full()
	return result, err
}
