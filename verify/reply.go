package verify

import (
	"errors"
	"fmt"

	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/verify/internal/prose"
)

// maxReplyKiB bounds the time that matching phrases can take. It is some 40,000 words.
const maxReplyKiB = 256

// parseReply reads what an agent said as markdown.
func parseReply(text string) ([]*markdown.Unit, error) {
	if len(text) > maxReplyKiB<<10 {
		return nil, fmt.Errorf("the reply is longer than the limit of %d KiB", maxReplyKiB)
	}
	if textfile.IsBinary(text) {
		return nil, errors.New(textfile.OtherEncoding)
	}
	body, err := markdown.Parse(textfile.Decode(text), 1)
	return body.Units, err
}

// replySentences returns the sentences of what an agent said, without those that repeat its prompt.
func replySentences(text, prompt string) ([]prose.Sentence, error) {
	units, err := parseReply(text)
	if err != nil {
		return nil, err
	}
	sentences := prose.Read(units)
	if len(sentences) == 0 {
		return nil, errors.New("there is no reply")
	}
	sentences = prose.Without(sentences, prompt)
	if len(sentences) == 0 {
		return nil, errors.New("the reply only repeats the prompt")
	}
	return sentences, nil
}

// findMeaning finds the first sentence that says a meaning. Without one it returns the closest:
// a sentence that denies it or means something else, else the last question, else the last sentence.
func findMeaning(reply []prose.Sentence, meaning prose.Meaning) (best replyMatch) {
	bestAsks := false
	for i, sentence := range reply {
		stance, line := meaning.At(reply, i)
		closerMiss := best.stance == prose.Silent && (sentence.Asks() || !bestAsks)
		if stance > best.stance || closerMiss {
			best = replyMatch{stance: stance, line: line, text: sentence.Text}
			bestAsks = sentence.Asks()
		}
		if stance == prose.Said {
			break
		}
	}
	return best
}

// replyMatch is a sentence of a reply, with its stance on a meaning.
type replyMatch struct {
	stance prose.Stance
	line   int
	text   string
}

func (s replyMatch) note(t *tally, expected string) {
	switch s.stance {
	case prose.Said:
		t.pass(InReply, s.line, "%s", s.text)
	case prose.Cancelled:
		t.fail(InReply, s.line, "expected %s; this denies it, or means something else: “%s”", expected, s.text)
	case prose.Silent:
		t.fail(InReply, s.line, "expected %s; closest sentence: “%s”", expected, s.text)
	}
}
