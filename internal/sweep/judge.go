package sweep

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/helix-bench/helix-bench/internal/capture"
	"github.com/helix-bench/helix-bench/internal/manual"
	"github.com/helix-bench/helix-bench/internal/textfile"
	"github.com/helix-bench/helix-bench/internal/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/verify"
	"github.com/helix-bench/helix-bench/verify/parity"
)

// Judge grades finished work by a run's rules, and gives the cell its checks
// and status. It adds to the work the results of any commands that checks need.
func (b *Bench) Judge(ctx context.Context, run recordings.Run, scenario *scenarios.Scenario, cell *recordings.Cell, work *recordings.Work) (err error) {
	if cell.Checks, cell.Shape, err = b.grade(ctx, scenario, work, run.Plan.Strict); err != nil {
		return err
	}
	cell.Status, cell.Cause, cell.Reason, cell.Detail, cell.Tag = recordings.StatusOf(cell.Checks.Status()), "", "", "", ""
	if cell.Status == recordings.Skipped {
		cell.Reason, cell.Detail = recordings.NothingApplies, "every check that could block was skipped"
	}
	if gap, ok := run.GapOf(*cell); ok && cell.Status == recordings.Fail {
		cell.Status, cell.Tag, cell.Detail = recordings.KnownGap, gap.Tag, gap.Reason
	}
	return nil
}

func (b *Bench) grade(ctx context.Context, scenario *scenarios.Scenario, work *recordings.Work, strict bool) (verify.Results, parity.Shape, error) {
	commands, err := capture.Missing(ctx, verify.Commands(scenario.Checks), work.Commands, work.Start, work.End)
	if err != nil {
		return nil, parity.Shape{}, fmt.Errorf("cannot run a check's command: %w", err)
	}
	if len(commands) > len(work.Commands) {
		work.Commands = commands
		*work = work.Redacted(b.Secrets())
	}
	results, shape := b.Suite.Grade(scenario, work.Input(), strict)
	return results, shape, nil
}

// snapshot reads a workspace as checks see it. A start file that the suite
// ignores is taken to be unchanged.
func (b *Bench) snapshot(dir string, start tree.Tree) (tree.Tree, error) {
	end, err := tree.Snapshot(dir, tree.Filter{Ignore: b.Suite.Ignore})
	return b.Visible(end, start), err
}

// Visible is an end tree less what the suite ignores, which stays as it was at the start.
func (b *Bench) Visible(end, start tree.Tree) tree.Tree {
	end = end.Ignoring(b.Suite.Ignore)
	for _, change := range tree.Diff(start, start.Ignoring(b.Suite.Ignore)) {
		end = end.With(change.Before)
	}
	return end
}

// Workable finds a scenario that has a workspace, which the preflight does not.
func (b *Bench) Workable(name string) (*scenarios.Scenario, error) {
	scenario, err := b.Suite.Find(name)
	if err == nil && scenario == b.Suite.Preflight {
		err = fmt.Errorf("scenario %s looks at an installation and has no workspace; use `helix-bench run %s --runtime NAME`", scenario.ID, scenario.ID)
	}
	return scenario, err
}

// Verify grades the files in dir as the end of some work, and records nothing.
// It returns that work with its new End. The files named in omit, such as a
// reply that was saved among them, are left out.
func (b *Bench) Verify(
	ctx context.Context, scenario *scenarios.Scenario, work recordings.Work, dir string, strict bool, omit ...string,
) (recordings.Work, verify.Results, error) {
	end, err := b.snapshot(dir, work.Start)
	if errors.Is(err, tree.ErrLimit) {
		err = fmt.Errorf("%s: %w", dir, err)
	}
	if err != nil {
		return work, nil, err
	}
	for _, file := range omit {
		path := within(dir, file)
		if _, staged := work.Start.Get(path); !staged {
			end = end.Without(path)
		}
	}
	work.End, work.Commands = manual.WithoutEquipment(end, work.Start, b.Suite.Skill), nil
	work = work.Redacted(b.Secrets())
	results, _, err := b.grade(ctx, scenario, &work, strict)
	return work, results, err
}

// within is the path of a file as a tree of dir has it.
func within(dir, file string) string {
	dir, _ = filepath.Abs(dir)
	file, _ = filepath.Abs(file)
	path, _ := filepath.Rel(dir, file)
	return filepath.ToSlash(path)
}

// ReadReply reads a reply that a person saved. "-" is standard input, and "" no reply.
func ReadReply(file string) (string, error) {
	switch file {
	case "":
		return "", nil
	case "-":
		file = os.Stdin.Name()
	}
	data, err := textfile.Read(file, tree.MaxMarkdown)
	if err == nil && textfile.IsBinary(data) {
		err = fmt.Errorf("%s: not text; save the reply as plain text or markdown", file)
	}
	return textfile.Decode(data), err
}
