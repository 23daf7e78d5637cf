package artifact

import (
	"iter"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

var (
	// serial is the "ADR-001" of "ADR-001-use-a-queue".
	serial = lazy.MustCompile(`^\pL+(?:-\pL+)?-\d+`)
	// spacedSerial is "ADR 001".
	spacedSerial = lazy.MustCompile(`^[A-Z]{2,5} \d{3,4}\b`)
)

// tokens yields each word, id and path of a text, after its offset.
func tokens(text string) iter.Seq2[int, string] {
	const joiners = "_./-"
	ends := func(r rune) bool { return !isWordRune(r) && !strings.ContainsRune(joiners, r) && !unicode.IsMark(r) }
	return func(yield func(int, string) bool) {
		for at := 0; ; {
			start := strings.IndexFunc(text[at:], isWordRune)
			if start < 0 {
				return
			}
			token := text[at+start:]
			if end := strings.IndexFunc(token, ends); end >= 0 {
				if end+1 < len(token) && token[end+1] >= '0' && token[end+1] <= '9' {
					end = max(end, len(spacedSerial.FindString(token[:min(len(token), end+6)])))
				}
				token = token[:end]
			}
			if !yield(at+start, strings.TrimRight(token, joiners)) {
				return
			}
			at += start + len(token)
		}
	}
}

func hasToken(text string, fits func(token string) bool) bool {
	for _, token := range tokens(text) {
		if fits(token) {
			return true
		}
	}
	return false
}

// ReplaceTokens rewrites each word, id and path of a text.
func ReplaceTokens(text string, replace func(token string) string) string {
	var out strings.Builder
	at := 0
	for start, token := range tokens(text) {
		out.WriteString(text[at:start])
		out.WriteString(replace(token))
		at = start + len(token)
	}
	return out.String() + text[at:]
}

// HasSerial reports whether a token opens like "ADR-001".
func HasSerial(token string) bool { return serial.MatchString(strings.ReplaceAll(token, " ", "-")) }

// Aliases returns the names of the document, in lower case: its id, its file's
// name with and without the extension, and that name cut short after its number.
func (d *Document) Aliases() []string {
	if d.aliases == nil {
		stem := strings.ToLower(d.Stem())
		d.aliases = []string{stem, stem + ".md", strings.ToLower(d.Name())}
		for i, r := range stem {
			if r == '-' && serial.MatchString(stem[:i]) {
				d.aliases = append(d.aliases, stem[:i])
			}
		}
	}
	return d.aliases
}

// aliasesIn returns the parts of a token that may be a document's alias.
func aliasesIn(token string) []string {
	token = strings.ToLower(strings.ReplaceAll(token, " ", "-"))
	if strings.HasSuffix(token, ".md") {
		return []string{path.Base(token)}
	}
	return strings.Split(token, "/")
}

// AliasesIn returns all that may be a document's alias in some words and the links among them.
func AliasesIn(words markdown.Words) []string {
	var aliases []string
	for _, token := range tokens(words.WithTargets()) {
		aliases = append(aliases, aliasesIn(token)...)
	}
	return aliases
}

// HasName reports whether a token is, or is a path that holds, one of the document's aliases.
func (d *Document) HasName(token string) bool {
	return slices.ContainsFunc(aliasesIn(token), func(name string) bool { return slices.Contains(d.Aliases(), name) })
}

// NamedIn reports whether some words, or the links among them, name the document.
func (d *Document) NamedIn(words markdown.Words) bool {
	text, id := words.WithTargets(), strings.ToLower(d.Name())
	lead, _, _ := strings.Cut(strings.ToLower(d.Stem()), "-")
	likely := func(text string) bool {
		text = strings.ToLower(text)
		return strings.Contains(text, lead) || strings.Contains(text, id)
	}
	return likely(text) && hasToken(text, func(token string) bool { return likely(token) && d.HasName(token) })
}

// Term is a thing that artifacts may name, such as a product, by its
// spellings. Each matches in any case, and within a longer word.
type Term []string

func (t Term) String() string { return t[0] }

// Is reports whether a token names the thing. The name of a document that merely has it in its slug does not.
func (t Term) Is(token string) bool {
	return t.within(token) && !strings.HasSuffix(token, ".md") && (!HasSerial(token) || t.within(serial.FindString(token)))
}

func (t Term) within(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(t, func(spelling string) bool { return strings.Contains(text, strings.ToLower(spelling)) })
}

// In reports whether a text names the thing.
func (t Term) In(text string) bool { return t.within(text) && hasToken(text, t.Is) }

// First returns the first of some units that names the thing, or nil.
func (t Term) First(units []*markdown.Unit) *markdown.Unit {
	for _, unit := range units {
		if t.within(unit.Source) && t.In(unit.Text()) {
			return unit
		}
	}
	return nil
}

// LineIn is the line on which a unit names the thing.
func (t Term) LineIn(unit *markdown.Unit) int {
	return unit.Line + max(0, slices.IndexFunc(strings.Split(unit.Text(), "\n"), t.In))
}
