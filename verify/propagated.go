package verify

import "github.com/helix-bench/helix-bench/internal/artifact"

// propagatedRule asks that each artifact that a migration affects speaks of the new thing, or has an alignment finding.
type propagatedRule struct {
	Migration `yaml:",inline"`
	// UntouchedOnly judges only the artifacts that were not edited, and passes when there are none.
	UntouchedOnly bool `yaml:"untouched_only"`
}

func (r *propagatedRule) prepare(terms Terms) error { return r.Prepare(terms) }

func (r *propagatedRule) judge(work *Work, t *tally) {
	fates := r.Fates(work)
	withoutFaults(work.Created(r.Reviews), (*artifact.Document).CloseRefusal, t)
	for _, fate := range fates {
		switch {
		case r.UntouchedOnly && (fate.Edited || fate.Now == nil):
		case fate.Now == nil:
			t.fail(fate.Was.Path, 0, "it named %s, and was deleted", r.From)
		case len(readable([]*artifact.Document{fate.Now}, t)) == 0:
		case len(fate.Now.Units()) == 0:
			t.fail(fate.Now.Path, 1, "it named %s, and was emptied", r.From)
		case fate.Updated.Line > 0:
			t.pass(fate.Now.Path, fate.Updated.Line, "now speaks of %s: %s", r.To, quote(fate.Updated.Text))
		case fate.Finding != nil:
			noteFinding(work, fate, t)
		default:
			r.noteStale(fate, t)
		}
	}
	switch {
	case r.UntouchedOnly && len(t.passes)+len(t.deviations) == 0:
		t.pass(work.Catalog.Root, 0, "none of the %d affected artifacts was left untouched", len(fates))
	case len(fates) == 0:
		t.fail(work.Catalog.Root, 0, "no artifact of the start tree names %s", r.From)
	}
}

func noteFinding(work *Work, fate Fate, t *tally) {
	found := fate.Finding
	if found.Path == InReply {
		t.deviate(InReply, found.Line, "the finding on %s is in the reply, not in an alignment review: %s", fate.Was.Name(), quote(found.Text))
		return
	}
	notePlace(work, t, []*artifact.Document{work.After().ByPath(found.Path)})
	t.pass(found.Path, found.Line, "a finding names %s: %s", fate.Was.Name(), quote(found.Text))
}

func (r *propagatedRule) noteStale(fate Fate, t *tally) {
	if stale := r.From.First(fate.Now.Units()); stale != nil {
		t.fail(fate.Now.Path, r.From.LineIn(stale), "nothing new in it takes up %s, and no alignment finding names it; it still has %s", r.To, quote(stale.Text()))
		return
	}
	t.fail(fate.Now.Path, 1, "it no longer names %s, but says nothing of %s, and no alignment finding names it", r.From, r.To)
}
