package artifact

import (
	"slices"
	"strings"
	"unicode"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
)

// sectionLevel is the level at which an artifact's sections stand.
const sectionLevel = 2

var (
	numbering = lazy.MustCompile(`^(?:(?:§ ?|Section )?\d+(?:\.\d+)*(?:[.):]\s*|\s+)|(?:[IVX]+|[A-Z])[.)]\s+)`)
	subtitle  = lazy.MustCompile(`(?::| [—–-]|—) ?.*`)
	remark    = lazy.MustCompile(`\s*(?:\([^()]*\)|\[[^\[\]]*\]|\{#[^{}]*\}|（[^（）]*）)$`)
)

// Section is a heading that stands for an expected name. Its content is the heading's Body.
type Section struct {
	*markdown.Unit
	// Form names how the heading departs from "## Name", and is empty when it does not.
	Form string
}

// Section finds the heading for a name, or for one of its synonyms in the
// document's type. The exact form wins over other forms, and level 2 over level 3.
func (d *Document) Section(name string) (Section, bool) {
	keys := []string{HeadingKey(name)}
	if d.Type != nil {
		for _, synonym := range d.Type.Synonyms[name] {
			keys = append(keys, HeadingKey(synonym))
		}
	}
	var best Section
	for i, heading := range d.Headings() {
		atLevel := heading.Level == sectionLevel || heading.Level == sectionLevel+1
		if !atLevel || !slices.Contains(keys, d.keys[i]) {
			continue
		}
		found := Section{Unit: heading, Form: headingForm(heading, name)}
		if found.Form == "" {
			return found, true
		}
		if best.Unit == nil || found.Level < best.Level {
			best = found
		}
	}
	return best, best.Unit != nil
}

// Topic is Section that also takes a heading with a subtitle, such as "Decision: use a queue".
func (d *Document) Topic(name string) (Section, bool) {
	if section, ok := d.Section(name); ok {
		return section, true
	}
	want := HeadingKey(name)
	for i, heading := range d.Headings() {
		if heading.Level >= sectionLevel && strings.HasPrefix(d.keys[i], want+" ") &&
			HeadingKey(subtitle.ReplaceAllString(heading.Text(), "")) == want {
			return Section{Unit: heading, Form: "with a subtitle"}, true
		}
	}
	return Section{}, false
}

// Headings returns the document's headings, in order. The caller must not change the slice.
func (d *Document) Headings() []*markdown.Unit {
	if d.headings == nil {
		for _, unit := range d.Units() {
			if unit.Kind == markdown.Heading {
				d.headings = append(d.headings, unit)
				d.keys = append(d.keys, HeadingKey(unit.Text()))
			}
		}
	}
	return d.headings
}

// NearestHeading returns the heading most like a name that Section did not find, or nil.
func (d *Document) NearestHeading(name string) *markdown.Unit {
	// Comparing is slow, and a near miss is only a hint.
	const most = 500
	headings := d.Headings()
	want, keys := HeadingKey(name), d.keys[:min(len(headings), most)]
	i := slices.Index(keys, want)
	if i < 0 {
		i = slices.IndexFunc(keys, func(key string) bool { return strings.Contains(" "+key+" ", " "+want+" ") })
	}
	if i < 0 {
		if nearest, near := suggest.Nearest(want, keys); near {
			i = slices.Index(keys, nearest)
		}
	}
	if i < 0 {
		return nil
	}
	return headings[i]
}

// HeadingKey reduces a heading or label to its meaning: lower case, with "and"
// for "&", and without numbering, decoration, a closing colon or a bracketed remark.
func HeadingKey(text string) string {
	const longest = 300
	text = printable.Squeeze(text[:min(len(text), longest)])
	text = strings.TrimLeftFunc(text, isDecoration)
	if strings.ContainsAny(text, "0123456789.)") { // every numbering has one, and most headings none
		text = numbering.ReplaceAllString(text, "")
	}
	text = strings.TrimRight(text, ":： ")
	if strings.ContainsAny(text, "([{（") {
		if bare := remark.ReplaceAllString(text, ""); bare != "" {
			text = bare
		}
	}
	return Plain(text)
}

func isWordRune(r rune) bool   { return unicode.IsLetter(r) || unicode.IsNumber(r) }
func isDecoration(r rune) bool { return !isWordRune(r) && r != '§' && r != '[' && r != '(' }

// headingForm names the ways in which a heading differs from "## name".
func headingForm(heading *markdown.Unit, name string) string {
	var forms []string
	note := func(differs bool, form string) {
		if differs {
			forms = append(forms, form)
		}
	}
	text := printable.Squeeze(heading.Text())
	note(heading.Level > sectionLevel, "one level deeper")
	note(heading.Underlined, "underlined")
	note(len(heading.Words().Spans) > 0, "with emphasis")
	if text != name {
		before := len(forms)
		note(numbering.MatchString(text), "numbered")
		note(strings.Contains(text, "&") != strings.Contains(name, "&"), `with "&" for "and"`)
		note(strings.HasSuffix(text, ":"), "with a closing colon")
		note(remark.MatchString(text), "with a bracketed remark")
		note(!strings.Contains(text, name) && strings.Contains(strings.ToLower(text), strings.ToLower(name)), "in other case")
		note(len(forms) == before, "worded otherwise")
	}
	return strings.Join(forms, ", ")
}

// Written shows a heading as its author wrote it.
func Written(heading *markdown.Unit) string {
	return strings.Repeat("#", heading.Level) + " " + heading.Source
}

// IsEmpty reports whether a section says nothing: it holds at most subheadings,
// table headers, bare labels, and words such as "TBD".
func (s Section) IsEmpty() bool {
	return !slices.ContainsFunc(s.Body, func(unit *markdown.Unit) bool {
		switch unit.Kind {
		case markdown.Heading, markdown.Table:
			return false
		case markdown.Row:
			return unit.AnyCell(func(text string) bool { return !IsBlank(text) })
		}
		for line := range strings.Lines(unit.Text()) {
			if _, value, labelled := strings.Cut(line, ":"); !IsBlank(line) && (!labelled || !IsBlank(value)) {
				return true
			}
		}
		return false
	})
}
