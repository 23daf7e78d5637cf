package parity_test

import (
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/verify"
	"github.com/helix-bench/helix-bench/verify/parity"
)

func failedIDs(results verify.Results) (ids []string) {
	for _, result := range results {
		if result.Blocks() {
			ids = append(ids, result.ID)
		}
	}
	return ids
}

func differences(a, b parity.Shape) string {
	return strings.Join(parity.Compare([]parity.Side{{Runtime: "a", Shape: a}, {Runtime: "b", Shape: b}}, 1, false).Differences, "\n")
}

func TestFailuresAccountForTheDifferencesThatTheyCause(t *testing.T) {
	suite, err := scenarios.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	for _, scenario := range suite.Scenarios {
		grade := func(changes []tree.Change, reply string) (verify.Results, parity.Shape) {
			work := outcome.Outcome{End: scenario.Start.Tree.Changed(changes), Reply: reply}
			return suite.Grade(scenario, verify.Input{Start: scenario.Start.Tree, Outcome: work}, false)
		}
		_, right := grade(scenario.Answers.Reference.Changes, scenario.Answers.Reference.Reply)
		if _, flawed := grade(scenario.Answers.Flawed.Changes, scenario.Answers.Flawed.Reply); differences(right, flawed) == "" {
			t.Errorf("%s: the flawed answer agrees with the reference", scenario.ID)
		}
		results, nothing := grade(nil, "")
		if differences(right, nothing) == "" {
			t.Errorf("%s: doing nothing agrees with the reference", scenario.ID)
		}
		if left := differences(right, nothing.Excusing(failedIDs(results)...)); left != "" {
			t.Errorf("%s: its failures do not account for:\n%s", scenario.ID, left)
		}
	}
}

func TestAFailureAccountsForNoOtherDifference(t *testing.T) {
	suite, err := scenarios.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	right := shapeAfter(t, suite, "1", "\x00", "")
	noSection := shapeAfter(t, suite, "1", "## Why Now", "## Timing").Excusing("1.2")
	if left := differences(right, noSection); left != "" {
		t.Errorf("1.2 does not account for %s", left)
	}
	if left := differences(shapeAfter(t, suite, "1", "- helix.product-vision", "- gone"), noSection); !strings.Contains(left, "edge") {
		t.Errorf("1.2 hides the other side's lost edge; the differences are %q", left)
	}
}

func TestParityFollowsARuling(t *testing.T) {
	side := func(graded, ruled verify.Status) parity.Shape {
		result := verify.Result{ID: "a", Title: "It asks", Status: graded}
		return parity.Rule{}.Shape(nil, verify.Results{result}).Settled(verify.Results{result.Ruled(ruled, verify.Ruling{})})
	}
	for _, graded := range []verify.Status{verify.Pass, verify.Fail, verify.Skip} {
		for _, ruled := range []verify.Status{verify.Pass, verify.Fail} {
			for _, other := range []verify.Status{verify.Pass, verify.Fail} {
				if agree := differences(side(graded, ruled), side(other, other)) == ""; agree != (ruled == other) {
					t.Errorf("a %s that is ruled a %s, against a %s: agreement is %v", graded, ruled, other, agree)
				}
			}
		}
	}
}
