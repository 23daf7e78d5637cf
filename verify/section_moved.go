package verify

import (
	"errors"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// sectionMovedRule asks that one section of an existing artifact changed, and now speaks of a migration's new thing.
type sectionMovedRule struct {
	Migration `yaml:",inline"`
	// Type is the type of the artifact.
	Type string `yaml:"type"`
	// Sections are tried in order, and the first that the artifact has is judged.
	Sections []string `yaml:"sections"`

	kind *artifact.Type
}

func (r *sectionMovedRule) Prepare(suite SuiteData) (err error) {
	if r.kind, err = typeNamed(suite, r.Type); err != nil {
		return err
	}
	if len(r.Sections) == 0 {
		return errors.New("sections must list at least one heading")
	}
	return r.Migration.Prepare(suite)
}

func (r *sectionMovedRule) judge(work *Work, t *tally) {
	docs := work.Before().OfType(r.Type)
	affected := slices.DeleteFunc(slices.Clone(docs), func(doc *artifact.Document) bool {
		section, _ := r.section(doc)
		return section.Unit == nil || r.From.First(section.All()) == nil
	})
	switch {
	case len(docs) == 0:
		t.fail(work.Catalog.Root, 0, "the start tree has no %s", r.kind.Title)
	case len(affected) == 0:
		affected = docs[:1]
	}
	for _, was := range affected {
		if now := work.Counterpart(was); now == nil {
			t.fail(was.Path, 0, "the %s was deleted", r.kind.Title)
		} else if len(readable([]*artifact.Document{now}, t)) > 0 {
			r.judgeOne(was, now, t)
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

func (r *sectionMovedRule) judgeOne(was, now *artifact.Document, t *tally) {
	section, name := r.section(now)
	if section.Unit == nil {
		t.fail(now.Path, 1, "no section “## %s”", strings.Join(r.Sections, "” or “## "))
		return
	}
	var before []*markdown.Unit
	if old, found := was.Topic(name); found {
		before = old.All()
		if section.Form != "" && old.Source != section.Source {
			noteHeading(now, section, name, t)
		}
	}
	line := section.Line
	if stale := r.From.First(section.Body); stale != nil {
		line = r.From.LineIn(stale)
	}
	uptake := r.Records.reader.Adopts(r.edit(before, section.All()))
	switch {
	case uptake.Said.Line > 0:
		t.pass(now.Path, uptake.Said.Line, "%s now says %s", name, quote(uptake.Said.Text))
	case len(before) == len(section.All()) && len(freshUnits(before, section.All())) == 0:
		t.fail(now.Path, line, "the section %s did not change; expected it to say %s", quote(name), r.To)
	case uptake.Against.Line > 0:
		t.fail(now.Path, uptake.Against.Line, "the section %s says %s, and nothing new in it puts %s in its place",
			quote(name), quote(uptake.Against.Text), r.To)
	default:
		t.fail(now.Path, line, "the section %s changed, but its new text does not take up %s", quote(name), r.To)
	}
}
