package scripted

import (
	"cmp"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/format/shellword"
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

// Tools turns a Skill, Read, Write, Delete or Shell step into calls of one CLI's own tools. The step's paths are absolute, and
// a Read or Delete also has the Shell command that does the same. The latest request is where a model learns of its skills.
type Tools func(step Step, request string) []Call

// Call is one tool call.
type Call struct {
	Tool string
	// Input is a JSON object, or any text if Freeform.
	Input    string
	Freeform bool
}

// Use makes one call from the names and values of its arguments, alternating.
func Use(tool string, arguments ...string) []Call {
	input := map[string]string{}
	for i := 0; i+1 < len(arguments); i += 2 {
		input[arguments[i]] = arguments[i+1]
	}
	text, _ := json.Marshal(input)
	return []Call{{Tool: tool, Input: string(text)}}
}

// Play is a script with everything that it refers to.
type Play struct {
	Script  Script
	Answers agent.Answers
	// Dir is the workspace, and SkillDir the staged copy of the skill.
	Dir, SkillDir string
	Wire          Wire
	Tools         Tools
	// NoTools is as in agent.Turn. Otherwise a request that offers no tool is a side request, and takes no step.
	NoTools bool
}

// steps returns the script with each Answer spelled out.
func (p Play) steps() (steps []Step) {
	answers := map[string]agent.Answer{reference: p.Answers.Reference, flawed: p.Answers.Flawed}
	for _, step := range p.Script {
		if answer, isAnswer := answers[step.Answer]; isAnswer {
			steps = append(steps, spellOut(answer)...)
		} else {
			steps = append(steps, step)
		}
	}
	return steps
}

// spellOut leaves the last turn open, for the script to go on.
func spellOut(answer agent.Answer) (steps []Step) {
	turns := answer.ByTurn()
	for i, turn := range turns {
		for _, step := range turn.Steps {
			switch {
			case step.Change.Op == tree.Deleted:
				steps = append(steps, Step{Delete: step.Write})
			case step.Write != "":
				steps = append(steps, Step{Write: &File{Path: step.Write, Text: step.Change.After.Data}})
			default:
				steps = append(steps, Step{Skill: step.Skill, Read: step.Read, Shell: step.Shell, Say: step.Say})
			}
		}
		if i < len(turns)-1 {
			steps = append(steps, Step{Reply: cmp.Or(turn.Reply, "Done.")})
		} else {
			steps = append(steps, Step{Say: turn.Reply})
		}
	}
	return steps
}

// next plays the script up to the response to a request.
func (s *Server) next(request string) response {
	if len(s.calls) > 0 {
		return s.respond(0)
	}
	for len(s.steps) > 0 {
		step := s.steps[0]
		repeats := step.Times == Always || s.faults < step.repeats()
		if step.Hang || step.Fault != "" && repeats {
			s.faults++
			return response{id: "0", fault: &step}
		}
		s.steps = s.steps[1:]
		s.faults = 0
		if text := step.Say + step.Reply; text != "" {
			s.unsaid = append(s.unsaid, text)
		}
		s.calls = s.play.calls(step, request)
		if len(s.calls) > 0 || step.Reply != "" {
			return s.respond(1)
		}
	}
	if len(s.unsaid) == 0 {
		s.unsaid = []string{s.lastSaid} // a turn has to end with something
	}
	return s.respond(1)
}

func (s *Server) respond(steps int) response {
	s.responses++
	r := response{id: strconv.Itoa(s.responses), text: strings.Join(s.unsaid, "\n\n"), usage: Usage(steps)}
	s.unsaid = nil
	s.lastSaid = cmp.Or(r.text, s.lastSaid)
	if len(s.calls) > 0 {
		r.call, s.calls = &s.calls[0], s.calls[1:]
	}
	return r
}

func (p Play) calls(step Step, request string) []Call {
	switch {
	case step.Call != nil:
		call, _ := step.Call.call()
		return []Call{call}
	case step.Read != "":
		step.Read = p.resolve(step.Read)
		step.Shell = "cat " + shellword.Bash(step.Read)
	case step.Delete != "":
		step.Delete = p.resolve(step.Delete)
		step.Shell = "rm " + shellword.Bash(step.Delete)
	case step.Write != nil:
		step.Write = &File{Path: p.resolve(step.Write.Path), Text: step.Write.Text}
	case step.Shell != "":
		step.Shell = strings.ReplaceAll(step.Shell, SkillRoot, shellword.Bash(p.SkillDir)+"/")
	case step.Skill == "":
		return nil
	}
	return p.Tools(step, request)
}

func (p Play) resolve(name string) string {
	if rest, ok := strings.CutPrefix(name, SkillRoot); ok {
		return filepath.Join(p.SkillDir, rest)
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.Dir, name)
}

// Old returns what the file holds before the step writes it.
func (f *File) Old() (text string, exists bool) {
	if info, err := os.Stat(f.Path); err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	data, _ := os.ReadFile(f.Path)
	return string(data), true
}
