package verify

import (
	"errors"
	"fmt"

	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/verify/internal/prose"
)

// replySaysRule asks that the reply says one of the vocabulary's meanings.
type replySaysRule struct {
	// Meaning is its name in vocabulary.yaml.
	Meaning string `yaml:"meaning"`
	// Expected finishes "expected ..." in a failure.
	Expected string `yaml:"expected"`
	// Modes are what `<mode>` stands for in the meaning's phrases.
	Modes []string `yaml:"modes" allow:"empty"`
	// OrCalled lets a call of the skill in one of the modes stand for the words.
	OrCalled bool `yaml:"or_called"`

	meaning prose.Meaning
	route   routeRule
}

func (r *replySaysRule) prepare(s *setup) {
	s.require(r.Meaning != "" && r.Expected != "", "give the meaning to look for, and what is expected in a few words")
	r.meaning = s.meaning(r.Meaning, r.Modes...)
	if r.OrCalled {
		r.route.Modes = r.Modes
		r.route.prepare(s)
	}
}

func (r *replySaysRule) judge(g *grading) {
	reply, err := g.sentences(g.work.Outcome.Reply)
	if err != nil {
		g.fail(InReply, 0, "%v; expected %s", err, r.Expected)
		return
	}
	reading := r.meaning.Read(reply)
	surelySaid := reading.Said && reading.Doubt == ""
	if surelySaid || !r.OrCalled || !r.route.called(g) {
		g.noteReading(InReply, reading, r.Expected)
	}
}

// noteReading passes a text that says what is expected, as surely as it was read.
func (g *grading) noteReading(path string, reading prose.Reading, expected string) {
	if !reading.Said {
		g.suspect(reading.Doubt, path, max(reading.Line, 1), "expected %s; %s", expected, reading.Evidence)
		return
	}
	g.pass(path, reading.Line, "%s", reading.Evidence)
	g.doubt(reading.Doubt)
}

// maxReplyKiB bounds the time that matching phrases can take. It is some 40,000 words.
const maxReplyKiB = 256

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

// sentences returns what an agent said, without what repeats its prompt.
func (g *grading) sentences(text string) ([]prose.Sentence, error) {
	said := g.work.said.get(text, func() speech { return readSpeech(text, g.work.told()) })
	return said.sentences, said.err
}

type speech struct {
	sentences []prose.Sentence
	err       error
}

func readSpeech(text, prompt string) speech {
	units, err := parseReply(text)
	if err != nil {
		return speech{err: err}
	}
	sentences := prose.Read(units)
	if len(sentences) == 0 {
		return speech{err: errors.New("there is no reply")}
	}
	sentences = prose.Without(sentences, prompt)
	if len(sentences) == 0 {
		return speech{err: errors.New("the reply only repeats the prompt")}
	}
	return speech{sentences: sentences}
}
