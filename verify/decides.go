package verify

import (
	"errors"
	"fmt"
	"slices"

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

	kind   *artifact.Type
	reader *decision.Reader
}

func (r *Records) prepare(suite SuiteData) (err error) {
	if r.kind, err = typeNamed(suite, r.Type); err != nil {
		return err
	}
	if r.Section == "" {
		return errors.New("section must name the heading that states a decision")
	}
	r.reader, err = decision.NewReader(suite.Vocabulary.artifactBook)
	return err
}

// choice reads whether a record's section chooses a thing.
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
	titled := func(doc *artifact.Document) bool {
		return len(doc.Headings()) > 0 && subject.In(doc.Headings()[0].Text())
	}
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

// choosing returns the new records that choose a thing and are not void. If there are none, it notes why.
func (r *Records) choosing(work *Work, subject artifact.Term, t *tally) []*artifact.Document {
	var chosen []*artifact.Document
	var misses []Evidence
	for _, doc := range written(work, t, r.kind) {
		section, choice := r.choice(doc, subject)
		miss := Evidence{Path: doc.Path, Line: choice.Line}
		status := doc.Frontmatter.Field("ddx.status")
		if !r.Void.Opens(status.Value) {
			status = doc.Status()
		}
		switch {
		case section.Unit == nil:
			miss.Line, miss.Text = 1, fmt.Sprintf("no section “## %s”", r.Section)
			if near := doc.NearestHeading(r.Section); near != nil {
				miss.Line, miss.Text = near.Line, miss.Text+"; the nearest is "+quote(artifact.Written(near))
			}
		case choice.Line == 0:
			miss.Line, miss.Text = section.Line, fmt.Sprintf("the %s section does not choose %s", r.Section, subject)
		case !choice.Chosen:
			miss.Text = fmt.Sprintf("the %s section does not choose %s; it says %s", r.Section, subject, quote(choice.Text))
		case r.Void.Opens(status.Value):
			miss.Line, miss.Text = status.Line, fmt.Sprintf("it chooses %s, but its status is %s", subject, quote(status.Value))
		default:
			chosen = append(chosen, doc)
		}
		misses = append(misses, miss)
	}
	if len(chosen) == 0 {
		for _, miss := range misses {
			t.fail(miss.Path, miss.Line, "%s", miss.Text)
		}
	}
	return chosen
}

// noteChoice notes the sentence in which a record chooses a thing.
func (r *Records) noteChoice(doc *artifact.Document, subject artifact.Term, t *tally) {
	section, choice := r.choice(doc, subject)
	if section.Form != "" {
		noteHeading(doc, section, r.Section, t)
	}
	t.pass(doc.Path, choice.Line, "chooses %s: %s", subject, quote(choice.Text))
}

// decidesRule asks that a new record chooses a thing, and that a new artifact refers to that record.
type decidesRule struct {
	// Records says where decisions are written down.
	Records Records `yaml:"records"`
	// Chooses lists the spellings of what must be chosen.
	Chooses artifact.Term `yaml:"chooses"`
	// ReferredBy is the type of artifact that must refer to the record.
	ReferredBy string `yaml:"referred_by"`

	referrer *artifact.Type
}

func (r *decidesRule) Prepare(suite SuiteData) (err error) {
	if len(r.Chooses) == 0 {
		return errors.New("chooses must list the spellings of what is chosen")
	}
	if r.referrer, err = typeNamed(suite, r.ReferredBy); err != nil {
		return err
	}
	return r.Records.prepare(suite)
}

func (r *decidesRule) judge(work *Work, t *tally) {
	records := r.Records.choosing(work, r.Chooses, t)
	referrers := written(work, t, r.referrer)
	if len(records) == 0 || len(referrers) == 0 {
		return
	}
	byName := indexByName(records)
	for _, doc := range referrers {
		if record, line := firstReference(work.After(), doc, byName); record != nil {
			r.Records.noteChoice(record, r.Chooses, t)
			t.pass(doc.Path, line, "refers to %s", record.Name())
			return
		}
	}
	t.fail(referrers[0].Path, referrers[0].Frontmatter.Field("ddx.depends_on").Line,
		"the %s refers to %s neither by an edge nor in its text", r.referrer.Title, records[0].Name())
}

// indexByName maps the path and the aliases of each document to the first that has them.
func indexByName(docs []*artifact.Document) map[string]*artifact.Document {
	byName := map[string]*artifact.Document{}
	for _, doc := range slices.Backward(docs) {
		for _, name := range append([]string{doc.Path}, doc.Aliases()...) {
			byName[name] = doc
		}
	}
	return byName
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
