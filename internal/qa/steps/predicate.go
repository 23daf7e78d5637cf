package steps

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/qa/phrase"
)

// test is a way to judge what was seen. It is worded to follow "to".
type test string

const (
	isEmpty  test = "be empty"
	exists   test = "exist"
	isJSON   test = "be JSON"
	equals   test = "be"
	contains test = "contain"
	matches  test = "match"
	starts   test = "start with"
	ends     test = "end with"
	above    test = "be greater than"
	below    test = "be less than"
	atLeast  test = "be at least"
	atMost   test = "be at most"
	reads    test = "read"
	isList   test = "be a JSON list"
	isObject test = "be a JSON object"
	isNumber test = "be a JSON number"
	isString test = "be a JSON string"
	isNone   test = "be an empty JSON list"
	isSome   test = "be a JSON list with entries"
	isBare   test = "be an empty JSON object"
	counts   test = "number"
	// holds is for a subject that gives its own verdict.
	holds test = "hold"
)

// countsLines is the example of the predicate that counts lines, whatever they hold.
const countsLines = "the output should have 3 lines"

type predicate struct {
	test             test
	pattern, example string
	compiled         phrase.Pattern
}

func predicates() (all []predicate) {
	const aList = "(be~|return~|contain~) (a|an) [JSON] (array|list)"
	add := func(t test, pattern, example string) {
		all = append(all, predicate{t, pattern, example, phrase.MustCompile(pattern)})
	}
	add(isEmpty, "((be~|stay~|remain~) (empty|blank|cleared)|return~ (no rows|nothing))", "the output should be empty")
	add(exists, "(exist~|be~ present)", `the file "out.txt" should not exist`)
	add(isJSON, "be~ [in|valid] JSON", "the response should be in JSON")
	add(isList, "be~ (a|an) [JSON] (array|list)", "the response should be a JSON array")
	add(isObject, "be~ (a|an) [JSON] object", "the response should be a JSON object")
	add(isSome, "be~ a non-empty [JSON] (array|list)", "the response should be a non-empty list")
	add(isBare, "be~ an empty [JSON] object", "the response should be an empty object")
	add(isNumber, "be~ (a number|numeric)", `the JSON node "id" should be a number`)
	add(isString, "be~ a string", `the JSON node "id" should be a string`)
	add(counts, "(have~|return~|contain~) [exactly] {value} (item~|element~|entry~|row~)", `the JSON node "tags" should have 3 items`)
	add(counts, "(have~|return~|contain~) [exactly] {value} line~", countsLines)
	add(counts, "([only] (have~|return~|contain~|show~|list~|display~|include~)|"+aList+" (of|with|containing))"+amount+
		" {counted:word} [in total]",
		"the response should be a list of at least two items")
	add(counts, "(have~ [a] (length|size) [of]|"+aList+" of length) {value:count}", `the JSON node "tags" should have length 3`)
	add(isNone, "(be~|return~) an empty [JSON] (array|list)", "the response should be an empty list")
	add(equals, "(be~ [equal to|exactly]|equal~|return~|contain~ exactly|(be~|stay~|remain~) (on|at)|stay~|remain~|change~ to|become~|"+
		"have~ [the] (value|text)) [[the number|the string] {value}]",
		`the output should be "done"`)
	add(reads, "(read~|say~) [{value}]", `the output should read "done"`)
	add(contains, "(contain~|include~|show~|display~|mention~) [the text] [{value}]", `the response should not contain "error"`)
	add(matches, "match~ [{value}]", `the output should match "^v[0-9]+"`)
	add(starts, "(start~|begin~) with [{value}]", `the output should start with "Usage"`)
	add(ends, "end~ with [{value}]", `the URL should end with "/done"`)
	add(above, "be~ (greater|more) than {value}", `the JSON node "total" should be greater than 0`)
	add(below, "be~ (less|fewer) than {value}", "the response status should be less than 400")
	add(atLeast, "be~ at least {value}", `the JSON node "total" should be at least 1`)
	add(atMost, "be~ at most {value}", `the JSON node "total" should be at most 9`)
	return all
}

// compares reports whether the test needs a value.
func (t test) compares() bool {
	return !slices.Contains([]test{"", isEmpty, exists, isJSON, isList, isObject, isNone, isSome, isBare, isNumber, isString, holds}, t)
}

// validate refuses a test that could not fail, or that cannot be made.
func (t test) validate(want phrase.Value) error {
	if variable.MatchString(want.Text) {
		return nil // it is validated again once the value is known
	}
	switch t {
	case contains, reads, starts, ends:
		if strings.TrimSpace(want.Text) == "" {
			return errors.New("an empty text is found in anything, so this checks nothing")
		}
	case matches:
		pattern, err := regexp.Compile(expression(want, false))
		if err == nil && pattern.MatchString("") && pattern.MatchString("\x00") {
			err = errors.New("this pattern matches anything, so it checks nothing")
		}
		return err
	case above, below, atLeast, atMost, counts:
		if number(want.Text) == nil {
			return fmt.Errorf("%s is not a number", want)
		}
	}
	return nil
}

// judge applies the test, without its negation. An error means that the test does not apply to what was seen.
func (c Call) judge(seen observation) (bool, error) {
	t, want, negated := c.test, c.values["value"], c.negated
	needsText := slices.Contains([]test{contains, reads, matches, starts, ends}, t) || t == isEmpty && seen.rows == nil
	if seen.null && needsText {
		return false, errors.New("a null is neither a text nor a list")
	}
	switch t {
	case exists, holds:
		return seen.holds, nil
	case isEmpty:
		return seen.size() == 0, nil
	case counts:
		if seen.json != nil && !seen.json.isComposite() {
			return false, errors.New("it is not a list")
		}
		return c.bound.allows(big.NewRat(int64(seen.size()), 1).Cmp(number(want.Text))), nil
	case isList, isObject, isNone, isSome, isBare, isNumber, isString:
		return seen.isOfType(t), nil
	case reads:
		return seen.reads(want, negated)
	case isJSON:
		return json.Valid([]byte(seen.text)), nil
	case above, below, atLeast, atMost:
		value := number(seen.text)
		if value == nil {
			return false, errors.New("it is not a number")
		}
		return t.allows(value.Cmp(number(want.Text))), nil
	case equals:
		return seen.equals(want), nil
	case contains:
		return seen.contains(want, negated)
	case matches:
		return regexp.MatchString("(?m)"+expression(want, negated), strings.TrimSuffix(seen.text, "\n"))
	}
	text := strings.TrimSpace(seen.text)
	if t == starts {
		return strings.HasPrefix(text, want.Text) && (negated || !seen.cutsNumber(text, len(want.Text))), nil
	}
	return strings.HasSuffix(text, want.Text) && (negated || !seen.cutsNumber(text, len(text)-len(want.Text))), nil
}

// allows takes the result of a comparison. With no bound, the numbers have to be equal.
func (t test) allows(order int) bool {
	return map[test]bool{"": order == 0, above: order > 0, below: order < 0, atLeast: order >= 0, atMost: order <= 0}[t]
}

// reads looks for a whole line. Like contains, it is strict in both directions.
func (s observation) reads(want phrase.Value, negated bool) (bool, error) {
	if negated {
		return s.contains(want, true)
	}
	return s.equals(want) || slices.Contains(strings.Split(s.text, "\n"), want.Text), nil
}

var slashed = lazy.MustCompile(`(?s)^/(.+)/([ims]*)$`)

// expression reads /slashes/ as delimiters. In quotes they may belong to a path, so unless
// the text is clearly no path, it takes the reading that is harder to pass.
func expression(want phrase.Value, negated bool) string {
	match := slashed.FindStringSubmatch(want.Text)
	if match == nil || want.Quoted && !negated && !strings.ContainsAny(match[1], `^$\[*+(|`) {
		return want.Text
	}
	return "(?" + match[2] + ":" + match[1] + ")"
}

var decimal = lazy.MustCompile(`^-?\d+(\.\d+)?([eE][-+]?\d{1,3})?$`)

// number reads a decimal exactly, or returns nil.
func number(text string) *big.Rat {
	text = strings.TrimSpace(text)
	if !decimal.MatchString(text) {
		return nil
	}
	value, _ := new(big.Rat).SetString(text)
	return value
}

func sameNumber(a, b string) bool {
	x, y := number(a), number(b)
	return x != nil && y != nil && x.Cmp(y) == 0
}

func (s observation) size() int {
	text := strings.TrimSpace(s.text)
	switch {
	case s.rows != nil:
		return *s.rows
	case s.json != nil && s.json.isComposite():
		return len(s.json.children())
	case text == "":
		return 0
	default:
		return strings.Count(text, "\n") + 1
	}
}

func (s observation) equals(want phrase.Value) bool {
	if s.json != nil {
		return s.json.equals(want)
	}
	same := func(text string) bool { return trimLines(text) == trimLines(want.Text) }
	sameValue := !want.Quoted && sameNumber(s.text, want.Text) || sameJSON(s.text, want.Text)
	return sameValue || same(s.text) || slices.ContainsFunc(s.aliases, same)
}

func trimLines(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	return strings.Join(lines, "\n")
}

// contains is strict in both directions. On "Serves 40", both `contain "Serves 4"` and its negation fail.
func (s observation) contains(want phrase.Value, negated bool) (bool, error) {
	if s.json != nil && s.json.isComposite() {
		return s.json.contains(want, negated)
	}
	text, part := s.text, want.Text
	if s.isProse {
		text, part = printable.Squeeze(text), printable.Squeeze(part)
	}
	if negated {
		return strings.Contains(text, part), nil
	}
	return s.hasWhole(text, part), nil
}

// hasWhole finds part where it does not cut a number in two, and is not the end of its own opposite.
func (s observation) hasWhole(text, part string) bool {
	for from := 0; ; from++ {
		at := strings.Index(text[from:], part)
		if at < 0 {
			return false
		}
		from += at
		isOpposite := startsLower.MatchString(part) && negatingPrefix.MatchString(text[max(0, from-5):from])
		if !isOpposite && !s.cutsNumber(text, from) && !s.cutsNumber(text, from+len(part)) {
			return true
		}
	}
}

var (
	// negatingPrefix is what sets "inactive" apart from "active", and "Unread" from "read".
	negatingPrefix = lazy.MustCompile(`(?i)(^|\PL)(un|in|im|il|ir|dis|de|non-?)$`)
	startsLower    = lazy.MustCompile(`^\p{Ll}`)

	afterComma  = lazy.MustCompile(`^,\d{2,3}(\D|$)`)
	zeroDecimal = lazy.MustCompile(`^,00(\D|$)`)
)

// cutsNumber also takes 1,500 and 15,99 for one number in text for people. Elsewhere they may be lists.
func (s observation) cutsNumber(text string, at int) bool {
	joins := func(i int) bool { return i > 0 && unicode.IsDigit(rune(text[i-1])) && afterComma.MatchString(text[i:]) }
	inside := s.isProse && at > 0 && at < len(text)
	atComma := inside && (joins(at-1) || joins(at) && !zeroDecimal.MatchString(text[at:]))
	return atComma || cutsNumber(text, at)
}

// cutsNumber reports whether a place in a text is among a number's digits, after
// its minus sign, or at its decimal point, unless only zeros follow that.
func cutsNumber(text string, at int) bool {
	digit := func(i int) bool { return i >= 0 && i < len(text) && unicode.IsDigit(rune(text[i])) }
	switch {
	case at == 0 || at == len(text):
		return false
	case digit(at - 1):
		rest := strings.TrimLeft(text[at+1:], "0")
		return digit(at) || text[at] == '.' && digit(len(text)-len(rest))
	}
	isSign := text[at-1] == '-' && (at == 1 || strings.ContainsRune(" \n:=(", rune(text[at-2])))
	return digit(at) && (isSign || text[at-1] == '.' && digit(at-2))
}

// validateNumber is for a subject that is always a number, and so would never be equal to a word.
func validateNumber(c Call) error {
	if c.test == equals {
		return counts.validate(c.values["value"])
	}
	return nil
}
