package prose

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// Read returns the sentences of some markdown. An item or a row is read under
// what introduces its list or table, so "Missing:" speaks of every entry.
func Read(units []*markdown.Unit) []Sentence {
	var all []Sentence
	// leads holds the sentence that introduces the entries at each level of nesting.
	var leads []Sentence
	for _, unit := range units {
		if unit.Kind == markdown.Code {
			all = append(all, codeLines(unit)...)
			continue
		}
		sentences := cut(unit.Words(), unit.Line, unit)
		if len(sentences) == 0 {
			continue
		}
		depth := min(nesting(unit), len(leads))
		switch {
		case depth > 0:
			sentences[0] = sentences[0].under(leads[depth-1])
		case len(all) == 0 || unit.Kind == markdown.Heading:
		case all[len(all)-1].Unit.Kind == markdown.Heading:
			sentences[0] = sentences[0].under(all[len(all)-1])
		default:
			sentences[0] = sentences[0].after(all[len(all)-1])
		}
		all = append(all, sentences...)
		leads = append(leads[:depth], all[len(all)-1])
	}
	return all
}

func nesting(unit *markdown.Unit) (depth int) {
	for ; unit != nil && unit.Kind != markdown.Heading; unit = unit.Parent {
		if unit.Kind == markdown.Item || unit.Kind == markdown.Row {
			depth++
		}
	}
	return depth
}

func codeLines(unit *markdown.Unit) []Sentence {
	var lines []Sentence
	for i, text := range strings.Split(unit.Source, "\n") {
		if sentences := cut(markdown.Words{Text: text}, unit.Line+i, unit); len(sentences) > 0 {
			sentences[0].Code, sentences[0].Text = true, strings.TrimSpace(text)
			lines = append(lines, sentences[0])
		}
	}
	return lines
}

// Plain returns the sentences of a text that is not markdown.
func Plain(text string, line int) []Sentence {
	return cut(markdown.Words{Text: text}, line, &markdown.Unit{Line: line})
}

// shortestEcho is the fewest words that are taken for a repeat, and not for chance.
const shortestEcho = 4

// Without takes each sentence of a prompt out of the sentences that repeat it.
func Without(sentences []Sentence, prompt string) []Sentence {
	sentences = slices.Clone(sentences)
	for _, told := range Plain(prompt, 1) {
		if echo := told.words[told.own : len(told.words)-1]; len(echo) >= shortestEcho {
			for i := range sentences {
				sentences[i] = sentences[i].without(echo)
			}
		}
	}
	return slices.DeleteFunc(sentences, func(s Sentence) bool { return len(s.Words()) == 0 })
}

// without leaves a pronoun in place of the echo, unless nothing else is left.
func (s Sentence) without(echo []word) Sentence {
	for at := s.own; at+len(echo) <= len(s.words); at++ {
		if !slices.EqualFunc(s.words[at:at+len(echo)], echo, func(a, b word) bool { return a.text == b.text }) {
			continue
		}
		var pronoun []word
		if len(s.words)-s.own > len(echo)+1 {
			pronoun = []word{{text: "that", from: s.words[at].from, to: s.words[at].to}}
		}
		s.words = slices.Concat(s.words[:at], pronoun, s.words[at+len(echo):])
	}
	return s
}
