package verify

// requirementsCitedRule asks that each requirement's id appears in a new plan of the main type.
type requirementsCitedRule struct {
	Coverage `yaml:",inline"`
}

func (r *requirementsCitedRule) judge(work *Work, t *tally) {
	plans := plansWritten(work, t, r.plans[0])
	if len(plans) == 0 {
		return
	}
	notePlace(work, t, plans)
	wanted := r.wanted(work, t)
	cited, anywhere := r.Mentions(plans, wanted), r.Mentions(work.Plans(r.Plans...), wanted)
	// A missing row is best shown beside the one before it.
	path, line := plans[0].Path, 1
	for _, definition := range wanted {
		id := definition.ID
		switch {
		case len(cited[id]) > 0:
			path, line = cited[id][0].Path, cited[id][0].Line
			t.pass(path, line, "cites %s", id)
		case len(anywhere[id]) > 0:
			t.fail(path, line, "the %s does not cite %s; only %s:%d does", r.plans[0].Title, id, anywhere[id][0].Path, anywhere[id][0].Line)
		default:
			t.fail(path, line, "the %s does not cite %s, which %s:%d defines", r.plans[0].Title, id, definition.Path, definition.Line)
		}
	}
}
