package cli

import (
	"fmt"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

// A few lines of a skill may come from a search, and a short line from anywhere.
const (
	linesOfAUse   = 5
	distinctChars = 20
)

var skillName = lazy.MustCompile(`^name:\s*["']?([\w.-]+)["']?$`)

// UseSkill records that a skill's text reached the model without a call of a tool for skills. Each skill is recorded once.
func (l *Log) UseSkill(tool, name string) {
	if l.skillsUsed[name] {
		return
	}
	l.skillsUsed[name] = true
	id := fmt.Sprintf("%sskill.%d", l.idPrefix, len(l.skillsUsed))
	l.emit(outcome.Event{Kind: outcome.Call, ID: id, Tool: tool, Action: outcome.UseSkill, Target: name})
	l.emit(outcome.Event{Kind: outcome.Result, ID: id})
}

// noticeSkills records the skills that a call has read, which is how some programs load one. It goes by
// the output, since a command may name the file without reading it, or read it under any name.
func (l *Log) noticeSkills(call outcome.Event, output string) {
	if call.Action != outcome.Read && call.Action != outcome.Shell {
		return
	}
	if l.setup.ShowsSkill(output) {
		l.UseSkill(call.Tool, l.setup.Skill.Name)
	}
	if !strings.Contains(call.Target, "SKILL.md") {
		return
	}
	for line := range strings.Lines(output) {
		if found := skillName.FindStringSubmatch(bareLine(line)); found != nil {
			l.UseSkill(call.Tool, strings.Clone(found[1]))
		}
	}
}

// bareLine is a line without the number that a tool may have put before it.
func bareLine(line string) string {
	return strings.TrimSpace(strings.TrimLeft(line, "0123456789.:→ \t"))
}

// ShowsSkill reports whether a tool's output holds the text of the skill under test.
func (s Setup) ShowsSkill(output string) bool {
	if s.Skill == nil {
		return false
	}
	unseen := map[string]bool{}
	for line := range strings.Lines(s.Skill.Text()) {
		if line := bareLine(line); len(line) >= distinctChars {
			unseen[line] = true
		}
	}
	all := len(unseen)
	for line := range strings.Lines(output) {
		delete(unseen, bareLine(line))
	}
	return all > 0 && all-len(unseen) >= min(all, linesOfAUse)
}
