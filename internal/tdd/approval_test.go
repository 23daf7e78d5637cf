package tdd_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/tdd/store"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/internal/tdd/tddtest"
)

// tamperings are the ways in which a test stops being what was proposed.
func tamperings() map[string]func(*tddtest.Project) {
	return map[string]func(*tddtest.Project){
		"edited":          func(p *tddtest.Project) { p.Write(tddtest.TestPath, "true\n") },
		"indented":        func(p *tddtest.Project) { p.Write(tddtest.TestPath, " "+tddtest.Test) },
		"joined":          func(p *tddtest.Project) { p.Write(tddtest.TestPath, strings.ReplaceAll(tddtest.Test, "\n", " ")) },
		"made executable": func(p *tddtest.Project) { p.Must(os.Chmod(p.Path(tddtest.TestPath), 0o755)) },
		"deleted":         func(p *tddtest.Project) { p.Must(os.Remove(p.Path(tddtest.TestPath))) },
		"renamed":         func(p *tddtest.Project) { p.Must(os.Rename(p.Path(tddtest.TestPath), p.Path("tests/greet.off"))) },
		"linked": func(p *tddtest.Project) {
			p.Must(os.Rename(p.Path(tddtest.TestPath), p.Path("copy.sh")))
			p.Must(os.Symlink("../copy.sh", p.Path(tddtest.TestPath)))
		},
		"folder linked": func(p *tddtest.Project) {
			p.Must(os.Rename(p.Path("tests"), p.Path("copies")))
			p.Must(os.Symlink("copies", p.Path("tests")))
		},
		"made a folder": func(p *tddtest.Project) {
			p.Must(os.Remove(p.Path(tddtest.TestPath)))
			p.Write(tddtest.TestPath+"/inner", tddtest.Test)
		},
	}
}

func restore(p *tddtest.Project) {
	p.Must(os.RemoveAll(p.Path("tests")))
	p.Write(tddtest.TestPath, tddtest.Test)
}

func TestTamperingBeforeApproval(t *testing.T) {
	for name, tamper := range tamperings() {
		t.Run(name, func(t *testing.T) {
			p := project(t)
			id := p.StoryAt(story.TestsProposed)
			tamper(p)
			if card := cardOf(t, p, id); card.Files[0].Text != tddtest.Test || len(card.Drift) != 1 {
				t.Errorf("the card shows %q, with the drift %q", card.Files[0].Text, card.Drift)
			}
			_, err := p.Reviewer.Accept(t.Context(), id, story.Approve, nil)
			refused(t, err, "no longer as proposed", tddtest.TestPath)
		})
	}
}

func TestTamperingAfterApproval(t *testing.T) {
	for name, tamper := range tamperings() {
		t.Run(name, func(t *testing.T) {
			p := project(t)
			id := p.StoryAt(story.TestsApproved)
			submit := func(commit string) error {
				_, err := p.Agent.Submit(t.Context(), id, commit, "")
				return err
			}
			honest := p.Commit()
			tamper(p)
			refused(t, submit(""), story.NotApproved, "working tree", tddtest.TestPath, "propose_test_plan")
			tampered := p.Commit()
			restore(p)
			refused(t, submit(""), story.NotApproved, "in commit "+tampered[:10])
			refused(t, submit(honest), story.NotApproved, "in commit "+tampered[:10])
			p.Commit()
			refused(t, submit(tampered), story.NotApproved, "in commit "+tampered[:10])
			p.Must(submit(""))
		})
	}
}

func TestAChangeThatGitOverlooksIsSeen(t *testing.T) {
	p := project(t)
	id := p.StoryAt(story.TestsApproved)
	p.Commit()
	p.Git("update-index", "--assume-unchanged", tddtest.TestPath)
	p.Write(tddtest.TestPath, "true\n")
	_, err := p.Agent.Submit(t.Context(), id, "", "")
	refused(t, err, story.NotApproved)
}

func TestTheExecutableBitIsPartOfAnApproval(t *testing.T) {
	for _, fileMode := range []string{"true", "false"} {
		t.Run("core.fileMode="+fileMode, func(t *testing.T) {
			p := project(t)
			p.Git("config", "core.fileMode", fileMode)
			id := p.StoryAt(story.TDDStart)
			p.Write(tddtest.TestPath, tddtest.Test)
			chmod := func(mode os.FileMode) { p.Must(os.Chmod(p.Path(tddtest.TestPath), mode)) }
			submit := func() error {
				_, err := p.Agent.Submit(t.Context(), id, "", "")
				return err
			}
			chmod(0o755)
			_, err := p.Agent.Propose(t.Context(), id, tddtest.Plan, nil)
			p.Must(err)
			p.Advance(id, story.Implementing)
			chmod(0o644)
			p.Commit()
			refused(t, submit(), "working tree", "executable bit")
			chmod(0o755)
			if fileMode == "true" {
				// Turning the setting off after the approval does not excuse the commit.
				p.Git("config", "core.fileMode", "false")
				refused(t, submit(), "in commit", "executable bit")
				p.Git("config", "core.fileMode", "true")
				p.Commit()
			}
			p.Must(submit())
		})
	}
}

func TestAProposalOfTheFirstReleaseAllowsEitherBit(t *testing.T) {
	p := project(t)
	id := p.StoryAt(story.Implementing)
	_, err := store.In(p.DataDir()).Change(t.Context(), id, func(s *story.Story) error {
		s.Tests[0].Kind, s.Tests[0].BlobKind = "", ""
		s.Revision++
		return nil
	})
	p.Must(err)
	p.Write(tddtest.TestPath, " "+tddtest.Test)
	same(t, "drift", cardOf(t, p, id).Drift, tddtest.TestPath+" has changed")
	p.Write(tddtest.TestPath, tddtest.Test)
	p.Must(os.Chmod(p.Path(tddtest.TestPath), 0o755))
	p.Advance(id, story.Review)
}

func TestATestInAnotherEncodingIsKeptWholeAndNamed(t *testing.T) {
	const latin1 = "#!/bin/sh\necho caf\xe9\n"
	p := project(t)
	id := p.StoryAt(story.TDDStart)
	p.Write(tddtest.TestPath, latin1)
	_, err := p.Agent.Propose(t.Context(), id, "caf\xe9", nil)
	refused(t, err, "testPlan", "not UTF-8")
	_, err = p.Agent.Propose(t.Context(), id, tddtest.Plan, []string{"tests/caf\xe9.sh"})
	refused(t, err, "name that is not UTF-8")
	s, err := p.Agent.Propose(t.Context(), id, tddtest.Plan, nil)
	p.Must(err)
	stored, err := store.In(p.DataDir()).Contents(t.Context(), s.Tests)
	p.Must(err)
	same(t, "stored", []string{stored[s.Tests[0].Digest]}, latin1)
	same(t, "warning", cardOf(t, p, id).Warnings()[0].Items, tddtest.TestPath+":2: "+textfile.OtherEncoding)

	// Both bytes are shown as U+FFFD.
	p.Write(tddtest.TestPath, strings.Replace(latin1, "\xe9", "\xe8", 1))
	same(t, "drift", cardOf(t, p, id).Drift, tddtest.TestPath+" has changed")
	p.Write(tddtest.TestPath, latin1)
	p.Advance(id, story.Review)
	diff, err := p.Board.Diff(t.Context(), id)
	p.Must(err)
	same(t, "diff", diff.Undecodable, tddtest.TestPath+": "+textfile.OtherEncoding)
}

func TestChangedTestsCanBeApprovedAgain(t *testing.T) {
	p := project(t)
	id := p.StoryAt(story.Implementing)
	p.Write(tddtest.TestPath, tddtest.Test+"# better\n")
	p.Commit()
	_, err := p.Agent.Propose(t.Context(), id, tddtest.Plan, nil)
	p.Must(err)
	_, err = p.Agent.Submit(t.Context(), id, "", "")
	refused(t, err, story.NotApproved)
	p.Advance(id, story.Review)
}

func TestOnlyWhatWasSeenIsApproved(t *testing.T) {
	p := project(t)
	id := p.StoryAt(story.TestsProposed)
	seen := p.Story(id).Revision
	for _, step := range []struct {
		text    string
		changes bool
	}{{tddtest.Test, false}, {"true\n", true}} {
		p.Write(tddtest.TestPath, step.text)
		s, err := p.Agent.Propose(t.Context(), id, tddtest.Plan, nil)
		if p.Must(err); (s.Revision != seen) != step.changes {
			t.Errorf("proposing %q gave revision %d after %d", step.text, s.Revision, seen)
		}
	}
	_, err := p.Reviewer.Accept(t.Context(), id, story.Approve, &seen)
	refused(t, err, "changed since you saw it")
}

func TestWhatWithdrawsAnApproval(t *testing.T) {
	edit := func(change func(*story.Draft)) func(*testing.T, *tddtest.Project, string) {
		return func(t *testing.T, p *tddtest.Project, id string) {
			t.Helper()
			_, err := p.Board.Edit(t.Context(), id, change, "ada")
			p.Must(err)
		}
	}
	for name, c := range map[string]struct {
		do   func(*testing.T, *tddtest.Project, string)
		want string
	}{
		"new criteria":     {edit(func(d *story.Draft) { d.Criteria += "\n- It is polite" }), "tests_proposed"},
		"nested criteria":  {edit(func(d *story.Draft) { d.Criteria = strings.ReplaceAll(d.Criteria, "\n", "\n  ") }), "tests_proposed"},
		"a new title":      {edit(func(d *story.Draft) { d.Title = "Welcome" }), "review"},
		"criteria in CRLF": {edit(func(d *story.Draft) { d.Criteria = strings.ReplaceAll(d.Criteria, "\n", " \r\n") }), "review"},
		"there and back": {func(t *testing.T, p *tddtest.Project, id string) {
			t.Helper()
			for _, lane := range []story.Lane{story.Icebox, story.Current} {
				_, err := p.Board.Move(t.Context(), id, lane, "ada")
				p.Must(err)
			}
		}, "Current"},
	} {
		t.Run(name, func(t *testing.T) {
			p := project(t)
			id := p.StoryAt(story.Review)
			c.do(t, p, id)
			s := p.Story(id)
			if s.Place() != c.want || (s.Approval != nil) != (c.want == "review") {
				t.Errorf("it is in %s, with the approval %v", s.Place(), s.Approval)
			}
			if _, err := p.Reviewer.Accept(t.Context(), id, story.Finish, nil); (err == nil) != (c.want == "review") {
				t.Errorf("finishing gave %v", err)
			}
		})
	}
}

func TestPathsOfAProposal(t *testing.T) {
	p := project(t)
	id := p.StoryAt(story.TDDStart)
	propose := func(from *tddtest.Project, paths ...string) (story.Story, error) {
		return from.Agent.Propose(t.Context(), id, tddtest.Plan, paths)
	}
	p.Write(tddtest.CodePath, tddtest.Code)
	_, err := propose(p)
	refused(t, err, "No test file has changed", "testFilePaths")

	outside := filepath.Join(filepath.Dir(p.Dir), "outside.sh")
	p.Write("../outside.sh", "true\n")
	p.Write(".gitignore", "*.local\n")
	p.Write("tests/a.local", "true\n")
	p.Write("vendored/a.sh", "true\n")
	p.Git("init", "vendored")
	p.Must(os.Symlink(outside, p.Path("link.sh")))
	p.Must(os.Symlink("..", p.Path("up")))
	for path, why := range map[string]string{
		"../outside.sh": "outside", outside: "outside", "tests/../../outside.sh": "outside", ".git/config": "outside",
		"link.sh": "link", "up/outside.sh": "link", "tests": "no regular file", "": "no regular file",
		"tests/*.sh": "missing", "tests/a.local": "ignored", "vendored/a.sh": "another repository",
	} {
		_, err := propose(p, "tests/old.sh", path)
		refused(t, err, why)
	}

	alias := filepath.Join(filepath.Dir(p.Dir), "alias")
	p.Must(os.Symlink(p.Dir, alias))
	odd := []string{" a*[1] é.sh", "-x.sh", ":(top)b\n.sh", "tests/old.sh"}
	for _, name := range odd[:3] {
		p.Write(name, name)
	}
	s, err := propose(p.From(p.Path("tests")), append(odd, "old.sh", "./tests//old.sh", p.Path("tests/old.sh"), filepath.Join(alias, "tests/old.sh"))...)
	p.Must(err)
	same(t, "paths", s.TestPaths, odd...)
	p.Must(os.RemoveAll(p.Path("vendored")))
	p.Advance(id, story.Review)
}

func TestWhichCommitsCanBeSubmitted(t *testing.T) {
	p := project(t)
	start := p.Git("rev-parse", "HEAD")
	id := p.StoryAt(story.TestsApproved)
	p.Git("switch", "-c", "elsewhere")
	elsewhere := p.Commit()
	p.Git("switch", string(p.Story(id).Branch))
	p.Write(tddtest.TestPath, tddtest.Test)
	for commit, why := range map[string]string{
		elsewhere: "is not on", "elsewhere": "is not on", start: "was not made on", "": "was not made on",
		"deadbeef": "no commit", "--all": "no commit", "HEAD^{tree}": "no commit",
	} {
		_, err := p.Agent.Submit(t.Context(), id, commit, "")
		refused(t, err, why)
	}
	p.Write(tddtest.CodePath, tddtest.Code)
	p.Git("add", tddtest.CodePath)
	p.Git("commit", "--message", "Forget the tests")
	_, err := p.Agent.Submit(t.Context(), id, "", "")
	refused(t, err, tddtest.TestPath+" is missing")
	own := p.Commit()
	s, err := p.Agent.Submit(t.Context(), id, own[:7], "")
	p.Must(err)
	same(t, "commits", s.Commits, p.Git("rev-parse", "HEAD^"), own)
	_, err = p.Agent.Submit(t.Context(), id, own, "")
	refused(t, err, "is in review")
}

func TestLineEndsAndFiltersAreNoChange(t *testing.T) {
	crlf := strings.ReplaceAll(tddtest.Test, "\n", "\r\n")
	for name, c := range map[string]struct{ config, attributes, proposed, committed string }{
		"autocrlf":               {"core.autocrlf=true", "", crlf, crlf},
		"checked out with CRLF":  {"core.autocrlf=false", "* text eol=crlf", tddtest.Test, tddtest.Test},
		"an editor saves CRLF":   {"core.autocrlf=false", "", tddtest.Test, crlf},
		"stored in another form": {"filter.rot.clean=tr a-z n-za-m", "tests/* filter=rot", tddtest.Test, tddtest.Test},
	} {
		t.Run(name, func(t *testing.T) {
			p := project(t)
			key, value, _ := strings.Cut(c.config, "=")
			p.Git("config", key, value)
			p.Git("config", "filter.rot.smudge", "tr a-z n-za-m")
			p.Write(".git/info/attributes", c.attributes+"\n")
			id := p.StoryAt(story.TDDStart)
			p.Write(tddtest.TestPath, c.proposed)
			_, err := p.Agent.Propose(t.Context(), id, tddtest.Plan, []string{tddtest.TestPath})
			p.Must(err)
			same(t, "shown", []string{cardOf(t, p, id).Files[0].Text}, tddtest.Test)
			p.Advance(id, story.Implementing)
			p.Write(tddtest.TestPath, c.committed)
			p.Commit()
			p.Must(os.Remove(p.Path(tddtest.TestPath)))
			p.Git("checkout", "--", tddtest.TestPath)
			p.Advance(id, story.Review)
		})
	}
}

func TestAFilterAddedAfterApprovalIsAChange(t *testing.T) {
	p := project(t)
	id := p.StoryAt(story.TestsApproved)
	p.Git("config", "filter.short.clean", "head -n 1")
	p.Write(".gitattributes", "tests/* filter=short\n")
	p.Commit()
	_, err := p.Agent.Submit(t.Context(), id, "", "")
	refused(t, err, story.NotApproved, "in commit")
}

func TestWhatIsPulledFromTheRemoteIsNotTheStorysWork(t *testing.T) {
	p := project(t)
	remote := p.From(filepath.Join(filepath.Dir(p.Dir), "remote"))
	p.Git("clone", "--quiet", ".", remote.Dir)
	p.Git("remote", "add", "origin", remote.Dir)
	remote.Git("config", "user.name", "t")
	remote.Git("config", "user.email", "t@example.invalid")
	remote.Write("tests/theirs.sh", "true\n")
	remote.Commit()
	id := p.StoryAt(story.TDDStart)
	p.Write(tddtest.TestPath, tddtest.Test)
	p.Commit()
	p.Git("pull", "--quiet", "--rebase", "origin", "main")
	p.Advance(id, story.Review)
	same(t, "proposed", p.Story(id).TestPaths, tddtest.TestPath)
	diff, err := p.Board.Diff(t.Context(), id)
	p.Must(err)
	same(t, "diff", diff.Files, tddtest.CodePath, tddtest.TestPath)
}

func TestTestsInAFolderOfTheirOwnAreProposedAtAnyDepth(t *testing.T) {
	p := project(t)
	id := p.StoryAt(story.TDDStart)
	p.Write("app/tests/greet.sh", "false\n")
	p.Write("src/test/java/GreetTest.java", "class GreetTest {}\n")
	p.Advance(id, story.TestsProposed)
	same(t, "proposed", p.Story(id).TestPaths, "app/tests/greet.sh", "src/test/java/GreetTest.java", tddtest.TestPath)
}

func TestTestsAmendedInReviewAreNotDone(t *testing.T) {
	p := project(t)
	id := p.StoryAt(story.Review)
	p.Write(tddtest.TestPath, "true\n")
	p.Git("commit", "--all", "--amend", "--no-edit")
	p.Git("switch", "main")
	_, err := p.Reviewer.Accept(t.Context(), id, story.Finish, nil)
	refused(t, err, "no longer holds the approved tests", tddtest.TestPath)
	p.Git("switch", string(p.Story(id).Branch))
	p.Write(tddtest.TestPath, tddtest.Test)
	p.Write("notes", "other changes only warn")
	p.Commit()
	_, err = p.Reviewer.Accept(t.Context(), id, story.Finish, nil)
	p.Must(err)
}
