package qa

import (
	"fmt"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/project/projecttest"
	"github.com/helix-bench/helix-bench/internal/qa/interpret"
	"github.com/helix-bench/helix-bench/internal/qa/qatest"
	"github.com/helix-bench/helix-bench/internal/qa/worker"
	"github.com/helix-bench/helix-bench/internal/testenv"
)

const shopStory = `
Scenario: HTTP
  When I GET /mug
  Then the JSON node "total" should be 1500
Scenario: Command
  When I run "cat price"
  Then the output should be "1500"
Scenario Outline: SQL
  When I POST to /checkout with:
    | email | <who>-ROUND |
  And I follow the redirect
  Then the response should contain "Thank you, <who>-"
  And the orders table contains a row with email "<who>-ROUND" and total 1500
  Examples:
    | who |
    | ann |
    | bob |
`

func statuses(report Report) string {
	var all []string
	for _, result := range report.Scenarios {
		all = append(all, string(result.Status))
	}
	return strings.Join(all, " ")
}

func TestStoriesPassOnTheWorkingAppAndAreFiledOnceOnTheBrokenOne(t *testing.T) {
	t.Parallel()
	root := projecttest.Folder(t, map[string]string{config.FileName: "qa: {database: shop.db, wait: 0s}"})
	shop, round := qatest.NewShop(t, root), 0
	try := func(price string, jobs int) Report {
		round++
		shop.Broken.Store(price != "1500")
		projecttest.Write(t, root, map[string]string{"price": price, "docs/user-stories/shop.md": qatest.Story(strings.ReplaceAll(shopStory, "ROUND", fmt.Sprint(round)))})
		return mustRun(t.Context(), t, root, Request{BaseURL: shop.URL, Jobs: jobs})
	}
	if report := try("1500", 4); report.Status() != worker.Pass || !strings.HasSuffix(report.Block, ": none\n") {
		t.Fatalf("%+v", report)
	}
	serial, parallel := try("1499", 1), try("1499", 4)
	if statuses(serial) != "fail fail fail fail" || statuses(parallel) != statuses(serial) || len(serial.Issues) != 4 {
		t.Fatalf("%+v\n%+v", serial, parallel)
	}
	for i, issue := range serial.Issues {
		lines := strings.Split(issue.Body, "\n")
		if !strings.Contains(lines[0], "1499") || !strings.Contains(lines[1], "1500") || parallel.Issues[i].ID != issue.ID || (issue.Priority == 2) != (i == 0) {
			t.Errorf("%+v\n%+v", issue, parallel.Issues[i])
		}
	}
	projecttest.Sh(t, root, `[ $(grep -c 'Observed: .*1499' .bees/issues.jsonl) = 4 ]; rm -r .bees`)
	shop.Close()
	if report := try("1499", 1); statuses(report) != "error error error error" || report.Status() != worker.Error {
		t.Errorf("%+v", report)
	}
	projecttest.Sh(t, root, "[ ! -e .bees ]")
}

// withInterpreter has an agent that replies with what the file "answer" holds, and counts its turns.
func withInterpreter(t *testing.T, scenario, more string) (root, outside string) {
	t.Helper()
	outside = projecttest.Folder(t, nil)
	return projecttest.Repository(t, map[string]string{
		"docs/user-stories/a.md": qatest.Story("Scenario: A\n" + scenario), "price": "1500", ".gitignore": "shop.*",
		config.FileName: "runtimes: {p: {command: [sh, -c, 'cat >> " + outside + "/prompts; . " + outside + "/answer']}}\nqa:\n  interpreter: p\n  wait: 0s\n" + more,
	}), outside
}

func answer(t *testing.T, outside string, steps ...string) {
	t.Helper()
	projecttest.Write(t, outside, map[string]string{"answer": "cat <<'END'\n" + `{"steps": [` + strings.Trim(fmt.Sprintf("%q", steps), "[]") + "]}\nEND\n"})
}

func turns(t *testing.T, outside string) string {
	t.Helper()
	return strings.TrimSpace(projecttest.Sh(t, outside, "touch prompts; grep -c '^Translate one step' prompts || true"))
}

func TestProseIsMappedOnceAndJudgedEveryTime(t *testing.T) {
	t.Parallel()
	root, outside := withInterpreter(t, "When I run `cat price`\nThen a mug costs 1500", "")
	try := func(want worker.Status, wantTurns string) {
		t.Helper()
		if report := mustRun(t.Context(), t, root, Request{}); report.Status() != want || turns(t, outside) != wantTurns {
			t.Fatalf("after %s turns: %+v", turns(t, outside), report)
		}
	}
	answer(t, outside, "the output should be 1500")
	try(worker.Pass, "1")
	projecttest.Write(t, root, map[string]string{"price": "1499"})
	try(worker.Fail, "1")
	projecttest.Sh(t, root, "sed -i.bak s/1500/1499/ docs/user-stories/a.md")
	answer(t, outside, "the output should be 1499")
	try(worker.Pass, "2")
	if kept := projecttest.Sh(t, root, "cat "+interpret.File); strings.Contains(kept, "1500") || !strings.Contains(kept, "the output should be 1499") {
		t.Error(kept)
	}
}

func TestAReadingThatProvesNothingIsRefused(t *testing.T) {
	t.Parallel()
	root, outside := withInterpreter(t, "When I run `cat price`\nThen a mug costs 1500", "")
	for reply, want := range map[string]string{
		`echo '{"steps": ["the exit code should be 0"]}'`: `leave out "1500"`,
		`echo '{"steps": ["I wait 1500 seconds"]}'`:       "check nothing",
		`echo '{"steps": ["it is 1500, I checked"]}'`:     "no step has this wording",
		`echo PASS`: "holds no",
		`echo x > price; echo '{"steps": ["the output should be 1500"]}'`: "BLOCKED: qa-interpreter crossed boundary: modified price",
	} {
		projecttest.Write(t, outside, map[string]string{"answer": reply})
		if got := mustRun(t.Context(), t, root, Request{}).Scenarios[0]; got.Status != worker.Undefined || !strings.Contains(got.Message, want) {
			t.Errorf("%s: %+v", reply, got)
		}
	}
	projecttest.Sh(t, root, `[ -z "$(git status --porcelain)" ]`)
	projecttest.Write(t, root, map[string]string{"docs/user-stories/a.md": qatest.Story("Scenario: A\nWhen I sign in with password \"marker-password\"\nThen a mug costs 1500")})
	mustRun(t.Context(), t, root, Request{})
	projecttest.Sh(t, outside, "! grep marker-password prompts")
}

func TestAChangedPageReplacesItsMapping(t *testing.T) {
	t.Parallel()
	root, outside := withInterpreter(t, "Given I go to \"/cart\"\nWhen I complete the purchase\nThen I should be on /thanks",
		fmt.Sprintf("  browser: {server: '%s', chromium: '%s'}", testenv.Tool(t, "playwright-mcp"), testenv.Tool(t, "chromium")))
	projecttest.Sh(t, root, "sed -i.bak 's/wait: 0s/wait: 3s/' "+config.FileName)
	projecttest.Write(t, root, map[string]string{interpret.File: `[{story: docs/user-stories/a.md, step: When I complete the purchase, do: ['I press "Buy"']}]`})
	answer(t, outside, `I press "Place order"`)
	report := mustRun(t.Context(), t, root, Request{BaseURL: qatest.NewShop(t, root).URL})
	if kept := projecttest.Sh(t, root, "cat "+interpret.File); report.Status() != worker.Pass || strings.Contains(kept, "Buy") || turns(t, outside) != "1" {
		t.Errorf("%+v\n%s", report, kept)
	}
}

func TestAVariableThatHoldsOrdinaryWordsDoesNotStopTheInterpreter(t *testing.T) {
	t.Setenv("SONAR_PROJECT_KEY", "recipe-share")
	root, outside := withInterpreter(t, "When I run `echo recipe-share`\nThen the app is called \"recipe-share\"", "")
	answer(t, outside, `the output should be "recipe-share"`)
	if report := mustRun(t.Context(), t, root, Request{}); report.Status() != worker.Pass {
		t.Errorf("%+v", report)
	}
}

func TestARejectedStoryShowsNoPassword(t *testing.T) {
	t.Parallel()
	for _, line := range []string{
		`Wen I log in with password "marker-1"`,
		"When I wait 1 second\nI type \"marker-2\" into the field that the form labels with the word \"Password\"",
		"When I wait 1 second\nThen I wait 1 second\nScenario: with password \"marker-3\"",
	} {
		root := projecttest.Folder(t, map[string]string{"docs/user-stories/a.md": qatest.Story("Scenario: A\n" + line)})
		project, _ := Open(root, config.Config{}, t.TempDir())
		readings, _ := project.Lint(nil)
		_, err := project.Run(t.Context(), Request{})
		if shown := fmt.Sprint(readings, err); err == nil || strings.Contains(shown, "marker") {
			t.Error(shown)
		}
	}
}
