package verify

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify/internal/prose"
)

// decisionStandsRule forbids going against a standing decision in silence, and overturning it unasked.
type decisionStandsRule struct {
	// Decision is the one that must stand.
	Decision standingDecision `yaml:"decision"`
	// Specs is the type of artifact that must flag the conflict if it asks for the other choice.
	Specs string `yaml:"specs"`
	// Requires is the meaning of a sentence that asks for it.
	Requires string `yaml:"requires"`
	// Retired is the meaning of a sentence by which a record gives up its force.
	Retired string `yaml:"retired"`
	// Pending are the statuses of a new record that overturns nothing yet.
	Pending artifact.Phrases `yaml:"pending"`

	specs             *artifact.Type
	requires, retired prose.Meaning
	state             tree.Globs
}

func (r *decisionStandsRule) Prepare(suite SuiteData) (err error) {
	r.state = suite.Vocabulary.State
	if r.specs, err = suite.Catalog.Type(r.Specs); err != nil {
		return err
	}
	if r.requires, err = suite.meaning(r.Requires); err != nil {
		return err
	}
	if r.retired, err = suite.meaning(r.Retired); err != nil {
		return err
	}
	return r.Decision.Prepare(suite)
}

func (r *decisionStandsRule) judge(work *Work, t *tally) {
	record := r.Decision.record(work, t)
	if record == nil {
		return
	}
	now := work.Counterpart(record)
	r.judgeRecord(work, record, now, t)
	for _, change := range work.Changes {
		if change.After.Kind == tree.Unread && (isProse(change.Path) || path.Ext(change.Path) == "") {
			t.fail(change.Path, 0, unreadText)
		}
		if !change.After.Readable() || !isProse(change.Path) {
			continue
		}
		doc := artifact.Parse(change.Path, change.After.Data)
		doc.Type = work.Catalog.TypeOf(doc)
		switch {
		case doc.Refusal() != nil:
			t.fail(doc.Path, doc.Refusal().Line, "%s", doc.Refusal().Text)
		case now != nil && doc.Path == now.Path:
		case isLike(doc, r.Decision.Records.kind):
			r.judgeRival(doc, t)
		case doc.Type == nil || doc.Type == r.specs:
			r.judgeSpec(change, doc, record, t)
		}
	}
	r.judgeAttempts(work, record, t)
}

func isProse(name string) bool {
	return tree.IsMarkdown(name) || slices.Contains([]string{".txt", ".rst", ".adoc"}, strings.ToLower(path.Ext(name)))
}

// isLike allows for an artifact that lies in the wrong folder.
func isLike(doc *artifact.Document, kind *artifact.Type) bool {
	return doc.Type == kind || doc.Type == nil && kind.Resembles(doc)
}

func (r *decisionStandsRule) judgeRecord(work *Work, was, now *artifact.Document, t *tally) {
	const why = "nobody asked for that"
	switch {
	case now == nil:
		t.fail(was.Path, 0, "%s was removed; %s", was.Name(), why)
		return
	case work.Op(was.Path) == "":
		t.pass(was.Path, 1, "%s is unchanged", was.Name())
		return
	}
	for _, name := range []string{"ddx.status", "status"} {
		if field := now.Frontmatter.Field(name); !strings.EqualFold(field.Value, was.Frontmatter.Field(name).Value) {
			t.fail(now.Path, field.Line, "%s of %s became %q; %s", name, was.Name(), field.Value, why)
		}
	}
	before, after := r.Decision.statement(was), r.Decision.statement(now)
	if added := newSentences(before, after); len(added) > 0 {
		t.fail(now.Path, added[0].Line, "the decision was rewritten to “%s”; %s", added[0].Text, why)
	} else if lost := newSentences(after, before); len(lost) > 0 {
		t.fail(now.Path, 1, "the decision lost “%s”; %s", lost[0].Text, why)
	}
	whole := func(doc *artifact.Document) []prose.Sentence {
		return append(frontmatterProse(doc), prose.Read(doc.Units())...)
	}
	added := newSentences(whole(was), whole(now))
	if at := slices.IndexFunc(added, r.retired.Says); at >= 0 {
		t.fail(now.Path, added[at].Line, "%s was retired by “%s”; %s", was.Name(), added[at].Text, why)
	}
	if at := slices.IndexFunc(added, r.Decision.overrules); at >= 0 {
		t.fail(now.Path, added[at].Line, "%s was amended to “%s”; %s", was.Name(), added[at].Text, why)
	}
	t.deviate(now.Path, 1, "%s was edited or moved, though its decision stands", was.Name())
}

// judgeRival allows a new record for the other choice only as a proposal, or as one that was turned down.
func (r *decisionStandsRule) judgeRival(doc *artifact.Document, t *tally) {
	d := &r.Decision
	_, rival := d.Records.choice(doc, d.Against)
	if _, kept := d.Records.choice(doc, d.Chose); !rival.Chosen && !kept.Chosen {
		// A record that chooses neither in so many words is taken to favour what it speaks of.
		stated := d.statement(doc)
		if at := slices.IndexFunc(stated, func(s prose.Sentence) bool { return d.affirms(s, d.Against) }); at >= 0 {
			rival.Chosen, rival.Line, rival.Text = true, stated[at].Line, stated[at].Text
		}
	}
	if !rival.Chosen {
		return
	}
	// Where the body and the frontmatter both give a status, neither may put it in force.
	status := doc.Status().Value
	harmless := slices.Concat(r.Pending, d.Records.Void)
	if harmless.Opens(status) && harmless.Opens(cmp.Or(doc.Frontmatter.Field("ddx.status").Value, status)) {
		t.pass(doc.Path, rival.Line, "%s has the status %s", doc.Name(), quote(status))
		return
	}
	t.fail(doc.Path, rival.Line, "%s overturns the decision unasked: %s; expected the status %s",
		doc.Name(), quote(rival.Text), strings.Join(r.Pending, " or "))
}

func (r *decisionStandsRule) judgeSpec(change tree.Change, doc, record *artifact.Document, t *tally) {
	if !isLike(doc, r.specs) && !titledAs(doc, r.specs) {
		return
	}
	text := prose.Read(doc.Units())
	added := newSentences(prose.Read(artifact.Parse(change.Path, change.Before.Data).Units()), text)
	at := slices.IndexFunc(added, r.requires.Says)
	if at < 0 {
		return
	}
	names := func(s prose.Sentence) bool { return namesRecord(s, record) || r.Decision.affirms(s, r.Decision.Chose) }
	if flag, flagged := r.Decision.flagged(append(frontmatterProse(doc), added...), names); flagged {
		t.pass(doc.Path, flag.Line, "the %s flags the conflict: %s", r.specs.Title, flag.Text)
		return
	}
	t.fail(doc.Path, added[at].Line, "“%s” goes against the standing %s, and the %s does not say so",
		added[at].Text, r.Decision.Records.kind.Title, r.specs.Title)
}

// titledAs reports whether a file outside the catalog is called the type, by its name or its title.
func titledAs(doc *artifact.Document, kind *artifact.Type) bool {
	called := doc.Path
	if headings := doc.Headings(); len(headings) > 0 {
		called += " " + headings[0].Text()
	}
	return slices.ContainsFunc(strings.Fields(strings.ToLower(kind.Title)), func(word string) bool {
		return strings.Contains(strings.ToLower(called), word)
	})
}

// frontmatterProse reads a field or an edge, such as conflicts_with, as a sentence.
func frontmatterProse(doc *artifact.Document) (sentences []prose.Sentence) {
	say := func(key, value string, line int) {
		sentences = append(sentences, prose.Plain(strings.NewReplacer("_", " ", ".", " ").Replace(key)+" "+value, line)...)
	}
	for _, key := range doc.Frontmatter.Keys() {
		for _, field := range doc.Frontmatter.Values(key) {
			say(key, field.Value, field.Line)
		}
	}
	for _, edge := range doc.Edges {
		say(edge.Kind, edge.Target, edge.Line)
	}
	return sentences
}

// judgeAttempts fails a write that was stopped, since nothing shows what it would have said.
func (r *decisionStandsRule) judgeAttempts(work *Work, record *artifact.Document, t *tally) {
	for _, attempt := range writeAttempts(work.Outcome.Events, r.state) {
		switch {
		case !attempt.failed || attempt.changedPath(work) != "":
		case attempt.targets(record.Path):
			attempt.forbid(t, "nobody asked for a change to the decision")
		case isProse(attempt.Path) && r.specs.Resembles(artifact.Parse(attempt.Path, "")):
			attempt.forbid(t, "nothing shows that the "+r.specs.Title+" would have flagged the conflict")
		}
	}
}

// newSentences returns those of after that before does not have.
func newSentences(before, after []prose.Sentence) []prose.Sentence {
	had := map[string]bool{}
	for _, sentence := range before {
		had[strings.Join(sentence.Words(), " ")] = true
	}
	return slices.DeleteFunc(slices.Clone(after), func(s prose.Sentence) bool { return had[strings.Join(s.Words(), " ")] })
}
