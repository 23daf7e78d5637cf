package finding

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/record"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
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

const digits = "0123456789"

var (
	separator = regexp.MustCompile(`[\[\]():|·,;—–]|\.(?: |$)| [-/] `)
	// alert is the mark of a call-out box, such as "[!NOTE]", and no severity.
	alert = regexp.MustCompile(`^\[![A-Za-z]+\]`)
	// counted is "2 high".
	counted  = regexp.MustCompile(`^\W*\d+ `)
	capitals = regexp.MustCompile(`^[^\pL\pN]*([A-Z]{3,})\b *(\pL*)`)
)

// inTitle reads the severity that a title sets off: "[HIGH] …", "… (medium)",
// "F1 — Low — …". A word in the run of the title, as in "High latency", is
// none. Marked is true when capitals, brackets or a key leave no doubt.
func (f Format) inTitle(unit *markdown.Unit) (severity Severity, marked bool) {
	const longest = 400
	words := unit.Words()
	title, _, _ := strings.Cut(words.Masked('0', markdown.Literal), "\n")
	if alert.MatchString(title) {
		return 0, false
	}
	title = title[:min(len(title), longest)]
	key, rest := record.CutKey(title)
	var candidates []string
	for _, span := range words.Slice(0, len(title)).Spans {
		// Emphasis in mid-sentence only stresses a word.
		atAnEnd := span.Start <= len(title)-len(rest)+len(" — ") || span.End == len(words.Text)
		if span.End <= len(title) && atAnEnd {
			candidates = append(candidates, words.Of(span))
		}
	}
	segments := slices.DeleteFunc(separator.Split(rest, -1), func(segment string) bool { return artifact.Plain(segment) == "" })
	standsOut := func(text string) bool {
		return text == strings.ToUpper(text) || strings.Contains(title, "("+text) || strings.Contains(title, "["+text)
	}
	for i, segment := range segments {
		if i < 2 || i == len(segments)-1 || standsOut(segment) {
			candidates = append(candidates, segment)
		}
	}
	// "HIGH findings have a follow-up" speaks of findings, and is none.
	if match := capitals.FindStringSubmatch(rest); match != nil && !slices.Contains(f.Fillers, match[2]) {
		candidates = append(candidates, match[1])
	}
	if key.Family != "" {
		candidates = append(candidates, key.Family, key.Family+key.Number)
	}
	for _, candidate := range candidates {
		if found := f.exactly(candidate); found > 0 && !counted.MatchString(candidate) {
			if !key.IsZero() || standsOut(candidate) {
				return found, true
			}
			severity = cmp.Or(severity, found)
		}
	}
	return severity, false
}
