package evals

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

const skillTool = "Skill"

// call is how the checks tool and order describe a call.
type call struct {
	Action outcome.Action `yaml:"action,omitempty"`
	Name   []string       `yaml:"name,omitempty,flow"`
	Except []string       `yaml:"except,omitempty,flow"`
	Target string         `yaml:"target,omitempty"`
	Tried  bool           `yaml:"tried,omitempty"`
}

// claudeTool is a tool of Claude Code that has an equivalent on every runtime.
type claudeTool struct {
	action outcome.Action
	// except are the other tools that can do the same, by the runtimes' own names. Codex's shell is not among them, as it has no other way to read.
	except []string
	// key is the key of its input that a transcript records as the target, and others matches its other keys.
	key, others string
}

func claudeTools() map[string]claudeTool {
	shellsAnd := func(tools ...string) []string { return append(tools, "Bash", "run_terminal_command") }
	return map[string]claudeTool{
		"Bash":    {outcome.Shell, nil, "command", "description|timeout|run_in_background|dangerouslyDisableSandbox"},
		"Read":    {outcome.Read, shellsAnd("Glob", "Grep", "rg", "list", "list_dir"), "file_path", "offset|limit|pages"},
		"Write":   {outcome.Write, shellsAnd("Edit", "MultiEdit", "NotebookEdit"), "file_path", "content"},
		"Edit":    {outcome.Write, shellsAnd("Write", "create", "NotebookEdit"), "file_path", "old_string|new_string|replace_all"},
		skillTool: {outcome.UseSkill, nil, "skill", "args"},
	}
}

// toolNames lists what the runtimes call one of Claude Code's other tools.
func toolNames(tool string) []string {
	for _, names := range [][]string{{"Grep", "rg"}, {"WebFetch", "web_fetch"}, {"WebSearch", "web_search"}, {"Agent", "Task", "spawn_agent"}} {
		if slices.Contains(names, tool) {
			return names
		}
	}
	return []string{tool}
}

// callSpec is a grader's description of a call.
type callSpec struct {
	place
	tool string
	// input is a pattern for the call's input, as JSON.
	input string
	// isLimited is true where overlooking a call could make the grader pass.
	isLimited bool
}

// call translates a description. Its error says why no check can stand for it.
func (im *importer) call(spec callSpec, start tree.Tree) (call, error) {
	tool, isCommon := claudeTools()[spec.tool]
	switch {
	case !isCommon && spec.input != "":
		return call{}, fmt.Errorf("the input of %s is not recorded", spec.tool)
	case !isCommon:
		names := toolNames(spec.tool)
		im.note(spec.place, Changed, "only a tool named %s counts; a runtime may do the same by other means", strings.Join(names, " or "))
		return call{Name: names, Tried: true}, nil
	}
	// `claude plugin eval` counts a call that failed. A skill that failed to load was not used, though.
	translated := call{Action: tool.action, Except: tool.except, Tried: spec.tool != skillTool}
	if spec.input == "" {
		return translated, nil
	}
	if names := im.source.skillsMatching(spec.input); spec.tool == skillTool && len(names) > 0 {
		translated.Target = skillTarget(names)
		return translated, nil
	}
	target, isKeyed, err := tool.target(spec.input)
	switch {
	case err != nil:
		return call{}, err
	case isKeyed:
	case tool.action == outcome.UseSkill:
		return call{}, errors.New("input_match fits no skill of the plugin, and may be meant for the arguments")
	case tool.action == outcome.Write && !namesFile(target, spec.isLimited, start):
		return call{}, errors.New("input_match may be meant for the text that is written, and only the path is recorded")
	case tool.action == outcome.Write:
		im.note(spec.place, Changed, "input_match is held against the path alone, and not the text that is written")
	}
	translated.Target = target
	return translated, nil
}

// skillTarget matches the names with or without that of a plugin.
func skillTarget(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = regexp.QuoteMeta(name)
	}
	return `(?:^|:)(?:` + strings.Join(quoted, "|") + `)$`
}

// skillsMatching lists the source's skills of which a call would match a pattern for the input of Claude Code's tool.
func (s *source) skillsMatching(input string) (names []string) {
	translated, err := goPattern(input, "")
	// With a key for the arguments, the name alone would not decide.
	if err != nil || input == "" || strings.Contains(input, `"args"`) {
		return nil
	}
	pattern := regexp.MustCompile(translated)
	for _, name := range slices.Sorted(maps.Keys(s.skills)) {
		inputs := []string{`{"skill":"` + name + `"}`, `{"skill":"` + cmp.Or(s.manifest.Name, name) + ":" + name + `"}`}
		if slices.ContainsFunc(inputs, pattern.MatchString) {
			names = append(names, name)
		}
	}
	return names
}

func (s callSpec) String() string {
	if s.input == "" {
		return "Claude Code's tool " + s.tool + " or its like"
	}
	return fmt.Sprintf("Claude Code's tool %s, or its like, whose input as JSON matches /%s/", s.tool, s.input)
}
