package prose

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// The most words that the two kinds of gap stand for.
const (
	nearGap = 8
	farGap  = 40
)

// alternatives gathers a choice. Most are single words, which one step tries all at once.
type alternatives struct {
	words  []string
	others []pattern
}

func (a *alternatives) pattern() pattern {
	if len(a.words) == 0 {
		return anyOf(a.others)
	}
	return anyOf(append(a.others, oneOf(a.words...)))
}

// isPlain reports whether a token stands for itself.
func isPlain(token string) bool {
	return token != "" && !strings.ContainsFunc(token, func(r rune) bool { return r < 'a' || r > 'z' }) && len(expand(token)) == 1
}

// phraseParser turns one phrase into a pattern. docs/replies.md gives the syntax.
type phraseParser struct {
	rest string
	list func(name string) (pattern, error)
}

// next cuts off a token at a space, a bracket or a bar. It gives "" past the end.
func (p *phraseParser) next() (token string) {
	rest := strings.TrimLeftFunc(p.rest, unicode.IsSpace)
	end := strings.IndexFunc(rest, func(r rune) bool { return strings.ContainsRune("|()[]", r) || unicode.IsSpace(r) })
	switch end {
	case -1:
		end = len(rest)
	case 0:
		end = 1
	}
	token, p.rest = rest[:end], rest[end:]
	return token
}

// choice reads alternatives up to the closing bracket, or to the end when that is "".
func (p *phraseParser) choice(options *alternatives, closing string) error {
	ends := func(token string) bool { return token == "|" || token == closing }
	for {
		token := p.next()
		ahead := *p
		switch {
		case ends(token):
			return errors.New("an alternative is empty")
		case isPlain(token) && ends(ahead.next()):
			options.words = append(options.words, token)
			token = p.next()
		default:
			var steps []pattern
			for ; !ends(token); token = p.next() {
				step, err := p.step(token)
				if err != nil {
					return err
				}
				steps = append(steps, step)
			}
			options.others = append(options.others, sequence(steps))
		}
		if token == closing {
			return nil
		}
	}
}

func (p *phraseParser) group(closing string) (pattern, error) {
	var options alternatives
	err := p.choice(&options, closing)
	return options.pattern(), err
}

func (p *phraseParser) step(token string) (pattern, error) {
	switch token {
	case "", ")", "]":
		return nil, errors.New("its brackets do not pair up")
	case "(":
		return p.group(")")
	case "[":
		inner, err := p.group("]")
		return optional(inner), err
	case "...":
		return gap(nearGap, word.endsClause), nil
	case "~":
		return gap(farGap, word.endsSentence), nil
	case "^":
		return opening, nil
	case "_":
		return one(func(w word) bool { return !w.isMark() }), nil
	}
	last := len(token) - 1
	switch {
	case last < 2:
	case token[0] == '`' && token[last] == '`':
		step, err := p.step(token[1:last])
		return markedOnly(step), err
	case token[0] == '<' && token[last] == '>':
		return p.list(token[1:last])
	}
	return literal(token)
}

// literal reads a word just as a text's words are read, so that case and contractions do not matter.
func literal(token string) (pattern, error) {
	if isPlain(token) {
		return oneOf(token), nil
	}
	if stem, ok := strings.CutSuffix(strings.ToLower(token), "*"); ok && stem != "" {
		return one(func(w word) bool { return strings.HasPrefix(w.text, stem) }), nil
	}
	if ending, ok := strings.CutPrefix(strings.ToLower(token), "*"); ok && ending != "" {
		return one(func(w word) bool { return strings.HasSuffix(w.text, ending) }), nil
	}
	var steps []pattern
	for _, part := range split(token) {
		steps = append(steps, oneOf(part.text))
	}
	if len(steps) == 0 || strings.ContainsAny(token, "<>`") {
		return nil, fmt.Errorf("%q is no word", token)
	}
	return sequence(steps), nil
}

type scan struct {
	words  []word
	blanks map[string]pattern
}

// pattern gives every place at which a match that starts at words[at] can end.
type pattern func(in *scan, at int, ends []int) []int

func one(fits func(word) bool) pattern {
	return func(in *scan, at int, ends []int) []int {
		if at < len(in.words) && fits(in.words[at]) {
			return append(ends, at+1)
		}
		return ends
	}
}

// oneOf is one for a word that is spelt out, which is by far the most common step.
func oneOf(texts ...string) pattern {
	return func(in *scan, at int, ends []int) []int {
		if at < len(in.words) && slices.Contains(texts, in.words[at].text) {
			return append(ends, at+1)
		}
		return ends
	}
}

func blank(name string) pattern {
	return func(in *scan, at int, ends []int) []int {
		if filling, filled := in.blanks[name]; filled {
			return filling(in, at, ends)
		}
		return ends
	}
}

func opening(in *scan, at int, ends []int) []int {
	if at == 0 || in.words[at-1].isMark() {
		return append(ends, at)
	}
	return ends
}

func gap(most int, stops func(word) bool) pattern {
	return func(in *scan, at int, ends []int) []int {
		ends = append(ends, at)
		for i := at; i < min(at+most, len(in.words)) && !stops(in.words[i]); i++ {
			ends = append(ends, i+1)
		}
		return ends
	}
}

func markedOnly(inner pattern) pattern {
	return func(in *scan, at int, ends []int) []int {
		if at < len(in.words) && in.words[at].marked {
			return inner(in, at, ends)
		}
		return ends
	}
}

func anyOf(options []pattern) pattern {
	if len(options) == 1 {
		return options[0]
	}
	return func(in *scan, at int, ends []int) []int {
		for _, option := range options {
			ends = option(in, at, ends)
		}
		return ends
	}
}

// sequence keeps each step's ends as a set, so that gaps in a row cost no more than their sum.
func sequence(steps []pattern) pattern {
	if len(steps) == 1 {
		return steps[0]
	}
	return func(in *scan, at int, ends []int) []int {
		base := len(ends)
		ends = steps[0](in, at, ends)
		for _, step := range steps[1:] {
			top := len(ends)
			if top == base {
				break
			}
			for i := base; i < top; i++ {
				ends = step(in, ends[i], ends)
			}
			slices.Sort(ends[top:])
			ends = append(ends[:base], slices.Compact(ends[top:])...)
		}
		return ends
	}
}

func optional(inner pattern) pattern {
	return func(in *scan, at int, ends []int) []int { return inner(in, at, append(ends, at)) }
}
