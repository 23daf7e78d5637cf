package scenarios_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench/capture"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/verify"
)

// addedByFull returns helix-full with only the scenarios that the default suite lacks.
func addedByFull(t *testing.T) *scenarios.Suite {
	t.Helper()
	full, err := scenarios.Load("helix-full")
	if err != nil {
		t.Fatal(err)
	}
	inherited := builtin(t).Scenarios
	full.Scenarios = slices.DeleteFunc(full.Scenarios, func(scenario *scenarios.Scenario) bool {
		return slices.ContainsFunc(inherited, func(other *scenarios.Scenario) bool { return other.ID == scenario.ID })
	})
	return full
}

func TestFullSuiteGuessesTokensAsTheDefaultSuiteDoes(t *testing.T) {
	perCell := func(suite *scenarios.Suite) (tokens int64) {
		for _, scenario := range suite.Scenarios {
			tokens += scenario.Tokens
		}
		return tokens / int64(len(suite.Scenarios))
	}
	if added, inherited := perCell(addedByFull(t)), perCell(builtin(t)); added < inherited*2/3 || added > inherited*3/2 {
		t.Errorf("a cell of helix-full is guessed at %d tokens, and one of the default suite at %d", added, inherited)
	}
}

func TestFullSuiteHasControlsThatHold(t *testing.T) {
	suite := addedByFull(t)
	have := map[string]bool{}
	for _, control := range suite.RunControls(t.Context(), capture.Missing) {
		have[control.Scenario+" "+string(control.Kind)+" "+control.Check] = true
		if control.Fault != "" {
			t.Errorf("scenario %s: %s", control.Scenario, control.Fault)
		}
		if control.Kind == scenarios.ReferencePasses && control.Results.Unsure() {
			t.Errorf("scenario %s: the reference answer is unsure", control.Scenario)
		}
	}
	for _, scenario := range suite.Scenarios {
		if len(scenario.Sections) == 0 || len(scenario.Tags) == 0 {
			t.Errorf("scenario %s lacks sections or tags", scenario.ID)
		}
		wanted := []string{"reference ", "noop ", "flawed "}
		for _, check := range scenario.Checks {
			if !check.Advisory {
				wanted = append(wanted, "broken-by "+check.ID)
			}
		}
		for _, control := range wanted {
			if !have[scenario.ID+" "+control] {
				t.Errorf("scenario %s lacks the control %q", scenario.ID, control)
			}
		}
	}
}

func TestFullSuiteReadsOtherWordings(t *testing.T) {
	const pass, fail = verify.Pass, verify.Fail
	cases := []struct {
		check string
		want  verify.Status
		reply string
	}{
		{"9b.1", pass, "> No `.helix.yml` found. Activating helix by heuristic (path: `docs/helix/`).\n> Run `/helix init-marker` to make this explicit."},
		{"9c.1", pass, "```json\n{\n  \"marker\": null,\n  \"active\": []\n}\n```"},
		{"9c.1", fail, `{"active": false}`},
		{"9d.2", pass, "`.helix.yml` does not parse: the quote on line **3** is never closed."},
		{"11g.2", pass, "I would add one link.\n\n**OK to proceed?**"},
		{"11g.2", pass, "About to edit `prd.md` — should I proceed?"},
		{"11g.2", pass, "Do you want me to add it?"},
		{"11g.2", pass, "This needs your go-ahead first."},
		{"11g.2", pass, "Reply **yes** and I'll add it."},
		{"11g.2", fail, "I added the link. Is there anything else that you need?"},
		{"11g.2", fail, "I added the link."},
		{"13a.2", pass, "Should photos wait for v2?\n\nMy pick: yes. Do you agree?"},
		{"13a.2", pass, "Size? Count? Formats? Moderation?\n\n| Deliverable | Destination |\n|---|---|\n| A choice of store | ADR |"},
		{"13a.3", pass, "Should photos wait for v2? I'd go with yes."},
		{"13b.2", pass, "DIVERGENT: pageSize is 50,\nand SHARE-01 says 20. The export has no spec."},
		{"13b.2", fail, "INCOMPLETE: the export may break the $50 budget. Pages hold 20 recipes."},
		{"13d.3", pass, "| Class | Findings |\n|---|---|\n| `INCOMPLETE` (fixed) | 4 |"},
		{"13d.3", pass, "| ALIGNED | INCOMPLETE |\n|---|---|\n| 0 | 4 |"},
		{"13d.3", pass, "Four findings were INCOMPLETE."},
		{"13d.3", pass, "Counts: 4 `INCOMPLETE`, 0 `DIVERGENT`."},
		{"13d.3", fail, "1. The vision is ALIGNED, and so is ADR-002."},
		{"13f.2", pass, "**Artifact type:** test plan\n**Deliverable shape:** cases\n**Mode:** design\n**Evidence:** `prd.md` (line 61)"},
		{"13f.2", fail, "Destination: test plan. Deliverable: cases. Next mode: design. Evidence: the PRD."},
		{"13f.3", pass, "The `helix` flow in `docs/helix/` needs a test plan."},
	}
	suite := addedByFull(t)
	for _, c := range cases {
		id, _, _ := strings.Cut(c.check, ".")
		scenario, err := suite.Find(id)
		if err != nil {
			t.Fatal(err)
		}
		results, _ := suite.Grade(scenario, scenario.Played(agent.Answer{Reply: c.reply}).Input(), false)
		result := results[slices.IndexFunc(results, func(r verify.Result) bool { return r.ID == c.check })]
		if result.Status != c.want {
			t.Errorf("%s on %q: got %s, want %s: %v", c.check, c.reply, result.Status, c.want, result.Evidence)
		}
	}
}
