package doctor

import (
	"context"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/scenarios"
)

// examineSuite takes a suite that loaded, and so is well formed, and shows that its checks tell right from wrong.
func examineSuite(ctx context.Context, suite *scenarios.Suite) []Item {
	checks := 0
	var items []Item
	controls := suite.Controls(ctx)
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
	var blocking, lacking []string
	for _, kind := range []scenarios.ControlKind{scenarios.ReferencePasses, scenarios.FlawedFails} {
		if !has(kind, "") {
			lacking = append(lacking, "a "+string(kind)+" answer")
		}
	}
	for _, check := range scenario.Checks {
		if check.Advisory {
			continue
		}
		if blocking = append(blocking, check.ID); !has(scenarios.CheckCanFail, check.ID) {
			lacking = append(lacking, "broken_by for "+check.ID)
		}
	}
	if len(lacking) > 0 {
		items = append(items, Controls.item(scenario.Label(), Warn, "unproven without %s", strings.Join(lacking, ", ")))
	}
	if len(items) == 0 {
		items = append(items, Controls.item(scenario.Label(), Pass,
			"reference passes %s; each can fail; noop and flawed fail", strings.Join(blocking, " ")))
	}
	return items
}
