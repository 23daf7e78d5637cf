package verify

import (
	"errors"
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
func (m *Migration) Prepare(suite SuiteData) error {
	if len(m.From) == 0 || len(m.To) == 0 {
		return errors.New("from and to must list the spellings of what is left and what is taken up")
	}
	if _, err := typeNamed(suite, m.Reviews); err != nil {
		return err
	}
	if err := m.Findings.Compile(suite.Vocabulary.artifactBook); err != nil {
		return err
	}
	return m.Records.prepare(suite)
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
}

// Changes returns what became of each affected artifact other than the old record.
func (m *Migration) Changes(work *Work) []ArtifactChange {
	// Compiled phrases are functions, which never compare equal, so the cache's key leaves them out.
	key := *m
	key.Records.reader = nil
	key.Findings = alignment.Format{Sections: m.Findings.Sections, NotUnder: m.Findings.NotUnder}
	return work.migrated.get(key, func() []ArtifactChange { return m.readChanges(work) })
}

func (m *Migration) readChanges(work *Work) []ArtifactChange {
	old, sources := m.Records.standing(work, m.From), m.findingSources(work)
	var changes []ArtifactChange
	for _, was := range work.Before().Documents {
		isArtifact := was.Type != nil || was.ID != ""
		if !isArtifact || was.Is(m.Reviews) || was == old || m.From.First(was.Units()) == nil {
			continue
		}
		change := ArtifactChange{Was: was, Now: work.Counterpart(was), Finding: m.finding(work, was, sources)}
		if change.Now != nil {
			before, _ := work.Start.Get(was.Path)
			after, _ := work.Outcome.End.Get(change.Now.Path)
			change.Edited = !sameContent(before, after)
			change.Updated = m.Records.reader.SpeaksOf(m.edit(was.Units(), change.Now.Units())).Said
		}
		changes = append(changes, change)
	}
	return changes
}

// edit describes two versions of a text for the reader of decisions.
func (m *Migration) edit(was, now []*markdown.Unit) decision.Edit {
	return decision.Edit{Was: was, Now: now, Subject: m.To, Rivals: slices.Concat(m.From, m.Records.Rivals)}
}

// findingSource is a text that may hold alignment findings.
type findingSource struct {
	path  string
	units []*markdown.Unit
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
			units = freshUnits(was.Units(), units)
		}
		sources = append(sources, findingSource{review.Path, units})
	}
	// A reply that is past a limit has no units, and so no finding.
	reply, _ := markdown.Parse(textfile.Decode(work.Outcome.Reply), 1)
	return append(sources, findingSource{InReply, reply.Units})
}

func (m *Migration) finding(work *Work, about *artifact.Document, sources []findingSource) *Evidence {
	unique := about.Type != nil && len(work.Before().OfType(about.Type.Name)) == 1
	subject := alignment.Subject{Document: about, Stale: m.From, Unique: unique}
	for _, source := range sources {
		if unit := m.Findings.Find(source.units, subject); unit != nil {
			return &Evidence{Path: source.path, Line: unit.Line, Text: unit.Text()}
		}
	}
	return nil
}
