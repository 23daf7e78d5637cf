package lint

import (
	"cmp"
	"path"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
)

// node is what is kept of a file once it has been read, so that memory does not grow with the project's text.
type node struct {
	path     string
	tooLarge bool
	id       string
	idLine   int
	edges    []artifact.Edge
	// kind is nil for a file that has no place in the order of authority.
	kind *artifact.Type
	// activity is the numbered folder that holds it, such as "01-frame", or "".
	activity string
	findings []Finding
}

func compareNodes(a, b *node) int { return cmp.Compare(a.path, b.path) }

func (n *node) note(rule Rule, line int, target, format string, args ...any) {
	n.findings = append(n.findings, newFinding(rule, n.path, line, target, format, args...))
}

// fileRules are the rules that need only one file.
type fileRules struct {
	ranked artifact.Catalog
	// expected has the types of ranked, and those that only the skill's templates know.
	expected artifact.Catalog
}

func newFileRules(root string, options Options) fileRules {
	rules := fileRules{ranked: options.Catalog, expected: options.Templates.over(options.Catalog)}
	rules.ranked.Root, rules.expected.Root = root, root
	return rules
}

func (r fileRules) check(n *node, doc *artifact.Document) {
	n.id, n.idLine, n.edges = doc.ID, doc.Frontmatter.Field("ddx.id").Line, doc.Edges
	n.kind, doc.Type = r.ranked.TypeOf(doc), r.expected.TypeOf(doc)
	within, _ := r.ranked.Within(n.path)
	folder, _, _ := strings.Cut(path.Dir(within), "/")
	if strings.IndexFunc(folder, func(r rune) bool { return r < '0' || r > '9' }) == 2 {
		n.activity = folder
	}
	front := doc.Frontmatter
	switch {
	case doc.IsGarbled():
	case front.Fault != nil:
		n.note(InvalidFrontmatter, front.Fault.Line, "", "%s", front.Fault.Text)
	case front.Line == 0:
		n.note(NoID, 1, "", "there is no frontmatter, so no edge can name this file by id")
	case doc.ID == "":
		n.note(NoID, n.idLine, "", "the frontmatter has no ddx.id")
	}
	if refusal := doc.Refusal(); refusal != nil {
		n.note(Unreadable, refusal.Line, "", "%s", refusal.Text)
		return
	}
	if doc.Encoding != nil {
		n.note(Encoding, doc.Encoding.Line, "", "%s", doc.Encoding.Text)
	}
	checkSections(n, doc)
	for _, left := range doc.Placeholders() {
		n.note(Placeholder, left.Line, "", "template text is left: %s", left.Text)
	}
}

func checkSections(n *node, doc *artifact.Document) {
	if doc.Type == nil {
		return
	}
	for _, name := range doc.Type.Sections {
		if section, found := doc.Section(name); found {
			if section.IsEmpty() {
				n.note(Placeholder, section.Line, name, "the section %q says nothing", name)
			}
		} else if near := doc.NearestHeading(name); near != nil {
			n.note(MissingSection, near.Line, name, "the %s has no section %q; the nearest is %q",
				doc.Type.Title, name, artifact.Written(near))
		} else {
			n.note(MissingSection, 1, name, "the %s has no section %q", doc.Type.Title, name)
		}
	}
}
