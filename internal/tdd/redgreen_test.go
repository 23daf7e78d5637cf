package tdd_test

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/internal/tdd/tddtest"
)

// propose writes one test file and proposes it.
func propose(t *testing.T, p *tddtest.Project, id, path, text string) story.Story {
	t.Helper()
	p.Write(path, text)
	s, err := p.Agent.Propose(t.Context(), id, tddtest.Plan, []string{path})
	p.Must(err)
	return s
}

func runsOf(s story.Story) (runs []string) {
	for _, run := range s.TestRuns {
		runs = append(runs, string(run.At)+" "+string(run.Result))
	}
	return runs
}

func ended(t *testing.T, run *story.TestRun, result story.Result, detail string) {
	t.Helper()
	if run == nil || run.Result != result || !strings.Contains(run.Detail, detail) {
		t.Errorf("got %+v, want %s with %q", run, result, detail)
	}
}

func TestRedThenGreenNeedsNoOverruling(t *testing.T) {
	p := project(t).With(config.Config{TDD: config.TDD{Require: config.RedGreen}})
	p.Reviewer = p.Board.AtTerminal("ada")
	id := p.StoryAt(story.Review)
	seen := p.Story(id).Revision
	report, err := p.Board.RunTests(t.Context(), id, nil, io.Discard)
	p.Must(err)
	same(t, "verdict", []verdict.Verdict{report.Verdict()}, verdict.Passed)
	s, err := p.Reviewer.Accept(t.Context(), id, story.Finish, &seen)
	p.Must(err)
	same(t, "runs", runsOf(s), "proposal failed", "submission passed", "review passed")
	same(t, "notes", []string{s.Approval.Note, s.Last(story.Finish).Note}, "", "")
	colours := cardOf(t, p, id).Colours()
	same(t, "colours", []string{colours[0].Name, colours[1].Name}, "Red", "Green")
}

func TestWhatIsNotRedNeedsOverruling(t *testing.T) {
	p := project(t).With(config.Config{TDD: config.TDD{Timeout: 5 * time.Minute}})
	id := p.StoryAt(story.TDDStart)
	for _, c := range []struct {
		path, text string
		result     story.Result
		detail     string
	}{
		{"tests/a.sh", "true\n", story.Passed, "passed"},
		{"tests/a.sh", "#!/bin/sh\n# to do\n", story.NotRun, "empty"},
		{"tests/a.sh", "echo SKIP: no database\n", story.NotRun, "skipped"},
		{"tests/a.sh", "if then\n", story.Broken, "did not build"},
		{"tests/a.sh", "kill -SEGV $$\n", story.Broken, "crashed"},
		{"tests/ATest.java", "class ATest {}\n", story.NotRun, "tdd.test_command"},
		{"tests/cases.json", "[]\n", story.NotRun, "no proposed file holds a test"},
	} {
		s := propose(t, p, id, c.path, c.text)
		ended(t, s.ProposalRun(), c.result, c.detail)
		_, err := p.Board.AtTerminal("ada").Accept(t.Context(), id, story.Approve, nil)
		refused(t, err, "never failed")
	}
	s, err := p.Reviewer.Accept(t.Context(), id, story.Approve, nil)
	if p.Must(err); !strings.HasPrefix(s.Approval.Note, "although the tests never failed") {
		t.Errorf("the log says %q", s.Approval.Note)
	}
}

func TestOnlyTheSubmittedCommitMakesTestsGreen(t *testing.T) {
	for name, ignored := range map[string]string{"uncommitted": "", "ignored": "/" + tddtest.CodePath} {
		t.Run(name, func(t *testing.T) {
			p := running(t)
			p.Write(".git/info/exclude", ignored)
			id := p.StoryAt(story.Implementing)
			p.Commit()
			p.Write(tddtest.CodePath, tddtest.Code)
			s, err := p.Agent.Submit(t.Context(), id, "", "")
			p.Must(err)
			ended(t, s.CommitRun(), story.Failed, "")
			_, err = p.Board.AtTerminal("ada").Accept(t.Context(), id, story.Finish, nil)
			refused(t, err, "do not pass")
		})
	}
}

func TestTheCopyHasDependenciesAndFilesThatAnArchiveWouldLack(t *testing.T) {
	p := project(t).With(config.Config{TDD: config.TDD{Dependencies: []string{".env"}, TestCommand: "check {file}"}})
	p.Write(".gitignore", "node_modules\n.env\n")
	p.Write(".gitattributes", "tests export-ignore\n")
	p.Write(".env", "A=1\n")
	p.Write("node_modules/.bin/check", "#!/bin/sh\nmkdir node_modules/.cache && grep -q A .env || exit 127\nsh \"$1\"\n")
	p.Must(os.Chmod(p.Path("node_modules/.bin/check"), 0o755))
	p.Commit()
	same(t, "runs", runsOf(p.Story(p.StoryAt(story.Review))), "proposal failed", "submission passed")
	same(t, "status", []string{p.Git("status", "--porcelain")}, "")
}

func TestTestsAreConfinedAndBounded(t *testing.T) {
	t.Setenv("SHOP_TOKEN", "t0ken-of-the-shop")
	t.Setenv("SHOP_PASSWORD", "passw0rd-of-the-shop")
	p := tddtest.New(t).With(config.Config{TDD: config.TDD{Env: []string{"SHOP_PASSWORD"}}})
	id := p.StoryAt(story.TDDStart)
	s := propose(t, p, id, "tests/a.sh", `echo "[$SHOP_TOKEN] $SHOP_PASSWORD"; touch litter '`+p.Path("escaped")+`' 2>/dev/null`)
	if output := s.ProposalRun().Output; !strings.Contains(output, "[] [redacted]") {
		t.Errorf("it printed %q", output)
	}
	if _, err := os.Stat(p.Path("litter")); err == nil {
		t.Error("it ran in the project")
	}
	if _, err := os.Stat(p.Path("escaped")); err == nil && new(child.Jail).Check() == nil {
		t.Error("it wrote to the project")
	}
	hasty := p.With(config.Config{TDD: config.TDD{Timeout: 50 * time.Millisecond}})
	s = propose(t, hasty, id, "tests/a.sh", "sleep 600; false\n")
	ended(t, s.ProposalRun(), story.NotRun, "did not finish")
}

func TestRunsCanBeTurnedOff(t *testing.T) {
	p := project(t)
	p.Reviewer = p.Board.AtTerminal("ada")
	id := p.StoryAt(story.Review)
	s, err := p.Reviewer.Accept(t.Context(), id, story.Finish, nil)
	p.Must(err)
	same(t, "runs", runsOf(s))
}

func TestAProposalWithoutAResultIsRunBeforeItsApproval(t *testing.T) {
	p := running(t)
	id := p.With(withoutRuns()).StoryAt(story.TestsProposed)
	s, err := p.Board.AtTerminal("ada").Accept(t.Context(), id, story.Approve, nil)
	p.Must(err)
	same(t, "runs", runsOf(s), "proposal failed")
}

func TestAmendedTestsMustFailWithoutTheStorysCode(t *testing.T) {
	p := running(t)
	id := p.StoryAt(story.Implementing)
	p.Write(tddtest.CodePath, tddtest.Code)
	s := propose(t, p, id, tddtest.TestPath, tddtest.Test+"# amended\n")
	ended(t, s.ProposalRun(), story.Failed, "without the story's code")
	s = propose(t, p, id, tddtest.TestPath, "true\n")
	ended(t, s.ProposalRun(), story.Passed, "")
}

func TestOnlyGoTestsThatReallyRanAreGreen(t *testing.T) {
	const (
		head    = "package m\nimport \"testing\"\n"
		old     = "func TestOld(t *testing.T) { t.Skip() }\n"
		sum     = "func TestSum(t *testing.T) { if Off { t.Skip() }; if Sum != 4 { t.Fatal(Sum) } }\n"
		mended  = "package m\nconst Sum, Off = 4, false\n"
		skipped = "package m\nconst Sum, Off = 3, true\n"
	)
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOCACHE", strings.TrimSpace(string(cache)))
	for name, c := range map[string]struct {
		test, code, regression string
		want                   []string
	}{
		"beside an old skipped test": {head + old + sum, mended, "", []string{"proposal failed", "submission passed"}},
		"skipped by the code":        {head + old + sum, skipped, "", []string{"proposal failed", "submission not-run"}},
		"empty":                      {head + "func TestSum(t *testing.T) {}\n", mended, "", []string{"proposal passed", "submission not-run"}},
		"behind a tag":               {"//go:build slow\n\n" + head + sum, mended, "", []string{"proposal not-run", "submission not-run"}},
		"behind the project's tag": {
			"//go:build slow\n\n" + head + sum, mended, "go vet . && go test -tags slow ./...", []string{"proposal failed", "submission passed"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			shared := config.TDD{Env: []string{"GOCACHE"}, Writable: []string{os.Getenv("GOCACHE")}, Timeout: 10 * time.Minute}
			p := tddtest.New(t).With(config.Config{TDD: shared, QA: config.QA{Regression: c.regression}})
			p.Write("go.mod", "module m\ngo 1.22\n")
			p.Write("m.go", "package m\nconst Sum, Off = 3, false\n")
			p.Write("m_test.go", head+old)
			p.Commit()
			id := p.StoryAt(story.TDDStart)
			propose(t, p, id, "m_test.go", c.test)
			p.Write("m.go", c.code)
			p.Advance(id, story.Review)
			same(t, "runs", runsOf(p.Story(id)), c.want...)
		})
	}
}

func TestTestsThatDisappearAreNotGreen(t *testing.T) {
	p := running(t)
	id := p.StoryAt(story.TDDStart)
	propose(t, p, id, "tests/a.sh", "echo TAP version 13; echo ok 1 - first; test -e greet.sh || { echo not ok 2 - second; exit 1; }\n")
	p.Advance(id, story.Review)
	s := p.Story(id)
	ended(t, s.CommitRun(), story.NotRun, "second never ran")
	report, err := p.With(config.Config{QA: config.QA{Regression: "true"}}).Board.RunTests(t.Context(), id, nil, io.Discard)
	p.Must(err)
	same(t, "statuses", []tdd.Status{report.Checks[0].Status, report.Checks[1].Status}, tdd.Pass, tdd.Error)
}

func TestSettingsThatChangeAfterTheApprovalFinishNothing(t *testing.T) {
	t.Parallel()
	strict := config.Config{TDD: config.TDD{Require: config.RedGreen}}
	for why, later := range map[string]config.Config{
		"the tests do not pass": {},
		"have not been run":     withoutRuns(),
		"has changed since the approval, to `true tests/greet.sh`": {TDD: config.TDD{TestCommand: "true {file}"}},
	} {
		p := tddtest.New(t).With(strict)
		id := p.StoryAt(story.Implementing)
		p = p.With(later)
		p.Commit()
		_, err := p.Agent.Submit(t.Context(), id, "", "")
		p.Must(err)
		_, err = p.Reviewer.Accept(t.Context(), id, story.Finish, nil)
		refused(t, err, "was red-green at the approval", why)
	}
}

func TestAnotherTestCommandNeedsItsOwnRedAndApproval(t *testing.T) {
	p := running(t)
	id := p.StoryAt(story.Implementing)
	p.Write(tddtest.CodePath, tddtest.Code)
	s := propose(t, p.With(config.Config{TDD: config.TDD{TestCommand: "true {file}"}}), id, tddtest.TestPath, tddtest.Test)
	ended(t, s.ProposalRun(), story.Passed, "")

	p = p.With(config.Config{TDD: config.TDD{TestCommand: "sh -e {file}", Require: config.RedGreen}})
	propose(t, p, id, tddtest.TestPath, tddtest.Test)
	p.Advance(id, story.Review)
	_, err := p.Board.AtTerminal("ada").Accept(t.Context(), id, story.Finish, nil)
	p.Must(err)
}

func TestALaterCommitMustBeGreenToo(t *testing.T) {
	p := running(t)
	id := p.StoryAt(story.Review)
	p.Write(tddtest.CodePath, "echo Goodbye\n")
	broken := p.Commit()
	_, err := p.Board.AtTerminal("ada").Accept(t.Context(), id, story.Finish, nil)
	refused(t, err, "do not pass", "on the later commit "+tdd.ShortHash(broken))
	same(t, "colour", []string{cardOf(t, p, id).Colours()[1].Name}, "Not green")

	p.Write(tddtest.CodePath, tddtest.Code+"# mended\n")
	p.Commit()
	_, err = p.Board.AtTerminal("ada").Accept(t.Context(), id, story.Finish, nil)
	p.Must(err)
}
