package tdd_test

import (
	"io"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/internal/qa"
	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/intake"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/internal/tdd/tddtest"
)

func TestATestRunIncludesTheStorysScenarios(t *testing.T) {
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
		run, err := p.Board.RunTests(t.Context(), id, qa.RunStory, io.Discard)
		p.Must(err)
		var got []string
		for _, check := range run.Checks {
			got = append(got, string(check.Status)+" "+check.Name)
		}
		if same(t, "checks", got, want...); run.Verdict() != verdict {
			t.Errorf("%v came to %s, want %s", run.Checks, run.Verdict(), verdict)
		}
	}
	_, err = p.Board.RunTests(t.Context(), id, qa.RunStory, io.Discard)
	refused(t, err, "under way")

	p.Advance(id, story.Implementing)
	p.Write(tddtest.CodePath, "echo Goodbye\n")
	try(verdict.Failed, "fail The proposed tests", "fail Scenario: By name")

	p.Write(path, scenario("Goodbye"))
	p.Board = tdd.Open(p.DataDir(), p.Dir, config.Config{QA: config.QA{Regression: "true"}})
	try(verdict.Failed, "pass true", "fail The proposed tests", "pass Scenario: By name", "error These scenarios are not the card's criteria")

	p.Write(tddtest.CodePath, "echo 'Hello,  Ada'\n")
	p.Write(path, scenario("Hello,  Ada"))
	try(verdict.Failed, "pass true", "fail The proposed tests", "pass Scenario: By name", "error These scenarios are not the card's criteria")

	p.Write(path, scenario("Hello, Ada"))
	p.Advance(id, story.Review)
	try(verdict.Passed, "pass true", "pass The proposed tests", "pass Scenario: By name")
	p.Board = tdd.Open(p.DataDir(), p.Dir, config.Config{QA: config.QA{Regression: "no-such-runner"}})
	try(verdict.Incomplete, "error no-such-runner", "pass The proposed tests", "pass Scenario: By name")
}

func TestOutputIsRedactedBeforeItIsCut(t *testing.T) {
	t.Setenv("SHOP_TOKEN", "t0ken-of-the-shop")
	p := tddtest.New(t)
	id := p.StoryAt(story.TDDStart)
	for script, want := range map[string]string{
		`printf t0ken-of; sleep 0.1; printf -- -the-shop >&2`:                      "[redacted]",
		`printf '\303'; sleep 0.1; printf '\251 \033[2J\r\n'`:                      "é ␛[2J\n",
		`head -c 1048570 /dev/zero | tr '\0' .; printf '%s\nnext\n' "$SHOP_TOKEN"`: "very long line is left out)\nnext\n",
	} {
		var output strings.Builder
		board := tdd.Open(p.DataDir(), p.Dir, config.Config{QA: config.QA{Regression: script}})
		run, err := board.RunTests(t.Context(), id, qa.RunStory, &output)
		p.Must(err)
		got := strings.TrimLeft(output.String(), ".")
		if run.Verdict() != verdict.Passed || !strings.Contains(got, want) || strings.Contains(got, "t0ken") {
			t.Errorf("%s gave %v and printed %q, want %q", script, run.Checks, got, want)
		}
	}
}
