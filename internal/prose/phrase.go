package prose

import (
	"errors"
	"fmt"
	"strings"
)

// The most words that the two kinds of gap stand for.
const (
	nearGap = 8
	farGap  = 40
)

// tokenize cuts a phrase at spaces, brackets and bars.
func tokenize(phrase string) (tokens []string) {
	for field := range strings.FieldsSeq(phrase) {
		for field != "" {
			end := strings.IndexAny(field, "()[]|")
			if end < 0 {
				end = len(field)
			}
			tokens, field = append(tokens, field[:max(end, 1)]), field[max(end, 1):]
		}
	}
	return tokens
}

// alternatives gathers a choice. Most are single words, which one look-up tries all at once.
type alternatives struct {
	words  map[string]bool
	others []pattern
}

// addWord takes a token that stands for itself, and refuses any other.
func (a *alternatives) addWord(token string) bool {
	if token == "" || strings.ContainsFunc(token, func(r rune) bool { return r < 'a' || r > 'z' }) || len(expand(token)) > 1 {
		return false
	}
	if a.words == nil {
		words := map[string]bool{}
		a.words, a.others = words, append(a.others, one(func(w word) bool { return words[w.text] }))
	}
	a.words[token] = true
	return true
}

// phraseParser turns one phrase into a pattern. docs/replies.md gives the syntax.
type phraseParser struct {
	tokens []string
	list   func(name string) (pattern, error)
}

func parsePhrase(phrase string, list func(name string) (pattern, error)) (pattern, error) {
	parser := phraseParser{tokens: tokenize(phrase), list: list}
	parsed, err := parser.choice("")
	if err != nil {
		return nil, fmt.Errorf("the phrase %q: %w", phrase, err)
	}
	return parsed, nil
}

// choice reads alternatives up to the closing bracket, or to the end when that is "".
func (p *phraseParser) choice(closing string) (pattern, error) {
	var options alternatives
	for {
		ends := func(i int) bool { return p.peek(i) == "|" || p.peek(i) == closing }
		var steps []pattern
		switch {
		case ends(0):
			return nil, errors.New("an alternative is empty")
		case ends(1) && options.addWord(p.peek(0)):
			p.next()
		default:
			for !ends(0) {
				step, err := p.step(p.next())
				if err != nil {
					return nil, err
				}
				steps = append(steps, step)
			}
			options.others = append(options.others, sequence(steps))
		}
		if p.next() == closing {
			return anyOf(options.others), nil
		}
	}
}

// peek gives "" past the end.
func (p *phraseParser) peek(i int) string {
	if i < len(p.tokens) {
		return p.tokens[i]
	}
	return ""
}

func (p *phraseParser) next() string {
	token := p.peek(0)
	p.tokens = p.tokens[min(1, len(p.tokens)):]
	return token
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
