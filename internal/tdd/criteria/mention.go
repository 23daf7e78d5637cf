package criteria

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

var (
	// numbered matches AC3, AC-3, US-001-AC3, "criterion 3", and ranges such as AC1-AC3.
	numbered = regexp.MustCompile(`(?i)\b(?:AC|criterion)[-_ #]?(\d{1,4})(?:\s*(?:-|–|\.\.|to|through)\s*(?:[\w-]*AC[-_ ]?)(\d{1,4}))?\b`)
	// label matches the id with which a criterion opens.
	label = regexp.MustCompile(`^[A-Z][A-Z0-9._-]*\d\b`)
	camel = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
)

// Unmentioned returns the criteria that a plan names neither by id, nor by
// number, nor in most of their own words.
func Unmentioned(criteria, plan string) (missed []string) {
	items := Split(criteria)
	passages := passagesOf(plan)
	all := strings.Join(passages, "\n")
	cited, said := numbersIn(all), make([]wordSet, len(passages))
	for i, passage := range passages {
		said[i] = wordsOf(passage)
	}
	words, uses := make([]wordSet, len(items)), map[string]int{}
	for i, item := range items {
		words[i] = wordsOf(label.ReplaceAllString(item, ""))
		for word := range words[i] {
			uses[word]++
		}
	}
	for i, item := range items {
		paraphrased := slices.ContainsFunc(said, func(passage wordSet) bool { return passage.repeats(words[i], uses) })
		if !paraphrased && !named(item, i+1, all, cited) {
			missed = append(missed, item)
		}
	}
	return missed
}

// passagesOf returns what the reviewer reads, each item or line under its heading.
func passagesOf(plan string) (passages []string) {
	body, err := markdown.Parse(plan, 1)
	if err != nil {
		return lines(plan)
	}
	for _, unit := range body.Units {
		texts := lines(unit.Text())
		if unit.Kind == markdown.Item {
			texts = []string{whole(unit)}
		}
		passages = append(passages, texts...)
	}
	return passages
}

func numbersIn(text string) (ranges [][2]int) {
	for _, match := range numbered.FindAllStringSubmatch(text, -1) {
		from, _ := strconv.Atoi(match[1])
		to, _ := strconv.Atoi(match[2])
		ranges = append(ranges, [2]int{from, max(from, to)})
	}
	return ranges
}

// named looks for a criterion's own id. One without any goes by its place.
func named(item string, number int, plan string, cited [][2]int) bool {
	id := label.FindString(item)
	if own := numbersIn(id); len(own) > 0 {
		number = own[0][0]
	} else if id != "" && regexp.MustCompile(`(?i)\b`+regexp.QuoteMeta(id)+`\b`).MatchString(plan) {
		return true
	}
	return slices.ContainsFunc(cited, func(span [2]int) bool { return span[0] <= number && number <= span[1] })
}

type wordSet map[string]bool

// repeats reports whether a passage has half of a criterion's words, and half
// of those that set it apart from the other criteria.
func (passage wordSet) repeats(criterion wordSet, uses map[string]int) bool {
	var found, own, ownFound int
	for word := range criterion {
		if uses[word] == 1 {
			own++
		}
		if passage[word] {
			found++
		}
		if passage[word] && uses[word] == 1 {
			ownFound++
		}
	}
	return found > 0 && found >= min(2, len(criterion)) && 2*found >= len(criterion) && 2*ownFound >= own
}

const filler = " a an and are as at be but by can for from given has have i if in into is it its must of on or scenario" +
	" shall should so test tests that the their then there they this to was we when which will with "

// wordsOf returns the stems of the words that carry a text's meaning. Scripts
// that are written without spaces count a word for each character.
func wordsOf(text string) wordSet {
	words := wordSet{}
	text = strings.ToLower(camel.ReplaceAllString(text, "$1 $2"))
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool {
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) {
			words[string(r)] = true
			return true
		}
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}) {
		if !strings.Contains(filler, " "+word+" ") {
			words[stem(word)] = true
		}
	}
	return words
}

func stem(word string) string {
	for _, ending := range []string{"s", "ing", "ed", "ion", "e", "i", "y"} {
		if short, ok := strings.CutSuffix(word, ending); ok && len(short) >= 3 {
			word = short
		}
	}
	return word
}
