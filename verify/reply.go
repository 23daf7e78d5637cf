package verify

import (
	"errors"
	"fmt"

	"github.com/helix-bench/helix-bench/internal/artifact/markdown"
	"github.com/helix-bench/helix-bench/internal/prose"
	"github.com/helix-bench/helix-bench/internal/textfile"
)

// maxReply is more than any model says at once.
const maxReply = textfile.MiB

// parseSpeech reads what an agent said as markdown.
func parseSpeech(text string) ([]*markdown.Unit, error) {
	if len(text) > maxReply {
		return nil, fmt.Errorf("the reply is longer than the limit of %d MiB", maxReply/textfile.MiB)
	}
	body, err := markdown.Parse(textfile.Decode(text), 1)
	return body.Units, err
}

// ownWords returns the sentences of what an agent said, less any echo of its prompt.
func ownWords(text, prompt string) ([]prose.Sentence, error) {
	units, err := parseSpeech(text)
	if err != nil {
		return nil, err
	}
	sentences := prose.Read(units)
	if len(sentences) == 0 {
		return nil, errors.New("there is no reply")
	}
	if sentences = prose.Without(sentences, prompt); len(sentences) == 0 {
		return nil, errors.New("the reply only repeats the prompt")
	}
	return sentences, nil
}

// noteSaid notes the first sentence of a reply that says a thing.
func noteSaid(reply []prose.Sentence, meaning prose.Meaning, t *tally) bool {
	for _, sentence := range reply {
		if stance, line := meaning.In(sentence); stance == prose.Said {
			t.pass(InReply, line, "%s", sentence.Text)
			return true
		}
	}
	return false
}

// noteUnsaid fails a reply at its nearest miss: words that were denied or meant
// otherwise, else its last question, else its last sentence.
func noteUnsaid(reply []prose.Sentence, meaning prose.Meaning, expected string, t *tally) {
	nearest := reply[len(reply)-1]
	for _, sentence := range reply {
		if stance, line := meaning.In(sentence); stance == prose.Cancelled {
			t.fail(InReply, line, "expected %s; this denies it, or means something else: “%s”", expected, sentence.Text)
			return
		}
		if sentence.Asks() {
			nearest = sentence
		}
	}
	t.fail(InReply, nearest.Line, "expected %s; the reply gets no nearer than “%s”", expected, nearest.Text)
}
