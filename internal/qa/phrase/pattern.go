package phrase

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/english"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
)

const (
	inQuotes = `"[0-9a-f]*"`
	// literal is a value that needs no quotes, since it cannot be taken for a
	// word: "should not be slow" must not compare anything with "slow".
	literal = inQuotes + `|-?\d+(?:\.\d+)?|true|false|null|/[^ "]*|#/[^ "]*|https?://[^ "]+|\$\{\w+\}`
	word    = inQuotes + `|[^ "]+`
	method  = `(?-i:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)`
	subject = `(?P<who>(?: [\pL\d'’-]+| ` + inQuotes + `){0,4}?)`
	// Numbers are the words for 0, 1 and so on.
	Numbers = "zero one two three four five six seven eight nine ten eleven twelve"
	// Subject is the slot that holds whatever stood for "I".
	Subject = "who"
)

// slotKinds are the expressions for {name:kind}.
func slotKinds() map[string]string {
	return map[string]string{
		"": literal, "word": word, "method": method, "rest": ".+", "target": mark,
		"values": inQuotes + `(?:(?:,|,? and) ` + inQuotes + `)*`,
		"count":  `\d+|\$\{\w+\}|no|a single|` + strings.ReplaceAll(Numbers, " ", "|"),
		"nth":    `first|second|third|\w+th|last|\d+(?:st|nd|rd)`,
		"bound":  `at least|at most|(?:more|fewer|less) than`,
		"key":    `(?:arrow|page) \w+|\w+ arrow|space bar|` + word,
		"state":  `[a-z]+(?: [a-z]+){0,2}`,
	}
}

var token = lazy.MustCompile(`\{\w+(?::\w+)?\}|[()\[\]|]|[^\s()\[\]|]+`)

// Pattern is the wording of a step.
//
// It is made of words, (a|choice), [optional words] and slots. {name} takes a
// quoted value, a number, a path or a URL; {name:word} also takes any one word;
// {name:method} takes an HTTP method; and {name:rest} takes the rest of the sentence.
// slotKinds has the others. {target} and {targets} take the mark of a Marked sentence.
// A word that ends in ~ is a verb, in any person.
// An "I" stands for any subject, and makes a verb of the next word.
type Pattern struct{ expression *regexp.Regexp }

// MustCompile reads a pattern of our own, and panics if it is faulty.
func MustCompile(pattern string) Pattern { return Pattern{regexp.MustCompile(expressionOf(pattern))} }

func expressionOf(pattern string) string {
	var out strings.Builder
	tokens := token.FindAllString(pattern, -1)
	for i, token := range tokens {
		opensClause := i == 0 || tokens[i-1] == "(" || tokens[i-1] == "|"
		if token != "I" || !opensClause || i+1 == len(tokens) {
			out.WriteString(translate(token))
			continue
		}
		out.WriteString(subject)
		if !strings.ContainsAny(tokens[i+1], "([{~") {
			tokens[i+1] += "~"
		}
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
		if kind == "" && strings.HasPrefix(name, "target") {
			kind = "target"
		}
		return fmt.Sprintf(" (?P<%s>%s)", name, slotKinds()[kind])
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
	return slices.DeleteFunc(slices.Clone(p.expression.SubexpNames()), func(name string) bool { return name == "" || name == Subject })
}

// Match returns the values of the slots that the sentence fills.
func (p Pattern) Match(sentence Sentence) (map[string]Value, bool) {
	match := p.expression.FindStringSubmatch(" " + sentence.words)
	if match == nil {
		return nil, false
	}
	values := map[string]Value{}
	for i, name := range p.expression.SubexpNames() {
		if name == Subject && !isSubject(match[i]) {
			return nil, false
		}
		if name != "" && match[i] != "" {
			values[name] = valueOf(match[i])
		}
	}
	return values, true
}

// isSubject refuses words that would change what the rest of the sentence means.
// A misspelt "not" or "should" would otherwise pass for part of somebody's name.
func isSubject(subject string) bool {
	const qualifiers = "only hardly barely rarely seldom to and or but if unless when may might could would did fail fails unable"
	words := strings.Fields(strings.ToLower(subject))
	// These would be lost from "the user right clicks", and "Ann types "x" then clicks".
	const manners = "double triple right middle left long shift ctrl first last"
	endsInManner := len(words) > 1 && slices.Contains(strings.Fields(manners), words[len(words)-1])
	if endsInManner || strings.Contains(subject, `" then`) {
		return false
	}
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
