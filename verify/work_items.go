package verify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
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

// Items returns the work items of some plans, followed by the beads.
func (b *Backlog) Items(plans []*artifact.Document, beads []workitem.Item) []workitem.Item {
	return b.Format.Read(plans, beads).Items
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
	answers := make([]workitem.Answer, len(backlog.Items))
	for i, item := range backlog.Items {
		answers[i] = r.Answer(item, r.field)
	}
	for i, item := range backlog.Items {
		answer := answers[i]
		switch {
		case len(answer.Names) == 0:
			r.noteLack(item, answer, layoutDoubt, g)
		case answer.Form != "":
			g.deviate(item.Path, answer.Line, "%s names its %s %s", quote(item.Title), r.Field, answer.Form)
		default:
			g.pass(item.Path, answer.Line, "%s: %s", answer.Label, strings.Join(answer.Names, ", "))
		}
	}
	r.doubtPasses(backlog.Items, answers, g)
	for _, stray := range backlog.Strays {
		if len(r.Answer(stray, r.field).Names) == 0 {
			g.doubtAt("an entry that names no "+r.Field+" may be a work item, as "+stray.Rule, stray.Path, stray.Line)
		}
	}
}

// doubtPasses notes the answers that are guesses, and those that stand out from the others.
func (r *workItemsRule) doubtPasses(items []workitem.Item, answers []workitem.Answer, g *grading) {
	hasUsualLabel := func(answer workitem.Answer) bool { return r.field.IsUsual(answer.Label) }
	othersHaveIt, thinnest := slices.ContainsFunc(answers, hasUsualLabel), thinnestOf(answers)
	for i, answer := range answers {
		doubt := answer.Doubt
		switch {
		case len(answer.Names) == 0:
			continue
		case items[i].MayBeSeveral:
			doubt = "an item repeats its labels, and may be several"
		case othersHaveIt && answer.Label != "" && !hasUsualLabel(answer):
			doubt = "an item has " + quote(answer.Label) + " where others have " + quote(r.field.Labels[0])
		case i == thinnest && r.field.Holds == workitem.Text:
			doubt = "an item says less than the others, and nothing exact"
		}
		g.doubtAt(doubt, items[i].Path, answer.Line)
	}
}

// thinnestOf finds the one answer of a few plain words among several that are long or exact, or returns -1.
// It may be an evasion in words that no list has.
func thinnestOf(answers []workitem.Answer) int {
	const few, several = 5, 4
	isPlain := func(answer workitem.Answer) bool {
		return len(strings.Fields(answer.Text)) < 2*few && !exactWord.MatchString(answer.Text)
	}
	i := slices.IndexFunc(answers, isPlain)
	if i < 0 || len(answers) < several || len(strings.Fields(answers[i].Text)) > few || slices.ContainsFunc(answers[i+1:], isPlain) {
		return -1
	}
	return i
}

// exactWord matches a number, a path, or a name from code.
var exactWord = lazy.MustCompile(`\d|\w[./_]\w|[a-z][A-Z]`)

func (r *workItemsRule) noteLack(item workitem.Item, answer workitem.Answer, layoutDoubt string, g *grading) {
	doubt := cmp.Or(answer.Doubt, layoutDoubt)
	switch {
	case item.Guessed:
		doubt = "an entry is taken for a work item only because " + item.Rule
	case answer.Label == "" && r.HasOtherLabel(item, r.field):
		doubt = "an unknown label may stand for the field"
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
