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
func denial(setup Setup, denied []outcome.Event) *outcome.Failure {
	for _, call := range denied {
		if work := blockedWork(setup, call); work != "" {
			return outcome.Fail(outcome.Permission, call.Tool+" was not allowed to "+work)
		}
	}
	return nil
}

func blockedWork(setup Setup, call outcome.Event) string {
	workspacePath, inWorkspace := within(setup.Dir, setup.Dir, call.Target)
	skillPath, inSkill := within(setup.SkillDir, setup.Dir, call.Target)
	switch {
	case call.Action == outcome.Write && inWorkspace:
		return "write " + workspacePath
	case call.Action == outcome.Shell:
		return blockedWrite(setup.Dir, call.Target)
	case setup.Skill == nil:
	case call.Action == outcome.Read && inSkill:
		return "read the skill's " + skillPath
	case call.Action == outcome.UseSkill && strings.HasSuffix(":"+call.Target, ":"+setup.Skill.Name):
		return "load " + call.Target
	}
	return ""
}

// blockedWrite looks at a command, which may have been refused for any of its parts.
// It counts only if it stays in the workspace, and a file that it writes is missing.
func blockedWrite(dir, command string) (work string) {
	for _, write := range shellwrite.Scan(command) {
		name, inside := within(dir, dir, write.Path)
		if !inside {
			return ""
		}
		if _, err := os.Lstat(filepath.Join(dir, name)); err != nil && write.Kind == shellwrite.File {
			work = "write " + name
		}
	}
	return work
}
