// Package hook is the guard's side toward the agent CLIs: it reads the tool calls
// that their hooks pass on, and writes the settings that make them do so.
package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/helix-bench/helix-bench/internal/agent/shellwrite"
	"github.com/helix-bench/helix-bench/internal/format/shellword"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

const maxCall = 64 * disk.MiB

// Call is a tool call that is about to be made.
type Call struct {
	// Dir is the agent's working folder.
	Dir string
	// Writes are the files that it would change, as absolute paths without links. One that cannot be told is empty.
	Writes []string
}

// event has the spellings of every CLI.
type event struct {
	Dir        string          `json:"cwd"`
	Tool       string          `json:"tool_name"`
	ToolCamel  string          `json:"toolName"`
	Input      json.RawMessage `json:"tool_input"`
	InputCamel json.RawMessage `json:"toolInput"`
	Args       json.RawMessage `json:"toolArgs"`
}

// Read reads one call. A call that cannot be understood is an error, so that it is refused.
func Read(from io.Reader) (Call, error) {
	data, err := io.ReadAll(io.LimitReader(from, maxCall))
	if err != nil {
		return Call{}, err
	}
	var e event
	if err := json.Unmarshal([]byte(strings.TrimPrefix(string(data), "\ufeff")), &e); err != nil {
		return Call{}, fmt.Errorf("standard input is not a hook's JSON: %w", err)
	}
	tool := cmp.Or(e.Tool, e.ToolCamel)
	if tool == "" {
		return Call{}, errors.New("the hook's JSON names no tool")
	}
	dir, err := filepath.Abs(e.Dir)
	if err != nil {
		return Call{}, err
	}
	call := Call{Dir: dir}
	for _, name := range writes(tool, parseInput(cmp.Or(string(e.Input), string(e.InputCamel), string(e.Args))), dir) {
		call.Writes = append(call.Writes, destinations(dir, name)...)
	}
	slices.Sort(call.Writes)
	call.Writes = slices.Compact(call.Writes)
	return call, nil
}

// input is a tool's arguments, by their names in lower case and without underscores.
type input map[string]json.RawMessage

// parseInput also takes the arguments as JSON in a string, and a bare text, which is a patch.
func parseInput(data string) input {
	var text string
	isText := json.Unmarshal([]byte(data), &text) == nil
	var fields input
	if json.Unmarshal([]byte(cmp.Or(text, data)), &fields) != nil && isText {
		return input{"input": json.RawMessage(data)}
	}
	in := input{}
	for name, value := range fields {
		in[strings.ToLower(strings.ReplaceAll(name, "_", ""))] = value
	}
	return in
}

// texts returns the values that the named arguments have, of those that are text.
func (in input) texts(names ...string) (values []string) {
	for _, name := range names {
		var value string
		if json.Unmarshal(in[name], &value) == nil && value != "" {
			values = append(values, value)
		}
	}
	return values
}

// writes goes by the names of a tool and its arguments, so it also covers the file tools of MCP servers.
func writes(tool string, in input, dir string) (names []string) {
	isNamed := func(pattern string) bool { return regexp.MustCompile("(?i)" + pattern).MatchString(tool) }
	onlyViews := slices.Contains(in.texts("command"), "view")
	if isNamed(`write|edit|create|replace|insert|append|patch|delete|remove|move|rename`) && !isNamed(`directory$`) && !onlyViews {
		names = in.texts("filepath", "path", "notebookpath", "targetfile", "source", "destination", "oldpath", "newpath")
	}
	for _, workdir := range in.texts("workdir") {
		dir = absolute(dir, workdir)
	}
	commands := in.texts("command", "cmd")
	switch {
	case isNamed(`patch`):
		commands = nil
		for _, patch := range in.texts("command", "input", "patch", "patchtext") {
			commands = append(commands, "apply_patch "+shellword.POSIX(patch))
		}
	case isNamed(`^write_bash$`):
		commands = in.texts("input")
	}
	for _, command := range commands {
		for _, write := range shellwrite.Possible(withPipedOperands(command), dir) {
			if write.Kind != shellwrite.Folder {
				names = append(names, write.Path)
			}
		}
	}
	alwaysNamesWork := isNamed(`^(write|edit|multiedit|notebookedit|create|search_replace|apply_patch|bash|shell)$`)
	if alwaysNamesWork && len(names)+len(commands) == 0 {
		return []string{""}
	}
	return names
}

// withPipedOperands ends each call of xargs with a variable, for the files that it reads from its input.
func withPipedOperands(command string) string {
	script, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return command
	}
	var ends []uint
	for node := range syntax.Preorder(script) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 1 && filepath.Base(call.Args[0].Lit()) == "xargs" {
			ends = append(ends, call.End().Offset())
		}
	}
	slices.Sort(ends)
	for _, end := range slices.Backward(ends) {
		command = command[:end] + ` "$piped"` + command[end:]
	}
	return command
}

// absolute does not clean the path, since .. after a link does not lead back.
func absolute(dir, name string) string {
	home, err := os.UserHomeDir()
	switch {
	case err == nil && (name == "~" || strings.HasPrefix(name, "~/")):
		return home + name[1:]
	case filepath.IsAbs(name):
		return name
	}
	return dir + string(filepath.Separator) + name
}

// destinations returns where a write to a path would land: as the system reads it, and as a tool that cleans it first does.
func destinations(dir, name string) []string {
	if name == "" {
		return []string{""}
	}
	path := absolute(dir, name)
	return []string{withoutLinks(path), withoutLinks(filepath.Clean(path))}
}

// withoutLinks is filepath.EvalSymlinks for a path that need not exist, nor what its links point to. A loop gives "".
func withoutLinks(path string) string {
	const maxLinks = 40
	split := func(path string) []string {
		return strings.Split(filepath.ToSlash(path[len(filepath.VolumeName(path)):]), "/")
	}
	root := func(path string) string { return filepath.VolumeName(path) + string(filepath.Separator) }
	done, rest := root(path), split(path)
	for links := 0; len(rest) > 0; {
		next := filepath.Join(done, rest[0])
		rest = rest[1:]
		target, err := os.Readlink(next)
		if err != nil {
			done = next
			continue
		}
		links++
		if links > maxLinks {
			return ""
		}
		if filepath.IsAbs(target) {
			done = root(target)
		}
		rest = append(split(target), rest...)
	}
	return done
}
