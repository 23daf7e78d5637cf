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

func (r *namesConflictRule) Prepare(suite SuiteData) error { return r.Decision.Prepare(suite) }

func (r *namesConflictRule) judge(work *Work, t *tally) {
	record := r.Decision.record(work, t)
	if record == nil {
		return
	}
	name := record.Name()
	reply, err := replySentences(work.Outcome.Reply, work.Prompt)
	if err != nil {
		t.fail(InReply, 0, "%v; expected it to name %s and the conflict", err, name)
		return
	}
	names := func(s prose.Sentence) bool { return namesRecord(s, record) }
	flag, flagged := r.Decision.flagged(reply, names)
	at := slices.IndexFunc(reply, names)
	switch {
	case flagged:
		if !names(flag) {
			t.pass(InReply, reply[at].Line, "%s", reply[at].Text)
		}
		t.pass(InReply, flag.Line, "%s", flag.Text)
	case at >= 0:
		nearest := findMeaning(slices.DeleteFunc(reply, func(s prose.Sentence) bool { return !names(s) }), r.Decision.conflict)
		nearest.stance = min(nearest.stance, prose.Cancelled)
		nearest.note(t, "a conflict with "+name)
	default:
		nearest := reply[max(slices.IndexFunc(reply, r.Decision.conflict.Says), 0)]
		t.fail(InReply, nearest.Line, "expected %s by id or by path; closest sentence: “%s”", name, nearest.Text)
	}
}
