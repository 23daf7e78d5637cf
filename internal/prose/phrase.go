package prose

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The most words that the two kinds of gap stand for.
const (
	nearGap = 8
	farGap  = 40
)

// pattern gives every place at which a match that starts at words[at] can end.
type pattern func(words []word, at int, ends []int) []int

var phraseToken = regexp.MustCompile(`[()\[\]|]|[^\s()\[\]|]+`)

// phraseParser turns one phrase into a pattern. docs/replies.md gives the syntax.
type phraseParser struct {
	tokens []string
	list   func(name string) (pattern, error)
}

func parsePhrase(phrase string, list func(name string) (pattern, error)) (pattern, error) {
	parser := phraseParser{tokens: phraseToken.FindAllString(phrase, -1), list: list}
	parsed, err := parser.choice("")
	if err != nil {
		return nil, fmt.Errorf("the phrase %q: %w", phrase, err)
	}
	return parsed, nil
}

// choice reads alternatives up to the closing bracket, or to the end when that is "".
func (p *phraseParser) choice(closing string) (pattern, error) {
	var options, steps []pattern
	for {
		token := ""
		if len(p.tokens) > 0 {
			token, p.tokens = p.tokens[0], p.tokens[1:]
		}
		switch {
		case token != "|" && token != closing:
			step, err := p.step(token)
			if err != nil {
				return nil, err
			}
			steps = append(steps, step)
			continue
		case len(steps) == 0:
			return nil, errors.New("an alternative is empty")
		}
		if options, steps = append(options, sequence(steps)), nil; token == closing {
			return anyOf(options), nil
		}
	}
}

func (p *phraseParser) step(token string) (pattern, error) {
	switch token {
	case "", ")", "]":
		return nil, errors.New("its brackets do not pair up")
	case "(":
		return p.choice(")")
	case "[":
		inner, err := p.choice("]")
		return anyOf([]pattern{gap(0, nil), inner}), err
	case "...":
		return gap(nearGap, word.turns), nil
	case "~":
		return gap(farGap, word.ends), nil
	case "^":
		return opening, nil
	case "_":
		return one(func(w word) bool { return !w.isMark() }), nil
	}
	if inner, ok := within(token, "`", "`"); ok {
		step, err := p.step(inner)
		return markedOnly(step), err
	}
	if name, ok := within(token, "<", ">"); ok {
		return p.list(name)
	}
	return literal(token)
}

func within(token, left, right string) (string, bool) {
	if len(token) < 3 || !strings.HasPrefix(token, left) || !strings.HasSuffix(token, right) {
		return "", false
	}
	return token[1 : len(token)-1], true
}

// literal reads a word just as a text's words are read, so that case and contractions do not matter.
func literal(token string) (pattern, error) {
	if stem, ok := strings.CutSuffix(strings.ToLower(token), "*"); ok && stem != "" {
		return one(func(w word) bool { return strings.HasPrefix(w.text, stem) }), nil
	}
	if ending, ok := strings.CutPrefix(strings.ToLower(token), "*"); ok && ending != "" {
		return one(func(w word) bool { return strings.HasSuffix(w.text, ending) }), nil
	}
	var steps []pattern
	for _, part := range split(token) {
		steps = append(steps, func(words []word, at int, ends []int) []int {
			if at < len(words) && words[at].text == part.text {
				return append(ends, at+1)
			}
			return ends
		})
	}
	if len(steps) == 0 || strings.ContainsAny(token, "<>`") {
		return nil, fmt.Errorf("%q is no word", token)
	}
	return sequence(steps), nil
}

func one(fits func(word) bool) pattern {
	return func(words []word, at int, ends []int) []int {
		if at < len(words) && fits(words[at]) {
			return append(ends, at+1)
		}
		return ends
	}
}

func opening(words []word, at int, ends []int) []int {
	if at == 0 || words[at-1].isMark() {
		return append(ends, at)
	}
	return ends
}

func gap(most int, stops func(word) bool) pattern {
	return func(words []word, at int, ends []int) []int {
		ends = append(ends, at)
		for i := at; i < min(at+most, len(words)) && !stops(words[i]); i++ {
			ends = append(ends, i+1)
		}
		return ends
	}
}

func markedOnly(inner pattern) pattern {
	return func(words []word, at int, ends []int) []int {
		if at < len(words) && words[at].marked {
			return inner(words, at, ends)
		}
		return ends
	}
}

func anyOf(options []pattern) pattern {
	if len(options) == 1 {
		return options[0]
	}
	return func(words []word, at int, ends []int) []int {
		for _, option := range options {
			ends = option(words, at, ends)
		}
		return ends
	}
}

// sequence keeps each step's ends as a set, so that gaps in a row cost no more than their sum.
func sequence(steps []pattern) pattern {
	if len(steps) == 1 {
		return steps[0]
	}
	return func(words []word, at int, ends []int) []int {
		base := len(ends)
		ends = steps[0](words, at, ends)
		for _, step := range steps[1:] {
			top := len(ends)
			if top == base {
				break
			}
			for i := base; i < top; i++ {
				ends = step(words, ends[i], ends)
			}
			slices.Sort(ends[top:])
			ends = append(ends[:base], slices.Compact(ends[top:])...)
		}
		return ends
	}
}
