package finding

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

// Level is one step of the scale of severity.
type Level struct {
	// Name is what evidence calls the level.
	Name string `yaml:"name"`
	// Words are the ways in which a review writes it.
	Words artifact.Phrases `yaml:"words"`
}

// Severity is a place on the scale, from 1 for the most severe. Zero is none.
type Severity int

// Name is the scale's name for a severity.
func (f Format) Name(s Severity) string {
	if s == 0 {
		return "of no severity"
	}
	return f.Scale[s-1].Name
}

// Severity finds a level by its name.
func (f Format) Severity(name string) Severity {
	return Severity(1 + slices.IndexFunc(f.Scale, func(level Level) bool { return level.Name == name }))
}

// exactly reads text that is a severity and nothing more, apart from words such as "severity" and a count.
func (f Format) exactly(text string) Severity {
	const longest = 60
	if len(text) > longest || alert.MatchString(text) {
		return 0
	}
	words := f.significantWords(text)
	if severity := f.level(strings.Join(words, " ")); severity > 0 || len(words) == 0 {
		return severity
	}
	// "Critical / blocking" and "low and notes" are as severe as their first word.
	if slices.ContainsFunc(words, func(word string) bool { return f.level(word) == 0 }) {
		return 0
	}
	return f.level(words[0])
}

func (f Format) significantWords(text string) []string {
	return slices.DeleteFunc(strings.Fields(artifact.Plain(text)), func(word string) bool {
		return slices.Contains(f.Fillers, word) || strings.Trim(word, digits) == ""
	})
}

func (f Format) level(phrase string) Severity {
	return Severity(1 + slices.IndexFunc(f.Scale, func(level Level) bool { return slices.Contains(level.Words, phrase) }))
}

// opening reads a value that begins with a severity, as a Severity field's does.
func (f Format) opening(value string) Severity {
	words := strings.Fields(artifact.Plain(value[:min(len(value), 100)]))
	first := func(n int) string { return strings.Join(words[:min(n, len(words))], " ") }
	return cmp.Or(f.level(first(2)), f.level(first(1)))
}

// soleLevel returns the one severity that a heading such as "New blocking findings" names.
func (f Format) soleLevel(heading string) Severity {
	words := slices.DeleteFunc(strings.Fields(heading), func(word string) bool { return f.level(word) == 0 })
	return f.level(strings.Join(words, " "))
}

// groupSeverity returns the severity of a title that says only that. "Finding 1: high" and "High: 2" head no group.
func (f Format) groupSeverity(unit *markdown.Unit) Severity {
	key, _ := record.CutKey(unit.Title())
	numbered := !key.IsZero() && f.exactly(key.Family+key.Number) == 0 && (unit.Level != 2 || !counted.MatchString(unit.Title()))
	if numbered || unit.Kind == markdown.Row || tally.MatchString(unit.Text()) {
		return 0
	}
	if unit.Kind == markdown.Heading {
		return cmp.Or(f.exactly(unit.Text()), f.exactly(artifact.HeadingKey(unit.Text())))
	}
	return f.exactly(unit.Text())
}

// severityOf reads an entry's own severity: under the plainest label, in its title, under another label, or on the line below its key.
func (r *reader) severityOf(e *outline.Entry) Severity {
	severity, _ := r.inTitle(e.Unit)
	for _, field := range r.fields.Fields(e.Own) {
		label, rated := artifact.HeadingKey(field.Label), r.opening(field.Value.Text)
		if rated > 0 && label == r.Labels[0] {
			return rated
		}
		if severity == 0 && r.Labels.Has(label) {
			severity = rated
		}
	}
	if severity == 0 && !e.Key.IsZero() && len(e.Units) > 1 && e.Units[1].Kind == markdown.Paragraph && !record.HasKey(e.Units[1]) {
		severity, _ = r.inTitle(e.Units[1])
	}
	return severity
}

const digits = "0123456789"

var (
	separator = lazy.MustCompile(`[\[\]():|·,;—–]|\.(?: |$)| [-/] `)
	// alert is the mark of a call-out box, such as "[!NOTE]", and no severity.
	alert = lazy.MustCompile(`^\[![A-Za-z]+\]`)
	// counted is "2 high", and tally "High: 2".
	counted  = lazy.MustCompile(`^\W*\d+\.? `)
	tally    = lazy.MustCompile(`: *\d+$`)
	capitals = lazy.MustCompile(`^[^\pL\pN]*([A-Z]{3,})\b *(\pL*)`)
)

// inTitle reads the severity that a title sets off: "[HIGH] …", "… (medium)",
// "F1 — Low — …". A word in the run of the title, as in "High latency", is
// none. Marked is true when capitals, brackets or a key leave no doubt.
func (f Format) inTitle(unit *markdown.Unit) (severity Severity, marked bool) {
	const longest = 400
	words := unit.Words()
	title := unit.Title()[:min(len(unit.Title()), longest)]
	key, rest := record.CutKey(title)
	parts := separator.Split(rest, -1)
	if unit.Kind == markdown.Row {
		key, rest, parts = record.KeyOf(unit), "", strings.Split(title, "|")
	}
	if words.OpensEmphatically() {
		parts = append(parts, words.Of(words.Spans[0]))
	}
	// "HIGH findings have a follow-up" speaks of findings, and is none.
	if match := capitals.FindStringSubmatch(rest); match != nil && !slices.Contains(f.Fillers, match[2]) {
		parts = append(parts, match[1])
	}
	for _, part := range append(parts, key.Family, key.Family+key.Number) {
		found := f.exactly(part)
		switch {
		case found == 0, counted.MatchString(part), alert.MatchString(title):
		case part == strings.ToUpper(part), strings.Contains(title, "("+part), strings.Contains(title, "["+part):
			return found, true
		default:
			severity = cmp.Or(severity, found)
		}
	}
	return severity, severity > 0 && !key.IsZero()
}
