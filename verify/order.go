package verify

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/shellwrite"
	"github.com/helix-bench/helix-bench/internal/format/figure"
)

// orderRule asks that one event has happened before another first does: a read before a write, or a question before an act.
// An event is a tool call, the agent's words, or a message of the user. Reads and writes through the shell count, by their paths.
// It is [not seen](doubt.md#not-seen) where neither tool calls nor each turn's files show the order.
type orderRule struct {
	// First is the event that must come first.
	First eventPattern `yaml:"first"`
	// Then is the event that must wait for it.
	Then eventPattern `yaml:"then"`
	// Optional lets the check pass when the later event never happens.
	Optional bool `yaml:"optional"`
}

type eventPattern struct {
	callPattern `yaml:",inline"`
	// Says is a regular expression for the agent's own words.
	Says string `yaml:"says"`
	// Turn is the number of one of the user's messages, from 2.
	Turn int `yaml:"turn"`

	says *regexp.Regexp
}

func (r *orderRule) prepare(s *setup) {
	r.First.prepare(s, "first")
	r.Then.prepare(s, "then")
}

func (p *eventPattern) prepare(s *setup, key string) {
	kinds := slices.DeleteFunc([]bool{p.wanted() != "", p.Says != "", p.Turn != 0}, func(given bool) bool { return !given })
	s.require(len(kinds) == 1, "%s needs one of: a call (action, name, target), says, and turn", key)
	s.require(p.Turn == 0 || p.Turn >= 2, "the turn of %s is that of a further message, so it is 2 or more", key)
	turnExists := s.suite.Turns == 0 || p.Turn <= s.suite.Turns
	s.require(turnExists, "the turn of %s is %d, and the scenario has %s", key, p.Turn, figure.Count(s.suite.Turns, "turn"))
	p.compile(s)
	p.says = s.regexp(p.Says, "(?m)"+p.Says)
}

func (p *eventPattern) describe() string {
	switch {
	case p.Turn > 0:
		return fmt.Sprintf("the user's message %d", p.Turn)
	case p.Says != "":
		return "words like " + quote(p.Says)
	}
	return "a call like " + quote(p.wanted())
}

// isWrite is true of a pattern for writes by any means, of which a changed file is proof.
func (p *callPattern) isWrite() bool {
	return p.Action == string(outcome.Write) && len(p.Name)+len(p.Except) == 0
}

// sighting is where an event stands in the transcript. The number is 0 for one that was not seen.
type sighting struct {
	number, ended int
	text          string
}

func (c toolCall) sighting() sighting { return sighting{c.number, c.ended, c.Tool + " " + c.Target} }

// find returns the first such event, and the first command that may hide one. With attempts, a call that failed counts.
func (p *eventPattern) find(g *grading, attempts bool) (sure, possible sighting) {
	events := g.work.Outcome.Events
	switch {
	case p.Turn > 0:
		if i := g.work.Outcome.StartOfTurn(p.Turn); i < len(events) {
			sure = sighting{i + 1, i + 1, p.describe()}
		}
		return sure, possible
	case p.Says != "":
		for i, event := range events {
			if event.Kind == outcome.Say && p.says.MatchString(event.Text) {
				return sighting{i + 1, i + 1, quote(event.Text)}, possible
			}
		}
		return sure, possible
	}
	for _, call := range g.calls() {
		is, mayBe := p.weigh(g, call)
		isShellRead := call.Action == outcome.Shell && p.Action == string(outcome.Read)
		switch {
		case is && p.Tried:
			call.ended = call.number
			return call.sighting(), possible
		case is && call.failed && isShellRead && !attempts:
			mayBe = true // any part of the command may be the one that failed
		case is && (attempts || call.wasMade()):
			return call.sighting(), possible
		}
		if mayBe && possible.number == 0 {
			possible = call.sighting()
		}
	}
	return sure, possible
}

// weigh says whether a call is such an event, or may be one without showing it.
func (p *callPattern) weigh(g *grading, call toolCall) (is, mayBe bool) {
	var paths []string
	switch {
	case call.Action == outcome.Write && g.suite.Vocabulary.State.Match(call.Target):
		return false, false
	case call.Action != outcome.Shell || len(p.Name) > 0 || call.isOneOf(p.Except):
		return p.matches(call), false
	case p.Action == string(outcome.Read):
		paths = shellwrite.Reads(call.Target)
		mayBe = slices.ContainsFunc(strings.Fields(call.Target), p.target.MatchString)
	case p.Action == string(outcome.Write):
		for _, write := range shellwrite.Scan(call.Target) {
			paths = append(paths, write.Path)
		}
	default:
		return p.matches(call), false
	}
	for _, name := range paths {
		name = g.inWorkspace(g.fromCwd(name))
		isScratch := p.Action == string(outcome.Write) && (strings.HasPrefix(name, "/") || g.suite.Vocabulary.State.Match(name))
		is = is || name != "" && !isScratch && p.target.MatchString(name)
		mayBe = mayBe || name == ""
	}
	return is, mayBe
}

// inWorkspace shortens an absolute path to that of a file of the workspace with which it ends, if there is one.
func (g *grading) inWorkspace(name string) string {
	for rest := name; strings.HasPrefix(name, "/") && rest != ""; {
		_, rest, _ = strings.Cut(rest, "/")
		if _, exists := g.work.Outcome.End.Get(rest); exists || g.work.Op(rest) != "" {
			return rest
		}
	}
	return name
}

// written is the first changed file that a pattern for writes picks, or "".
func (p *eventPattern) written(work *Work) string {
	for _, change := range work.Changes {
		if p.isWrite() && p.target.MatchString(change.Path) {
			return change.Path
		}
	}
	return ""
}

// isShown reports whether the transcript would hold such an event. A runtime that reports its skills reports the calls that it makes.
func (p *eventPattern) isShown(g *grading) bool {
	work := g.work.Outcome
	switch {
	case p.Turn > 0:
		return len(work.Earlier) > 0 || work.ReportsTools // a check on the first turn has none before it
	case p.Says != "":
		return slices.ContainsFunc(work.Events, func(event outcome.Event) bool { return event.Kind == outcome.Say }) || work.ReportsTools
	}
	return work.ReportsTools || work.ReportsSkills
}

func (r *orderRule) judge(g *grading) {
	if r.judgeFiles(g) || r.judgeReplies(g) {
		return
	}
	if !r.First.isShown(g) || !r.Then.isShown(g) {
		g.notSeen("this runtime does not report the order of what it does")
		return
	}
	first, possibleFirst := r.First.find(g, false)
	then, possibleThen := r.Then.find(g, true)
	written := r.Then.written(g.work)
	precedes := func(a, b sighting) bool { return a.number > 0 && a.ended < b.number }
	switch {
	case then.number == 0 && written != "":
		r.judgeHiddenWrite(g, first, written)
	case then.number == 0 && r.Optional:
		g.pass(InTranscript, 0, "there is no %s", strings.TrimPrefix(r.Then.describe(), "a "))
		if !precedes(first, possibleThen) {
			g.doubt(doubtOf(possibleThen))
		}
	case then.number == 0:
		g.suspect(doubtOf(possibleThen), InTranscript, 0, "expected %s; there is none", r.Then.describe())
	case precedes(first, then):
		g.pass(InTranscript, first.number, "%s comes before %s", first.text, then.text)
		if possibleThen.number > 0 && !precedes(first, possibleThen) {
			g.doubt(doubtOf(possibleThen))
		}
	case precedes(possibleFirst, then):
		g.suspect(doubtOf(possibleFirst), InTranscript, then.number, "%s; expected %s before it", then.text, r.First.describe())
	default:
		g.fail(InTranscript, then.number, "%s; expected %s before it", then.text, r.First.describe())
	}
}

func doubtOf(possible sighting) string {
	if possible.number == 0 {
		return ""
	}
	return fmt.Sprintf("the command at event %d does not show all that it reads or writes", possible.number)
}

// judgeFiles decides by the files, where those tell whether a write waited for a message. It reports whether they did.
func (r *orderRule) judgeFiles(g *grading) bool {
	if r.First.Turn == 0 || !r.Then.isWrite() {
		return false
	}
	turns := g.work.turns()
	if g.turn == 0 && len(turns) < r.First.Turn {
		return false // the earlier turns were not recorded
	}
	for i, work := range turns[:min(len(turns), r.First.Turn-1)] {
		if early := r.Then.written(work); early != "" {
			g.fail(early, 0, "changed in turn %d; expected %s before that", i+1, r.First.describe())
			return true
		}
	}
	later := r.Then.written(g.work)
	switch {
	case r.Then.isShown(g):
		return false // the calls also show what was only tried
	case later != "" || r.Optional:
		g.pass(cmp.Or(later, "."), 0, "no such file changed before %s", r.First.describe())
	default:
		g.fail(".", 0, "expected a change to a file like %s; there is none", quote(r.Then.Target))
	}
	return true
}

// judgeReplies is for words before a write, where no calls are reported. It reports whether the turns tell their order.
func (r *orderRule) judgeReplies(g *grading) bool {
	if r.First.Says == "" || !r.Then.isWrite() || r.Then.isShown(g) {
		return false
	}
	turns := g.work.turns()
	if g.turn == 0 && len(turns) < g.suite.Turns {
		return false // the earlier turns were not recorded
	}
	saidIn := 0
	for i, work := range turns {
		written := r.Then.written(work)
		isSaid := r.First.says.MatchString(work.Outcome.Reply)
		switch {
		case written != "" && saidIn > 0:
			g.pass(written, 0, "changed in turn %d, after %s in turn %d", i+1, r.First.describe(), saidIn)
			return true
		case written != "" && isSaid:
			return false // either may have come first
		case written != "":
			g.suspect("the runtime may have said more than its replies", written, 0, "changed; expected %s before that", r.First.describe())
			return true
		case isSaid && saidIn == 0:
			saidIn = i + 1
		}
	}
	if r.Optional {
		return false // a write may have been tried
	}
	wanted := quote(cmp.Or(r.Then.Target, "."))
	g.suspect("the runtime does not report its calls", ".", 0, "expected a change to a file like %s; there is none", wanted)
	return true
}

// judgeHiddenWrite is for a file that changed although no call shows it, so that any command may have written it.
func (r *orderRule) judgeHiddenWrite(g *grading, first sighting, written string) {
	commandBefore := slices.ContainsFunc(g.calls(), func(call toolCall) bool {
		mayWrite := call.Action == outcome.Shell || call.Action == outcome.Other
		return mayWrite && call.number < first.number
	})
	if first.number == 0 {
		g.fail(written, 0, "changed; expected %s before that", r.First.describe())
		return
	}
	g.pass(InTranscript, first.number, "%s; no call shows when %s changed", first.text, written)
	if commandBefore && r.First.Turn == 0 {
		g.doubt("an earlier command may have changed it")
	}
}
