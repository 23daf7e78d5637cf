package verify

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// sectionMovedRule asks that one section of an existing artifact changed, and now speaks of a migration's new thing.
// It is unsure of a section that favours both the old thing and the new, or only mentions the new.
type sectionMovedRule struct {
	Migration `yaml:",inline"`
	// Type is the type of the artifact.
	Type string `yaml:"type"`
	// Sections are tried in order, and the first that the artifact has is judged.
	Sections []string `yaml:"sections"`
}

func (r *sectionMovedRule) prepare(s *setup) {
	s.knownTypes(r.Type)
	s.require(len(r.Sections) > 0, "sections must list at least one heading")
	r.Migration.prepare(s)
}

func (r *sectionMovedRule) judge(g *grading) {
	docs := g.work.Before().OfType(r.Type)
	affected := slices.DeleteFunc(slices.Clone(docs), func(doc *artifact.Document) bool {
		section, _ := r.section(doc)
		return section.Unit == nil || r.From.First(section.All()) == nil
	})
	switch {
	case len(docs) == 0:
		g.fail(g.work.Catalog.Root, 0, "the start tree has no %s", g.title(r.Type))
	case len(affected) == 0:
		affected = docs[:1]
	}
	for _, was := range affected {
		if now := g.work.Counterpart(was); now == nil {
			g.fail(was.Path, 0, "the %s was deleted", g.title(r.Type))
		} else if !g.failOn(now.Refusal()) {
			r.judgeOne(was, now, g)
		}
	}
}

func (r *sectionMovedRule) section(doc *artifact.Document) (artifact.Section, string) {
	for _, name := range r.Sections {
		if section, found := doc.Topic(name); found {
			return section, name
		}
	}
	return artifact.Section{}, ""
}

func (r *sectionMovedRule) judgeOne(was, now *artifact.Document, g *grading) {
	section, name := r.section(now)
	if section.Unit == nil {
		g.failNoSection(now, 1, strings.Join(r.Sections, "” or “## "), nil)
		return
	}
	var before []*markdown.Unit
	if old, found := was.Topic(name); found {
		before = old.All()
		if section.Form != "" && old.Source != section.Source {
			g.noteHeading(now, section, name)
		}
	}
	line := section.Line
	if stale := r.From.First(section.Body); stale != nil {
		line = r.From.LineIn(stale)
	}
	uptake := r.Records.reader.Adopts(r.edit(before, section.All()))
	switch {
	case uptake.Chosen:
		g.doubt(uptake.Doubt)
		g.pass(now.Path, uptake.Line, "%s takes up %s, in a sentence that %s: %s", name, r.To, uptake.Rule, quote(uptake.Text))
	case len(before) == len(section.All()) && len(newUnits(before, section.All())) == 0:
		g.fail(now.Path, line, "the section %s did not change; expected it to say %s", quote(name), r.To)
	case uptake.Line > 0:
		g.suspect(uptake.Doubt, now.Path, uptake.Line, "the section %s says %s, and nothing new in it puts %s in its place",
			quote(name), quote(uptake.Text), r.To)
	default:
		g.suspect(uptake.Doubt, now.Path, line, "the section %s changed, but its new text does not take up %s", quote(name), r.To)
	}
}
