// Package scripted is a model that plays a script. It is served on loopback, so
// that a real agent CLI can be driven with no login and at no cost.
package scripted

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
)

// Script is the steps that the model plays, in order.
type Script []Step

// Step has one action. Args and Times qualify a Skill and a Fault. docs/runtimes.md describes each.
type Step struct {
	Say    string `yaml:"say"`
	Reply  string `yaml:"reply"`
	Skill  string `yaml:"skill"`
	Args   string `yaml:"args"`
	Read   string `yaml:"read"`
	Write  *File  `yaml:"write"`
	Delete string `yaml:"delete"`
	Shell  string `yaml:"shell"`
	Call   *Tool  `yaml:"call"`
	Answer string `yaml:"answer"`
	Fault  string `yaml:"fault"`
	Times  string `yaml:"times"`
	Hang   bool   `yaml:"hang"`
}

// File is what a step writes.
type File struct {
	Path string `yaml:"path"`
	Text string `yaml:"text"`
}

// Tool is a call of any tool by the CLI's own name for it, such as one of an MCP server.
type Tool struct {
	Name  string    `yaml:"tool"`
	Input yaml.Node `yaml:"input"`
}

// The keywords of a script.
const (
	// SkillRoot stands for the staged copy of the skill at the start of a path.
	SkillRoot = "$SKILL/"
	// Cut is a stream that breaks off.
	Cut = "cut"
	// Quota is a 429 which says that the account's quota is spent.
	Quota  = "quota"
	Always = "always"

	reference = "reference"
	flawed    = "flawed"
)

// Load reads a script. Its errors name the file and line.
func Load(path string) (Script, error) {
	file, err := yamlfile.Read(path)
	if err != nil {
		return nil, err
	}
	if err := file.Decode(new(Script)); err != nil {
		return nil, err
	}
	items := yamlfile.Items(file.Root)
	if len(items) == 0 {
		return nil, file.Errorf(1, "a script is a list of steps, such as `- answer: reference`; this has none")
	}
	// Each step is decoded alone, since decoding the list drops an empty entry.
	script := make(Script, len(items))
	for i, item := range items {
		if err := file.DecodeNode(item, &script[i]); err != nil {
			return nil, err
		}
		if err := script[i].validate(); err != nil {
			return nil, file.Errorf(item.Line, "step %d: %w", i+1, err)
		}
	}
	return script, nil
}

func (s Step) validate() error {
	isSet := map[string]bool{
		"say": s.Say != "", "reply": s.Reply != "", "skill": s.Skill != "", "read": s.Read != "",
		"write": s.Write != nil, "delete": s.Delete != "", "shell": s.Shell != "", "call": s.Call != nil,
		"answer": s.Answer != "", "fault": s.Fault != "", "hang": s.Hang,
	}
	maps.DeleteFunc(isSet, func(_ string, set bool) bool { return !set })
	actions := slices.Sorted(maps.Keys(isSet))
	answers := []string{reference, flawed}
	switch {
	case len(actions) == 0:
		return errors.New("needs a value for one of say, reply, skill, read, write, delete, shell, call, answer, fault and hang")
	case len(actions) > 1:
		return fmt.Errorf("has %s; give each a step of its own", strings.Join(actions, " and "))
	case s.Args != "" && s.Skill == "":
		return errors.New("args goes with skill")
	case s.Times != "" && s.Fault == "":
		return errors.New("times goes with fault")
	case s.Write != nil && s.Write.Path == "":
		return errors.New("write needs a path")
	case s.Answer != "" && !slices.Contains(answers, s.Answer):
		return suggest.Unknown("answer", s.Answer, answers)
	case s.Fault != "" && s.Fault != Cut && (s.status() < 400 || s.status() > 599):
		return fmt.Errorf("fault is an HTTP status from 400 to 599, %s or %s, and not %q", Cut, Quota, s.Fault)
	case s.Times != Always && s.repeats() < 1:
		return fmt.Errorf("times is a number from 1, or %s, and not %q", Always, s.Times)
	case s.Call != nil:
		_, err := s.Call.call()
		return err
	}
	return nil
}

func (s Step) status() int {
	if s.Fault == Quota {
		return 429
	}
	status, _ := strconv.Atoi(s.Fault)
	return status
}

func (s Step) repeats() int {
	n, _ := strconv.Atoi(cmp.Or(s.Times, "1"))
	return n
}

func (t *Tool) call() (Call, error) {
	if t.Name == "" {
		return Call{}, errors.New("call needs a tool")
	}
	input := object{}
	if !yamlfile.IsNull(&t.Input) && t.Input.Decode(&input) != nil {
		return Call{}, errors.New("input must be a mapping of keys to values")
	}
	text, err := json.Marshal(input)
	return Call{Tool: t.Name, Input: string(text)}, err
}
