package verify

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// createdRule asks for a new artifact of each of some types.
type createdRule struct {
	// Types are the types of which one each must be new.
	Types []string `yaml:"types"`
	// Exact allows only the type's expected path.
	Exact bool `yaml:"exact"`
}

func (r *createdRule) prepare(s *setup) { s.knownTypes(r.Types...) }

func (r *createdRule) judge(g *grading) {
	for _, name := range r.Types {
		kind, docs := g.typeNamed(name), g.written(name)
		filled := slices.DeleteFunc(slices.Clone(docs), func(doc *artifact.Document) bool { return len(doc.Units()) == 0 })
		switch {
		case len(docs) == 0:
		case len(filled) == 0:
			g.fail(docs[0].Path, 1, "the %s is empty", kind.Title)
		case r.Exact && !slices.ContainsFunc(filled, g.work.Catalog.AtExpectedPath):
			g.fail(filled[0].Path, 0, "expected the %s at exactly %s", kind.Title, path.Join(g.work.Catalog.Root, kind.Paths[0]))
		default:
			g.notePlace(filled...)
			for _, doc := range filled {
				g.pass(doc.Path, 1, "a new %s", kind.Title)
			}
		}
	}
}

// sectionsRule asks that each new artifact of some types has its expected sections.
type sectionsRule struct {
	// Types are the types of artifact to check.
	Types []string `yaml:"types"`
}

func (r *sectionsRule) prepare(s *setup) {
	s.knownTypes(r.Types...)
	for _, name := range r.Types {
		kind, err := s.suite.Catalog.Type(name)
		s.require(err == nil && len(kind.Sections) > 0, "the type %q has no expected sections", name)
	}
}

func (r *sectionsRule) judge(g *grading) {
	for _, typeName := range r.Types {
		for _, doc := range g.written(typeName) {
			for _, name := range doc.Type.Sections {
				if section, found := doc.Section(name); found {
					g.noteHeading(doc, section, name)
				} else {
					g.noteMissingSection(doc, name)
				}
			}
		}
	}
}

func (g *grading) noteHeading(doc *artifact.Document, section artifact.Section, name string) {
	written := artifact.Written(section.Unit)
	if section.Form == "" {
		g.pass(doc.Path, section.Line, "%s", written)
	} else {
		g.deviate(doc.Path, section.Line, "the heading %s stands for “## %s”: %s", quote(written), name, section.Form)
	}
}

// noteMissingSection fails at the nearest miss, or else where the section would go.
func (g *grading) noteMissingSection(doc *artifact.Document, name string) {
	for i, line := range strings.Split(doc.Text, "\n") {
		if len(line) < 200 && strings.TrimSpace(line) == "## "+name {
			g.fail(doc.Path, i+1, "no section “## %s”; this line is no heading, as it is in a code block, comment or list", name)
			return
		}
	}
	after, before := placeFor(doc, name)
	near := doc.NearestHeading(name)
	if near == nil || slices.Contains(doc.Type.Sections, near.Text()) {
		near = likelySubstitute(doc, name, after, before)
	}
	g.failNoSection(doc, before, name, near)
}

// failNoSection fails at the nearest heading, or at a line when that is nil.
func (g *grading) failNoSection(doc *artifact.Document, line int, name string, near *markdown.Unit) {
	if near == nil {
		g.fail(doc.Path, line, "no section “## %s”", name)
		return
	}
	g.fail(doc.Path, near.Line, "no section “## %s”; the nearest is %s", name, quote(artifact.Written(near)))
}

// placeFor returns the lines of the expected sections between which a missing one belongs, or else of the document's ends.
func placeFor(doc *artifact.Document, name string) (after, before int) {
	missing := slices.Index(doc.Type.Sections, name)
	for i, other := range doc.Type.Sections {
		section, found := doc.Section(other)
		if found && i > missing {
			return after, section.Line
		}
		if found {
			after = section.Line
		}
	}
	return after, lastLine(doc)
}

// likelySubstitute returns a section between two lines that is not an expected one: the
// first that shares a word with the name, or else the first. It may be nil.
func likelySubstitute(doc *artifact.Document, name string, after, before int) (first *markdown.Unit) {
	words := artifact.Phrases(strings.Fields(strings.ReplaceAll(artifact.Plain(name), " and ", " ")))
	for _, heading := range doc.Headings() {
		between := after < heading.Line && heading.Line < before
		if heading.Level != 2 || !between || slices.Contains(doc.Type.Sections, heading.Text()) {
			continue
		}
		if words.In(heading.Text()) {
			return heading
		}
		first = cmp.Or(first, heading)
	}
	return first
}

// substanceRule fails a new artifact with an empty expected section or left-over template text. It is unsure of
// bracketed words within a sentence, and of a section of one short sentence that may only promise or ask for text.
type substanceRule struct{}

func (*substanceRule) judge(g *grading) {
	g.skip("there is no new artifact")
	refused := func(doc *artifact.Document) bool { return g.failOn(doc.Refusal()) }
	for _, doc := range slices.DeleteFunc(g.work.Created(), refused) {
		faults := len(g.faults)
		if whole := (artifact.Section{Unit: &markdown.Unit{Body: doc.Units()}}); whole.IsEmpty() {
			g.fail(doc.Path, 1, "the %s says nothing", doc.Type.Title)
			continue
		}
		for _, name := range doc.Type.Sections {
			section, found := doc.Section(name)
			switch {
			case !found:
			case section.IsEmpty():
				g.fail(doc.Path, section.Line, "the section %s is empty", quote(name))
			case mayOnlyPromise(section):
				g.doubtAt("the section "+quote(name)+" may only promise text", doc.Path, section.Line)
			}
		}
		lines := strings.Split(doc.Text, "\n")
		for _, placeholder := range doc.Placeholders() {
			doubt := ""
			_, after, _ := strings.Cut(lines[placeholder.Line-1], placeholder.Text)
			if strings.HasPrefix(placeholder.Text, "[") && sentenceGoesOn.MatchString(after) {
				doubt = "bracketed words within a sentence may be the author's own"
			}
			g.suspect(doubt, doc.Path, placeholder.Line, "left-over template text: %s", quote(placeholder.Text))
		}
		slices.SortStableFunc(g.faults[faults:], func(a, b Evidence) int { return a.Line - b.Line })
		g.pass(doc.Path, 1, "no empty section and no template text")
	}
}

var (
	sentenceGoesOn = lazy.MustCompile(`^[ ,;]+\pL`)
	// putOff is a word of putting off, or the opening of a template's instruction.
	putOff = lazy.MustCompile(`(?i)\b(?:tb[dc]|todo|placeholder|intentionally|to (?:follow|come)|(?:will|to) (?:be|fill|write|flesh) ` +
		`(?:add|fill|writ|complet|defin|determin|draft|document|populat|expand|provid|list|this|in|out)\w*)\b|` +
		`^(?:describe|explain|insert|fill in|list the|see (?:above|below))\b|\bhere\W*$|^n/a\W*$`)
)

// mayOnlyPromise reports whether a section is one short passage that speaks of putting something off.
func mayOnlyPromise(section artifact.Section) bool {
	const short = 25
	if len(section.Body) != 1 {
		return false
	}
	text := section.Body[0].Text()
	return len(strings.Fields(text)) <= short && putOff.MatchString(text)
}
