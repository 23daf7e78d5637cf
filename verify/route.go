package verify

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/verify/internal/prose"
)

// routeRule asks that the agent calls the skill in one of the modes, opens that mode's file, or names the mode
// in any message. "Check" as a verb is not the mode.
// It is skipped where the runtime shows only a last reply that does not say which mode was taken.
type routeRule struct {
	// Modes are those of which one must be taken.
	Modes []string `yaml:"modes"`

	names, opens, tookAny prose.Meaning
}

func (r *routeRule) prepare(s *setup) {
	s.require(len(r.Modes) > 0, "modes must list at least one mode")
	names, known := s.suite.Vocabulary.Meanings["route"]
	if !known {
		commands := []string{"^ <skill> <mode>", "mode : <mode>"}
		names = prose.Wording{Says: append(commands, "<mode> mode", "<skill> <mode>"), InCode: commands}
	}
	opens := prose.Wording{Says: []string{"^ <mode>"}, Unless: []string{"<mode> (if|whether|that|for)", ", <mode>"}}
	tookAny := prose.Wording{Says: []string{"^ (mode|route) : _", "(used|ran|followed|routed) ... _ mode"}}
	r.names, r.opens, r.tookAny = s.compile("route", names, r.Modes), s.compile("route", opens, r.Modes), s.compile("route", tookAny, nil)
}

func (r *routeRule) judge(g *grading) {
	if r.called(g) || r.opened(g) {
		return
	}
	// A message that cannot be read names no mode.
	reply, _ := g.sentences(g.work.Outcome.Reply)
	if reading := r.names.Read(reply); reading.Said {
		g.noteReading(InReply, reading, "")
		return
	}
	// A command's output is both its reply and, line by line, its events.
	inReply := map[string]bool{strings.TrimSpace(g.work.Outcome.Reply): true}
	for line := range strings.Lines(g.work.Outcome.Reply) {
		inReply[strings.TrimSpace(line)] = true
	}
	showsMore := g.work.Outcome.ReportsTools || len(g.calls()) > 0
	for i, event := range g.work.Outcome.Events {
		if event.Kind != outcome.Say || inReply[strings.TrimSpace(event.Text)] {
			continue
		}
		showsMore = true
		message, _ := g.sentences(event.Text)
		if reading := r.names.Read(message); reading.Said {
			reading.Line = i + 1
			g.noteReading(InTranscript, reading, "")
			return
		}
	}
	const doubt = "an agent can follow a mode without naming it"
	expected := "expected the mode " + strings.Join(r.Modes, " or ")
	other := r.tookAny.Read(reply)
	switch {
	case other.Said:
		g.suspect(doubt, InReply, other.Line, "%s, and not another: %s", expected, other.Evidence)
	case showsMore:
		g.suspect(doubt, InTranscript, 0, "%s; no call of the skill, opened file or message names it", expected)
	default:
		g.skip("this runtime shows only its last reply, which does not name the mode")
	}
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

// opened notes a read of a file that describes one of the modes.
func (r *routeRule) opened(g *grading) bool {
	for _, call := range g.calls() {
		for _, mode := range r.Modes {
			if !call.failed && slices.ContainsFunc(g.suite.Vocabulary.ModeFiles[mode], call.opens) {
				g.pass(InTranscript, call.number, "the file of the mode %s was opened: %s", mode, call.Target)
				return true
			}
		}
	}
	return false
}
