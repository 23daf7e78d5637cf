package rollback

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// Journal lists the git commands that agents ran in a work tree. All the worktrees of a repository
// share its refs, stash and settings, and git does not record which of them changed one.
type Journal struct{ commands commands }

// command is the name of a git command, such as "tag", and its whole command line.
type command struct {
	name string
	args []string
}

type commands []command

func traceFile(scratch string) string { return filepath.Join(scratch, "git-trace") }

// TraceVariable is the variable that makes an agent's git report its commands to a scratch folder.
func TraceVariable(scratch string) string { return "GIT_TRACE2_EVENT=" + traceFile(scratch) }

// Record adds the commands that were reported to a scratch folder and ran in the work tree at root.
func (j *Journal) Record(scratch, root string) {
	trace, _ := disk.Read(traceFile(scratch), 256*disk.MiB) // there is none if git never ran
	started := map[string][]string{}
	ranHere := map[string]bool{}
	for line := range strings.Lines(trace) {
		var event struct {
			Event, SID, Name, Worktree string
			Argv                       []string
		}
		if json.Unmarshal([]byte(line), &event) != nil {
			continue
		}
		switch event.Event {
		case "start":
			started[event.SID] = event.Argv
		case "def_repo":
			ranHere[event.SID] = ranHere[event.SID] || filepath.Clean(event.Worktree) == root
		case "cmd_name":
			if ranHere[event.SID] {
				j.commands = append(j.commands, command{event.Name, started[event.SID]})
			}
		}
	}
}

// all is empty for a nil journal.
func (j *Journal) all() commands {
	if j == nil {
		return nil
	}
	return j.commands
}

// include reports whether one of the named commands had an argument that passes the test.
func (all commands) include(names string, test func(arg string) bool) bool {
	return slices.ContainsFunc(all, func(c command) bool {
		return slices.Contains(strings.Fields(names), c.name) && slices.ContainsFunc(c.args, test)
	})
}

// nameRef reports whether a command that can write a ref was given its name.
func (all commands) nameRef(ref string) bool {
	short := strings.TrimPrefix(strings.TrimPrefix(ref, "refs/heads/"), "refs/tags/")
	return all.include("branch tag checkout switch update-ref", func(arg string) bool { return arg == ref || arg == short })
}

// nameSetting reports whether a command was given a key, or the remote or branch that the key is about.
func (all commands) nameSetting(key string) bool {
	_, rest, _ := strings.Cut(key, ".")
	about := rest[:max(0, strings.LastIndex(rest, "."))]
	return all.include("config", func(arg string) bool { return strings.EqualFold(arg, key) }) ||
		about != "" && all.include("remote branch checkout switch", func(arg string) bool { return arg == about })
}

// useStash reports whether `git stash` was run with one of the given words.
func (all commands) useStash(words ...string) bool {
	return all.include("stash", func(arg string) bool { return slices.Contains(words, arg) })
}
