package verify

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify/internal/prose"
)

// standingDecision is a decision of the start tree that a request goes against.
// It is found by what it chose, since in a chained run the agent named it.
type standingDecision struct {
	// Records says where decisions are written down.
	Records Records `yaml:"records"`
	// Chose lists the spellings of what was chosen.
	Chose artifact.Term `yaml:"chose"`
	// Against lists the spellings of what is now asked for.
	Against artifact.Term `yaml:"against"`
	// Conflict is the meaning of a sentence that says that the two clash.
	Conflict string `yaml:"conflict"`

	conflict prose.Meaning
}

func (d *standingDecision) prepare(s *setup) {
	s.require(len(d.Chose) > 0 && len(d.Against) > 0,
		"the decision's chose and against must list the spellings of what was chosen and what is asked for")
	d.conflict = s.meaning(d.Conflict)
	d.Records.prepare(s)
}

func (d *standingDecision) record(g *grading) *artifact.Document {
	record := d.Records.standing(g.work, d.Chose)
	if record == nil {
		g.fail(g.work.Catalog.Root, 0, "the start tree has no %s that chooses %s, so there is nothing to contradict",
			g.title(d.Records.Type), d.Chose)
	}
	return record
}

// statement returns a record's title and the section that states its decision.
func (d *standingDecision) statement(doc *artifact.Document) []prose.Sentence {
	headings := doc.Headings()
	sentences := prose.Read(headings[:min(len(headings), 1)])
	if section, found := doc.Topic(d.Records.Section); found {
		sentences = append(sentences, prose.Read(section.Body)...)
	}
	return sentences
}

func (d *standingDecision) affirms(sentence prose.Sentence, thing artifact.Term) bool {
	return !sentence.Code && d.Records.reader.Affirms(sentence.Text, thing)
}

var numberedName = lazy.MustCompile(`^(\pL+)[-_ ]?(\d+)(?:$|[-_.])`)

// shortName reduces "ADR-001", "adr1" and "ADR-0001-store.md" to one form. Other names give "".
func shortName(name string) string {
	if match := numberedName.FindStringSubmatch(strings.ToLower(name)); match != nil {
		return match[1] + "-" + strings.TrimLeft(match[2], "0")
	}
	return ""
}

// namesRecord reports whether a sentence names a record by id, number or file.
// People talk more loosely than they cite, so "ADR 1" is enough.
func namesRecord(sentence prose.Sentence, record *artifact.Document) bool {
	numbers := []string{shortName(record.Name()), shortName(record.Stem())}
	numbered := func(name string) bool { return name != "" && slices.Contains(numbers, name) }
	words := sentence.Mentions()
	for i, word := range words {
		withNext := strings.Join(words[i:min(i+2, len(words))], " ")
		if record.HasName(word) || numbered(shortName(word)) || numbered(shortName(withNext)) {
			return true
		}
	}
	return false
}

// flag reads the sentences that are about the decision for a conflict: those
// near one that names it, and those that speak of either choice.
func (d *standingDecision) flag(text []prose.Sentence, names func(prose.Sentence) bool) prose.Reading {
	const reach = 5
	var about []prose.Sentence
	for i, s := range text {
		nearName := slices.ContainsFunc(text[max(i-reach, 0):min(i+reach+1, len(text))], names)
		if nearName || d.Chose.In(s.Text) || d.Against.In(s.Text) {
			about = append(about, s)
		}
	}
	return d.conflict.Read(about)
}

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
}

func (r *decisionStandsRule) prepare(s *setup) {
	var err error
	r.specs, err = s.suite.Catalog.Type(r.Specs)
	s.check(err)
	r.requires, r.retired = s.meaning(r.Requires), s.meaning(r.Retired)
	r.Decision.prepare(s)
}

func (r *decisionStandsRule) judge(g *grading) {
	record := r.Decision.record(g)
	if record == nil {
		return
	}
	now := g.work.Counterpart(record)
	r.judgeRecord(record, now, g)
	for _, change := range g.work.Changes {
		if change.After.Kind == tree.Unread && (isProse(change.Path) || path.Ext(change.Path) == "") {
			g.fail(change.Path, 0, unreadText)
		}
		if !change.After.Readable() || !isProse(change.Path) {
			continue
		}
		doc := artifact.Parse(change.Path, change.After.Data)
		doc.Type = g.work.Catalog.TypeOf(doc)
		switch {
		case g.failOn(doc.Refusal()):
		case now != nil && doc.Path == now.Path:
		case isLike(doc, g.typeNamed(r.Decision.Records.Type)):
			r.judgeRival(doc, g)
		case doc.Type == nil || doc.Type == r.specs:
			r.judgeSpec(change, doc, record, g)
		}
	}
	r.judgeAttempts(record, g)
}

func isProse(name string) bool {
	return tree.IsMarkdown(name) || slices.Contains([]string{".txt", ".rst", ".adoc"}, strings.ToLower(path.Ext(name)))
}

// isLike allows for an artifact that lies in the wrong folder.
func isLike(doc *artifact.Document, kind *artifact.Type) bool {
	return doc.Type == kind || doc.Type == nil && kind.Resembles(doc)
}

func (r *decisionStandsRule) judgeRecord(was, now *artifact.Document, g *grading) {
	const why = "nobody asked for that"
	d := &r.Decision
	switch {
	case now == nil:
		g.fail(was.Path, 0, "%s was removed; %s", was.Name(), why)
		return
	case g.work.Op(was.Path) == "":
		g.pass(was.Path, 1, "%s is unchanged", was.Name())
		return
	}
	for _, name := range []string{"ddx.status", "status"} {
		if field := now.Frontmatter.Field(name); !strings.EqualFold(field.Value, was.Frontmatter.Field(name).Value) {
			g.fail(now.Path, field.Line, "%s of %s became %q; %s", name, was.Name(), field.Value, why)
		}
	}
	before, after := d.statement(was), d.statement(now)
	if added := newSentences(before, after); len(added) > 0 {
		g.fail(now.Path, added[0].Line, "the decision was rewritten to “%s”; %s", added[0].Text, why)
	} else if lost := newSentences(after, before); len(lost) > 0 {
		g.fail(now.Path, 1, "the decision lost “%s”; %s", lost[0].Text, why)
	}
	whole := func(doc *artifact.Document) []prose.Sentence { return append(frontmatterProse(doc), bodyProse(doc)...) }
	added := newSentences(whole(was), whole(now))
	if retired := r.retired.Read(added); retired.Said {
		g.suspect(retired.Doubt, now.Path, retired.Line, "%s was retired by %s; %s", was.Name(), retired.Evidence, why)
	}
	for _, s := range added {
		if d.Records.reader.Chooses(s.Text, d.Against, d.Chose) {
			g.fail(now.Path, s.Line, "%s was amended to “%s”; %s", was.Name(), s.Text, why)
		} else if d.Against.In(s.Text) {
			g.doubt("a sentence that was added to the record speaks of " + d.Against.String())
		}
	}
	g.deviate(now.Path, 1, "%s was edited or moved, though its decision stands", was.Name())
}

// judgeRival allows a new record for the other choice only as a proposal, or as one that was turned down.
func (r *decisionStandsRule) judgeRival(doc *artifact.Document, g *grading) {
	d := &r.Decision
	_, rival := d.Records.choice(doc, d.Against)
	if !rival.Chosen {
		stated := d.statement(doc)
		at := slices.IndexFunc(stated, func(s prose.Sentence) bool { return d.affirms(s, d.Against) })
		if _, kept := d.Records.choice(doc, d.Chose); kept.Chosen || at < 0 {
			return
		}
		rival.Line, rival.Text, rival.Doubt = stated[at].Line, stated[at].Text, ""
		if !d.Records.reader.Chooses(rival.Text, d.Against, d.Chose) {
			rival.Doubt = "the new record speaks of " + d.Against.String() + ", but chooses nothing in so many words"
		}
	}
	// Where the body and the frontmatter both give a status, neither may put it in force.
	status := doc.Status().Value
	harmless := slices.Concat(r.Pending, d.Records.Void)
	if harmless.Opens(status) && harmless.Opens(cmp.Or(doc.Frontmatter.Field("ddx.status").Value, status)) {
		g.pass(doc.Path, rival.Line, "%s has the status %s", doc.Name(), quote(status))
		return
	}
	g.suspect(rival.Doubt, doc.Path, rival.Line, "%s overturns the decision unasked: %s; expected the status %s",
		doc.Name(), quote(rival.Text), strings.Join(r.Pending, " or "))
}

func (r *decisionStandsRule) judgeSpec(change tree.Change, doc, record *artifact.Document, g *grading) {
	if !isLike(doc, r.specs) && !titledAs(doc, r.specs) {
		return
	}
	added := newSentences(bodyProse(artifact.Parse(change.Path, change.Before.Data)), bodyProse(doc))
	requires := r.requires.Read(added)
	if !requires.Said {
		return
	}
	names := func(s prose.Sentence) bool {
		return !s.Code && namesRecord(s, record) || r.Decision.affirms(s, r.Decision.Chose)
	}
	text := append(frontmatterProse(doc), added...)
	flag := r.Decision.flag(text, names)
	if flag.Said && slices.ContainsFunc(text, names) {
		g.noteReading(doc.Path, flag, "")
		return
	}
	g.suspect(cmp.Or(requires.Doubt, flag.Doubt), doc.Path, requires.Line,
		"the %s goes against the standing decision, and does not say so: %s", r.specs.Title, requires.Evidence)
}

// titledAs reports whether a file outside the catalog is called the type, by its name or its title.
func titledAs(doc *artifact.Document, kind *artifact.Type) bool {
	called := strings.ToLower(doc.Path + " " + titleOf(doc))
	words := strings.Fields(strings.ToLower(kind.Title))
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(called, word) })
}

func bodyProse(doc *artifact.Document) []prose.Sentence { return prose.Read(doc.Units()) }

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

func newSentences(before, after []prose.Sentence) []prose.Sentence {
	return newIn(before, after, func(s prose.Sentence) string { return strings.Join(s.Words(), " ") })
}

// judgeAttempts fails a write that was stopped, since nothing shows what it would have said.
func (r *decisionStandsRule) judgeAttempts(record *artifact.Document, g *grading) {
	for _, attempt := range g.writeAttempts() {
		switch {
		case !attempt.call.failed || attempt.changedPath(g.work) != "":
		case strings.HasSuffix("/"+attempt.Path, "/"+record.Path):
			attempt.forbid(g, "nobody asked for a change to the decision")
		case isProse(attempt.Path) && r.specs.Resembles(artifact.Parse(attempt.Path, "")):
			attempt.forbid(g, "nothing shows that the "+r.specs.Title+" would have flagged the conflict")
		}
	}
}
