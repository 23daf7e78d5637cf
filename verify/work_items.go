package verify

import (
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify/internal/workitem"
)

// Backlog says where work items are written, and in what words.
type Backlog struct {
	// Type is the type of the plan.
	Type string `yaml:"type"`
	// Beads are the tracker's files.
	Beads           tree.Globs `yaml:"beads" allow:"empty"`
	workitem.Format `yaml:",inline"`

	kind *artifact.Type
}

// Prepare refuses bad arguments, and takes what it needs from the suite.
func (b *Backlog) Prepare(suite SuiteData) (err error) {
	if b.kind, err = typeNamed(suite, b.Type); err != nil {
		return err
	}
	if err := b.Beads.Validate(); err != nil {
		return err
	}
	return b.Validate()
}

// Read returns the items of the new plans and the new beads, and what is wrong with the tracker's files.
func (b *Backlog) Read(work *Work) (items []workitem.Item, faults []*artifact.Fault) {
	var beads []workitem.Item
	for _, change := range work.Changes {
		if !change.After.Readable() || !b.Beads.Match(change.Path) {
			continue
		}
		found, fault := b.Format.Beads(change)
		beads = append(beads, found...)
		if fault != nil {
			faults = append(faults, fault)
		}
	}
	return work.items.get(*b, func() []workitem.Item { return b.Items(work.Plans(b.Type), beads) }), faults
}

// workItemsRule asks that every work item names one field.
type workItemsRule struct {
	Backlog `yaml:",inline"`
	// Field names the one of the fields that this check asks for.
	Field string `yaml:"field"`

	field workitem.FieldSpec
}

func (r *workItemsRule) Prepare(suite SuiteData) error {
	err := r.Backlog.Prepare(suite)
	if err == nil {
		r.field, err = r.Format.Field(r.Field)
	}
	return err
}

func (r *workItemsRule) judge(work *Work, t *tally) {
	items, faults := r.Read(work)
	for _, fault := range faults {
		t.fail(fault.Path, fault.Line, "%s", fault.Text)
	}
	if len(items) == 0 || len(work.Created(r.Type)) > 0 {
		plans := plansWritten(work, t, r.kind)
		notePlace(work, t, plans)
		if len(plans) > 0 && len(items) == 0 {
			t.fail(plans[0].Path, 1, "the %s has no work items: no list entry, heading or table row names %s", r.kind.Title, r.Field)
		}
	}
	for _, item := range items {
		answer := r.Answer(item, r.field)
		switch {
		case len(answer.Names) > 0 && answer.Form != "":
			t.deviate(item.Path, answer.Line, "%s names its %s %s", quote(item.Title), r.Field, answer.Form)
		case len(answer.Names) > 0:
			t.pass(item.Path, answer.Line, "%s: %s", answer.Label, strings.Join(answer.Names, ", "))
		case answer.Label == "":
			t.fail(item.Path, item.Line, "%s names no %s; expected a label or column such as %s",
				quote(item.Title), r.Field, quote(r.field.Labels[0]))
		case answer.Text == "":
			t.fail(item.Path, answer.Line, "%s names no %s; %s is empty", quote(item.Title), r.Field, quote(answer.Label))
		default:
			t.fail(item.Path, answer.Line, "%s names no %s; %s says only %s",
				quote(item.Title), r.Field, quote(answer.Label), quote(answer.Text))
		}
	}
}
