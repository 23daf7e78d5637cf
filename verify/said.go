package verify

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// saidRule looks for text or patterns in all of the agent's messages, not only its reply. What is wanted may be in any
// one of them, and what is forbidden in none. It suits a notice that comes before the work, and a report with no fixed place.
type saidRule struct {
	// OrIn are the globs of files that count as messages, if the agent created them.
	OrIn        tree.Globs `yaml:"or_in"`
	expectation `yaml:",inline"`
}

// message is one text of the agent's.
type message struct {
	path, text string
	// event is its number in the transcript, and 0 for a reply or a file.
	event int
}

func (r *saidRule) prepare(s *setup) {
	r.compile(s)
	s.require(len(r.needles) > 0, "give at least one of contains, lacks, matches and avoids")
	s.check(r.OrIn.Validate())
}

func (r *saidRule) judge(g *grading) {
	messages := r.messages(g.work)
	if len(messages) == 0 {
		g.fail(InReply, 0, "there is no reply")
		return
	}
	searched := "any message"
	if len(r.OrIn) > 0 {
		searched += ", nor in a new file like " + strings.Join(r.OrIn, " or ")
	}
	for _, n := range r.needles {
		seen, found := n.findIn(messages)
		switch {
		case found && n.wanted:
			g.pass(seen.Path, seen.Line, "%s", seen.Text)
		case found:
			g.fail(seen.Path, seen.Line, "expected no “%s”, in “%s”", n.written, seen.Text)
		case n.wanted:
			g.fail(InReply, 0, "expected “%s”, which is not in %s", n.written, searched)
		default:
			g.pass(InReply, 0, "“%s” does not occur", n.written)
		}
	}
}

// messages leaves out those that are blank.
func (r *saidRule) messages(work *Work) []message {
	messages := []message{{path: InReply, text: work.Outcome.Reply}}
	for i, event := range work.Outcome.Events {
		if event.Kind == outcome.Say {
			messages = append(messages, message{path: InTranscript, text: event.Text, event: i + 1})
		}
	}
	for _, change := range work.Changes {
		if change.Op == tree.Added && change.After.Readable() && r.OrIn.Match(change.Path) {
			messages = append(messages, message{path: change.Path, text: change.After.Data})
		}
	}
	for i := range messages {
		messages[i].text = trimLineEnds(textfile.Decode(messages[i].text))
	}
	return slices.DeleteFunc(messages, func(m message) bool { return strings.TrimSpace(m.text) == "" })
}

// findIn returns the line on which the first match begins.
func (n needle) findIn(messages []message) (Evidence, bool) {
	for _, m := range messages {
		match := n.pattern.FindStringIndex(m.text)
		if match == nil {
			continue
		}
		above := strings.Count(m.text[:match[0]], "\n")
		seen := Evidence{Path: m.path, Line: above + 1, Text: strings.Split(m.text, "\n")[above]}
		if m.event > 0 {
			seen.Line = m.event
		}
		return seen, true
	}
	return Evidence{}, false
}
