package present

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/shellword"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/proc"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/tapes/replay"
	"github.com/helix-bench/helix-bench/verify"
)

// workspace is a folder in which a script's commands run. It holds a cell's files, unless scenario is nil.
type workspace struct {
	dir      string
	suite    *scenarios.Suite
	scenario *scenarios.Scenario
	// cell has its Grading.
	cell recordings.Export
	// played is true once the turn's changes are in the folder.
	played bool
}

// stage writes a cell's start tree into dir. A cell that brings no grading, as a prepared answer does, is graded now.
func stage(ctx context.Context, b *bench.Bench, cell recordings.Export, dir string) (*workspace, error) {
	scenario, err := b.Workable(cell.Scenario)
	if err != nil {
		return nil, err
	}
	if cell.Grading == nil {
		graded, err := b.Grade(ctx, scenario, cell.Work, cell.Strict)
		if err != nil {
			return nil, err
		}
		cell.Grading = graded.Cell(recordings.Run{}, recordings.Cell{}).Grading()
	}
	return &workspace{dir: dir, suite: b.Suite, scenario: scenario, cell: cell}, b.Stage(ctx, dir, cell.Start, nil)
}

func (w *workspace) player() replay.Player {
	return replay.Player{Cell: w.cell, Catalog: w.suite.Terms.Catalog, Modes: w.scenario.Modes}
}

func (w *workspace) fails() bool {
	return w.scenario != nil && w.cell.Grading.Checks.Status() == verify.Fail
}

// files are the cell's, as far as the reel has come.
func (w *workspace) files() tree.Tree {
	if w.played {
		return w.cell.End
	}
	return w.cell.Start
}

// fill puts the files that a storyboard names in place of each {{name}}. It reports whether the step applies.
func (w *workspace) fill(s step, board *scenarios.Storyboard) (_ step, found bool) {
	planned := scenarios.Step{Run: s.subject}
	pick := func(name string) []string {
		return board.Files[name].Pick(w.suite.Terms.Catalog, w.cell.Start, w.files())
	}
	isRuledOut := s.unless != "" && len(pick(s.unless)) > 0
	if isRuledOut || slices.ContainsFunc(planned.Needs(), func(name string) bool { return len(pick(name)) == 0 }) {
		return s, false
	}
	s.subject = planned.Command(func(name string) string {
		if s.verb == showVerb {
			return pick(name)[0]
		}
		var words []string
		for _, path := range pick(name) {
			words = append(words, shellword.Bash(shellword.Operand(path)))
		}
		return strings.Join(words, " ")
	})
	return s, true
}

// The most that one command may take, and print.
const (
	commandTimeout = 2 * time.Minute
	maxOutput      = 64 << 10
)

// run runs a step's command with bash, and returns all that it printed.
func (w *workspace) run(ctx context.Context, s step) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, commandTimeout, fmt.Errorf("it did not end within %s", commandTimeout))
	defer cancel()
	setup := "exec 2>&1; "
	if suite := w.suiteArgument(); suite != "" {
		setup += "helix-bench() { command helix-bench --suite " + shellword.Bash(suite) + ` "$@"; }; `
	}
	output := &proc.Buffer{Limit: maxOutput, Truncate: true}
	err := proc.Run(ctx, proc.Command{
		Args: []string{"bash", "-o", "pipefail", "-c", setup + s.subject}, Dir: w.dir, Stdout: output, Stderr: output,
		Env: append(os.Environ(), "CDPATH=", "NO_COLOR=1", "HELIX_BENCH_DATA="+filepath.Join(w.dir, "..", "data")),
	})
	text, command := textfile.Decode(output.String()), printable.Clip(s.subject, 200)
	failed, exited := errors.AsType[*proc.ExitError](err)
	switch {
	case err == nil, exited && failed.Code == 1 && s.verb == searchVerb:
		return text, nil
	case exited:
		return "", fmt.Errorf("`%s` exited with %d: %s", command, failed.Code, printable.Clip(text, 400))
	}
	return "", fmt.Errorf("`%s`: %w", command, err)
}

// suiteArgument names the suite from any folder.
func (w *workspace) suiteArgument() string {
	if dir, err := filepath.Abs(w.suite.Dir); w.suite.Dir != "" && err == nil {
		return dir
	}
	return w.suite.Argument()
}
