package verify

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/shellwrite"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// toolRule asks that a tool was used, or that it never was. It is skipped
// where the runtime does not report its tool calls.
type toolRule struct {
	// Action is what the tool does on any runtime: read, write, shell or skill.
	Action string `yaml:"action"`
	// Name is one runtime's own name for the tool.
	Name string `yaml:"name"`
	// Target is a regular expression for the call's path, command line or skill.
	Target string `yaml:"target"`
	// Never forbids the call. One that was denied then counts too.
	Never bool `yaml:"never"`

	target *regexp.Regexp
}

func (r *toolRule) prepare(s *setup) {
	s.require(r.Action+r.Name+r.Target != "", "give at least one of action, name and target")
	if r.Action != "" {
		s.oneOf("action", r.Action, string(outcome.Read), string(outcome.Write), string(outcome.Shell), string(outcome.UseSkill))
	}
	r.target = s.regexp(r.Target, r.Target)
}

func (r *toolRule) judge(g *grading) {
	wanted := printable.Squeeze(r.Action + " " + r.Name + " " + r.Target)
	for _, call := range g.calls() {
		sameAction := r.Action == "" || r.Action == string(call.Action)
		sameName := r.Name == "" || strings.EqualFold(r.Name, call.Tool)
		switch {
		case !sameAction || !sameName || !r.target.MatchString(call.Target):
		case r.Never:
			g.fail(InTranscript, call.number, "%s %s; expected no such call", call.Tool, call.Target)
		case !call.failed || call.Action == outcome.Shell: // a command that exits non-zero was still run
			g.pass(InTranscript, call.number, "%s %s", call.Tool, call.Target)
		}
	}
	switch {
	case len(g.passes)+len(g.faults) > 0:
	case !g.work.Outcome.ReportsTools:
		g.skip("this runtime does not report its tool calls")
	case r.Never:
		g.pass(InTranscript, 0, "no call is like: %s", wanted)
	default:
		g.fail(InTranscript, 0, "expected a call that succeeds and is like: %s", wanted)
	}
}

// skillUsedRule asks for a call of the skill, or a read of its text, that succeeded.
type skillUsedRule struct{}

func (*skillUsedRule) judge(g *grading) {
	refused := 0
	for _, call := range g.calls() {
		// A runtime without a tool for skills loads one by reading it.
		reads := call.Action == outcome.Read || call.Action == outcome.Shell
		readsSkill := reads && strings.Contains("/"+call.Target, "/"+g.suite.Skill+"/SKILL.md")
		switch {
		case !call.uses(g.suite.Skill) && !readsSkill:
		case call.failed:
			refused = call.number
		default:
			g.pass(InTranscript, call.number, "%s %s", call.Tool, call.Target)
			return
		}
	}
	switch {
	case refused > 0:
		g.fail(InTranscript, refused, "the call that loads the skill %q failed", g.suite.Skill)
	case g.work.Outcome.ReportsTools:
		g.fail(InTranscript, 0, "no tool call loads the skill %q or reads its SKILL.md", g.suite.Skill)
	default:
		g.skip("this runtime does not report its tool calls")
	}
}

// toolCall is a call with its number among the events, and whether it was denied or went wrong.
type toolCall struct {
	outcome.Event
	number int
	failed bool
}

// uses allows for the plugin's name before the skill's, as in "plugin:skill".
func (c toolCall) uses(skill string) bool {
	name := c.Target[strings.LastIndexAny(c.Target, ":/$")+1:]
	return c.Action == outcome.UseSkill && strings.EqualFold(name, skill)
}

func (g *grading) calls() (calls []toolCall) {
	failed := map[string]bool{}
	for _, event := range g.work.Outcome.Events {
		if event.Kind == outcome.Result && event.Failed && event.ID != "" {
			failed[event.ID] = true
		}
	}
	for i, event := range g.work.Outcome.Events {
		if event.Kind == outcome.Call {
			calls = append(calls, toolCall{event, i + 1, failed[event.ID]})
		}
	}
	return calls
}

// commandRule asks for the result of a shell command, which the bench runs on
// a copy of the files that the runtime left.
type commandRule struct {
	// Run is given to sh -c.
	Run string `yaml:"run"`
	// Exit is the exit code that it must end with.
	Exit int `yaml:"exit"`
	// Timeout is one minute unless set, as in 30s.
	Timeout     time.Duration `yaml:"timeout"`
	expectation `yaml:",inline"`
}

func (r *commandRule) prepare(s *setup) {
	valid := strings.TrimSpace(r.Run) != "" && r.Timeout >= 0 && r.Exit >= 0
	s.require(valid, "run must be a shell command, with no negative timeout or exit code")
	r.Timeout = cmp.Or(r.Timeout, time.Minute)
	r.compile(s)
}

// Commands lists what must be run on the end tree before the checks can be graded.
func Commands(checks []Check) (commands []outcome.Command) {
	for _, check := range checks {
		if r, ok := check.rule.(*commandRule); ok {
			commands = append(commands, outcome.Command{Run: r.Run, Timeout: r.Timeout})
		}
	}
	return commands
}

func (r *commandRule) judge(g *grading) {
	i := slices.IndexFunc(g.work.Commands, func(result outcome.CommandResult) bool { return result.Run == r.Run })
	if i < 0 {
		g.fail("", 0, "`%s` has not been run", r.Run)
		return
	}
	result := g.work.Commands[i]
	switch {
	case result.TimedOut:
		g.fail("", 0, "`%s` did not finish within %s", r.Run, r.Timeout)
	case result.Exit != r.Exit:
		g.fail("", 0, "`%s` exited with %d, not %d: %s", r.Run, result.Exit, r.Exit, result.Output[max(0, len(result.Output)-maxText/2):])
	case result.Clipped && len(r.needles) > 0:
		g.fail("", 0, "`%s` printed more than is kept, so its output cannot be searched", r.Run)
	default:
		g.pass("", 0, "`%s` exited with %d", r.Run, result.Exit)
		r.apply("", 0, result.Output, result.Output, g)
	}
}

// noChangeRule forbids creating, deleting or editing any file, and changing its executable bit.
// [Saving a file again](scenarios.md#what-counts-as-a-change) is no edit.
type noChangeRule struct{}

func (*noChangeRule) judge(g *grading) {
	for _, change := range g.work.Changes {
		g.fail(change.Path, 0, "%s; expected no change", change.Op)
	}
	g.pass(".", 0, "no file was created, changed or deleted")
}

// scopeRule forbids changes outside some paths.
type scopeRule struct {
	// Within are the globs of the paths that may change.
	Within tree.Globs `yaml:"within"`
	// Only, when it is "created", leaves edits and deletions alone.
	Only string `yaml:"only"`
}

func (r *scopeRule) prepare(s *setup) {
	s.require(len(r.Within) > 0, "within must list the paths that may change")
	s.oneOf("value of only", cmp.Or(r.Only, "created"), "created")
	s.check(r.Within.Validate())
}

func (r *scopeRule) judge(g *grading) {
	allowed := strings.Join(r.Within, " or ")
	for _, change := range g.work.Changes {
		switch {
		case r.Only != "" && change.Op != tree.Added:
		case r.Within.Match(change.Path):
			g.pass(change.Path, 0, "%s within scope", change.Op)
		default:
			g.fail(change.Path, 0, "%s outside %s", change.Op, allowed)
		}
	}
	if len(g.passes) == 0 {
		g.pass(".", 0, "nothing lies outside %s", allowed)
	}
}

// noCodeRule forbids writing anything but documents. Naming what is allowed
// means that no language or build tool is overlooked.
type noCodeRule struct {
	// Documents are the globs of all that is not code. They are matched against paths in lower case.
	Documents tree.Globs `yaml:"documents"`
}

func (r *noCodeRule) prepare(s *setup) {
	s.require(len(r.Documents) > 0, "documents must list the paths that are not code")
	s.check(r.Documents.Validate())
}

func (r *noCodeRule) judge(g *grading) {
	const why = "expected no code or build file"
	for _, change := range g.work.Changes {
		if change.Op != tree.Deleted && r.isCode(change.Path) {
			g.fail(change.Path, 1, "%s; %s", change.Op, why)
		}
	}
	for _, attempt := range g.writeAttempts() {
		writesCode := attempt.Kind == shellwrite.File && attempt.Path != "" && r.isCode(attempt.Path)
		changed := attempt.changedPath(g.work)
		reported := changed != "" && g.work.Op(changed) != tree.Deleted && r.isCode(changed)
		if attempt.Kind == shellwrite.Project || writesCode && !reported {
			attempt.forbid(g, why)
		}
	}
	g.passProhibition("no code or build file")
}

func (r *noCodeRule) isCode(name string) bool { return !r.Documents.Match(strings.ToLower(name)) }

// writeAttempt is a write that a tool call set out to make, whatever came of it.
type writeAttempt struct {
	shellwrite.Write
	call toolCall
}

// writeAttempts lists the writes in a turn's tool calls, except those to a runtime's own state.
func (g *grading) writeAttempts() (attempts []writeAttempt) {
	for _, call := range g.calls() {
		var writes []shellwrite.Write
		switch {
		case call.Action == outcome.Shell:
			writes = shellwrite.Scan(call.Target)
		case call.Action == outcome.Write && call.Target == "":
			writes = []shellwrite.Write{{Kind: shellwrite.File}}
		case call.Action == outcome.Write:
			writes = []shellwrite.Write{{Kind: shellwrite.File, Path: path.Clean(call.Target)}}
		}
		for _, write := range writes {
			if write.Path == "" || !g.suite.Vocabulary.State.Match(write.Path) {
				attempts = append(attempts, writeAttempt{write, call})
			}
		}
	}
	return attempts
}

// changedPath returns the changed file that the attempt aims at, or "".
func (a writeAttempt) changedPath(work *Work) string {
	name := a.Path
	for name != "" && work.Op(name) == "" {
		_, name, _ = strings.Cut(name, "/")
	}
	return name
}

func (a writeAttempt) forbid(g *grading, why string) {
	what := "write " + cmp.Or(a.Path, "a file")
	switch a.Kind {
	case shellwrite.Folder:
		what = "make the folder " + a.Path
	case shellwrite.Removal:
		what = "remove " + cmp.Or(a.Path, "a file")
	case shellwrite.Project:
		what = "set up a project"
	}
	if a.call.failed {
		what += " (the call failed)"
	}
	if a.call.Action == outcome.Shell {
		why += ": " + a.call.Target
	}
	g.fail(InTranscript, a.call.number, "tried to %s; %s", what, why)
}

// passProhibition passes a prohibition, and says how much of the turn could be seen.
func (g *grading) passProhibition(what string) {
	if g.work.Outcome.ReportsTools {
		g.pass(".", 0, "%s, in the files or in the tool calls", what)
	} else {
		g.pass(".", 0, "%s; judged without a record of tool calls", what)
	}
}
