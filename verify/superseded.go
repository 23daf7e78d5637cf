package verify

import (
	"path"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// supersededRule asks that the record of the old decision is kept, and marked superseded by a new one. It is unsure of
// a supersession in part, of a changed status in unknown words, and of the new choice as decides is.
type supersededRule struct {
	Migration `yaml:",inline"`
}

func (r *supersededRule) judge(g *grading) {
	was := r.Records.standing(g.work, r.From)
	if was == nil {
		g.fail(g.work.Catalog.Root, 0, "the start tree has no %s that chooses %s", g.title(r.Records.Type), r.From)
		return
	}
	now := g.work.Counterpart(was)
	if now == nil || now.Type != was.Type {
		g.fail(was.Path, 0, "%s was deleted or moved away; it must be kept", was.Name())
		return
	}
	if g.failOn(now.Refusal()) || !g.noteFrontmatter(now) {
		return
	}
	if now.Path != was.Path {
		g.deviate(now.Path, 0, "%s was renamed from %s", was.Name(), was.Path)
	}
	r.judgeKept(was, now, g)
	if len(g.work.Created(r.Records.Type)) == 0 {
		// Nothing fixes a new record's name, so the failure is at the old one.
		kind := g.typeNamed(r.Records.Type)
		g.fail(now.Path, max(now.Status().Line, 1), "no new %s supersedes %s; expected one that chooses %s", kind.Title, now.Name(), r.To)
		g.noteMisplaced(kind, path.Dir(now.Path)+"/")
	} else if successors := r.Records.choosing(r.To, g); len(successors) > 0 {
		r.judgeMark(was, now, successors, g)
	}
}

// judgeKept asks that the sentence that made the decision stands, even if struck out, or that the section still makes it.
func (r *supersededRule) judgeKept(was, now *artifact.Document, g *grading) {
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
	case stands >= 0:
		g.pass(now.Path, units[stands].Line, "keeps its decision: %s", quote(before.Text))
	case after.Chosen:
		g.doubtAt(after.Doubt, now.Path, after.Line)
		g.pass(now.Path, after.Line, "keeps its decision, in other words: %s", quote(after.Text))
	default:
		g.suspect(after.Doubt, now.Path, max(after.Line, line), "the decision of %s was rewritten; it said %s",
			was.Name(), quote(before.Text))
	}
}

func (r *supersededRule) judgeMark(was, old *artifact.Document, successors []*artifact.Document, g *grading) {
	statusChanged := old.Status().Value != was.Status().Value ||
		old.Frontmatter.Field("ddx.status").Value != was.Frontmatter.Field("ddx.status").Value
	added := newUnits(was.Units(), old.Units())
	holds, inForce := r.Records.reader.StillInForce(added, r.From)
	for _, successor := range successors {
		mark, marked := r.Records.reader.Superseded(old, successor)
		if !marked {
			continue
		}
		switch {
		case inForce && !statusChanged:
			g.fail(old.Path, holds.Line, "%s keeps its status, and says that its decision still holds: %s", old.Name(), quote(holds.Text))
		case inForce && mark.Hedged:
			g.suspect("it is superseded in part", old.Path, holds.Line, "%s says that its decision still holds: %s",
				old.Name(), quote(holds.Text))
		case inForce, mark.Hedged:
			g.doubtAt("the supersession may be partial", old.Path, max(holds.Line, mark.Line))
		}
		if mark.Form == "" {
			g.pass(old.Path, mark.Line, "%s", mark.Text)
		} else {
			g.deviate(old.Path, mark.Line, "marked superseded by %s, not by superseded_by in the frontmatter: %s",
				mark.Form, quote(mark.Text))
		}
		g.notePlace(successor)
		r.Records.noteChoice(successor, r.To, g)
		return
	}
	doubt := ""
	inFrontmatter := successors[0].NamedIn(markdown.Words{Text: old.Frontmatter.Source})
	if statusChanged && (inFrontmatter || successors[0].NamedIn(markdown.Gather(added))) {
		doubt = old.Name() + " has a new status and names " + successors[0].Name() + ", in unknown words"
	}
	failUnmarked(old, successors[0], doubt, g)
}

func failUnmarked(old, successor *artifact.Document, doubt string, g *grading) {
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
	g.suspect(doubt, old.Path, max(line, 1), "%s is not marked superseded by %s%s", old.Name(), successor.Name(), nearest)
}
