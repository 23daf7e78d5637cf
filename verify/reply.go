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

// parseSpeech reads what an agent said as markdown.
func parseSpeech(text string) ([]*markdown.Unit, error) {
	if len(text) > maxReplyKiB<<10 {
		return nil, fmt.Errorf("the reply is longer than the limit of %d KiB", maxReplyKiB)
	}
	if textfile.IsBinary(text) {
		return nil, errors.New(textfile.OtherEncoding)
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
	sentences = prose.Without(sentences, prompt)
	if len(sentences) == 0 {
		return nil, errors.New("the reply only repeats the prompt")
	}
	return sentences, nil
}

// seek finds the first sentence that says a thing. Failing that, it gives the
// nearest miss: words that were denied or meant otherwise, else the last
// question, else the last sentence.
func seek(reply []prose.Sentence, meaning prose.Meaning) (best sighting) {
	asked := false
	for i, sentence := range reply {
		stance, line := meaning.At(reply, i)
		if stance > best.stance || best.stance == prose.Silent && (sentence.Asks() || !asked) {
			best, asked = sighting{stance: stance, line: line, text: sentence.Text}, sentence.Asks()
		}
		if stance == prose.Said {
			break
		}
	}
	return best
}

// sighting is a sentence of a reply, with what it does with a meaning.
type sighting struct {
	stance prose.Stance
	line   int
	text   string
}

func (s sighting) note(t *tally, expected string) {
	switch s.stance {
	case prose.Said:
		t.pass(InReply, s.line, "%s", s.text)
	case prose.Cancelled:
		t.fail(InReply, s.line, "expected %s; this denies it, or means something else: “%s”", expected, s.text)
	case prose.Silent:
		t.fail(InReply, s.line, "expected %s; closest sentence: “%s”", expected, s.text)
	}
}
