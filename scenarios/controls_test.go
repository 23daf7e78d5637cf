package scenarios_test

import (
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/bench/capture"
	"github.com/helix-bench/helix-bench/scenarios"
)

func builtin(t *testing.T) *scenarios.Suite {
	t.Helper()
	suite, err := scenarios.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	return suite
}

func TestEveryControlHolds(t *testing.T) {
	for _, control := range builtin(t).RunControls(t.Context(), capture.Missing) {
		if control.Fault != "" {
			t.Errorf("scenario %s: %s", control.Scenario, control.Fault)
		}
		if control.Kind == scenarios.ReferencePasses && control.Results.Unsure() {
			t.Errorf("scenario %s: the reference answer is unsure", control.Scenario)
		}
	}
}

func TestEveryScenarioAndCriterionHasItsControls(t *testing.T) {
	suite := builtin(t)
	have := map[string]bool{}
	for _, control := range suite.Controls(t.Context()) {
		have[control.Scenario+" "+string(control.Kind)+" "+control.Check] = true
	}
	var ids []string
	for _, scenario := range suite.Scenarios {
		ids = append(ids, scenario.ID+"<"+scenario.After)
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
	if got, want := strings.Join(ids, " "), "1<0 2<1 3<2 4<3 5<4 6<5 7a<4 7b<3 7c<1"; got != want {
		t.Errorf("the graph is %s, want %s", got, want)
	}
}
