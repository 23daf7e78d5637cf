// Package phrase matches the English of a step against a pattern.
package phrase

import (
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/helix-bench/helix-bench/internal/format/english"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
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

const (
	inQuotes = `"[0-9a-f]*"`
	// literal is a value that needs no quotes, since it cannot be taken for a
	// word: "should not be slow" must not compare anything with "slow".
	literal = inQuotes + `|-?\d+(?:\.\d+)?|true|false|null|/[^ "]*|https?://[^ "]+|\$\{\w+\}`
	word    = inQuotes + `|[^ "]+`
	method  = `(?-i:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)`
	subject = `(?P<who>(?: [\pL\d'’-]+| ` + inQuotes + `){0,4}?)`
)

var token = regexp.MustCompile(`\{\w+(?::\w+)?\}|[()\[\]|]|[^\s()\[\]|]+`)

// Pattern is the wording of a step.
//
// It is made of words, (a|choice), [optional words] and slots. {name} takes a
// quoted value, a number, a path or a URL; {name:word} also takes any one word;
// {name:method} takes an HTTP method; and {name:rest} takes the rest of the sentence.
// A word that ends in ~ is a verb, in any person.
// A leading "I" stands for any subject, and makes a verb of the next word.
type Pattern struct{ expression *regexp.Regexp }

// MustCompile reads a pattern of our own, and panics if it is faulty.
func MustCompile(pattern string) Pattern { return Pattern{regexp.MustCompile(expressionOf(pattern))} }

func expressionOf(pattern string) string {
	var out strings.Builder
	tokens := token.FindAllString(pattern, -1)
	if len(tokens) > 1 && tokens[0] == "I" {
		out.WriteString(subject)
		tokens = tokens[1:]
		if !strings.ContainsAny(tokens[0], "([{~") {
			tokens[0] += "~"
		}
	}
	for _, token := range tokens {
		out.WriteString(translate(token))
	}
	return `(?i)^(?:` + out.String() + `)$`
}

// translate turns a token into a regular expression. Every word and slot takes the space before it.
func translate(token string) string {
	switch token {
	case "(", "[":
		return "(?:"
	case ")", "|":
		return token
	case "]":
		return ")?"
	}
	if strings.HasPrefix(token, "{") && strings.HasSuffix(token, "}") {
		name, kind, _ := strings.Cut(token[1:len(token)-1], ":")
		return fmt.Sprintf(" (?P<%s>%s)", name, map[string]string{"": literal, "word": word, "method": method, "rest": ".+"}[kind])
	}
	verb, isVerb := strings.CutSuffix(token, "~")
	switch {
	case !isVerb:
		return " " + regexp.QuoteMeta(token)
	case slices.Contains([]string{"be", "am", "is", "are"}, verb):
		return " (?:be|am|is|are)"
	case verb == "have":
		return " (?:have|has)"
	}
	return " (?:" + regexp.QuoteMeta(verb) + "(?:e?s)?|" + regexp.QuoteMeta(strings.TrimSuffix(verb, "y")) + "ies)"
}

// Own compiles a pattern that a project wrote as it would write a step. Its
// slots take any word, and may stand in quotes. negated is true if it says "not".
func Own(text string) (pattern Pattern, negated bool, err error) {
	slot := regexp.MustCompile(`^\{(\w+)\}$`)
	sentence := Read(MapQuoted(text, func(value, written string) string {
		if slot.MatchString(value) {
			return value
		}
		return written
	}))
	pattern.expression, err = regexp.Compile(expressionOf(regexp.MustCompile(`\{(\w+)\}`).ReplaceAllString(sentence.words, "{$1:word}")))
	if err != nil {
		err = errors.New("its brackets do not pair up")
	}
	return pattern, sentence.Negated, err
}

// Slots names the pattern's slots.
func (p Pattern) Slots() []string {
	return slices.DeleteFunc(slices.Clone(p.expression.SubexpNames()), func(name string) bool { return name == "" || name == "who" })
}

// Match returns the values of the slots that the sentence fills.
func (p Pattern) Match(sentence Sentence) (map[string]Value, bool) {
	match := p.expression.FindStringSubmatch(" " + sentence.words)
	if match == nil {
		return nil, false
	}
	values := map[string]Value{}
	for i, name := range p.expression.SubexpNames() {
		if name == "who" && !isSubject(match[i]) {
			return nil, false
		}
		if name != "" && name != "who" && match[i] != "" {
			values[name] = valueOf(match[i])
		}
	}
	return values, true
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

// isSubject refuses words that would change what the rest of the sentence means.
// A misspelt "not" or "should" would otherwise pass for part of somebody's name.
func isSubject(subject string) bool {
	const qualifiers = "only hardly barely rarely seldom to and or but if unless when may might could would did fail fails unable"
	words := strings.Fields(strings.ToLower(subject))
	for i, word := range words {
		isPronoun := slices.Contains([]string{"i", "we", "you", "they", "he", "she", "it"}, word)
		switch {
		case english.IsNegation(word), slices.Contains(strings.Fields(qualifiers), word):
			return false
		case isPronoun && i+1 < len(words) && !slices.Contains([]string{"then", "also", "now", "still"}, words[i+1]):
			return false
		case i > 0 && isMistypedVerb(word):
			return false
		}
	}
	return true
}

// isMistypedVerb reports whether a word may be a typo of "should" or of a negation. "bot" is a common subject, so it is not.
func isMistypedVerb(word string) bool {
	return slices.ContainsFunc([]string{"should", "shouldnt", "cannot", "doesnt", "not", "never"}, func(meant string) bool {
		return word != "bot" && gherkin.Resembles(word, meant)
	})
}
