package scripted

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Usage is what the model reports for a number of steps. A step is a reply, or
// a use of a tool, however many calls a CLI needs for it; so a script has the
// same total on every CLI.
func Usage(steps int) outcome.Usage {
	n := int64(steps)
	return outcome.Usage{Input: 100 * n, CacheRead: 20 * n, Output: 5 * n}
}

// Default is the script of a rehearsal: load the skill and read one of its
// templates, where there are such, and give the reference answer.
func Default(with *skill.Skill) Script {
	var script Script
	if with != nil {
		script = append(script, Step{Skill: with.Name})
		for _, file := range with.Tree.Files() {
			if file.Readable() && path.Base(file.Path) == "template.md" {
				script = append(script, Step{Read: SkillRoot + file.Path})
				break
			}
		}
	}
	return append(script, Step{Answer: reference})
}

// Tools turns steps into calls of one CLI's own tools. Paths are absolute.
type Tools interface {
	// Skill is given the latest request, which is where a model learns of its skills.
	Skill(name, args, request string) []Call
	Read(path string) []Call
	// Write is given the file's present content, or nil if there is no such file.
	Write(path, text string, old *string) []Call
	Delete(path string) []Call
	Shell(command string) []Call
}

// Call is one tool call.
type Call struct {
	Tool string
	// Input is a JSON object, or any text if Freeform.
	Input    string
	Freeform bool
}

// Use makes a call from the names and values of its arguments, in turn.
func Use(tool string, arguments ...string) Call {
	input := map[string]string{}
	for i := 0; i+1 < len(arguments); i += 2 {
		input[arguments[i]] = arguments[i+1]
	}
	text, _ := encode(input)
	return Call{Tool: tool, Input: text}
}

// Quote makes text one word of a shell command.
func Quote(text string) string {
	quoted, _ := syntax.Quote(text, syntax.LangBash) // it fails only on a zero byte, which no path has
	return quoted
}

// object is JSON on its way out.
type object = map[string]any

func encode(value any) (string, error) {
	data, err := json.Marshal(value)
	return string(data), err
}

// Play is a script with all that it refers to.
type Play struct {
	Script  Script
	Answers agent.Answers
	// Dir is the workspace, and SkillDir the staged copy of the skill.
	Dir, SkillDir string
	Wire          Wire
	Tools         Tools
}

// move is the answer to one request: a fault, or words and at most one call.
type move struct {
	trouble *Step
	id      int
	text    string
	call    *Call
	usage   outcome.Usage
}

// player walks through a play, a move for each request.
type player struct {
	Play
	steps   []Step
	calls   []Call // what is left of the present step
	words   []string
	said    string
	moves   int
	faulted int
}

func newPlayer(play Play) *player {
	p := &player{Play: play, said: "Done."}
	for _, step := range play.Script {
		switch step.Answer {
		case reference:
			p.steps = append(p.steps, stepsOf(play.Answers.Reference)...)
		case flawed:
			p.steps = append(p.steps, stepsOf(play.Answers.Flawed)...)
		default:
			p.steps = append(p.steps, step)
		}
	}
	return p
}

func stepsOf(answer agent.Answer) []Step {
	var steps []Step
	for _, change := range answer.Changes {
		if change.Op == tree.Deleted {
			steps = append(steps, Step{Delete: change.Path})
		} else {
			steps = append(steps, Step{Write: &File{Path: change.Path, Text: change.After.Data}})
		}
	}
	if answer.Reply != "" {
		steps = append(steps, Step{Say: answer.Reply})
	}
	return steps
}

func (p *player) next(request string) move {
	if len(p.calls) > 0 {
		return p.speak(0)
	}
	for len(p.steps) > 0 {
		step := p.steps[0]
		if step.Hang || step.Fault != "" && (step.Times == Always || p.faulted < step.repeats()) {
			p.faulted++
			return move{trouble: &step}
		}
		p.steps, p.faulted = p.steps[1:], 0
		if words := step.Say + step.Reply; words != "" {
			p.words = append(p.words, words)
		}
		if p.calls = p.callsFor(step, request); len(p.calls) > 0 || step.Reply != "" {
			return p.speak(1)
		}
	}
	if len(p.words) == 0 {
		p.words = []string{p.said} // a turn has to end with something
	}
	return p.speak(1)
}

func (p *player) speak(steps int) move {
	p.moves++
	m := move{id: p.moves, text: strings.Join(p.words, "\n\n"), usage: Usage(steps)}
	if p.words = nil; m.text != "" {
		p.said = m.text
	}
	if len(p.calls) > 0 {
		m.call, p.calls = &p.calls[0], p.calls[1:]
	}
	return m
}

func (p *player) callsFor(step Step, request string) []Call {
	switch {
	case step.Skill != "":
		return p.Tools.Skill(step.Skill, step.Args, request)
	case step.Read != "":
		return p.Tools.Read(p.locate(step.Read))
	case step.Write != nil:
		name := p.locate(step.Write.Path)
		return p.Tools.Write(name, step.Write.Text, content(name))
	case step.Delete != "":
		return p.Tools.Delete(p.locate(step.Delete))
	case step.Shell != "":
		return p.Tools.Shell(step.Shell)
	case step.Call != nil:
		call, _ := step.Call.call()
		return []Call{call}
	}
	return nil
}

func (p *player) locate(name string) string {
	if rest, ok := strings.CutPrefix(name, SkillRoot); ok {
		return filepath.Join(p.SkillDir, rest)
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.Dir, name)
}

func content(name string) *string {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, _ := os.ReadFile(name)
	return new(string(data))
}
