// Package phrase matches the English of a step against a pattern.
package phrase

import (
	"encoding/hex"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/helix-bench/helix-bench/internal/format/printable"
)

// Sentence is a step's text in plain form: "should not be" has become "be", with Negated set.
type Sentence struct {
	Negated bool
	// Expects is true if it said "should", "can" or the like.
	Expects bool
	// words has each quoted value in hexadecimal, so that nothing in a value reads as wording.
	words string
}

var (
	denial = regexp.MustCompile(`(?i) (?:(?:should|must|will|can|does|do) (?:not|never|no longer)|` +
		`(?:should|must|wo|ca|does|do)n['’]t|cannot|never|no longer|(is|are|am)(?: not|n['’]t| no longer)) `)
	modal = regexp.MustCompile(`(?i) (?:should|must|will|can)(?: still| also| now)? `)
)

// Read takes a step's text, without its keyword.
func Read(text string) Sentence {
	words := MapQuoted(text, func(value, _ string) string { return `"` + hex.EncodeToString([]byte(value)) + `"` })
	words = " " + strings.TrimRight(printable.Squeeze(words), ".: ") + " "
	sentence := Sentence{Expects: modal.MatchString(words)}
	if at := denial.FindStringSubmatchIndex(words); at != nil {
		sentence.Negated = true
		words = words[:at[0]] + string(denial.ExpandString(nil, " $1 ", words, at)) + words[at[1]:]
	}
	sentence.words = printable.Squeeze(modal.ReplaceAllString(words, " "))
	return sentence
}

// MapQuoted replaces each quoted value of a text with what f makes of it and of
// its form as written. Quotes are "…", '…', `…` or “…”, and open at the start of a word.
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

// String writes the value as a step would have it.
func (v Value) String() string {
	if v.Quoted {
		return `"` + strings.ReplaceAll(v.Text, `"`, `\"`) + `"`
	}
	return v.Text
}
