package prose

import (
	"cmp"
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
	options := a.others
	if len(a.words) > 0 {
		options = append(options, oneOf(a.words...))
	}
	return func(words []word, at int, ends []int) []int {
		for _, option := range options {
			ends = option(words, at, ends)
		}
		return ends
	}
}

// isPlain reports whether a token stands for itself.
func isPlain(token string) bool {
	return token != "" && !strings.ContainsFunc(token, func(r rune) bool { return r < 'a' || r > 'z' }) && len(expand(token)) == 1
}

// phraseParser turns one phrase into a pattern. docs/replies.md gives the syntax.
type phraseParser struct {
	rest string
	list func(name string) (pattern, error)
	err  error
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

// refuse keeps the first error. What is parsed after it is never used.
func (p *phraseParser) refuse(err error) { p.err = cmp.Or(p.err, err) }

// choice reads alternatives up to the closing bracket, or to the end when that is "".
func (p *phraseParser) choice(options *alternatives, closing string) *alternatives {
	ends := func(token string) bool { return token == "|" || token == closing || p.err != nil }
	for {
		token := p.next()
		ahead := *p
		switch {
		case ends(token):
			p.refuse(errors.New("an alternative is empty"))
		case isPlain(token) && ends(ahead.next()):
			options.words = append(options.words, token)
			token = p.next()
		default:
			var steps []pattern
			for ; !ends(token); token = p.next() {
				steps = append(steps, p.step(token))
			}
			options.others = append(options.others, sequence(steps))
		}
		if token == closing || p.err != nil {
			return options
		}
	}
}

func (p *phraseParser) step(token string) pattern {
	last := len(token) - 1
	switch {
	case token == "", token == ")", token == "]":
		p.refuse(errors.New("its brackets do not pair up"))
		return nothing
	case token == "(":
		return p.choice(&alternatives{}, ")").pattern()
	case token == "[":
		return p.choice(&alternatives{others: []pattern{nothing}}, "]").pattern()
	case token == "...":
		return gap(nearGap, word.endsClause)
	case token == "~":
		return gap(farGap, word.endsSentence)
	case token == "^":
		return opening
	case token == "_":
		return one(func(w *word) bool { return !w.isMark() })
	case last > 1 && token[0] == '`' && token[last] == '`':
		return markedOnly(p.step(token[1:last]))
	case last > 1 && token[0] == '<' && token[last] == '>':
		list, err := p.list(token[1:last])
		p.refuse(err)
		return list
	}
	return p.literal(token)
}

// literal reads a word just as a text's words are read, so that case and contractions do not matter.
func (p *phraseParser) literal(token string) pattern {
	if stem, ok := strings.CutSuffix(strings.ToLower(token), "*"); ok && stem != "" {
		return one(func(w *word) bool { return strings.HasPrefix(w.text, stem) })
	}
	if ending, ok := strings.CutPrefix(strings.ToLower(token), "*"); ok && ending != "" {
		return one(func(w *word) bool { return strings.HasSuffix(w.text, ending) })
	}
	var steps []pattern
	for _, part := range split(token) {
		steps = append(steps, oneOf(part.text))
	}
	if len(steps) == 0 || strings.ContainsAny(token, "<>`") {
		p.refuse(fmt.Errorf("%q is no word", token))
	}
	return sequence(steps)
}

// pattern gives every place at which a match that starts at words[at] can end.
type pattern func(words []word, at int, ends []int) []int

func one(fits func(*word) bool) pattern {
	return func(words []word, at int, ends []int) []int {
		if at < len(words) && fits(&words[at]) {
			return append(ends, at+1)
		}
		return ends
	}
}

func oneOf(texts ...string) pattern {
	return one(func(w *word) bool { return slices.Contains(texts, w.text) })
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

func nothing(_ []word, at int, ends []int) []int { return append(ends, at) }
