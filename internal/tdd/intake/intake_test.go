package intake_test

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/helix-bench/helix-bench/internal/artifact/criterion"
	"github.com/helix-bench/helix-bench/internal/tdd/intake"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/internal/tdd/tddtest"
	"github.com/helix-bench/helix-bench/internal/testenv"
)

const (
	single = "---\nddx:\n  id: US-001\n  depends_on: [FEAT-002]\n---\n# US-001: Greet\n\n## Story\n\nAs a visitor\n\n" +
		"## 2. Acceptance criteria\n\n- [ ] By name\n\n### Errors\n\n- No name\n\n## Edge Cases\n\n- Long names\n"
	several = "# Stories\n\n## US-1 One\n\n**Feature**: Manners\n**Acceptance Criteria:**\n- First\n\n**Notes**: none\n\n" +
		"## US-2 Two\n\n**Acceptance Criteria**\n\n- Second\n\n---\n"
	qa = "# Checkout\n\nFor shoppers.\n\n```gherkin\nFeature: Pay\n  Scenario: By card\n    When I pay\n    Then I see \"Thanks\"\n```\n"
)

func TestForms(t *testing.T) {
	source := story.Source{Path: "docs/story.md"}
	part := func(name string) story.Source { return story.Source{Path: source.Path, Part: name} }
	for text, want := range map[string][]story.Draft{
		single: {{
			Title: "US-001: Greet", Epic: "FEAT-002", Criteria: "- [ ] By name\n\n### Errors\n\n- No name",
			Context: "## Story\n\nAs a visitor\n\n## Edge Cases\n\n- Long names", Source: source,
		}},
		several: {
			{Title: "US-1 One", Epic: "Manners", Criteria: "- First", Context: "**Feature**: Manners\n\n**Notes**: none", Source: part("US-1")},
			{Title: "US-2 Two", Criteria: "- Second", Source: part("US-2")},
		},
		qa: {{
			Title: "Pay", Context: "For shoppers.\n\n", Criteria: "- **By card**\n  - When I pay\n  - Then I see \"Thanks\"\n",
			Source: story.Source{Path: source.Path, QA: true},
		}},
	} {
		p := tddtest.New(t)
		crlf := strings.ReplaceAll(text, "\n", "\r\n")
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
		for _, saved := range []string{text, "\ufeff" + crlf, wide, strings.ReplaceAll(text, "# ", "#\u00a0")} {
			p.Write(source.Path, saved)
			if got, err := intake.Read([]string{p.Path(source.Path)}); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%q gave\n%#v, %v; want\n%#v", saved, got, err, want)
			}
		}
	}
}

func TestFolders(t *testing.T) {
	p := tddtest.New(t)
	p.Write("docs/US-001-greet.md", single)
	p.Write("docs/user-stories/pay.md", qa)
	p.Write("docs/user-stories/README.md", "# Our stories\n")
	p.Write("docs/prd.md", "# PRD\n\n## Acceptance Criteria\n\n- Sells\n")
	if got, err := intake.Read([]string{p.Path("docs")}); err != nil || len(got) != 2 {
		t.Errorf("got %v, %v; want the two stories", got, err)
	}
	for name, c := range map[string]struct{ text, want string }{
		"US-002.md": {"# US-002\n\n## Acceptance Criteria\n\nTBD\n", "US-002.md holds no story"},
		"broken.md": {strings.Replace(qa, "Then", "And", 1), "broken.md:7"},
		"US-003.md": {strings.Replace(single, "Greet", "\xcf\xf0\xe8\xe2\xe5\xf2", 1), "US-003.md:6: the text is not UTF-8"},
		"wide.md":   {strings.Join(strings.Split(qa, ""), "\x00"), "wide.md:1: the text is not UTF-8"},
		"other.md":  {"# Caf\xe9\n", "holds no user story"},
		"notes.md":  {"# Notes\n", "holds no user story"},
	} {
		p.Write(name+".d/"+name, c.text)
		if _, err := intake.Read([]string{p.Path(name + ".d")}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gave %v, want %q", name, err, c.want)
		}
	}
}

func TestARealFileOfStories(t *testing.T) {
	drafts, err := intake.Read([]string{testenv.Corpus(t, filepath.Join("projects", "fizeau", "docs", "helix", "01-frame", "user-stories"))})
	if err != nil || len(drafts) < 3 {
		t.Fatalf("got %d stories, %v", len(drafts), err)
	}
	for i, want := range []int{6, 5, 4} {
		if got := criterion.Split(drafts[i].Criteria); len(got) != want || drafts[i].Epic != "FEAT-008" {
			t.Errorf("%s, of %q, has %d criteria, want %d", drafts[i].Title, drafts[i].Epic, len(got), want)
		}
	}
}
