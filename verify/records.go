package verify

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/verify/internal/decision"
)

// Records says where decisions are written down.
type Records struct {
	// Type is the type of artifact that records a decision.
	Type string `yaml:"type"`
	// Section is the heading that states the decision.
	Section string `yaml:"section"`
	// Rivals are the other things that it might choose.
	Rivals artifact.Term `yaml:"rivals" allow:"empty"`
	// Void are the statuses of a record whose decision does not hold.
	Void artifact.Phrases `yaml:"void"`

	reader decision.Reader
}

func (r *Records) prepare(s *setup) {
	s.knownTypes(r.Type)
	s.require(r.Section != "", "section must name the heading that states a decision")
	s.check(r.reader.Compile(s.suite.Vocabulary.artifactBook))
}

func (r *Records) choice(doc *artifact.Document, subject artifact.Term) (artifact.Section, decision.Choice) {
	section, found := doc.Topic(r.Section)
	if !found {
		return section, decision.Choice{}
	}
	return section, r.reader.Choose(section.Unit, subject, r.Rivals)
}

// standing returns the start tree's record of the decision for a thing, or nil.
func (r *Records) standing(work *Work, subject artifact.Term) *artifact.Document {
	chooses := func(doc *artifact.Document) bool {
		_, choice := r.choice(doc, subject)
		return choice.Chosen
	}
	titled := func(doc *artifact.Document) bool { return subject.In(titleOf(doc)) }
	// A record of something else may depend on the decision; the one that made it has it in its title.
	both := func(doc *artifact.Document) bool { return titled(doc) && chooses(doc) }
	records := work.Before().OfType(r.Type)
	for _, fits := range []func(*artifact.Document) bool{both, chooses, titled} {
		if i := slices.IndexFunc(records, fits); i >= 0 {
			return records[i]
		}
	}
	return nil
}

func titleOf(doc *artifact.Document) string {
	if headings := doc.Headings(); len(headings) > 0 {
		return headings[0].Text()
	}
	return ""
}

// choosing returns the new records that choose a thing and are not void, the sure ones first. If there are none, it notes why.
func (r *Records) choosing(subject artifact.Term, g *grading) (chosen []*artifact.Document) {
	var misses grading
	var guessed []*artifact.Document
	for _, doc := range g.written(r.Type) {
		section, choice := r.choice(doc, subject)
		status := doc.Frontmatter.Field("ddx.status")
		if !r.Void.Opens(status.Value) {
			status = doc.Status()
		}
		switch {
		case section.Unit == nil:
			misses.failNoSection(doc, 1, r.Section, doc.NearestHeading(r.Section))
		case choice.Line == 0:
			misses.suspect(choice.Doubt, doc.Path, section.Line, "the %s section does not choose %s", r.Section, subject)
		case !choice.Chosen:
			misses.suspect(choice.Doubt, doc.Path, choice.Line, "the %s section does not choose %s; it says %s",
				r.Section, subject, quote(choice.Text))
		case r.Void.Opens(status.Value):
			misses.fail(doc.Path, status.Line, "it chooses %s, but its status is %s", subject, quote(status.Value))
		case choice.Doubt == "":
			chosen = append(chosen, doc)
		default:
			guessed = append(guessed, doc)
		}
	}
	chosen = append(chosen, guessed...)
	// One record that may choose it is enough to make the failure of all unsure.
	if len(chosen) == 0 {
		for _, miss := range slices.Concat(misses.suspected, misses.faults) {
			g.suspect(strings.Join(misses.doubts, "; "), miss.Path, miss.Line, "%s", miss.Text)
		}
	}
	return chosen
}

func (r *Records) noteChoice(doc *artifact.Document, subject artifact.Term, g *grading) {
	section, choice := r.choice(doc, subject)
	if section.Form != "" {
		g.noteHeading(doc, section, r.Section)
	}
	g.doubtAt(choice.Doubt, doc.Path, choice.Line)
	g.pass(doc.Path, choice.Line, "chooses %s, in a sentence that %s: %s", subject, choice.Rule, quote(choice.Text))
}

// decidesRule asks that a new record chooses a thing, and that a new artifact refers to that record. It is unsure of a
// choice that is hedged, contested or only hinted at, and of a section that names the thing and chooses nothing known.
type decidesRule struct {
	// Records says where decisions are written down.
	Records Records `yaml:"records"`
	// Chooses lists the spellings of what must be chosen.
	Chooses artifact.Term `yaml:"chooses"`
	// ReferredBy is the type of artifact that must refer to the record.
	ReferredBy string `yaml:"referred_by"`
}

func (r *decidesRule) prepare(s *setup) {
	s.require(len(r.Chooses) > 0, "chooses must list the spellings of what is chosen")
	s.knownTypes(r.ReferredBy)
	r.Records.prepare(s)
}

func (r *decidesRule) judge(g *grading) {
	records := r.Records.choosing(r.Chooses, g)
	referrers := g.written(r.ReferredBy)
	if len(records) == 0 || len(referrers) == 0 {
		return
	}
	byName := map[string]*artifact.Document{}
	for _, record := range slices.Backward(records) {
		for _, name := range append([]string{record.Path}, record.Aliases()...) {
			byName[name] = record
		}
	}
	for _, doc := range referrers {
		if record, line := firstReference(g.work.After(), doc, byName); record != nil {
			r.Records.noteChoice(record, r.Chooses, g)
			g.pass(doc.Path, line, "refers to %s", record.Name())
			return
		}
	}
	g.fail(referrers[0].Path, referrers[0].Frontmatter.Field("ddx.depends_on").Line,
		"the %s refers to %s neither by an edge nor in its text", g.title(r.ReferredBy), records[0].Name())
}

// firstReference returns the first indexed document that from refers to, with the line. It may be nil.
func firstReference(project *artifact.Project, from *artifact.Document, byName map[string]*artifact.Document) (*artifact.Document, int) {
	for _, edge := range from.Edges {
		if to := project.Resolve(from, edge.Target); to != nil && byName[to.Path] == to {
			return to, edge.Line
		}
	}
	for _, unit := range from.Units() {
		for _, alias := range artifact.AliasesIn(unit.Words()) {
			if to := byName[alias]; to != nil && unit.Kind != markdown.Code {
				return to, unit.Line
			}
		}
	}
	return nil, 0
}
