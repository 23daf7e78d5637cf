// Package hint writes the commands that helix-bench suggests. A hint is kept apart from other text
// until it is shown, and then gets the flags in force, so that it works when it is pasted.
package hint

import (
	"errors"
	"fmt"
	"strings"
)

// Hint is a command, and the words that lead up to it. The zero value shows as nothing.
type Hint struct {
	lead, command string
	needs         need
}

// need says which of the flags in force a command takes. Each includes those before it.
type need int

const (
	needsNothing need = iota
	needsBench
	needsSkill
	needsVersion
)

// New makes a hint such as "To finish it: helix-bench run --resume ID". The lead may be empty. The command
// is written without the program's name, and has a %s for each value, which is quoted for the shell.
func New(lead, command string, values ...string) Hint {
	quoted := make([]any, len(values))
	for i, value := range values {
		quoted[i] = Quote(value)
	}
	return Hint{lead: lead, command: fmt.Sprintf(command, quoted...), needs: needsBench}
}

// WithSkill marks a command that needs --skill.
func (h Hint) WithSkill() Hint {
	h.needs = needsSkill
	return h
}

// WithVersion marks a command that needs --skill and --skill-ref.
func (h Hint) WithVersion() Hint {
	h.needs = needsVersion
	return h
}

// Alone marks a command that reads no configuration, suite or data folder.
func (h Hint) Alone() Hint {
	h.needs = needsNothing
	return h
}

// Published is the hint without flags, for a page or a file that must hold no local path.
func (h Hint) Published() string { return Flags{}.Show(h) }

// Flags are the flags in force, as the user gave them. An empty one was not given.
type Flags struct {
	Config, DataDir, Suite string
	Skill, SkillRef        string
}

// Show writes a hint with the flags that its command takes. It ends with the command, so nothing may follow it on its line.
func (f Flags) Show(h Hint) string {
	if h.command == "" {
		return ""
	}
	words := []string{"helix-bench", h.command}
	add := func(from need, flag, value string) {
		if h.needs >= from && value != "" {
			words = append(words, flag, Quote(value))
		}
	}
	add(needsSkill, "--skill", f.Skill)
	add(needsVersion, "--skill-ref", f.SkillRef)
	add(needsBench, "--config", f.Config)
	add(needsBench, "--data-dir", f.DataDir)
	add(needsBench, "--suite", f.Suite)
	command := strings.Join(words, " ")
	if h.lead == "" {
		return command
	}
	return h.lead + ": " + command
}

// Explain is an error's message, followed by its hint if it has one.
func (f Flags) Explain(err error) string {
	if h := Of(err); h != (Hint{}) {
		return err.Error() + "; " + f.Show(h)
	}
	return err.Error()
}

// Of is the hint of an error, or the zero value.
func Of(err error) Hint {
	if hinted, ok := errors.AsType[Hinted](err); ok {
		return hinted.Hint()
	}
	return Hint{}
}

// Hinted is an error that suggests a command. Its message leaves the hint out, since it does not know the flags.
type Hinted interface {
	error
	Hint() Hint
}

// After attaches the hint to an error, for Explain to show.
func (h Hint) After(err error) error { return &hintedError{err, h} }

type hintedError struct {
	error
	hint Hint
}

func (e *hintedError) Hint() Hint    { return e.hint }
func (e *hintedError) Unwrap() error { return e.error }
