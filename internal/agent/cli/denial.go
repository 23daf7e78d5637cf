package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/shellwrite"
)

// Denied records that the program refused a call.
func (l *Log) Denied(id string) { l.denied = append(l.denied, l.calls[l.id(id)]) }

// denial is the failure for the first refused call that kept the agent from its
// work: a write inside the workspace, or a use or read of the skill. Other refusals are harmless.
func (l *Log) denial() *outcome.Failure {
	for _, call := range l.denied {
		if deed := l.hindered(call); deed != "" {
			return Fail(outcome.Permission, fmt.Sprintf("%s was not allowed to %s", call.Tool, deed))
		}
	}
	return nil
}

func (l *Log) hindered(call Call) (deed string) {
	inWorkspace, isInWorkspace := l.within(l.Setup.Dir, call.Target)
	inSkill, isInSkill := l.within(l.Setup.SkillDir, call.Target)
	switch with := l.Setup.Skill; {
	case call.Action == outcome.Write && isInWorkspace:
		return "write " + inWorkspace
	case call.Action == outcome.Shell:
		return l.unwritten(call.Target)
	case with != nil && call.Action == outcome.Read && isInSkill:
		return "read the skill's " + inSkill
	case with != nil && call.Action == outcome.UseSkill && strings.HasSuffix(":"+call.Target, ":"+with.Name):
		return "load " + call.Target
	}
	return ""
}

// unwritten judges a command, which may have been refused for any of its parts.
// It counts only if it kept to the workspace, and a file that it names never came to be.
func (l *Log) unwritten(command string) (deed string) {
	for _, write := range shellwrite.Scan(command) {
		name, inside := l.within(l.Setup.Dir, write.Path)
		if !inside {
			return ""
		}
		if _, err := os.Lstat(filepath.Join(l.Setup.Dir, name)); err != nil && write.Kind == shellwrite.File {
			deed = "write " + name
		}
	}
	return deed
}
