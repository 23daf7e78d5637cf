package tdd_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/internal/tdd/tddtest"
)

// project has a board that runs no tests, since most of ours need no results.
func project(t *testing.T) *tddtest.Project {
	t.Helper()
	t.Parallel()
	return tddtest.New(t).With(withoutRuns())
}

func withoutRuns() config.Config { return config.Config{TDD: config.TDD{RunTests: new(false)}} }

// running has a board with the default settings.
func running(t *testing.T) *tddtest.Project {
	t.Helper()
	return project(t).With(config.Config{})
}

func refused(t *testing.T, err error, words ...string) {
	t.Helper()
	if story.FaultOf(err) == 0 {
		t.Fatalf("got %v, want a refusal with %q", err, words)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("the refusal %q lacks %q", err, word)
		}
	}
}

func same[S ~[]T, T comparable](t *testing.T, what string, got S, want ...T) {
	t.Helper()
	if !slices.Equal(got, S(want)) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func cardOf(t *testing.T, p *tddtest.Project, id string) tdd.Card {
	t.Helper()
	card, err := p.Board.Card(t.Context(), id)
	p.Must(err)
	return card
}

func TestEveryTransitionIsLogged(t *testing.T) {
	p := project(t)
	id := p.StoryAt(story.Review)
	s, err := p.Reviewer.Accept(t.Context(), id, story.Finish, nil)
	p.Must(err)
	var log []string
	for _, event := range p.Story(id).Log {
		log = append(log, event.To+" by "+event.Who)
		if event.When.IsZero() {
			t.Errorf("%s has no time", event.Action)
		}
	}
	same(t, "log", log, "Backlog by ada (command)", "tdd_start by agent (test)", "tests_proposed by agent (test)",
		"tests_approved by ada (terminal)", "implementing by agent (test)", "review by agent (test)", "Done by ada (terminal)")
	same(t, "commits", s.Commits, p.Git("rev-parse", "HEAD"))
	_, _, err = p.Agent.Start(t.Context(), id, "")
	refused(t, err, story.Completed)
}

func TestStartKeepsUncommittedWork(t *testing.T) {
	p := project(t)
	p.Write("README.md", "staged\n")
	p.Git("add", "README.md")
	p.Write("README.md", "and then edited\n")
	p.Write("notes.txt", "new\n")
	before := p.Git("status", "--porcelain") + p.Git("diff", "HEAD")
	s, _, err := p.Agent.Start(t.Context(), p.Add("Fix it"), "fix")
	p.Must(err)
	same(t, "branch", []string{string(s.Branch), p.Git("branch", "--show-current")}, "fix/"+s.ID+"-fix-it", string(s.Branch))
	same(t, "work", []string{p.Git("status", "--porcelain") + p.Git("diff", "HEAD")}, before)
}

func TestReturningToABranchNeverOverwrites(t *testing.T) {
	p := project(t)
	id := p.StoryAt(story.TestsApproved)
	p.Commit()
	p.Git("switch", "main")
	p.Write(tddtest.TestPath, "precious\n")
	for _, ignored := range []string{"", tddtest.TestPath} {
		p.Write(".git/info/exclude", ignored)
		_, _, err := p.Agent.Start(t.Context(), id, "")
		refused(t, err, "no file was changed", tddtest.TestPath)
	}
	p.Must(os.Remove(p.Path(tddtest.TestPath)))
	s, _, err := p.Agent.Start(t.Context(), id, "chore")
	p.Must(err)
	if s.Stage != story.TestsApproved || p.Git("branch", "--show-current") != "feat/"+id+"-greet-by-name" {
		t.Errorf("a second start left %s on %s", s.Stage, s.Branch)
	}
}

func TestStartNeedsARepositoryWithACommit(t *testing.T) {
	t.Parallel()
	p := tddtest.At(t, t.TempDir())
	id := p.Add("First")
	_, _, err := p.Agent.Start(t.Context(), id, "")
	refused(t, err, "no git repository")
	p.Git("init")
	_, _, err = p.Agent.Start(t.Context(), id, "")
	refused(t, err, "no commit", "start_story again")
	same(t, "stage", []story.Stage{p.Story(id).Stage}, story.None)
}

func TestDetachedHead(t *testing.T) {
	p := project(t)
	p.Git("switch", "--detach")
	id := p.StoryAt(story.Implementing)
	p.Git("switch", "--detach")
	adrift := p.Commit()
	_, err := p.Agent.Submit(t.Context(), id, "", "")
	refused(t, err, "not checked out", "start_story")
	p.Git("switch", string(p.Story(id).Branch))
	p.Write(tddtest.TestPath, tddtest.Test)
	_, err = p.Agent.Submit(t.Context(), id, adrift, "")
	refused(t, err, "is not on")
	p.Advance(id, story.Review)
}

func TestADeletedBranchStartsAfresh(t *testing.T) {
	p := project(t)
	id := p.StoryAt(story.Implementing)
	p.Git("switch", "main")
	p.Git("branch", "-D", string(p.Story(id).Branch))
	_, err := p.Agent.Submit(t.Context(), id, "", "")
	refused(t, err, "no longer exists")
	s, _, err := p.Agent.Start(t.Context(), id, "")
	if p.Must(err); s.Stage != story.TDDStart || s.Approval != nil {
		t.Errorf("stage %s, approval %v", s.Stage, s.Approval)
	}
}

func TestSeveralWorktrees(t *testing.T) {
	p := project(t)
	other := filepath.Join(filepath.Dir(p.Dir), "other")
	p.Git("worktree", "add", "-b", "side", other)
	there := p.From(other)
	id := there.StoryAt(story.Implementing)
	there.Commit()

	// The main worktree holds the approved text, but it is not where the work is.
	p.Write(tddtest.TestPath, tddtest.Test)
	there.Write(tddtest.TestPath, "true\n")
	_, err := p.Agent.Submit(t.Context(), id, "", "")
	refused(t, err, story.NotApproved, "working tree")
	_, dir, err := p.Agent.Start(t.Context(), id, "")
	p.Must(err)
	same(t, "worktree and own branch", []string{dir, p.Git("branch", "--show-current")}, other, "main")

	there.Write(tddtest.TestPath, tddtest.Test)
	s, err := p.Agent.Submit(t.Context(), id, "", "")
	p.Must(err)
	same(t, "commits", s.Commits, there.Git("rev-parse", "HEAD"))
}

func TestAReviewerOutsideTheRepositorySeesTheWork(t *testing.T) {
	p := project(t)
	id := p.StoryAt(story.TestsProposed)
	p.Write(tddtest.TestPath, "true\n")
	_, err := p.From(tddtest.New(t).Dir).Reviewer.Accept(t.Context(), id, story.Approve, nil)
	refused(t, err, "no longer as proposed")
}

func TestSendingBack(t *testing.T) {
	p := project(t)
	id := p.StoryAt(story.TestsProposed)
	_, err := p.Board.Reject(t.Context(), id, nil, " ", "ada")
	refused(t, err, "reason")
	for _, step := range []struct{ from, to story.Stage }{{story.TestsProposed, story.TDDStart}, {story.Review, story.Implementing}} {
		p.Advance(id, step.from)
		same(t, "answered feedback", []story.Optional{p.Story(id).Feedback}, "")
		_, err = p.Board.Reject(t.Context(), id, nil, "Think of "+string(step.from), "ada")
		p.Must(err)
		s, err := p.Agent.Prepare(t.Context(), id)
		if p.Must(err); s.Stage != step.to || !strings.Contains(s.NextStep(), "Think of "+string(step.from)) {
			t.Errorf("sent back from %s to %s, with %q", step.from, s.Stage, s.NextStep())
		}
	}
	p.Advance(id, story.Review)
}

func TestCardWarnings(t *testing.T) {
	p := project(t)
	id := p.StoryAt(story.TDDStart)
	p.Write("committed.sh", "early\n")
	p.Commit()
	p.Must(os.Remove(p.Path("tests/old.sh")))
	p.Write("tests/__pycache__/greet.pyc", "litter")
	p.Advance(id, story.TestsProposed)
	p.Write("after proposing.sh", "early too\n")
	p.Advance(id, story.Review)
	p.Write("forgotten.sh", "not committed\n")

	card := cardOf(t, p, id)
	same(t, "tests", card.TestPaths, tddtest.TestPath)
	same(t, "early", card.EarlySource, "after proposing.sh", "committed.sh")
	same(t, "others", card.OtherTests, "tests/__pycache__/greet.pyc", "tests/old.sh")
	same(t, "unmentioned", card.Unmentioned, "An empty name is refused with an error")
	same(t, "unsubmitted", card.Unsubmitted, "forgotten.sh")
}

func TestProposingAnOldTestIsPointedOut(t *testing.T) {
	p := project(t)
	id := p.StoryAt(story.TDDStart)
	p.Write(tddtest.TestPath, tddtest.Test)
	_, err := p.Agent.Propose(t.Context(), id, tddtest.Plan, []string{"tests/old.sh"})
	p.Must(err)
	card := cardOf(t, p, id)
	same(t, "old", card.OldTests, "tests/old.sh")
	same(t, "others", card.OtherTests, tddtest.TestPath)
}

func TestRewrittenHistoryStartsAfresh(t *testing.T) {
	p := project(t)
	id := p.StoryAt(story.Implementing)
	p.Git("commit", "--amend", "--message", "Another beginning")
	p.Git("branch", "-D", "main")
	p.Git("gc", "--prune=now")
	_, err := p.Agent.Submit(t.Context(), id, "", "")
	refused(t, err, "was not made on")
	s, _, err := p.Agent.Start(t.Context(), id, "")
	p.Must(err)
	same(t, "stage", []story.Stage{s.Stage}, story.TDDStart)
	p.Advance(id, story.Review)
}

func TestTheDiffIsTheStorysOwn(t *testing.T) {
	p := project(t)
	id := p.StoryAt(story.Implementing)
	branch := string(p.Story(id).Branch)
	p.Commit()
	p.Git("switch", "main")
	p.Write("upstream.txt", "another's work\n")
	upstream := p.Commit()
	p.Git("switch", branch)
	p.Git("rebase", "main")
	_, err := p.Agent.Submit(t.Context(), id, upstream, "")
	refused(t, err, "was not made on")
	p.Advance(id, story.Review)
	p.Git("switch", "main")
	p.Git("merge", branch)
	p.Git("branch", "-d", branch)

	diff, err := p.Board.Diff(t.Context(), id)
	p.Must(err)
	same(t, "files", diff.Files, tddtest.CodePath, tddtest.TestPath)
	if !strings.Contains(diff.Patch, "+"+tddtest.Code) {
		t.Errorf("the patch lacks the code:\n%s", diff.Patch)
	}
	_, err = p.Reviewer.Accept(t.Context(), id, story.Finish, nil)
	p.Must(err)
}

func TestHooksDoNotSeeTheKey(t *testing.T) {
	t.Setenv(tdd.KeyVariable, "secret")
	p := tddtest.New(t)
	p.Write(".git/hooks/post-checkout", "#!/bin/sh\necho \"key=$"+tdd.KeyVariable+"\" >.git/seen\nexit 1\n")
	p.Must(os.Chmod(p.Path(".git/hooks/post-checkout"), 0o755))
	p.StoryAt(story.TDDStart)
	seen, err := os.ReadFile(p.Path(".git/seen"))
	p.Must(err)
	same(t, "seen", []string{string(seen)}, "key=\n")
}
