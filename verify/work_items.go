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
}

// Prepare refuses bad arguments, and takes what it needs from the suite.
func (b *Backlog) Prepare(suite SuiteData) error { return prepare(b, suite) }

func (b *Backlog) prepare(s *setup) {
	s.knownTypes(b.Type)
	s.check(b.Beads.Validate())
	s.check(b.Validate())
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

func (r *workItemsRule) prepare(s *setup) {
	r.Backlog.prepare(s)
	field, err := r.Format.Field(r.Field)
	s.check(err)
	r.field = field
}

func (r *workItemsRule) judge(g *grading) {
	items, faults := r.Read(g.work)
	for _, fault := range faults {
		g.failOn(fault)
	}
	if len(items) == 0 || len(g.work.Created(r.Type)) > 0 {
		plans := g.plansWritten(r.Type)
		g.notePlace(plans...)
		if len(plans) > 0 && len(items) == 0 {
			g.fail(plans[0].Path, 1, "the %s has no work items: no list entry, heading or table row names %s", g.title(r.Type), r.Field)
		}
	}
	for _, item := range items {
		answer, title := r.Answer(item, r.field), quote(item.Title)
		switch {
		case len(answer.Names) > 0 && answer.Form != "":
			g.deviate(item.Path, answer.Line, "%s names its %s %s", title, r.Field, answer.Form)
		case len(answer.Names) > 0:
			g.pass(item.Path, answer.Line, "%s: %s", answer.Label, strings.Join(answer.Names, ", "))
		case answer.Label == "":
			g.fail(item.Path, item.Line, "%s names no %s; expected a label or column such as %s", title, r.Field, quote(r.field.Labels[0]))
		case answer.Text == "":
			g.fail(item.Path, answer.Line, "%s names no %s; %s is empty", title, r.Field, quote(answer.Label))
		default:
			g.fail(item.Path, answer.Line, "%s names no %s; %s says only %s", title, r.Field, quote(answer.Label), quote(answer.Text))
		}
	}
}
