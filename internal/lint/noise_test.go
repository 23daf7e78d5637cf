package lint_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/lint"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// findingsOf checks one file, beside an artifact that makes it a project with ids.
func findingsOf(t *testing.T, options lint.Options, name, text string) []lint.Finding {
	t.Helper()
	return run(t, write(t, doc("a.md", "id: a"), tree.Text("docs/helix/"+name, text)), options).Findings
}

func TestOnlyFilesMeantAsArtifactsAreHeldToTheirRules(t *testing.T) {
	_, options := builtin(t)
	for name, held := range map[string]bool{
		"README.md": false, "01-frame/features/readme.md": false, "01-frame/features/index.md": false, "02-design/adr/ADR-000-template.md": false,
		"meeting.md": false, "01-frame/features/FEAT-001-notes.md": false, "06-iterate/AR-2026-04-05.md": false,
		"04-build/reviews/SP-02-second-look.md": false, "archive/SD-001-old.md": false,
		"01-frame/prd.md": true, "01-frame/features/FEAT-004-index.md": true, "02-design/SD-001-store.md": true,
	} {
		if found := findingsOf(t, options, name, "# Title\n\n[Describe the user]\n"); held != (len(found) > 0) {
			t.Errorf("%s: got %v", name, found)
		}
	}
}

func TestOnlyWhatIsWhollyRetiredIsLeftAlone(t *testing.T) {
	_, options := builtin(t)
	for text, retired := range map[string]bool{
		"---\nddx: {id: b, status: Deprecated}\n---\n":       true,
		"---\nddx: {id: b, superseded_by: a}\n---\n":         true,
		"# T\n\n**Status**: Superseded by [ADR-2](a.md)\n":   true,
		"# T\n\n## Status\n\nWithdrawn\n":                    true,
		"# T\n\n> **Note:** This decision has been retired.": true,
		"# T\n\nMoved to the design.":                        true,
		"---\nddx: {id: b, superseded_by: none}\n---\n":      false,
		"# T\n\nStatus: Superseded in part by ADR-2\n":       false,
		"# T\n\nStatus: Accepted; supersedes ADR-0\n":        false,
		"# T\n\nSuperseded by: None\n":                       false,
		"# T\n\nDeprecated calls slow us down.":              false,
		"# T\n\n## Context\n\nThis library is deprecated.":   false,
	} {
		if found := findingsOf(t, options, "02-design/adr/ADR-1.md", text); retired != (len(found) == 0) {
			t.Errorf("%q: got %v", text, found)
		}
	}
}

func TestAHeadingMayWordItsSubjectOtherwise(t *testing.T) {
	_, options := builtin(t)
	const story, feature = "01-frame/user-stories/US-1.md", "01-frame/features/FEAT-1.md"
	const adr, design = "02-design/adr/ADR-1.md", "02-design/technical-designs/TD-1.md"
	for _, c := range []struct {
		file, heading, section string
		stands                 bool
	}{
		{story, "User Story", "Story", true}, {feature, "Edge Cases", "Edge Cases and Error Handling", true},
		{feature, "Success Criteria", "Success Metrics", true}, {design, "7. Tests (all layers)", "Testing", true},
		{adr, "Context and Problem Statement", "Context", true}, {adr, "Decision: a queue", "Decision", true},
		{adr, "Decision Drivers", "Decision", false}, {adr, "Related Decisions", "Decision", false},
		{feature, "Non-Functional Requirements", "Requirements", false}, {feature, "Scope", "Out of Scope", false},
		{"01-frame/prd.md", "Functional Requirements", "Requirements", false},
	} {
		found := findingsOf(t, options, c.file, "## "+c.heading+"\n\nWords.\n")
		if missing := slices.ContainsFunc(found, func(f lint.Finding) bool { return f.Target == c.section }); missing == c.stands {
			t.Errorf("%q for %q: got %v", c.heading, c.section, found)
		}
	}
}

func TestOneCauseGivesOneFinding(t *testing.T) {
	_, options := builtin(t)
	files := []tree.File{tree.Text("docs/helix/00-discover/product-vision.md", "---\nddx: {id: v}\n---\n## Aim\n## Means\n## Ends\n")}
	for i := range 3 {
		text := fmt.Sprintf("---\nddx: {id: a%d}\n---\n## Context\nx\n## Decision\nx\n", i)
		files = append(files, tree.Text(fmt.Sprintf("docs/helix/02-design/adr/ADR-%d.md", i), text))
	}
	files = append(files, tree.Text("docs/helix/z.md", "---\nddx: {id: z}\n---\n"+strings.Repeat("For [target customer] with [key need].\n", 3)))
	found := run(t, write(t, files...), options).Findings
	if len(found) != 3 {
		t.Fatalf("got %v", found)
	}
	if !strings.Contains(found[0].Text, `"Positioning", "Vision"`) || !strings.HasSuffix(found[1].Text, `"Alternatives", "Consequences"`) || len(found[1].Paths) != 3 {
		t.Errorf("got %+v", found)
	}
}
