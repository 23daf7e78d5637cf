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

// Prepare refuses bad arguments, and takes what it needs from the terms.
func (m *Migration) Prepare(terms Terms) error {
	if len(m.From) == 0 || len(m.To) == 0 || slices.Contains(slices.Concat(m.From, m.To), "") {
		return errors.New("from and to must list the spellings of what is left and what is taken up")
	}
	if _, err := typesNamed(terms, m.Reviews); err != nil {
		return err
	}
	if err := m.Findings.Compile(terms.Catalog); err != nil {
		return err
	}
	return m.Records.prepare(terms)
}

// Fate is what became of an artifact that named the old thing at the start.
type Fate struct {
	Was *artifact.Document
	// Now is nil when it is gone.
	Now    *artifact.Document
	Edited bool
	// Updated is the new sentence in which it speaks of the new thing, or zero.
	Updated decision.Statement
	// Finding is an alignment finding that names it, or nil. Its path may be InReply.
	Finding *Evidence
}

// Fates returns what became of each affected artifact, the old record aside.
func (m *Migration) Fates(work *Work) []Fate {
	arguments := Migration{From: m.From, To: m.To, Records: m.Records, Reviews: m.Reviews}
	arguments.Records.reader, arguments.Findings.Sections, arguments.Findings.NotUnder = nil, m.Findings.Sections, m.Findings.NotUnder
	return work.fates.get(arguments, func() []Fate { return m.fates(work) })
}

func (m *Migration) fates(work *Work) []Fate {
	old := m.Records.standing(work, m.From)
	var fates []Fate
	for _, was := range work.Before().Documents {
		if was.Type == nil && was.ID == "" || was.Is(m.Reviews) || was == old || m.From.First(was.Units()) == nil {
			continue
		}
		fate := Fate{Was: was, Now: work.Counterpart(was)}
		if fate.Now != nil {
			fate.Edited = !textfile.SameWords(was.Text, fate.Now.Text)
			fate.Updated = m.Records.reader.SpeaksOf(m.edit(was.Units(), fate.Now.Units())).Said
		}
		fate.Finding = m.finding(work, was)
		fates = append(fates, fate)
	}
	return fates
}

// edit sets two versions of a text against the move.
func (m *Migration) edit(was, now []*markdown.Unit) decision.Edit {
	return decision.Edit{Was: was, Now: now, Subject: m.To, Rivals: slices.Concat(m.From, m.Records.Rivals)}
}

// finding looks in the reviews that were written or added to, and then in the reply.
func (m *Migration) finding(work *Work, about *artifact.Document) *Evidence {
	subject := alignment.Subject{Document: about, Stale: m.From, Unique: about.Type != nil && len(work.Before().OfType(about.Type.Name)) == 1}
	for _, review := range work.After().OfType(m.Reviews) {
		if review.CloseRefusal() != nil {
			continue
		}
		units := review.Units()
		if was := work.origin(review); was != nil {
			units = freshUnits(was.Units(), units)
		}
		if found, ok := m.Findings.Find(units, subject); ok {
			return &Evidence{Path: review.Path, Line: found.Line, Text: found.Text}
		}
	}
	// A reply that is past a limit has no units, and so no finding.
	reply, _ := markdown.Parse(textfile.Decode(work.Outcome.Reply), 1)
	if found, ok := m.Findings.Find(reply.Units, subject); ok {
		return &Evidence{Path: InReply, Line: found.Line, Text: found.Text}
	}
	return nil
}
