package verify

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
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
	seen, stance := findMeaning(reply, r.meaning)
	if stance == prose.Said {
		g.pass(InReply, seen.Line, "%s", seen.Text)
	} else if !r.OrCalled || !r.route.called(g) {
		g.failUnsaid(r.Expected, seen, stance)
	}
}

// routeRule asks that the agent names one of the skill's modes.
type routeRule struct {
	// Modes are those of which one must be named.
	Modes []string `yaml:"modes"`

	names, opens prose.Meaning
}

func (r *routeRule) prepare(s *setup) {
	s.require(len(r.Modes) > 0, "modes must list at least one mode")
	if _, known := s.suite.Vocabulary.book["route"]; known {
		r.names = s.meaning("route", r.Modes...)
	} else {
		commands := []string{"^ <skill> <mode>", "mode : <mode>"}
		r.names = s.compile(prose.Wording{Says: append(commands, "<mode> mode", "<skill> <mode>"), InCode: commands}, r.Modes)
	}
	r.opens = s.compile(prose.Wording{Says: []string{"^ <mode>"}, Unless: []string{"<mode> (if|whether|that|for)", ", <mode>"}}, r.Modes)
}

func (r *routeRule) judge(g *grading) {
	// A reply that cannot be read names no mode, which the last failure reports.
	reply, _ := g.sentences(g.work.Outcome.Reply)
	if seen, stance := findMeaning(reply, r.names); stance == prose.Said {
		g.pass(InReply, seen.Line, "%s", seen.Text)
		return
	}
	if r.called(g) {
		return
	}
	for i, event := range g.work.Outcome.Events {
		if event.Kind != outcome.Say {
			continue
		}
		sentences, _ := g.sentences(event.Text)
		if at := slices.IndexFunc(sentences, r.names.Says); at >= 0 {
			g.pass(InTranscript, i+1, "%s", sentences[at].Text)
			return
		}
	}
	g.fail(InReply, 0, "the agent never names the mode %s", strings.Join(r.Modes, " or "))
}

// called notes a call of the skill whose arguments open with one of the modes, or name it.
func (r *routeRule) called(g *grading) bool {
	for _, call := range g.calls() {
		if !call.uses(g.suite.Skill) {
			continue
		}
		arguments, _ := g.sentences(call.Text)
		opensWithMode := len(arguments) > 0 && r.opens.Says(arguments[0])
		if opensWithMode || slices.ContainsFunc(arguments, r.names.Says) {
			g.pass(InTranscript, call.number, "the skill was called with %q", call.Text)
			return true
		}
	}
	return false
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
	said := g.work.said.get(text, func() speech { return readSpeech(text, g.work.Prompt) })
	return slices.Clone(said.sentences), said.err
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

// findMeaning finds the first sentence that says a meaning. Without one it returns the closest:
// a sentence that denies it or means something else, else the last question, else the last sentence.
func findMeaning(reply []prose.Sentence, meaning prose.Meaning) (closest prose.Sentence, best prose.Stance) {
	for i := 0; i < len(reply) && best != prose.Said; i++ {
		stance, line := meaning.At(reply, i)
		closerMiss := best == prose.Silent && (i == 0 || reply[i].Asks() || !closest.Asks())
		if stance > best || closerMiss {
			closest, best = reply[i], stance
			closest.Line = line
		}
	}
	return closest, best
}

func (g *grading) failUnsaid(expected string, closest prose.Sentence, stance prose.Stance) {
	miss := "this denies it, or means something else"
	if stance == prose.Silent {
		miss = "closest sentence"
	}
	g.fail(InReply, closest.Line, "expected %s; %s: “%s”", expected, miss, closest.Text)
}
