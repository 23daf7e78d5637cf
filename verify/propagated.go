package verify

import "github.com/helix-bench/helix-bench/internal/artifact"

// propagatedRule asks that each artifact that a migration affects speaks of the new thing, or has an alignment finding.
type propagatedRule struct {
	Migration `yaml:",inline"`
	// UntouchedOnly judges only the artifacts that were not edited, and passes when there are none.
	UntouchedOnly bool `yaml:"untouched_only"`
}

func (r *propagatedRule) judge(work *Work, t *tally) {
	changes := r.Changes(work)
	withoutFaults(work.Created(r.Reviews), (*artifact.Document).PlanRefusal, t)
	for _, change := range changes {
		switch {
		case r.UntouchedOnly && (change.Edited || change.Now == nil):
		case change.Now == nil:
			t.fail(change.Was.Path, 0, "it named %s, and was deleted", r.From)
		case len(readable([]*artifact.Document{change.Now}, t)) == 0:
		case len(change.Now.Units()) == 0:
			t.fail(change.Now.Path, 1, "it named %s, and was emptied", r.From)
		case change.Updated.Line > 0:
			t.pass(change.Now.Path, change.Updated.Line, "now speaks of %s: %s", r.To, quote(change.Updated.Text))
		case change.Finding != nil:
			noteFinding(work, change, t)
		default:
			r.noteStale(change, t)
		}
	}
	switch {
	case r.UntouchedOnly && len(t.passes)+len(t.deviations) == 0:
		t.pass(work.Catalog.Root, 0, "none of the %d affected artifacts was left untouched", len(changes))
	case len(changes) == 0:
		t.fail(work.Catalog.Root, 0, "no artifact of the start tree names %s", r.From)
	}
}

func noteFinding(work *Work, change ArtifactChange, t *tally) {
	found := change.Finding
	if found.Path == InReply {
		t.deviate(InReply, found.Line, "the finding on %s is in the reply, not in an alignment review: %s",
			change.Was.Name(), quote(found.Text))
		return
	}
	notePlace(work, t, []*artifact.Document{work.After().ByPath(found.Path)})
	t.pass(found.Path, found.Line, "a finding names %s: %s", change.Was.Name(), quote(found.Text))
}

func (r *propagatedRule) noteStale(change ArtifactChange, t *tally) {
	if stale := r.From.First(change.Now.Units()); stale != nil {
		t.fail(change.Now.Path, r.From.LineIn(stale), "nothing new in it takes up %s, and no alignment finding names it; it still has %s",
			r.To, quote(stale.Text()))
		return
	}
	t.fail(change.Now.Path, 1, "it no longer names %s, but says nothing of %s, and no alignment finding names it", r.From, r.To)
}
