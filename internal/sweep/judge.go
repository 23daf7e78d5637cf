package sweep

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/helix-bench/helix-bench/internal/textfile"
	"github.com/helix-bench/helix-bench/internal/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/verify"
)

// Judge grades finished work by a run's rules, and gives the cell its checks and status.
func (b *Bench) Judge(run recordings.Run, scenario *scenarios.Scenario, cell *recordings.Cell, work recordings.Work) {
	cell.Checks, cell.Shape = b.Suite.Grade(scenario, work.Input(), run.Plan.Strict)
	cell.Status, cell.Cause, cell.Reason, cell.Detail, cell.Tag = recordings.StatusOf(cell.Checks.Status()), "", "", "", ""
	if cell.Status == recordings.Skipped {
		cell.Reason, cell.Detail = recordings.NothingApplies, "every check that could block was skipped"
	}
	if gap, ok := run.GapFor(cell.Key); ok && cell.Status == recordings.Fail {
		cell.Status, cell.Tag, cell.Detail = recordings.KnownGap, gap.Tag, gap.Reason
	}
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
func (b *Bench) Verify(scenario *scenarios.Scenario, work recordings.Work, dir string, strict bool, omit ...string) (recordings.Work, verify.Results, error) {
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
	work.End = end
	work = work.Redacted(b.Secrets())
	results, _ := b.Suite.Grade(scenario, work.Input(), strict)
	return work, results, nil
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
