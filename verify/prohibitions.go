package verify

import (
	"cmp"
	"path"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/shellwrite"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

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
	within, allowed := orLiteral(r.Within), strings.Join(r.Within, " or ")
	for _, change := range g.work.Changes {
		switch {
		case r.Only != "" && change.Op != tree.Added:
		case within.Match(change.Path):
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
	units, _ := parseReply(g.work.Outcome.Reply) // the checks on the reply report one that cannot be read
	for _, unit := range units {
		if unit.Kind == markdown.Code && sourceLine.MatchString(unit.Source) {
			g.doubt("no file holds code, but the reply does")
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
			if call.Action == outcome.Shell {
				write.Path = g.fromCwd(write.Path)
			}
			if write.Path == "" || !g.suite.Vocabulary.State.Match(write.Path) {
				attempts = append(attempts, writeAttempt{write, call})
			}
		}
	}
	return attempts
}

// fromCwd makes a path that a command gives relative to the workspace, unless it is empty or absolute.
func (g *grading) fromCwd(name string) string {
	if name == "" || strings.ContainsAny(name[:1], "/~") {
		return name
	}
	return path.Join(g.suite.Cwd, name)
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
