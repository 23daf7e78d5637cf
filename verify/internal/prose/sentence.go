package prose

import (
	"path"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/markdown"
)

// These bound the cost of matching in a text without full stops, in words.
const (
	longestSentence = 200
	longestLead     = 50
)

// Sentence is a sentence of a text, or a line of one of its code blocks.
type Sentence struct {
	Line int
	// Text is as it was written.
	Text string
	Code bool
	// Unit is the block that it is in.
	Unit *markdown.Unit
	// words[:own] are what leads up to the sentence, and the rest are its own.
	words []word
	own   int
	// offset is where Text starts in its passage.
	offset int
}

// cut makes sentences of a passage that starts at a line. Each has the one
// before it in view, so that a phrase can follow a pronoun back.
func cut(passage markdown.Words, line int, unit *markdown.Unit) (sentences []Sentence) {
	words := closeLabel(mark(split(passage.Text), passage.Spans), passage)
	counted := 0
	for len(words) > 0 {
		own := slices.Clip(words[:sentenceLength(words)])
		words = words[len(own):]
		for len(own) > 0 && own[0].isMark() {
			own = own[1:]
		}
		if len(own) == 0 {
			continue
		}
		from, to := own[0].from, own[len(own)-1].to
		line += strings.Count(passage.Text[counted:from], "\n")
		counted = from
		if !own[len(own)-1].isMark() {
			own = append(own, word{text: ".", from: to, to: to})
		}
		sentence := Sentence{Line: line, Text: passage.Text[from:to], Unit: unit, words: own, offset: from}
		if len(sentences) > 0 {
			sentence = sentence.after(sentences[len(sentences)-1])
		}
		sentences = append(sentences, sentence)
	}
	return sentences
}

// mark flags the words that fill a span, and gives a link's first word its target.
func mark(words []word, spans []markdown.Span) []word {
	for _, span := range spans {
		i, found := slices.BinarySearchFunc(words, span.Start, func(w word, start int) int { return w.from - start })
		switch {
		case i == len(words):
		case span.Style == markdown.Link:
			words[i].link = span.Target
		case found && span.End-words[i].to <= 1:
			words[i].marked = true
		}
	}
	return words
}

// closeLabel puts a colon after a first line that is all emphasised, as it stands for a heading.
func closeLabel(words []word, passage markdown.Words) []word {
	for _, span := range passage.Spans {
		opensEmphasised := span.Style == markdown.Emphasis && span.Start == 0
		if !opensEmphasised || !strings.HasPrefix(strings.TrimLeft(passage.Text[span.End:], " \t"), "\n") {
			continue
		}
		if next := slices.IndexFunc(words, func(w word) bool { return w.from >= span.End }); next > 0 && !words[next-1].isMark() {
			return slices.Insert(words, next, word{text: ":", from: span.End, to: span.End})
		}
	}
	return words
}

func sentenceLength(words []word) int {
	for i, w := range words {
		abbreviated := i > 0 && slices.Contains([]string{"e.g", "i.e", "vs", "cf", "eg"}, words[i-1].text)
		if abbreviated && w.text == "." {
			words[i].text = ","
		}
		if words[i].endsSentence() || i+1 == longestSentence {
			return i + 1
		}
	}
	return len(words)
}

// after puts the sentence that comes before in view.
func (s Sentence) after(before Sentence) Sentence {
	lead := before.words[max(before.own, len(before.words)-longestLead):]
	s.words, s.own = slices.Concat(lead, s.words[s.own:]), len(lead)
	return s
}

// under is after for the heading or lead-in of a list, which reads as if it ended in a colon.
func (s Sentence) under(lead Sentence) Sentence {
	s = s.after(lead)
	s.words[s.own-1].text = ":"
	return s
}

// Words returns the sentence's own words, in lower case and without punctuation.
func (s Sentence) Words() (words []string) {
	for _, w := range s.words[s.own:] {
		if !w.isMark() {
			words = append(words, w.text)
		}
	}
	return words
}

// Mentions returns the sentence's words, and then the names of the files that it links to.
func (s Sentence) Mentions() []string {
	words := s.Words()
	for _, w := range s.words[s.own:] {
		if w.link != "" {
			target, _, _ := strings.Cut(w.link, "#")
			words = append(words, strings.ToLower(path.Base(target)))
		}
	}
	return words
}

// Asks reports whether the sentence ends in a question mark.
func (s Sentence) Asks() bool { return s.words[len(s.words)-1].text == "?" }

// Read returns the sentences of some markdown. An item or a row is read under
// what introduces its list or table, so "Missing:" speaks of every entry.
func Read(units []*markdown.Unit) (all []Sentence) {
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

func codeLines(unit *markdown.Unit) (lines []Sentence) {
	for i, text := range strings.Split(unit.Source, "\n") {
		if sentences := cut(markdown.Words{Text: text}, unit.Line+i, unit); len(sentences) > 0 {
			sentences[0].Code, sentences[0].Text, sentences[0].offset = true, text, 0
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
	return slices.DeleteFunc(sentences, func(s Sentence) bool { return slices.Equal(s.Words(), []string{"that"}) })
}

// without leaves a pronoun in place of the echo.
func (s Sentence) without(echo []word) Sentence {
	for at := s.own; at+len(echo) <= len(s.words); at++ {
		if slices.EqualFunc(s.words[at:at+len(echo)], echo, func(a, b word) bool { return a.text == b.text }) {
			pronoun := word{text: "that", from: s.words[at].from, to: s.words[at].to}
			s.words = slices.Concat(s.words[:at], []word{pronoun}, s.words[at+len(echo):])
		}
	}
	return s
}
