package tdd_test

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/internal/tdd/tddtest"
)

func worktree(p *tddtest.Project, options ...string) *tddtest.Project {
	dir := filepath.Join(filepath.Dir(p.Dir), "side")
	p.Git(slices.Concat([]string{"worktree", "add"}, options, []string{dir})...)
	return p.From(dir)
}

// colleague commits a source file and a test.
func colleague(p *tddtest.Project, name string) {
	p.Write(name+".sh", "theirs\n")
	p.Write("tests/"+name+".sh", "true\n")
	p.Commit()
}

// origin gives the project a remote, and returns it.
func origin(p *tddtest.Project) *tddtest.Project {
	remote := p.From(filepath.Join(filepath.Dir(p.Dir), "remote"))
	p.Git("clone", "--quiet", "--config", "user.name=t", "--config", "user.email=t@example.invalid", ".", remote.Dir)
	p.Git("remote", "add", "origin", remote.Dir)
	return remote
}

func isBlameless(t *testing.T, p *tddtest.Project, id string) {
	t.Helper()
	card := cardOf(t, p, id)
	same(t, "blamed", slices.Concat(card.EarlySource, card.OtherTests, card.Unsubmitted))
	same(t, "proposed", card.TestPaths, tddtest.TestPath)
	diff, err := p.Board.Diff(t.Context(), id)
	p.Must(err)
	same(t, "diff", diff.Files, tddtest.CodePath, tddtest.TestPath)
	if strings.Contains(diff.Patch, "theirs") {
		t.Errorf("the patch holds another's work:\n%s", diff.Patch)
	}
}

func TestARebaseInAWorktreeBlamesNothing(t *testing.T) {
	for name, options := range map[string][]string{"on a branch of its own": nil, "detached": {"--detach"}} {
		t.Run(name, func(t *testing.T) {
			p := project(t)
			p.Git("branch", "--move", "next")
			there := worktree(p, options...)
			id := there.StoryAt(story.TestsProposed)
			there.Commit()
			colleague(p, "other")
			there.Git("rebase", "next")
			there.Advance(id, story.Review)
			isBlameless(t, p, id)
		})
	}
}

func TestAPullBeforeTheFirstCommitBlamesNothing(t *testing.T) {
	p := project(t)
	remote := origin(p)
	id := p.StoryAt(story.TDDStart)
	colleague(remote, "first")
	p.Git("pull", "--ff-only", "origin", "main")
	p.Advance(id, story.TestsProposed)
	colleague(remote, "second")
	p.Git("pull", "--ff-only", "origin", "main")
	p.Advance(id, story.Review)
	isBlameless(t, p, id)
}

func TestAPullOntoAnUnpushedTrunkBlamesNeitherSide(t *testing.T) {
	p := project(t)
	colleague(origin(p), "remote")
	colleague(p, "local")
	id := p.StoryAt(story.TestsProposed)
	tests := p.Commit()
	p.Git("pull", "--no-rebase", "--no-commit", "origin", "main")
	same(t, "early, in the midst of the merge", cardOf(t, p, id).EarlySource)
	p.Commit()
	p.Advance(id, story.Review)
	isBlameless(t, p, id)
	same(t, "commits", p.Story(id).Commits, tests, p.Git("rev-parse", "HEAD"))
}

func TestAStoryInReviewFollowsItsBranch(t *testing.T) {
	for _, how := range []string{"rebase", "merge"} {
		t.Run(how, func(t *testing.T) {
			p := running(t)
			there := worktree(p)
			id := there.StoryAt(story.Review)
			seen := p.Story(id).Revision
			colleague(p, "other")
			there.Git(how, "main")
			isBlameless(t, p, id)
			_, err := p.Reviewer.Accept(t.Context(), id, story.Finish, &seen)
			refused(t, err, "changed since you saw it")
			s, err := p.Board.AtTerminal("ada").Accept(t.Context(), id, story.Finish, nil)
			p.Must(err)
			same(t, "commit", []string{s.Submitted()}, there.Git("rev-parse", "HEAD"))
			same(t, "runs", runsOf(s), "proposal failed", "submission passed", "review passed")
		})
	}
}

func TestOtherEditsAfterARebaseAreSubmittedAgain(t *testing.T) {
	p := project(t)
	id := p.StoryAt(story.Review)
	first := p.Git("rev-parse", "HEAD")
	p.Git("switch", "main")
	colleague(p, "other")
	_, _, err := p.Agent.Start(t.Context(), id, "")
	p.Must(err)
	p.Git("rebase", "main")
	p.Write(tddtest.CodePath, " "+tddtest.Code)
	p.Git("commit", "--all", "--amend", "--no-edit")
	card := cardOf(t, p, id)
	same(t, "unsubmitted", card.Unsubmitted, tddtest.CodePath)
	same(t, "commits", card.Commits, first)

	s, err := p.Agent.Submit(t.Context(), id, "", "")
	p.Must(err)
	same(t, "commits", s.Commits, p.Git("rev-parse", "HEAD"))
	isBlameless(t, p, id)

	p.Write(tddtest.CodePath, tddtest.Code)
	p.Commit()
	_, err = p.Agent.Submit(t.Context(), id, "", "")
	refused(t, err, "is in review")
}

func TestAStoryWhoseWorktreeIsGoneCanBeTestedAndFinished(t *testing.T) {
	p := running(t)
	there := worktree(p)
	id := there.StoryAt(story.Review)
	p.Git("worktree", "remove", there.Dir)
	report, err := p.Board.RunTests(t.Context(), id, nil, io.Discard)
	p.Must(err)
	if report.Checks[0].Status != "pass" || report.Verdict() != verdict.Incomplete {
		t.Errorf("got %v", report.Checks)
	}
	_, err = p.Board.AtTerminal("ada").Accept(t.Context(), id, story.Finish, nil)
	p.Must(err)
}

func TestCommitHashesAreAllOfTheStorysOwn(t *testing.T) {
	p := project(t)
	id := p.StoryAt(story.Implementing)
	first, second := p.Commit(), p.Commit()
	p.Advance(id, story.Review)
	same(t, "commits", p.Story(id).Commits, first, second, p.Git("rev-parse", "HEAD"))
}

func TestASecondStoryNamesTheOneThatItCarries(t *testing.T) {
	for name, startSecond := range map[string]func(p *tddtest.Project, branch string) string{
		"begun on its branch": func(p *tddtest.Project, _ string) string { return p.StoryAt(story.TDDStart) },
		"by way of another branch": func(p *tddtest.Project, _ string) string {
			p.Git("switch", "--create", "next")
			return p.StoryAt(story.TDDStart)
		},
		"merged in": func(p *tddtest.Project, branch string) string {
			p.Git("switch", "main")
			id := p.StoryAt(story.TDDStart)
			p.Git("merge", branch)
			return id
		},
		"picked": func(p *tddtest.Project, branch string) string {
			p.Git("switch", "main")
			id := p.StoryAt(story.TDDStart)
			p.Commit()
			p.Git("cherry-pick", branch)
			return id
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := project(t)
			first := p.StoryAt(story.Review)
			branch := string(p.Story(first).Branch)
			second := startSecond(p, branch)
			propose(t, p, second, "tests/second.sh", "false\n")
			p.Advance(second, story.Review)
			_, err := p.Board.Reject(t.Context(), first, nil, "Not this", "ada")
			p.Must(err)

			card := cardOf(t, p, second)
			if len(card.Carried) != 1 || card.Carried[0].ID != first || card.Carried[0].Place != "implementing" {
				t.Fatalf("it carries %v", card.Carried)
			}
			same(t, "files", card.Carried[0].Files, tddtest.CodePath, tddtest.TestPath)
			same(t, "log", []string{card.Last(story.Carry).Note}, "the branch holds commits of story "+first)
			if carried := cardOf(t, p, first).Carried; len(carried) > 0 {
				t.Errorf("the first carries %v", carried)
			}
		})
	}
}

func TestACarriedStoryIsNotBlamedForWhatItWasRebasedOn(t *testing.T) {
	p := project(t)
	branch := string(p.Story(p.StoryAt(story.Implementing)).Branch)
	p.Commit()
	p.Git("switch", "main")
	p.Write("other.sh", "true\n")
	p.Commit()
	p.Git("rebase", "main", branch)
	same(t, "files", cardOf(t, p, p.StoryAt(story.TDDStart)).Carried[0].Files, tddtest.TestPath)
}

func TestAStoryThatWasMergedIsNotCarried(t *testing.T) {
	p := project(t)
	p.StoryAt(story.Review)
	second := p.StoryAt(story.TDDStart)
	p.Git("branch", "--force", "main", "HEAD")
	if carried := cardOf(t, p, second).Carried; len(carried) > 0 {
		t.Errorf("it carries %v", carried)
	}
}

func TestEarlySourceIsNeverForgotten(t *testing.T) {
	p := project(t)
	id := p.StoryAt(story.TDDStart)
	remove := func(path string) { p.Must(os.Remove(p.Path(path))) }
	p.Write("at the proposal.sh", "early\n")
	p.Advance(id, story.TestsProposed)
	remove("at the proposal.sh")
	p.Write("on the card.sh", "early\n")
	cardOf(t, p, id)
	remove("on the card.sh")
	p.Write("at the refusal.sh", "early\n")
	_, err := p.Board.Reject(t.Context(), id, nil, "Tests first", "ada")
	p.Must(err)
	remove("at the refusal.sh")
	p.Advance(id, story.TestsProposed)
	p.Write("committed.sh", "early\n")
	p.Commit()
	p.Git("switch", "main")
	p.Advance(id, story.TestsApproved)

	s := p.Story(id)
	same(t, "early", s.EarlySource, "at the proposal.sh", "at the refusal.sh", "committed.sh", "on the card.sh")
	if count := strings.Count(s.LogText(), "source changed before approval"); count != 4 {
		t.Errorf("the log is\n%s", s.LogText())
	}
}
