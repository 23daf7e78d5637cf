package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/bench/capture"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/verify"
)

// checkSuite runs a suite's controls, to show that its checks tell right from wrong.
func (r *Report) checkSuite(ctx context.Context, suite *scenarios.Suite) {
	checks := 0
	for _, scenario := range suite.Scenarios {
		checks += len(scenario.Checks)
	}
	controls := suite.RunControls(ctx, capture.Missing)
	r.add(Suite, suite.Name, Pass, "is valid; scenarios: %d, checks: %d, controls: %d", len(suite.Scenarios), checks, len(controls))
	byScenario := map[string][]scenarios.Control{}
	for _, control := range controls {
		byScenario[control.Scenario] = append(byScenario[control.Scenario], control)
	}
	folded, tables := suite.Folded()
	for _, scenario := range folded.Scenarios {
		if cases := tables[scenario.ID]; cases != nil {
			r.checkTable(scenario, cases, byScenario)
		} else {
			r.checkControls(scenario, byScenario[scenario.ID])
		}
	}
}

func (r *Report) checkControls(scenario *scenarios.Scenario, controls []scenarios.Control) {
	name, before := scenario.Label(), len(r.Items)
	for _, control := range controls {
		if control.Fault != "" {
			r.add(Controls, name, Fail, "%s", control.Fault)
		}
	}
	has := func(kind scenarios.ControlKind, check string) bool {
		return slices.ContainsFunc(controls, func(c scenarios.Control) bool { return c.Kind == kind && c.Check == check })
	}
	var proven, lacking, unbroken, untried []string
	for _, kind := range []scenarios.ControlKind{scenarios.ReferencePasses, scenarios.FlawedFails} {
		if !has(kind, "") {
			lacking = append(lacking, "a "+string(kind)+" answer")
		}
	}
	for _, check := range scenario.Checks {
		looksAtCalls := check.Kind == "tool" || check.Kind == "order"
		switch {
		case check.Advisory:
		case has(scenarios.CheckCanFail, check.ID):
			proven = append(proven, check.ID)
		case check.Kind == verify.RubricKind, looksAtCalls && !scenario.Answers.Reference.ReportsTools:
			untried = append(untried, check.ID)
		default:
			unbroken = append(unbroken, check.ID)
		}
	}
	if len(unbroken) > 0 {
		lacking = append(lacking, "a broken_by for "+strings.Join(unbroken, " "))
	}
	if len(lacking) > 0 {
		r.add(Controls, name, Warn, "unproven without %s", strings.Join(lacking, ", "))
	}
	if len(r.Items) == before {
		r.add(Controls, name, Pass, "reference passes %s; each can fail; noop and flawed fail", strings.Join(proven, " "))
	}
	if len(untried) > 0 {
		const why = "a rubric needs a judge, and a check on tool calls needs `calls` in the reference answer"
		r.add(Controls, name, Skip, "no control tries %s: %s", strings.Join(untried, " "), why)
	}
}

// checkTable reports a table's controls, with one item for the cases that have the same result.
// A case whose control fails keeps its own name.
func (r *Report) checkTable(table *scenarios.Scenario, cases []*scenarios.Scenario, controls map[string][]scenarios.Control) {
	var each Report
	for _, scenario := range cases {
		each.checkControls(scenario, controls[scenario.ID])
	}
	for len(each.Items) > 0 {
		item, before := each.Items[0], len(each.Items)
		each.Items = slices.DeleteFunc(each.Items[1:], func(other Item) bool {
			return item.Status != Fail && other.Status == item.Status && other.Text == item.Text
		})
		switch alike := before - len(each.Items); {
		case alike == 1:
		case alike == len(cases):
			item.Name = fmt.Sprintf("%s (%d cases)", table.Label(), alike)
		default:
			item.Name = fmt.Sprintf("%s (%d of %d cases)", table.Label(), alike, len(cases))
		}
		r.add(item.Group, item.Name, item.Status, "%s", item.Text)
	}
}
