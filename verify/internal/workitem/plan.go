package workitem

import (
	"cmp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/record"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/verify/internal/outline"
)

// candidate is an entry of a plan, with what decides whether it is an item.
type candidate struct {
	*outline.Entry
	path   string
	holder *candidate
	// section names the top-level section that holds it. All phases of one series are one section.
	section string
	// expected is true under one of the format's Sections, and aside under its NotUnder.
	expected, aside bool
	// carries counts the fields that it has labels for. group is true if they are those of entries within it.
	carries int
	group   bool
	// taken is true for an item and for all within one.
	taken, holdsModel bool
}

// planReader lists the entries of plans, each before those that it holds.
type planReader struct {
	Format
	fields     *record.Reader
	candidates []*candidate
}

func (f Format) newReader() *planReader {
	return &planReader{Format: f, fields: record.NewReader(func(label string) bool { return f.claims(label) != nil })}
}

func (r *planReader) read(plan *artifact.Document) {
	root := outline.Reader{Fields: r.fields, Rank: titleRank}.Read(plan)
	r.list(&candidate{Entry: root, path: plan.Path})
}

// runsOn matches what follows an id that only opens a sentence.
var runsOn = lazy.MustCompile(`^(?: \p{Ll}|[,'’–-])`)

// titleRank puts a title with an id, such as "Task 2: Search", above one that is only bold.
func titleRank(paragraph *markdown.Unit) int {
	title, words := paragraph.Title(), paragraph.Words()
	key, rest := record.CutKey(title)
	switch {
	case !key.IsZero() && (words.OpensEmphatically() || !runsOn.MatchString(rest)):
		return 2
	case words.OpensEmphatically() && words.Spans[0].End == len(title) && !strings.HasSuffix(title, ":"):
		return 1
	}
	return 0
}

// list adds the entries within a holder, and returns the names of the fields in it, once for each label.
func (r *planReader) list(holder *candidate) (names []string) {
	for _, found := range r.fields.Fields(holder.Own) {
		names = append(names, r.claims(found.Label)[0].field)
	}
	own := distinct(names)
	fullest := &candidate{}
	for _, entry := range holder.Entries {
		c := &candidate{Entry: entry, path: holder.path, holder: holder, section: holder.section}
		if c.section == "" && !c.IsTitle() {
			c.section = cmp.Or(c.Series, c.Title())
		}
		c.expected = holder.expected || r.Sections.Head(holder.Unit)
		r.candidates = append(r.candidates, c)
		names = append(names, r.list(c)...)
		if c.carries > fullest.carries {
			fullest = c
		}
	}
	holder.carries = distinct(names)
	if fullest.carries > 0 && fullest.carries >= own {
		isSection := holder.Kind == markdown.Heading && holder.Level <= 2 && holder.Series == ""
		wraps := fullest.carries == holder.carries && (fullest.Kind != markdown.Paragraph || fullest.Series != "")
		holder.group = isSection || wraps || len(names) > holder.carries+1
	}
	return names
}

func distinct(names []string) int { return len(slices.Compact(slices.Sorted(slices.Values(names)))) }

// isAside reports whether a heading is of risks, scope or the like. "Task 3: Rollback" is not, nor is one with fields.
func (r *planReader) isAside(c *candidate) bool {
	named := c.Series != "" || !c.Key.IsZero() && c.Level > 2
	return !named && r.NotUnder.Head(c.Unit) && (c.carries < 2 || r.NotUnder.Has(artifact.HeadingKey(c.Text())))
}

// models returns the outermost entries that have at least so many fields.
// With one field or none, an entry must also be keyed or stand where items are expected.
func (r *planReader) models(least int) (models []*candidate) {
	taken := map[*candidate]bool{}
	for _, c := range r.candidates {
		fits := c.carries >= least
		if least == 1 {
			listed := c.expected && (c.carries > 0 || !c.Key.IsZero() || c.Checkbox)
			fits = listed || c.Kind == markdown.Heading && c.Series != ""
		}
		taken[c] = taken[c.holder]
		if fits && !taken[c] && !c.aside && !c.group && !c.IsTitle() {
			models, taken[c] = append(models, c), true
		}
	}
	return models
}

func (r *planReader) item(c *candidate, rule string, guessed bool) Item {
	item := Item{
		Path: c.path, Line: c.Line, Title: c.Title(), Rule: rule, Guessed: guessed,
		key: c.Key, units: c.Units, fields: r.fields.Fields(c.Units),
	}
	if c.Kind == markdown.Row {
		item.Title = markdown.Join(c.Cells()[:min(len(c.Cells()), 2)], " ").Text
	}
	// A title such as "Health check" only looks like a label.
	if labels := r.fields.Labels(c.Unit); len(labels) > 0 && labels[0].Known && !labels[0].Colon {
		item.fields = item.fields[1:]
	}
	var labels []string
	for _, field := range item.fields {
		labels = append(labels, field.Label)
	}
	item.MayBeSeveral = len(labels) > distinct(labels)+1
	return item
}
