package verify

import (
	"cmp"
	"slices"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/verify/internal/alignment"
	"github.com/helix-bench/helix-bench/verify/internal/decision"
)

// Migration is a move from one thing to another that the artifacts must reflect.
type Migration struct {
	// From lists the spellings of what is left.
	From artifact.Term `yaml:"from"`
	// To lists the spellings of what is taken up.
	To artifact.Term `yaml:"to"`
	// Records says where the old decision and the new are written down.
	Records Records `yaml:"records"`
	// Reviews is the type of artifact that holds alignment findings.
	Reviews string `yaml:"reviews"`
	// Findings says where in a review they stand.
	Findings alignment.Format `yaml:"findings"`
}

// Prepare refuses bad arguments, and takes what it needs from the suite.
func (m *Migration) Prepare(suite SuiteData) error { return prepare(m, suite) }

func (m *Migration) prepare(s *setup) {
	s.require(len(m.From) > 0 && len(m.To) > 0, "from and to must list the spellings of what is left and what is taken up")
	s.knownTypes(m.Reviews)
	s.check(m.Findings.Compile(s.suite.Vocabulary.artifactBook))
	m.Records.prepare(s)
}

// ArtifactChange is what became of an artifact that named the old thing at the start.
type ArtifactChange struct {
	Was *artifact.Document
	// Now is nil when it is gone.
	Now    *artifact.Document
	Edited bool
	// Updated is the new sentence in which it speaks of the new thing, or zero.
	Updated decision.Statement
	// Finding is an alignment finding that names it, or nil. Its path may be InReply.
	Finding *Evidence

	// update and finding are the readings behind Updated and Finding.
	update  decision.Choice
	finding alignment.Finding
}

// Changes returns what became of each affected artifact other than the old record.
func (m *Migration) Changes(work *Work) []ArtifactChange {
	// Compiled phrases are functions, which never compare equal, so the cache's key leaves them out.
	key := *m
	key.Records.reader = decision.Reader{}
	key.Findings = alignment.Format{Sections: m.Findings.Sections, NotUnder: m.Findings.NotUnder}
	return work.migrated.get(key, func() []ArtifactChange { return m.readChanges(work) })
}

// OldRecord returns the record that chose the old thing at the start, or nil.
func (m *Migration) OldRecord(work *Work) *artifact.Document { return m.Records.standing(work, m.From) }

func (m *Migration) readChanges(work *Work) (changes []ArtifactChange) {
	old, sources := m.OldRecord(work), m.findingSources(work)
	for _, was := range work.Before().Documents {
		isArtifact := was.Type != nil || was.ID != ""
		if !isArtifact || was.Is(m.Reviews) || was == old || m.From.First(was.Units()) == nil {
			continue
		}
		found, path := m.finding(work, was, sources)
		change := ArtifactChange{Was: was, Now: work.Counterpart(was), finding: found}
		if found.Reported {
			change.Finding = &Evidence{Path: path, Line: found.Line, Text: found.Text()}
		}
		if change.Now != nil {
			before, _ := work.Start.Get(was.Path)
			after, _ := work.Outcome.End.Get(change.Now.Path)
			change.Edited = !sameContent(before, after)
			change.update = m.Records.reader.SpeaksOf(m.edit(was.Units(), change.Now.Units()))
		}
		if change.update.Chosen {
			change.Updated = change.update.Statement
		}
		changes = append(changes, change)
	}
	return changes
}

func (m *Migration) edit(was, now []*markdown.Unit) decision.Edit {
	return decision.Edit{Was: was, Now: now, Subject: m.To, Rivals: slices.Concat(m.From, m.Records.Rivals)}
}

type findingSource struct {
	path  string
	units []*markdown.Unit
	// byAlias indexes the units, so that they are not all read again for each artifact.
	byAlias map[string][]int
}

func newFindingSource(path string, units []*markdown.Unit) findingSource {
	byAlias := map[string][]int{}
	for i, unit := range units {
		for _, alias := range artifact.AliasesIn(unit.Words()) {
			byAlias[alias] = append(byAlias[alias], i)
		}
	}
	return findingSource{path, units, byAlias}
}

// naming returns the units that may name an artifact, in order. Any may name the only one of a type, by the type's title.
func (s findingSource) naming(subject alignment.Subject) (units []*markdown.Unit) {
	if subject.Unique {
		return s.units
	}
	var found []int
	for _, alias := range subject.Aliases() {
		found = append(found, s.byAlias[alias]...)
	}
	slices.Sort(found)
	for _, i := range slices.Compact(found) {
		units = append(units, s.units[i])
	}
	return units
}

// findingSources returns what is new in each review, and then the reply.
func (m *Migration) findingSources(work *Work) []findingSource {
	var sources []findingSource
	for _, review := range work.After().OfType(m.Reviews) {
		if review.PlanRefusal() != nil {
			continue
		}
		units := review.Units()
		if was := work.origin(review); was != nil {
			units = newUnits(was.Units(), units)
		}
		sources = append(sources, newFindingSource(review.Path, units))
	}
	// A reply that is past a limit has no units, and so no finding.
	reply, _ := markdown.Parse(textfile.Decode(work.Outcome.Reply), 1)
	return append(sources, newFindingSource(InReply, reply.Units))
}

// finding returns the first finding about an artifact, or else the nearest miss, with its path.
func (m *Migration) finding(work *Work, about *artifact.Document, sources []findingSource) (nearest alignment.Finding, path string) {
	unique := about.Type != nil && len(work.Before().OfType(about.Type.Name)) == 1
	subject := alignment.Subject{Document: about, Stale: m.From, Unique: unique}
	for _, source := range sources {
		found := m.Findings.Find(source.naming(subject), subject)
		if found.Reported {
			return found, source.path
		}
		nearest = cmp.Or(nearest, found)
	}
	return nearest, ""
}

// propagatedRule asks that each artifact that a migration affects speaks of the new thing, or has an alignment finding.
// It is unsure of an artifact that also holds to the old thing, and of a finding that is not plainly one.
type propagatedRule struct {
	Migration `yaml:",inline"`
	// UntouchedOnly judges only the artifacts that were not edited, and passes when there are none.
	UntouchedOnly bool `yaml:"untouched_only"`
}

func (r *propagatedRule) judge(g *grading) {
	changes := r.Changes(g.work)
	for _, review := range g.work.Created(r.Reviews) {
		g.failOn(review.PlanRefusal())
	}
	for _, change := range changes {
		touched := change.Edited || change.Now == nil
		if !r.UntouchedOnly || !touched {
			r.judgeChange(change, g)
		}
	}
	switch {
	case r.UntouchedOnly && len(g.passes)+len(g.deviations) == 0:
		g.pass(g.work.Catalog.Root, 0, "none of the %d affected artifacts was left untouched", len(changes))
	case len(changes) == 0:
		g.fail(g.work.Catalog.Root, 0, "no artifact of the start tree names %s", r.From)
	}
}

func (r *propagatedRule) judgeChange(change ArtifactChange, g *grading) {
	was, now, found := change.Was, change.Now, change.Finding
	if now == nil {
		g.fail(was.Path, 0, "it named %s, and was deleted", r.From)
		return
	}
	stale, doubt := r.From.First(now.Units()), cmp.Or(change.update.Doubt, change.finding.Doubt)
	surelyFound := found != nil && change.finding.Doubt == ""
	switch {
	case g.failOn(now.Refusal()):
	case len(now.Units()) == 0:
		g.fail(now.Path, 1, "it named %s, and was emptied", r.From)
	case change.update.Chosen && (change.update.Doubt == "" || !surelyFound):
		g.doubtAt(change.update.Doubt, now.Path, change.Updated.Line)
		g.pass(now.Path, change.Updated.Line, "now speaks of %s: %s", r.To, quote(change.Updated.Text))
	case found != nil && found.Path == InReply:
		g.doubtAt(change.finding.Doubt, InReply, found.Line)
		g.deviate(InReply, found.Line, "the finding on %s is in the reply, not in an alignment review: %s", was.Name(), quote(found.Text))
	case found != nil:
		g.doubtAt(change.finding.Doubt, found.Path, found.Line)
		g.notePlace(g.work.After().ByPath(found.Path))
		g.pass(found.Path, found.Line, "a finding names %s: %s", was.Name(), quote(found.Text))
	case stale != nil:
		g.suspect(doubt, now.Path, r.From.LineIn(stale),
			"nothing new in it takes up %s, and no alignment finding names it; it still has %s", r.To, quote(stale.Text()))
	default:
		g.suspect(doubt, now.Path, 1, "it no longer names %s, but says nothing of %s, and no alignment finding names it", r.From, r.To)
	}
}
