package verify_test

import (
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify"
)

func TestBadArgumentsOfDocumentChecksAreRefused(t *testing.T) {
	terms := builtinSuite(t).Terms
	for entry, want := range map[string]string{
		"kind: created":                                                                                        "name the type of artifact",
		"kind: created, with: {types: [vison]}":                                                                `did you mean "vision"`,
		"kind: sections, with: {types: [review]}":                                                              "has no expected sections",
		"kind: frontmatter, with: {types: [prd], fields: x}":                                                   `the fixture has no file "x"`,
		"kind: edges, with: {parents: {prd: []}}":                                                              "prd cannot be empty",
		"kind: decides, with: {referred_by: design}":                                                           "chooses must list",
		"kind: superseded, with: {from: [a]}":                                                                  "from and to must list",
		"kind: verifiable, with: {results: ['(']}":                                                             "missing closing )",
		"kind: verifiable, with: {under: criteria}":                                                            "a list",
		"kind: work-items, with: {type: prd}":                                                                  "at least one field",
		"kind: work-items, with: {type: prd, fields: [{name: a, labels: [a], holds: file}]}":                   `did you mean "files"`,
		"kind: finding-order, with: {type: review}":                                                            "scale must list",
		"kind: finding-order, with: {type: review, scale: [{name: a, words: [a]}]}":                            "labels must list",
		"kind: finding-follow-ups, with: {type: review, labels: [s], scale: [{name: a, words: [a]}], from: b}": "from must be a name on the scale",
	} {
		file, err := yamlfile.Parse("s.yaml", "{id: a, title: b, "+entry+"}")
		var spec verify.Spec
		if err != nil || file.Decode(&spec) != nil {
			t.Fatalf("%s: %v", entry, err)
		}
		if _, err := verify.Compile(file, spec, terms); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", entry, err, want)
		}
	}
}

func TestRecallCountsThePlantedDefects(t *testing.T) {
	recall := func(a answer) string {
		results := a.grade()
		last := results[len(results)-1]
		return last.ID + " " + string(last.Status) + " " + last.Evidence[0].Text
	}
	a := referenceAnswer(t, builtinSuite(t), "6")
	missed, chained := a, a
	missed.apply(t, []string{"body", "RV"}, "- HIGH: TD-recipe-store.md:41 keys on rated_at\n- HIGH: IP-recipe-share.md:24 ignores ADR-001-sqlite.md\n")
	chained.start = tree.Tree{}
	for got, want := range map[string]string{
		recall(a):       "6.recall pass found: The ratings key",
		recall(missed):  "6.recall fail no finding reports: The first slice",
		recall(chained): "6.recall skip",
	} {
		if !strings.HasPrefix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
