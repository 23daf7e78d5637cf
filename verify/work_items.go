package verify

import (
	"cmp"
	"regexp"
	"slices"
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
	backlog, faults := b.read(work)
	return backlog.Items, faults
}

func (b *Backlog) read(work *Work) (backlog workitem.Backlog, faults []*artifact.Fault) {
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
	return work.items.get(*b, func() workitem.Backlog { return b.Format.Read(work.Plans(b.Type), beads) }), faults
}

// workItemsRule asks that every work item names one field. It is unsure of an item that is set out unlike the
// others, of a label that may stand for the field, and of a value that may be an evasion.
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
	backlog, faults := r.read(g.work)
	for _, fault := range faults {
		g.failOn(fault)
	}
	// A plan that never has the field's label lacks the field, whatever its items are.
	layoutDoubt := ""
	hasLabel := func(plan *artifact.Document) bool { return r.field.IsUsual(plan.Text) }
	if backlog.Loose && slices.ContainsFunc(g.work.Plans(r.Type), hasLabel) {
		layoutDoubt = "the plan does not set out its items with the fields that were asked for"
	}
	if len(backlog.Items) == 0 || len(g.work.Created(r.Type)) > 0 {
		plans := g.plansWritten(r.Type)
		g.notePlace(plans...)
		if len(plans) > 0 && len(backlog.Items) == 0 {
			g.suspect(layoutDoubt, plans[0].Path, 1, "the %s has no work items: no list entry, heading or table row names %s",
				g.title(r.Type), r.Field)
		}
	}
	hasUsualLabel := func(item workitem.Item) bool { return r.field.IsUsual(r.Answer(item, r.field).Label) }
	othersHaveIt := slices.ContainsFunc(backlog.Items, hasUsualLabel)
	for _, item := range backlog.Items {
		answer := r.Answer(item, r.field)
		if len(answer.Names) == 0 {
			r.noteLack(item, answer, layoutDoubt, g)
			continue
		}
		g.doubtAt(answer.Doubt, item.Path, answer.Line)
		if item.MayBeSeveral {
			g.doubtAt("an item repeats its labels, and may be several", item.Path, item.Line)
		}
		if othersHaveIt && answer.Label != "" && !r.field.IsUsual(answer.Label) {
			g.doubtAt("an item has "+quote(answer.Label)+" where others have "+quote(r.field.Labels[0]), item.Path, answer.Line)
		}
		if answer.Form != "" {
			g.deviate(item.Path, answer.Line, "%s names its %s %s", quote(item.Title), r.Field, answer.Form)
		} else {
			g.pass(item.Path, answer.Line, "%s: %s", answer.Label, strings.Join(answer.Names, ", "))
		}
	}
	r.doubtThinnest(backlog.Items, g)
	for _, stray := range backlog.Strays {
		if len(r.Answer(stray, r.field).Names) == 0 {
			g.doubtAt("an entry that names no "+r.Field+" may be a work item, as "+stray.Rule, stray.Path, stray.Line)
		}
	}
}

// doubtThinnest doubts a few plain words where every other item says more or is exact, since an evasion can be worded in any way.
func (r *workItemsRule) doubtThinnest(items []workitem.Item, g *grading) {
	const few = 5
	var plain []workitem.Item
	for _, item := range items {
		text := r.Answer(item, r.field).Text
		if len(strings.Fields(text)) < 2*few && !exactWord.MatchString(text) {
			plain = append(plain, item)
		}
	}
	if r.field.Holds != workitem.Text || len(plain) != 1 || len(items) < 4 {
		return
	}
	answer := r.Answer(plain[0], r.field)
	if len(strings.Fields(answer.Text)) <= few {
		g.doubtAt("an item says less than the others, and nothing exact", plain[0].Path, answer.Line)
	}
}

// exactWord matches a number, a path, or a name from code.
var exactWord = regexp.MustCompile(`\d|\w[./_]\w|[a-z][A-Z]`)

func (r *workItemsRule) noteLack(item workitem.Item, answer workitem.Answer, layoutDoubt string, g *grading) {
	doubt := cmp.Or(answer.Doubt, layoutDoubt)
	if item.Guessed {
		doubt = "an entry is taken for a work item only because " + item.Rule
	}
	lack := quote(answer.Label) + " says only " + quote(answer.Text)
	switch {
	case answer.Label == "":
		lack = "expected a label or column such as " + quote(r.field.Labels[0]) + ". It is an item as " + item.Rule
	case answer.Text == "":
		lack = quote(answer.Label) + " is empty"
	}
	g.suspect(doubt, item.Path, answer.Line, "%s names no %s; %s", quote(item.Title), r.Field, lack)
}
