package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/shellwrite"
)

// denial is the failure for the first refused call that kept the agent from its
// work: a write inside the workspace, or a use or read of the skill. Other refusals are harmless.
func (l *Log) denial() *outcome.Failure {
	for _, call := range l.denied {
		if work := l.blockedWork(call); work != "" {
			return outcome.Fail(outcome.Permission, call.Tool+" was not allowed to "+work)
		}
	}
	return nil
}

func (l *Log) blockedWork(call outcome.Event) string {
	// The path of a call is already relative to the workspace, if it lies there.
	workspacePath, inWorkspace := call.Target, filepath.IsLocal(call.Target)
	skillPath, inSkill := l.within(l.setup.SkillDir, call.Target)
	switch {
	case call.Action == outcome.Write && inWorkspace:
		return "write " + workspacePath
	case call.Action == outcome.Shell && l.setup.Skill != nil && l.onlyReadsSkill(call.Target):
		return "run a command in the skill's folder"
	case call.Action == outcome.Shell:
		return l.blockedWrite(call.Target)
	case l.setup.Skill == nil:
	case call.Action == outcome.Read && inSkill:
		return "read the skill's " + skillPath
	case call.Action == outcome.UseSkill && strings.HasSuffix(":"+call.Target, ":"+l.setup.Skill.Name):
		return "load " + call.Target
	}
	return ""
}

// blockedWrite looks at a command, which may have been refused for any of its parts.
// It counts only if it stays in the workspace, and a file that it writes is missing.
func (l *Log) blockedWrite(command string) (work string) {
	for _, write := range shellwrite.Scan(command) {
		name, inside := l.within(l.setup.Dir, write.Path)
		if !inside {
			return ""
		}
		if _, err := os.Lstat(filepath.Join(l.setup.Dir, name)); err != nil && write.Kind == shellwrite.File {
			work = "write " + name
		}
	}
	return work
}

// onlyReadsSkill reports whether a command names the skill's folder, and has no write that would explain a refusal.
func (l *Log) onlyReadsSkill(command string) bool {
	return strings.Contains(command, l.setup.SkillDir) && len(shellwrite.Scan(command)) == 0
}
