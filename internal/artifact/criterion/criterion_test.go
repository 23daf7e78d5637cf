package criterion_test

import (
	"slices"
	"testing"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/criterion"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string][]string{
		"one\ntwo\n\nthree": {"one", "two", "three"},
		"It must:\n\n- [ ] **wrap**\n  round\n  - nested\n- end":    {"wrap round nested", "end"},
		"| Id | Rule |\n|---|---|\n| AC1 | Adds |":                  {"AC1 | Adds"},
		"Given a\nWhen b\nThen c\nAnd d\nGiven e\nWhen f\nThen g":   {"Given a When b Then c And d", "Given e When f Then g"},
		"Scenario: x\nGiven a\nThen b\nScenario: y\nWhen c\nThen d": {"Scenario: x Given a Then b", "Scenario: y When c Then d"},
		"When empty, refuse\nWhen full, wait":                       {"When empty, refuse", "When full, wait"},
		"A plain line\n- and an item":                               {"A plain line", "and an item"},
	} {
		if got := criterion.Split(text); !slices.Equal(got, want) {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestSections(t *testing.T) {
	format := criterion.Format{Under: artifact.Phrases{"acceptance criteria"}}
	for text, want := range map[string][][2]int{
		"## Acceptance Criteria\n- a\n### More\n- b\n## Notes\n":                 {{2, 5}},
		"Acceptance criteria\n---\n- a":                                          {{3, 4}},
		"As a cook\n**Acceptance Criteria:**\n- a\n\n**AC2:** b\n\n**Notes:** c": {{3, 7}},
		"## Acceptance Criteria\n\nAcceptance criteria:\n- a":                    {{2, 5}},
		"## Why acceptance criteria matter\n- a":                                 nil,
	} {
		var got [][2]int
		for _, section := range format.Sections(artifact.Parse("story.md", text)) {
			got = append(got, [2]int{section.From, section.To})
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gave the lines %v, want %v", text, got, want)
		}
	}
}
