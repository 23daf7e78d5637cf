package verify

import (
	"path"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// supersededRule asks that the record of the old decision is kept, and marked superseded by a new one.
type supersededRule struct {
	Migration `yaml:",inline"`
}

func (r *supersededRule) judge(work *Work, t *tally) {
	was := r.Records.standing(work, r.From)
	if was == nil {
		t.fail(work.Catalog.Root, 0, "the start tree has no %s that chooses %s", r.Records.kind.Title, r.From)
		return
	}
	now := work.Counterpart(was)
	if now == nil || now.Type != was.Type {
		t.fail(was.Path, 0, "%s was deleted or moved away; it must be kept", was.Name())
		return
	}
	if len(readable([]*artifact.Document{now}, t)) == 0 || !noteFrontmatter(now, t) {
		return
	}
	if now.Path != was.Path {
		t.deviate(now.Path, 0, "%s was renamed from %s", was.Name(), was.Path)
	}
	r.judgeKept(was, now, t)
	if len(work.Created(r.Records.Type)) == 0 {
		r.noteNoSuccessor(work, now, t)
	} else if successors := r.Records.choosing(work, r.To, t); len(successors) > 0 {
		r.judgeMark(work, now, successors, t)
	}
}

// noteNoSuccessor fails at the old record, since nothing fixes a new one's name.
func (r *supersededRule) noteNoSuccessor(work *Work, old *artifact.Document, t *tally) {
	kind := r.Records.kind
	t.fail(old.Path, max(old.Status().Line, 1), "no new %s supersedes %s; expected one that chooses %s", kind.Title, old.Name(), r.To)
	noteMisplaced(work, t, kind, path.Dir(old.Path)+"/")
}

// judgeKept asks that the sentence that made the decision stands, even if struck out, or that the section still makes it.
func (r *supersededRule) judgeKept(was, now *artifact.Document, t *tally) {
	_, before := r.Records.choice(was, r.From)
	section, after := r.Records.choice(now, r.From)
	units, line := now.Units(), 1
	if section.Unit != nil {
		units, line = section.All(), section.Line
	}
	sentence := artifact.Plain(before.Text)
	stands := slices.IndexFunc(units, func(unit *markdown.Unit) bool {
		if unit.Kind == markdown.Code || !r.From.In(unit.Source) {
			return false
		}
		struckOut := strings.Contains(unit.Source, "~~") && strings.Contains(artifact.Plain(unit.Source), sentence)
		return struckOut || strings.Contains(artifact.Plain(unit.Text()), sentence)
	})
	switch {
	case after.Chosen:
		t.pass(now.Path, after.Line, "keeps its decision: %s", quote(after.Text))
	case stands >= 0:
		t.pass(now.Path, units[stands].Line, "keeps its decision: %s", quote(before.Text))
	default:
		t.fail(now.Path, max(after.Line, line), "the decision of %s was rewritten; it said %s", was.Name(), quote(before.Text))
	}
}

func (r *supersededRule) judgeMark(work *Work, old *artifact.Document, successors []*artifact.Document, t *tally) {
	for _, successor := range successors {
		mark, marked := r.Records.reader.Superseded(old, successor)
		if !marked {
			continue
		}
		if mark.Form == "" {
			t.pass(old.Path, mark.Line, "%s", mark.Text)
		} else {
			t.deviate(old.Path, mark.Line, "marked superseded by %s, not by superseded_by in the frontmatter: %s",
				mark.Form, quote(mark.Text))
		}
		notePlace(work, t, []*artifact.Document{successor})
		r.Records.noteChoice(successor, r.To, t)
		return
	}
	line, nearest := old.Status().Line, ""
	for i, text := range strings.Split(old.Text, "\n") {
		plain := artifact.Plain(text[:min(len(text), 400)])
		closest := strings.Contains(plain, "superseded by")
		if closest || nearest == "" && strings.Contains(plain, "superseded") {
			line, nearest = i+1, "; the nearest is "+quote(text)
		}
		if closest {
			break
		}
	}
	t.fail(old.Path, max(line, 1), "%s is not marked superseded by %s%s", old.Name(), successors[0].Name(), nearest)
}
