package artifact_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

func TestEdgesOfEveryShapeKeepTheirKindAndLine(t *testing.T) {
	doc := artifact.Parse("a.md", `
---
ddx:
  id: 7
  depends_on: [a, a]
  links:
    - {kind: Informed-By, to: a}
    - {target: b, kind: informs}
    - {id: c, rel: verified_by}
    - d
    - requires:
        - e
    - {kind: informs}
---
`)
	var got []string
	for _, edge := range doc.Edges {
		got = append(got, fmt.Sprintf("%d %s %s %d", edge.Line, edge.Kind, edge.Target, edge.Direction()))
	}
	if want := "5 depends_on a 1; 7 informed_by a 1; 8 informs b 2; 9 verified_by c 0; 10  d 1; 12 requires e 1"; strings.Join(got, "; ") != want || doc.ID != "7" {
		t.Errorf("id %q, edges %q", doc.ID, got)
	}
}

func TestWhatCannotBeReadNamesItsFileLineAndCause(t *testing.T) {
	bomb := "---\na0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i+1, i+1, i, i)
	}
	for want, text := range map[string]string{
		`a.md:3: the key "a" is repeated`:       "---\na: 1\na: 2\n---\n## Read\n",
		"a.md:2: the frontmatter is not a":      "---\n- a\n---\n## Read\n",
		"a.md:1: the frontmatter is never":      "---\na: 1\n\n## Read\n",
		"aliases expand past the limit":         bomb + "---\n## Read\n",
		"the YAML is larger than the limit of ": "---\na: " + strings.Repeat("b", 2<<20) + "\n---\n## Read\n",
	} {
		doc := artifact.Parse("a.md", text)
		if _, read := doc.Section("Read"); doc.Frontmatter.Fault == nil || !strings.Contains(doc.Frontmatter.Fault.Error(), want) || !read {
			t.Errorf("got %v, want %s and the body read", doc.Frontmatter.Fault, want)
		}
	}
	for want, text := range map[string]string{
		"a.md:1: the file is larger than the limit of 8 MiB":                             strings.Repeat("a", tree.MaxMarkdown+1),
		"a.md:4: the markdown is past the limit of 32 levels of nested lists and quotes": "---\na: 1\n---\n" + strings.Repeat(">", 10_000) + " a",
	} {
		if got := artifact.Parse("a.md", text).Refusal(); got == nil || got.Error() != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestABadCatalogIsRefusedAtItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"types:\n- name: a": "c.yaml:2: a type needs a name and paths",
		"types:\n-\n":       "a type needs a name and paths",
		"types:\n- {name: a, paths: [a]}\n- {name: a, paths: [b]}": `c.yaml:3: the type "a" is listed twice`,
		"types:\n- {name: a, paths: [a], sections: s.txt}":         "c.yaml:2: the fixture has no file s.txt",
		"types:\n- {name: a, paths: ['[']}":                        "not a valid path pattern",
	} {
		file, err := yamlfile.Parse("c.yaml", text)
		var catalog artifact.Catalog
		if err == nil {
			err = file.Decode(&catalog)
		}
		if err == nil {
			err = catalog.Prepare(file, tree.Tree{})
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTheZeroCatalogReadsEveryMarkdownFile(t *testing.T) {
	project := artifact.NewProject(artifact.Catalog{}, tree.New(tree.Text("a/cre\u0302pe.md", "---\nddx: {id: x}\n---\n"), tree.Text("b.txt", "")))
	doc := project.ByID("x")
	if len(project.Documents) != 1 || doc.Type != nil || project.Resolve(doc, "crêpe.md") != doc || project.Resolve(doc, "X") != nil {
		t.Errorf("got %+v", project.Documents)
	}
}

func FuzzDocument(f *testing.F) {
	f.Add("---\nddx:\n  id: a\n  links: [{to: b}, {informs: [c]}]\n---\n## 1. Risks (x):\n\nStatus: [a b] {{c}} ADR-XXX\n")
	f.Fuzz(func(t *testing.T, data string) {
		doc := artifact.Parse("a.md", data)
		lines := []int{doc.Status().Line}
		for _, edge := range doc.Edges {
			lines = append(lines, edge.Line)
		}
		for _, placeholder := range doc.Placeholders() {
			lines = append(lines, placeholder.Line)
		}
		if section, found := doc.Topic("Risks"); found && !section.IsEmpty() {
			lines = append(lines, section.Line)
		}
		// YAML also ends a line at these.
		last := strings.Count(strings.NewReplacer("\u0085", "\n", "\u2028", "\n", "\u2029", "\n").Replace(doc.Text), "\n") + 1
		for _, line := range lines {
			if line < 1 || line > last {
				t.Fatalf("line %d is outside the file's %d", line, last)
			}
		}
	})
}
