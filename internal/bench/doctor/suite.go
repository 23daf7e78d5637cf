package doctor

import (
	"context"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/bench/capture"
	"github.com/helix-bench/helix-bench/scenarios"
)

// toolKind is the kind of check that looks at tool calls alone, so that no broken_by can fail it.
const toolKind = "tool"

// examineSuite runs a suite's controls, to show that its checks tell right from wrong.
func examineSuite(ctx context.Context, suite *scenarios.Suite) []Item {
	checks := 0
	var items []Item
	controls := suite.RunControls(ctx, capture.Missing)
	for _, scenario := range suite.Scenarios {
		checks += len(scenario.Checks)
		own := slices.DeleteFunc(slices.Clone(controls), func(c scenarios.Control) bool { return c.Scenario != scenario.ID })
		items = append(items, examineControls(scenario, own)...)
	}
	loaded := Suite.item(suite.Name, Pass, "is valid; scenarios: %d, checks: %d, controls: %d", len(suite.Scenarios), checks, len(controls))
	return append([]Item{loaded}, items...)
}

func examineControls(scenario *scenarios.Scenario, controls []scenarios.Control) (items []Item) {
	for _, control := range controls {
		if control.Fault != "" {
			items = append(items, Controls.item(scenario.Label(), Fail, "%s", control.Fault))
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
		switch {
		case check.Advisory:
		case has(scenarios.CheckCanFail, check.ID):
			proven = append(proven, check.ID)
		case check.Kind == toolKind:
			untried = append(untried, check.ID)
		default:
			unbroken = append(unbroken, check.ID)
		}
	}
	if len(unbroken) > 0 {
		lacking = append(lacking, "a broken_by for "+strings.Join(unbroken, " "))
	}
	if len(lacking) > 0 {
		items = append(items, Controls.item(scenario.Label(), Warn, "unproven without %s", strings.Join(lacking, ", ")))
	}
	if len(items) == 0 {
		items = append(items, Controls.item(scenario.Label(), Pass,
			"reference passes %s; each can fail; noop and flawed fail", strings.Join(proven, " ")))
	}
	if len(untried) > 0 {
		items = append(items, Controls.item(scenario.Label(), Skip,
			"no control tries %s, since a prepared answer has no tool calls; a scripted rehearsal can", strings.Join(untried, " ")))
	}
	return items
}
