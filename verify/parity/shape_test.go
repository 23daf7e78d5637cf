package parity_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/verify"
	"github.com/helix-bench/helix-bench/verify/parity"
)

// shapeAfter reduces a scenario's reference answer, with one text replaced in the paths and contents of the files that it writes.
func shapeAfter(t *testing.T, suite *scenarios.Suite, id, old, with string) parity.Shape {
	t.Helper()
	scenario, err := suite.Find(id)
	if err != nil {
		t.Fatal(err)
	}
	end := scenario.Start.Tree
	for _, change := range scenario.Answers.Reference.Changes {
		end = end.With(tree.Text(strings.ReplaceAll(change.Path, old, with), strings.ReplaceAll(change.After.Data, old, with)))
	}
	_, shape := suite.Grade(scenario, verify.Input{Start: scenario.Start.Tree, Outcome: outcome.Outcome{End: end}}, false)
	return shape
}

// factsApart words the facts that only one of two sets has, as "-lost +gained".
func factsApart(was, now []string) string {
	var apart []string
	for _, fact := range slices.Concat(was, now) {
		if !slices.Contains(now, fact) {
			apart = append(apart, "-"+fact)
		} else if !slices.Contains(was, fact) {
			apart = append(apart, "+"+fact)
		}
	}
	return strings.Join(apart, " ")
}

func TestAShapeNamesWhatDiffersAndNothingElse(t *testing.T) {
	suite, err := scenarios.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ scenario, old, with, must, may string }{
		{"1", "## Why Now", "## Timing", `-the vision has the section "Why Now"`, `+the vision has the extra section "Timing"`},
		{"1", "## Why Now", "## 8. why now", "", ""},
		{"1", "depends_on", "links", "", "-the PRD has the extra field ddx.depends_on +the PRD has the extra field ddx.links"},
		{"1", "- helix.product-vision", "- gone", "-the PRD has an edge to its parent (vision)", "-the PRD has an edge to the vision"},
		{"2", "FEAT-recipe-share", "FEAT-001-sharing", "", ""},
		{"2", "    - ADR-001\n", "", "", "-the technical design has an edge to the ADR"},
		{"3", "Postgres, which every\n  running instance of the app shares.", "SQLite.", "-the feature spec is edited +the feature spec is left untouched", ""},
		{"3", "Postgres, so that many cooks can write at the same time.", "SQLite, on the same machine as the program.",
			"-the PRD is edited +the PRD is left to an alignment finding", ""},
		{"4", "TestRatingAgainReplaces", "TestRate", "", "-SHARE-08 has the test TestRatingAgainReplaces +SHARE-08 has the test TestRate"},
		{"4", "`TestRatingAgainReplaces`", "TBD", "-SHARE-08 has a test", "-SHARE-08 has the test TestRatingAgainReplaces"},
		{"5", "`internal/web/post.go`", "`internal/web/form.go`", "-a work item names internal/web/post.go", "+a work item also names internal/web/form.go"},
		{"5", "`internal/web/post.go`", "`internal/web/p*.go`", "", ""},
		{"6", "page size (MEDIUM)", "page size (LOW)", "", "-a finding on the story test plan is medium +a finding on the story test plan is low"},
		{"6", "TD-recipe-store.md:41", "TD-recipe-store.md#data-model", "", ""},
	} {
		was, now := shapeAfter(t, suite, c.scenario, "\x00", ""), shapeAfter(t, suite, c.scenario, c.old, c.with)
		if must, may := factsApart(was.Must, now.Must), factsApart(was.May, now.May); len(was.Must) == 0 || must != c.must || may != c.may {
			t.Errorf("scenario %s with %q for %q:\nmust %s\n may %s", c.scenario, c.with, c.old, must, may)
		}
	}
}

func TestTheZeroRuleComparesTheVerdictsThatBlock(t *testing.T) {
	side := func(status verify.Status) parity.Side {
		results := verify.Results{{ID: "a", Title: "No code", Status: status}, {ID: "b", Status: status, Advisory: true}}
		return parity.Side{Runtime: string(status), Shape: parity.Rule{}.Shape(nil, results)}
	}
	for _, c := range []struct {
		one, other verify.Status
		want       []string
	}{
		{verify.Fail, verify.Fail, nil},
		{verify.Pass, verify.Fail, []string{"a (No code) passes: in pass, not in fail"}},
		{verify.Skip, verify.Fail, nil},
		{verify.Pass, verify.Skip, nil},
	} {
		got := parity.Compare([]parity.Side{side(c.one), side(c.other)}, 1, false)
		if !slices.Equal(got.Differences, c.want) || (got.Status == verify.Pass) != (c.want == nil) {
			t.Errorf("%s against %s: got %+v, want %q", c.one, c.other, got, c.want)
		}
	}
}
