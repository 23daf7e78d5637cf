package tdd_test

import (
	"io"
	"testing"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/intake"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/internal/tdd/tddtest"
)

func TestATrialRunsTheStorysScenarios(t *testing.T) {
	const path = "docs/user-stories/greet.md"
	scenario := func(then string) string {
		return "```gherkin\nFeature: Greet\n  Scenario: By name\n    When I run `sh greet.sh Ada`\n    Then the output contains \"" + then + "\"\n```\n"
	}
	p := project(t)
	p.Write(path, scenario("Hello, Ada"))
	p.Commit()
	drafts, err := intake.Read([]string{p.Path(path)})
	p.Must(err)
	imported, err := p.Board.Import(t.Context(), drafts, story.Backlog, false, "ada")
	p.Must(err)
	id := imported[0].ID
	try := func(verdict verdict.Verdict, want ...string) {
		t.Helper()
		trial, err := p.Board.Try(t.Context(), id, io.Discard)
		p.Must(err)
		var got []string
		for _, check := range trial.Checks {
			got = append(got, string(check.Status)+" "+check.Name)
		}
		if same(t, "checks", got, want...); trial.Verdict() != verdict {
			t.Errorf("%v came to %s, want %s", trial.Checks, trial.Verdict(), verdict)
		}
	}
	_, err = p.Board.Try(t.Context(), id, io.Discard)
	refused(t, err, "under way")

	p.Advance(id, story.Implementing)
	p.Write(tddtest.CodePath, "echo Goodbye\n")
	try(verdict.Failed, "error No test command is known", "fail Scenario: By name")

	p.Write(path, scenario("Goodbye"))
	p.Board = tdd.Open(p.DataDir(), p.Dir, config.Config{QA: config.QA{Regression: "true"}})
	try(verdict.Incomplete, "pass true", "pass Scenario: By name", "error These scenarios are not the card's criteria")

	p.Write(path, scenario("Hello, Ada"))
	p.Advance(id, story.Review)
	try(verdict.Passed, "pass true", "pass Scenario: By name")
	p.Board = tdd.Open(p.DataDir(), p.Dir, config.Config{QA: config.QA{Regression: "no-such-runner"}})
	try(verdict.Incomplete, "error no-such-runner", "pass Scenario: By name")
}
