package phrase

import (
	"encoding/hex"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/english"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

// maxClauses bounds the work on a sentence, which doubles with each conjunction.
const maxClauses = 5

// mask puts each quoted value in hexadecimal, and unmask writes it out again.
func mask(text string) string {
	return MapQuoted(text, func(value, _ string) string { return `"` + hex.EncodeToString([]byte(value)) + `"` })
}

func unmask(words string) string {
	return quotedValue.ReplaceAllStringFunc(words, func(word string) string { return valueOf(word).String() })
}

var (
	quotedValue = lazy.MustCompile(inQuotes)
	conjunction = lazy.MustCompile(`(?i),? (?:and then|and|but|then) |, `)
	valueList   = lazy.MustCompile(`(?i)(?: (?:both|either))? (` + inQuotes + `(?:, ` + inQuotes + `)*,?(?: (and|or|nor)|,) ` +
		inQuotes + `)`)
	butNot    = lazy.MustCompile(`(?i)^not (` + inQuotes + `)$`)
	lastModal = lazy.MustCompile(`(?i)^(.* )(should|must|will|can) `)
	ownVerb   = lazy.MustCompile(`(?i)^(should|must|will|can|does|do|is|are)(n['’]t)? `)
)

// Clauses lists the ways to read a step as two, one after the other. The second is given the subject that it leaves out.
func Clauses(text string) (readings [][2]string) {
	words := plain(text)
	cuts := conjunction.FindAllStringIndex(words, -1)
	if len(cuts) > maxClauses {
		return nil
	}
	for _, cut := range cuts {
		first := words[:cut[0]]
		for _, second := range completions(first, words[cut[1]:]) {
			readings = append(readings, [2]string{unmask(first), unmask(second)})
		}
	}
	return readings
}

// completions are what a second clause may stand for. After a "not" it has to be whole, since the "not" may reach it too.
func completions(first, second string) []string {
	values := quotedValue.FindAllString(first, -1)
	opening := lastModal.FindStringSubmatch(first)
	denied := butNot.FindStringSubmatch(second)
	switch {
	case opening != nil && ownVerb.MatchString(second):
		return []string{opening[1] + second}
	case denial.MatchString(" " + first + " "):
		if strings.HasPrefix(second, "I ") || modal.MatchString(second) {
			return []string{second}
		}
		return nil
	case denied != nil && opening != nil && len(values) == 1:
		return []string{opening[0] + "not " + strings.Replace(first[len(opening[0]):], values[0], denied[1], 1)}
	case opening != nil:
		if strings.HasPrefix(first[len(opening[0]):], "be ") {
			return []string{opening[0] + second, opening[0] + "be " + second, second}
		}
		return []string{opening[0] + second, second}
	case strings.Contains(second, " its ") && len(values) == 1:
		return []string{"I " + strings.Replace(second, " its ", " the ", 1) + " for " + values[0]}
	}
	return []string{second, "I " + second}
}

var lead = lazy.MustCompile(`(?i)^(?:I|we|they|the user) (?:(?:should|can) )?(?:see|check|verify|expect|notice)s? that `)

// WithoutLead drops an opening that only announces a check: I see that …
func WithoutLead(text string) (string, bool) {
	return lead.ReplaceAllString(text, ""), lead.MatchString(text)
}

// Each writes a step out once for each of a list of values in it: "A", "B" and "C", or after a "not", "A" or "B".
func Each(text string) (steps []string) {
	words := " " + plain(text)
	lists := valueList.FindAllStringSubmatchIndex(words, -1)
	if len(lists) != 1 {
		return nil
	}
	at := lists[0]
	isChoice := at[4] >= 0 && !strings.EqualFold(words[at[4]:at[5]], "and")
	if isChoice && !denial.MatchString(words[:at[0]]+" ") {
		return nil
	}
	for _, value := range quotedValue.FindAllString(words[at[2]:at[3]], -1) {
		steps = append(steps, strings.TrimSpace(unmask(words[:at[0]]+" "+value+words[at[1]:])))
	}
	return steps
}

// Values are the quoted values that a {name:values} slot took.
func Values(list Value) (texts []string) {
	if list.Quoted {
		return []string{list.Text}
	}
	for _, word := range quotedValue.FindAllString(list.Text, -1) {
		texts = append(texts, valueOf(word).Text)
	}
	return texts
}

// IsGrammar reports whether a word shapes a sentence, and so is no part of a name that has no quotes.
func IsGrammar(word string) bool {
	const grammar = `a an the this that these those it its my their his her our your some any each every both either other another same next
		previous only just also still again twice once times too very more less fewer most least than except without unless until while when
		if then and or but so because as at by for from in into inside on onto of off to with within beside before after above below under
		over near via is are be been was were has have had do does should must will can may might could would yet anymore now here there`
	word = strings.ToLower(word)
	isAdverb := strings.HasSuffix(word, "ly") && !slices.Contains([]string{"apply", "reply", "supply", "family", "july"}, word)
	return isAdverb || english.IsNegation(word) || slices.Contains(strings.Fields(grammar), word)
}

var (
	capitalised = lazy.MustCompile(`^\p{Lu}[\pL\d'’-]*$`)
	plainWord   = lazy.MustCompile(`^[\pL\d'’-]+$`)
)

// QuoteName puts quotes round the one name in a step that begins with a capital: I click Save draft.
// It is false unless the name clearly ends, with the step or before a word such as "into".
func QuoteName(text string) (string, bool) {
	words := strings.Fields(plain(text))
	start := 1 + slices.IndexFunc(words[min(1, len(words)):],
		func(word string) bool { return word != "I" && capitalised.MatchString(word) })
	if start == 0 {
		return "", false
	}
	end := start + 1
	for end < len(words) && plainWord.MatchString(words[end]) && !IsGrammar(words[end]) {
		end++
	}
	name := Value{Text: strings.Join(words[start:end], " "), Quoted: true}
	quoted := slices.Concat(words[:start], []string{mask(name.String())}, words[end:])
	return unmask(strings.Join(quoted, " ")), !IsGrammar(words[start])
}
