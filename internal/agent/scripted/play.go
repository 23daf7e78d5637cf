package scripted

import (
	"cmp"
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
	// Write is given the file's current content, or nil if there is no such file.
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

// Use makes a call from the names and values of its arguments, alternating.
func Use(tool string, arguments ...string) Call {
	input := map[string]string{}
	for i := 0; i+1 < len(arguments); i += 2 {
		input[arguments[i]] = arguments[i+1]
	}
	text, _ := json.Marshal(input)
	return Call{Tool: tool, Input: string(text)}
}

// Quote makes text one word of a shell command.
func Quote(text string) string {
	quoted, _ := syntax.Quote(text, syntax.LangBash) // it fails only on a zero byte, which no path has
	return quoted
}

// object is a JSON object in a request or response.
type object = map[string]any

// Play is a script with everything that it refers to.
type Play struct {
	Script  Script
	Answers agent.Answers
	// Dir is the workspace, and SkillDir the staged copy of the skill.
	Dir, SkillDir string
	Wire          Wire
	Tools         Tools
}

// response is the answer to one request: a fault, or text and at most one call.
type response struct {
	fault *Step
	id    int
	text  string
	call  *Call
	usage outcome.Usage
}

// player makes the response to each request in turn.
type player struct {
	play  Play
	steps []Step
	// calls is what is left of the current step.
	calls []Call
	// unsaid is the text for the next response, and lastSaid that of the latest one that had any.
	unsaid    []string
	lastSaid  string
	responses int
	faults    int
}

func newPlayer(play Play) *player {
	p := &player{play: play, lastSaid: "Done."}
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

func (p *player) next(request string) response {
	if len(p.calls) > 0 {
		return p.respond(0)
	}
	for len(p.steps) > 0 {
		step := p.steps[0]
		repeats := step.Times == Always || p.faults < step.repeats()
		if step.Hang || step.Fault != "" && repeats {
			p.faults++
			return response{fault: &step}
		}
		p.steps = p.steps[1:]
		p.faults = 0
		if text := step.Say + step.Reply; text != "" {
			p.unsaid = append(p.unsaid, text)
		}
		p.calls = p.callsFor(step, request)
		if len(p.calls) > 0 || step.Reply != "" {
			return p.respond(1)
		}
	}
	if len(p.unsaid) == 0 {
		p.unsaid = []string{p.lastSaid} // a turn has to end with something
	}
	return p.respond(1)
}

func (p *player) respond(steps int) response {
	p.responses++
	r := response{id: p.responses, text: strings.Join(p.unsaid, "\n\n"), usage: Usage(steps)}
	p.unsaid = nil
	p.lastSaid = cmp.Or(r.text, p.lastSaid)
	if len(p.calls) > 0 {
		r.call, p.calls = &p.calls[0], p.calls[1:]
	}
	return r
}

func (p *player) callsFor(step Step, request string) []Call {
	switch {
	case step.Skill != "":
		return p.play.Tools.Skill(step.Skill, step.Args, request)
	case step.Read != "":
		return p.play.Tools.Read(p.resolve(step.Read))
	case step.Write != nil:
		name := p.resolve(step.Write.Path)
		return p.play.Tools.Write(name, step.Write.Text, content(name))
	case step.Delete != "":
		return p.play.Tools.Delete(p.resolve(step.Delete))
	case step.Shell != "":
		return p.play.Tools.Shell(step.Shell)
	case step.Call != nil:
		call, _ := step.Call.call()
		return []Call{call}
	}
	return nil
}

func (p *player) resolve(name string) string {
	if rest, ok := strings.CutPrefix(name, SkillRoot); ok {
		return filepath.Join(p.play.SkillDir, rest)
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.play.Dir, name)
}

func content(name string) *string {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, _ := os.ReadFile(name)
	return new(string(data))
}
