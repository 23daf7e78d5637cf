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
func cut(passage markdown.Words, line int, unit *markdown.Unit) []Sentence {
	var sentences []Sentence
	words := closeLabel(mark(split(passage.Text), passage.Spans), passage)
	counted := 0
	for len(words) > 0 {
		own := words[:sentenceLength(words)]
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
		sentence := Sentence{Line: line, Text: passage.Text[from:to], Unit: unit, words: closed(own), offset: from}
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

// closed gives a sentence a final mark if it has none.
func closed(words []word) []word {
	last := words[len(words)-1]
	if last.isMark() {
		return slices.Clip(words)
	}
	return append(slices.Clip(words), word{text: ".", from: last.to, to: last.to})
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
func (s Sentence) Words() []string {
	var words []string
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

func (s Sentence) lineOf(i int) int {
	at := s.words[max(i, s.own)].from - s.offset
	return s.Line + strings.Count(s.Text[:min(at, len(s.Text))], "\n")
}
