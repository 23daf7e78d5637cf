// Package testplan tells which acceptance criteria a test plan does not mention.
// It only compares words, so its answer is a hint for the reviewer and blocks nothing.
package testplan

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/helix-bench/helix-bench/internal/artifact/criterion"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

var (
	// citation matches AC3, AC-3, US-001-AC3, "criterion 3", and ranges such as AC1-AC3.
	citation  = lazy.MustCompile(`(?i)\b(?:AC|criterion)[-_ #]?(\d{1,4})(?:\s*(?:-|–|\.\.|to|through)\s*[\w-]*AC[-_ ]?(\d{1,4}))?\b`)
	leadingID = lazy.MustCompile(`^[A-Z][A-Z0-9._-]*\d\b`)
	camelCase = lazy.MustCompile(`(\p{Ll})(\p{Lu})`)
	unspaced  = lazy.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}]`)
)

// Unmentioned returns the criteria that a plan does not name by id, by number or in most of their words.
func Unmentioned(criteria, plan string) (missed []string) {
	passages := criterion.Passages(plan)
	plan = strings.Join(passages, "\n")
	cited := citedRanges(plan)
	var planWords, itemWords []wordSet
	for _, passage := range passages {
		planWords = append(planWords, wordsOf(passage))
	}
	items := criterion.Split(criteria)
	uses := map[string]int{}
	for i, item := range items {
		itemWords = append(itemWords, wordsOf(leadingID.ReplaceAllString(item, "")))
		for word := range itemWords[i] {
			uses[word]++
		}
	}
	for i, item := range items {
		paraphrased := slices.ContainsFunc(planWords, func(passage wordSet) bool { return passage.paraphrases(itemWords[i], uses) })
		if !paraphrased && !isCited(item, i+1, plan, cited) {
			missed = append(missed, item)
		}
	}
	return missed
}

type numberRange struct{ from, to int }

func citedRanges(text string) (ranges []numberRange) {
	for _, match := range citation.FindAllStringSubmatch(text, -1) {
		from, _ := strconv.Atoi(match[1])
		to, _ := strconv.Atoi(match[2])
		ranges = append(ranges, numberRange{from, max(from, to)})
	}
	return ranges
}

// isCited looks for a criterion's id or number. One without a number of its own goes by its position.
func isCited(item string, number int, plan string, cited []numberRange) bool {
	id := leadingID.FindString(item)
	if own := citedRanges(id); len(own) > 0 {
		number = own[0].from
	} else if id != "" && regexp.MustCompile(`(?i)\b`+regexp.QuoteMeta(id)+`\b`).MatchString(plan) {
		return true
	}
	return slices.ContainsFunc(cited, func(r numberRange) bool { return r.from <= number && number <= r.to })
}

type wordSet map[string]bool

// paraphrases reports whether a passage has half of a criterion's words, and half
// of those that no other criterion uses.
func (passage wordSet) paraphrases(words wordSet, uses map[string]int) bool {
	var found, unique, uniqueFound int
	for word := range words {
		if uses[word] == 1 {
			unique++
		}
		if passage[word] {
			found++
		}
		if passage[word] && uses[word] == 1 {
			uniqueFound++
		}
	}
	enough := found > 0 && found >= min(2, len(words))
	return enough && 2*found >= len(words) && 2*uniqueFound >= unique
}

const stopWords = " a an and are as at be but by can for from given has have i if in into is it its must of on or scenario" +
	" shall should so test tests that the their then there they this to was we when which will with "

// wordsOf returns the stems of the words that carry a text's meaning. In scripts
// that are written without spaces, each character is a word.
func wordsOf(text string) wordSet {
	words := wordSet{}
	text = unspaced.ReplaceAllString(camelCase.ReplaceAllString(text, "$1 $2"), " $0 ")
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), isSeparator) {
		if !strings.Contains(stopWords, " "+word+" ") {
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
