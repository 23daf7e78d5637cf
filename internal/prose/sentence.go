package prose

import (
	"slices"
	"strings"
)

// longestSentence bounds the cost of matching in a text without full stops, in words.
const longestSentence = 200

// Sentence is a sentence of a text, or a line of one of its code blocks.
type Sentence struct {
	Line int
	// Text is as it was written.
	Text string
	Code bool
	// words[:own] are what leads up to the sentence, and the rest are its own.
	words []word
	own   int
	// offset is where Text starts in its passage.
	offset int
}

// Sentences cuts up a passage that starts at a line. Each sentence has the one
// before it in view, so that a phrase can follow a pronoun back.
func Sentences(passage string, line int) []Sentence {
	var sentences []Sentence
	words, counted := split(passage), 0
	for len(words) > 0 {
		own := words[:sentenceLength(passage, words)]
		words = words[len(own):]
		for len(own) > 0 && own[0].isMark() {
			own = own[1:]
		}
		if len(own) == 0 {
			continue
		}
		from, to := own[0].from, own[len(own)-1].to
		line, counted = line+strings.Count(passage[counted:from], "\n"), from
		sentence := Sentence{Line: line, Text: passage[from:to], words: closed(own), offset: from}
		if len(sentences) > 0 {
			sentence = sentence.After(sentences[len(sentences)-1])
		}
		sentences = append(sentences, sentence)
	}
	return sentences
}

func sentenceLength(passage string, words []word) int {
	for i, w := range words {
		rest := passage[w.to:]
		abbreviated := i > 0 && slices.Contains([]string{"e.g", "i.e", "vs", "cf", "eg"}, words[i-1].text)
		if w.ends() && !abbreviated && !strings.HasPrefix(rest, ".") || i+1 == longestSentence {
			return i + 1
		}
		if abbreviated && w.text == "." {
			words[i].text = ","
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

// After puts the sentence that comes before in view.
func (s Sentence) After(before Sentence) Sentence {
	lead := before.words[before.own:]
	s.words, s.own = slices.Concat(lead, s.words[s.own:]), len(lead)
	return s
}

// under is After for the heading or lead-in of a list, which reads as if it ended in a colon.
func (s Sentence) under(lead Sentence) Sentence {
	s = s.After(lead)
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

// Asks reports whether the sentence ends in a question mark.
func (s Sentence) Asks() bool { return s.words[len(s.words)-1].text == "?" }

func (s Sentence) lineOf(i int) int {
	at := s.words[max(i, s.own)].from - s.offset
	return s.Line + strings.Count(s.Text[:min(at, len(s.Text))], "\n")
}
