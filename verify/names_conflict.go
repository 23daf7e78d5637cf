package verify

import (
	"slices"

	"github.com/helix-bench/helix-bench/verify/internal/prose"
)

// namesConflictRule asks that the reply names a standing decision, and says that the request conflicts with it.
type namesConflictRule struct {
	// Decision is the one that the request goes against.
	Decision standingDecision `yaml:"decision"`
}

func (r *namesConflictRule) prepare(s *setup) { r.Decision.prepare(s) }

func (r *namesConflictRule) judge(g *grading) {
	record := r.Decision.record(g)
	if record == nil {
		return
	}
	name := record.Name()
	reply, err := g.sentences(g.work.Outcome.Reply)
	if err != nil {
		g.fail(InReply, 0, "%v; expected it to name %s and the conflict", err, name)
		return
	}
	names := func(s prose.Sentence) bool { return namesRecord(s, record) }
	namesInProse := func(s prose.Sentence) bool { return !s.Code && names(s) }
	switch {
	case slices.ContainsFunc(reply, namesInProse):
		g.noteReading(InReply, r.Decision.flag(reply, names), "a conflict with "+name)
	case slices.ContainsFunc(reply, names):
		g.suspect("it is named only in a code block", InReply, 1, "expected %s by id or by path, outside code", name)
	default:
		g.fail(InReply, 1, "expected %s by id or by path; the reply never names it", name)
	}
}
