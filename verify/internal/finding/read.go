package finding

import (
	"cmp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/record"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/verify/internal/outline"
	"github.com/helix-bench/helix-bench/verify/internal/reference"
)

// reader lists the entries of a review that may be findings, and indexes its follow-ups.
type reader struct {
	Format
	fields     *record.Reader
	candidates []candidate
	// families are those of the findings' ids.
	families map[string]bool
	// plans are the entries of the sections of follow-ups.
	plans map[record.Key][]FollowUp
}

// context is what the headings above say of an entry.
type context struct {
	// expected is true under a heading of findings, and aside under a summary or one of NotUnder.
	expected, aside bool
	// severity is that of the group, until the entry's own is read.
	severity Severity
}

type candidate struct {
	*outline.Entry
	context
}

// titleRank puts a severity that heads a group above a finding's title, and that above other bold text.
func (r *reader) titleRank(paragraph *markdown.Unit) int {
	severity, marked := r.inTitle(paragraph)
	key, _ := record.CutKey(paragraph.Title())
	bold, labels := paragraph.Words().OpensEmphatically(), r.fields.Labels(paragraph)
	switch {
	case r.groupSeverity(paragraph) > 0:
		return 3
	case !key.IsZero() && (bold || severity > 0 || len(labels) > 0), marked, severity > 0 && reference.IsIn(paragraph.All()):
		return 2
	case bold && (len(labels) == 0 || labels[0].Start > 0):
		return 1
	}
	return 0
}

func (r *reader) walk(holder *outline.Entry, outer context) {
	for _, e := range holder.Entries {
		r.identify(e)
		in, own, group := outer, r.severityOf(e), r.groupSeverity(e.Unit)
		// "Scope" is a section, and "Scope omits sign-in (low)" a finding.
		isSection := e.Kind == markdown.Heading && e.Series == "" && (own == 0 || group > 0)
		name := artifact.HeadingKey(e.Text())
		listing := isSection && r.Sections.In(name) && !r.NotUnder.Opens(name)
		switch {
		case e.IsTitle():
			r.walk(e, context{expected: r.Sections.Has(name)})
		case isSection && r.FollowUps.Sections.In(name) && !r.Sections.Opens(name):
			r.readPlans(e.Children())
		case isSection && (r.Summaries.In(name) || !listing && r.NotUnder.In(name)):
			r.walk(e, context{aside: true, severity: group})
		case group > 0 && len(e.Entries) > 0, listing:
			in.expected, in.severity = true, cmp.Or(group, r.soleLevel(name), in.severity)
			r.walk(e, in)
		case r.holdsFindings(e, own, in):
			in.severity = cmp.Or(own, in.severity)
			r.walk(e, in)
		case !r.isFiller(e, group):
			in.expected, in.severity = in.expected || group > 0, cmp.Or(own, group, in.severity)
			r.candidates = append(r.candidates, candidate{e, in})
		}
	}
}

// identify also finds an id that comes after the severity, or under a label.
func (r *reader) identify(e *outline.Entry) {
	lead, rest, _ := strings.Cut(e.Title(), " ")
	if e.Kind == markdown.Row {
		lead, rest = e.Cell(0).Text, e.Cell(1).Text
	}
	key, after := record.CutKey(rest)
	// In "1. HIGH SHARE-01 is untested", the id is not the finding's.
	isOwn := after == "" && key.Family != "" || len(key.Family) == 1 || e.Key.IsZero() && after != "" && after[0] != ' '
	if isOwn && (r.exactly(lead) > 0 || e.Kind == markdown.Row || strings.EqualFold(lead, "id:")) {
		e.Identify(rest)
	}
}

// holdsFindings reports whether an entry gathers findings, as "Test plan" may, and is none itself.
func (r *reader) holdsFindings(e *outline.Entry, own Severity, in context) bool {
	if own > 0 && !e.Key.IsZero() {
		return false
	}
	isFinding := func(inner *outline.Entry) bool {
		r.identify(inner)
		if e.Series != "" {
			return inner.Series != "" && r.severityOf(inner) > 0
		}
		return r.severityOf(inner) > 0 || own == 0 && inner.Series != "" && inner.Kind != markdown.Row
	}
	plain := own == 0 && in.severity == 0 && e.Key.IsZero() && e.Kind != markdown.Item
	return slices.ContainsFunc(e.Entries, isFinding) || plain && len(e.Entries) > 0
}

// isFiller reports whether an entry only says that there is nothing, or is a row of a tally or of a ledger.
func (r *reader) isFiller(e *outline.Entry, group Severity) bool {
	if e.Kind == markdown.Row {
		ledger := e.Parent.AnyCell(r.Ledgers.Has) && r.severityOf(e) == 0 && e.Series == ""
		tally := e.Parent.AnyCell(r.Tallies.Has) && !reference.IsIn(e.Units)
		return ledger || tally || r.Evasions.Evades(e.Words())
	}
	units := e.Units
	if group > 0 {
		units = units[1:]
	}
	return r.Evasions.Evades(markdown.Gather(units))
}
