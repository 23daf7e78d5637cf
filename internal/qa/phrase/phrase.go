// Package phrase matches the English of a step against a pattern.
package phrase

import (
	"encoding/hex"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/printable"
)

// Sentence is a step's text in plain form: "should not be" has become "be", with Negated set.
type Sentence struct {
	Negated bool
	// Expects is true if it said "should", "can" or the like.
	Expects bool
	// Lasts is true if it said "still", "stay" or "remain".
	Lasts bool
	// words has each quoted value in hexadecimal, so that nothing in a value reads as wording.
	words string
}

var (
	denial = lazy.MustCompile(`(?i) (?:(?:should|must|will|can|does|do) (?:not|never|no longer)|` +
		`(?:should|must|wo|ca|does|do)n['’]t|cannot|never|no longer|(is|are|am)(?: not|n['’]t| no longer)) `)
	modal  = lazy.MustCompile(`(?i) (?:should|must|will|can)(?: still| also| now)? `)
	filler = lazy.MustCompile(`(?i) (is|are|be) (?:still|now|also) | still | (?:again|anymore|any more) $`)
	// announcing is the colon or comma in: three todos: "A", "B" and "C".
	announcing = lazy.MustCompile(`(?i)( (?:todos|tasks|items|JSON|body|payload))[:,]( ")`)
	lasting    = lazy.MustCompile(`(?i) (?:still|stays?|remains?) `)
)

// Read takes a step's text, without its keyword.
func Read(text string) Sentence {
	words := " " + plain(text) + " "
	sentence := Sentence{Expects: modal.MatchString(words), Lasts: lasting.MatchString(words)}
	if at := denial.FindStringSubmatchIndex(words); at != nil {
		sentence.Negated = true
		words = words[:at[0]] + string(denial().ExpandString(nil, " $1 ", words, at)) + words[at[1]:]
	}
	sentence.words = printable.Squeeze(modal.ReplaceAllString(words, " "))
	return sentence
}

// WithoutFiller drops words such as "still" and "again". A project's own steps keep them, since they may tell two of its steps apart.
func (s Sentence) WithoutFiller() Sentence {
	s.words = printable.Squeeze(filler.ReplaceAllString(" "+s.words+" ", " $1 "))
	s.words = announcing.ReplaceAllString(s.words, "$1$2")
	return s
}

// plain is a step's text with its values masked, single spaces and no full stop.
func plain(text string) string { return strings.TrimRight(printable.Squeeze(mask(text)), ".: ") }

// Words are the sentence's words and values.
func (s Sentence) Words() (words []Value) {
	for word := range strings.FieldsSeq(s.words) {
		words = append(words, valueOf(word))
	}
	return words
}

// Wording is the sentence in lower case, after a space, with nothing legible of its quoted values.
func (s Sentence) Wording() string { return " " + strings.ToLower(s.words) }

// mark stands for the words that a {target} or {targets} slot takes. It is white space to Read, so no step can hold it.
const mark = "\u2003"

// Marked returns the sentence with a mark in the place of some of its words.
func (s Sentence) Marked(from, to int) Sentence {
	s.words = strings.Join(slices.Replace(strings.Fields(s.words), from, to, mark), " ")
	return s
}

// MapQuoted replaces each quoted value of a text with what f makes of it and of
// its form as written. Quotes are "…", '…', `…` or “…”, and open at the start of a word.
// A JSON object or list needs none.
func MapQuoted(text string, f func(value, written string) string) string {
	var out strings.Builder
	for previous := ' '; text != ""; {
		r, size := utf8.DecodeRuneInString(text)
		if value, length := quoted(text, unicode.IsSpace(previous)); length > 0 {
			out.WriteString(f(value, text[:length]))
			size = length
		} else {
			out.WriteRune(r)
		}
		previous, text = r, text[size:]
	}
	return out.String()
}

// quoted returns the value that text opens with, and its length as written, or 0.
func quoted(text string, startOfWord bool) (string, int) {
	if startOfWord && strings.ContainsAny(text[:1], "{[") {
		var whole json.RawMessage
		if json.NewDecoder(strings.NewReader(text)).Decode(&whole) == nil && endsWord(text[len(whole):]) {
			return string(whole), len(whole)
		}
	}
	for _, pair := range [][2]string{{`"`, `"`}, {"'", "'"}, {"`", "`"}, {"“", "”"}, {"‘", "’"}} {
		opening, closing := pair[0], pair[1]
		if !startOfWord || !strings.HasPrefix(text, opening) {
			continue
		}
		for i := len(opening); i < len(text); i++ {
			if strings.HasPrefix(text[i:], `\`+closing) {
				i++
			} else if rest, ok := strings.CutPrefix(text[i:], closing); ok && endsWord(rest) {
				return strings.ReplaceAll(text[len(opening):i], `\`+closing, closing), i + len(closing)
			}
		}
	}
	return "", 0
}

func endsWord(rest string) bool {
	next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(rest, ","))
	return strings.Trim(rest, ".:") == "" || unicode.IsSpace(next)
}

// Value is what fills a slot of a pattern.
type Value struct {
	Text   string
	Quoted bool
}

func valueOf(word string) Value {
	if data, err := hex.DecodeString(strings.Trim(word, `"`)); err == nil && strings.HasPrefix(word, `"`) {
		return Value{Text: string(data), Quoted: true}
	}
	return Value{Text: word}
}

var isLiteral = lazy.MustCompile(`^(?i:` + literal + `)$`)

// IsLiteral reports whether the value cannot be taken for a word.
func (v Value) IsLiteral() bool { return v.Quoted || isLiteral.MatchString(v.Text) }

// String writes the value as a step would have it.
func (v Value) String() string {
	if v.Quoted {
		return `"` + strings.ReplaceAll(v.Text, `"`, `\"`) + `"`
	}
	return v.Text
}

// Rest is the sentence that a {name:rest} slot took.
func Rest(value Value) Sentence { return Sentence{words: value.Text} }

// Split cuts a sentence at each "and" or comma outside quotes.
func (s Sentence) Split() (parts []Sentence) {
	for _, part := range regexp.MustCompile(`,? and |, `).Split(s.words, -1) {
		parts = append(parts, Sentence{words: part})
	}
	return parts
}
