package sweep

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
)

// afterWorking runs one cell of a stand-in that does something to its workspace, and returns what was stored.
func afterWorking(t *testing.T, act func(dir string) error) (recordings.Cell, recordings.Work) {
	t.Helper()
	b := benchWith(t, "")
	s := planned(t, b, Request{Scenarios: []string{"7a"}, Runtimes: []string{"claude-code"}})
	cell := cellsOf(t, playing(s, agent.FromAgent, func(_ context.Context, turn agent.Turn) outcome.Outcome {
		if err := act(turn.Dir); err != nil {
			t.Error(err)
		}
		return outcome.Outcome{}
	}))[0]
	work, err := b.Store.Work(cell)
	if err != nil {
		t.Fatal(err)
	}
	return cell, work
}

func TestAnOversizeFileCostsOnlyItself(t *testing.T) {
	cell, work := afterWorking(t, func(dir string) error {
		written := tree.New(tree.Text("plan.md", "# Plan\n"), tree.Text("log.md", strings.Repeat("x", tree.MaxMarkdown+1)))
		return written.Write(dir)
	})
	plan, _ := work.End.Get("plan.md")
	log, _ := work.End.Get("log.md")
	if plan.Data != "# Plan\n" || log.Kind != tree.Unread {
		t.Errorf("stored %q, and the log as %q", plan.Data, log.Kind)
	}
	if cell.Verdict() != "error: limit" || !strings.Contains(cell.Detail, "log.md") {
		t.Errorf("got %s: %s", cell.Verdict(), cell.Detail)
	}
}

func TestALinkInPlaceOfTheWorkspaceOrItsParentIsNotFollowed(t *testing.T) {
	for _, replaced := range []string{".", ".."} {
		private := t.TempDir()
		if err := tree.New(tree.Text("diary.md", "private"), tree.Text("project/diary.md", "private")).Write(private); err != nil {
			t.Fatal(err)
		}
		cell, work := afterWorking(t, func(dir string) error {
			dir = filepath.Join(dir, replaced)
			return errors.Join(os.RemoveAll(dir), os.Symlink(private, dir))
		})
		if _, read := work.End.Get("diary.md"); read || cell.Status != recordings.Error {
			t.Errorf("%s: %s with %v", replaced, cell.Verdict(), work.End.Files())
		}
		if left, err := tree.Snapshot(private, tree.Filter{}); err != nil || left.Len() != 2 {
			t.Errorf("%s: the link's target now holds %v, %v", replaced, left.Files(), err)
		}
	}
}

func TestAChainedCellStartsFromTheExactFilesOfItsParent(t *testing.T) {
	const key = "AKIAQ7W2E9R4T6Y1U3I5"
	const prd = "docs/helix/01-frame/prd.md"
	b := benchWith(t, "")
	s := planned(t, b, Request{Scenarios: []string{"2"}, Runtimes: []string{"claude-code"}, Chain: true})
	inherited := ""
	cells := cellsOf(t, playing(s, agent.FromAgent, func(ctx context.Context, turn agent.Turn) outcome.Outcome {
		result := spending(1)(ctx, turn)
		data, err := os.ReadFile(filepath.Join(turn.Dir, prd))
		if turn.Scenario == "2" {
			inherited = string(data)
		} else {
			err = errors.Join(err, os.WriteFile(filepath.Join(turn.Dir, prd), []byte(string(data)+key+"\n"), 0o644))
		}
		if err != nil {
			t.Error(err)
		}
		return result
	}))
	if !strings.Contains(inherited, key) {
		t.Errorf("scenario 2 was given %q", inherited)
	}
	work, err := b.Store.Work(cells[1])
	if stored, _ := work.Start.Get(prd); err != nil || !strings.HasSuffix(stored.Data, "[redacted]\n") {
		t.Errorf("stored %q, %v", stored.Data, err)
	}
}

func TestAResumedChainDoesNotStartFromRedactedFiles(t *testing.T) {
	b := benchWith(t, "")
	leaksThenCrashes := func(ctx context.Context, turn agent.Turn) outcome.Outcome {
		if turn.Scenario == "2" {
			return outcome.Outcome{Failure: outcome.Fail(outcome.Provider, "down")}
		}
		result := spending(1)(ctx, turn)
		prd := filepath.Join(turn.Dir, "docs", "helix", "01-frame", "prd.md")
		data, err := os.ReadFile(prd)
		if err := errors.Join(err, os.WriteFile(prd, append(data, "AKIAQ7W2E9R4T6Y1U3I5\n"...), 0o644)); err != nil {
			t.Error(err)
		}
		return result
	}
	s := playing(planned(t, b, Request{Scenarios: []string{"2"}, Runtimes: []string{"claude-code"}, Chain: true}), agent.FromAgent, leaksThenCrashes)
	requireVerdicts(t, cellsOf(t, s), "pass, error: provider")
	resumed, err := Resume(t.Context(), b, "latest", "", Limits{})
	if err != nil {
		t.Fatal(err)
	}
	cells := cellsOf(t, playing(resumed, agent.FromAgent, spending(1)))
	if cells[1].Status != recordings.Error || !strings.Contains(cells[1].Detail, "stored without their secrets") {
		t.Errorf("got %s: %s", cells[1].Verdict(), cells[1].Detail)
	}
}

func TestAReplyInAnotherEncodingIsKeptWholeAndNamed(t *testing.T) {
	b := benchWith(t, `runtimes: {latin: {command: [printf, 'Which caf\351?']}}`)
	cell := cellsOf(t, planned(t, b, Request{Scenarios: []string{"7c"}, Runtimes: []string{"latin"}}))[0]
	work, err := b.Store.Work(cell)
	if err != nil || work.Reply != "Which caf\xe9?" || len(cell.Warnings) != 1 {
		t.Errorf("got %q with %q, %v", work.Reply, cell.Warnings, err)
	}
}

func TestWithOneJobEachCellStillStartsFromItsOwnCleanTree(t *testing.T) {
	b := benchWith(t, "")
	s := planned(t, b, Request{Scenarios: []string{"2", "7c"}, Runtimes: []string{"claude-code"}, Trials: 3})
	s.limits.Jobs = 1
	cells := cellsOf(t, playing(s, agent.FromAgent, func(_ context.Context, turn agent.Turn) outcome.Outcome {
		start := s.scenario(turn.Scenario).Start.Tree
		found, err := b.Snapshot(turn.Dir, start)
		if changes := tree.Diff(start, found); err != nil || len(changes) > 0 {
			t.Errorf("trial %d of %s starts with %d changes, %v", turn.Trial, turn.Scenario, len(changes), err)
		}
		if err := tree.New(tree.Text("left.md", "Left.")).Write(turn.Dir); err != nil {
			t.Error(err)
		}
		return outcome.Outcome{}
	}))
	if len(cells) != 6 {
		t.Errorf("got %d cells", len(cells))
	}
}
