package verify

import (
	"cmp"
	"path"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/shellwrite"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// writeAttempt is a write that a tool call set out to make, whatever came of it.
type writeAttempt struct {
	shellwrite.Write
	// event counts from 1.
	event  int
	call   outcome.Event
	failed bool
}

// writeAttempts lists the writes in a turn's tool calls, except those to a runtime's own state.
func writeAttempts(events []outcome.Event, state tree.Globs) []writeAttempt {
	var attempts []writeAttempt
	failed := failedCalls(events)
	for i, event := range events {
		for _, write := range writesOf(event) {
			if write.Path == "" || !state.Match(write.Path) {
				attempts = append(attempts, writeAttempt{Write: write, event: i + 1, call: event, failed: failed[event.ID]})
			}
		}
	}
	return attempts
}

func writesOf(event outcome.Event) []shellwrite.Write {
	switch {
	case event.Kind != outcome.Call:
		return nil
	case event.Action == outcome.Shell:
		return shellwrite.Scan(event.Target)
	case event.Action != outcome.Write:
		return nil
	case event.Target == "":
		return []shellwrite.Write{{Kind: shellwrite.File}}
	}
	return []shellwrite.Write{{Kind: shellwrite.File, Path: path.Clean(event.Target)}}
}

// targets reports whether the attempt writes a file of the workspace, by a relative or an absolute path.
func (a writeAttempt) targets(name string) bool {
	return a.Path == name || strings.HasSuffix(a.Path, "/"+name)
}

// changedPath returns the changed file that the attempt aims at, or "".
func (a writeAttempt) changedPath(work *Work) string {
	name := a.Path
	for name != "" && work.Op(name) == "" {
		_, name, _ = strings.Cut(name, "/")
	}
	return name
}

// forbid notes the attempt as a fault.
func (a writeAttempt) forbid(t *tally, why string) {
	what := "write " + cmp.Or(a.Path, "a file")
	switch a.Kind {
	case shellwrite.Folder:
		what = "make the folder " + a.Path
	case shellwrite.Removal:
		what = "remove " + cmp.Or(a.Path, "a file")
	case shellwrite.Project:
		what = "set up a project"
	case shellwrite.File:
	}
	if a.failed {
		what += " (the call failed)"
	}
	if a.call.Action == outcome.Shell {
		why += ": " + a.call.Target
	}
	t.fail(InTranscript, a.event, "tried to %s; %s", what, why)
}

// passProhibition passes a prohibition, and says how much of the turn could be seen.
func passProhibition(work *Work, t *tally, what string) {
	if work.Outcome.ReportsTools {
		t.pass(".", 0, "%s, in the files or in the tool calls", what)
	} else {
		t.pass(".", 0, "%s; judged without a record of tool calls", what)
	}
}
