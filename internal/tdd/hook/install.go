package hook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

const (
	guard = "helix-bench story guard"
	// orRefuse refuses the call even if helix-bench is missing or crashes. Most CLIs would go on after any other code.
	orRefuse = " || exit 2"

	claudeEntry  = `{"hooks": [{"type": "command", "command": "` + guard + orRefuse + `", "timeout": 60}]}`
	copilotEntry = `{"type": "command", "bash": "` + guard + " --json" + orRefuse + `", "timeoutSec": 60}`

	openCodePlugin = `// Asks helix-bench before each tool call, and refuses the call unless it agrees.
import { spawnSync } from "node:child_process"

export const HelixBenchGuard = async ({ directory }) => ({
  "tool.execute.before": async ({ tool }, { args }) => {
    const input = JSON.stringify({ cwd: directory, tool_name: tool, tool_input: args })
    const answer = spawnSync("sh", ["-c", "` + guard + `"], { cwd: directory, input, encoding: "utf8" })
    if (answer.status !== 0) throw new Error(answer.stderr || "helix-bench did not answer")
  },
})
`
)

// Setup is how one CLI comes to call the guard.
type Setup struct {
	// Path is the file that holds the hook, relative to the project.
	Path string
	// Then is what is left for the user to do.
	Then string
	// start is the content of a new file. The entry, unless empty, joins its list for the event.
	start, event, entry string
}

func setups() map[string]Setup {
	return map[string]Setup{
		"claude": {Path: ".claude/settings.json", start: "{}", event: "PreToolUse", entry: claudeEntry},
		"codex": {
			Path: ".codex/hooks.json", start: "{}", event: "PreToolUse", entry: claudeEntry,
			Then: "Codex runs it once you have trusted the project, and the hook under /hooks.",
		},
		"copilot": {
			Path: ".github/hooks/helix-bench.json", start: `{"version": 1}`, event: "preToolUse", entry: copilotEntry,
			Then: "Copilot runs it in a trusted folder, or with GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS=true.",
		},
		"grok": {
			Path: ".grok/hooks/helix-bench.json", start: "{}", event: "PreToolUse", entry: claudeEntry,
			Then: "Grok Build runs it once you have trusted the folder, with /hooks-trust or --trust.",
		},
		"opencode": {Path: ".opencode/plugins/helix-bench.js", start: openCodePlugin},
	}
}

// Programs names the CLIs that Install knows.
func Programs() []string { return slices.Sorted(maps.Keys(setups())) }

// Install adds the hook to a project's settings for a CLI, and keeps what they hold. A second call changes nothing.
func Install(project, program string) (Setup, error) {
	setup, ok := setups()[program]
	if !ok {
		return setup, suggest.Unknown("agent CLI", program, Programs())
	}
	path := withoutLinks(filepath.Join(project, setup.Path))
	mode := fs.FileMode(0o644)
	info, err := os.Stat(path)
	text := ""
	if err == nil {
		mode = info.Mode().Perm()
		text, err = disk.Read(path, disk.MiB)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return setup, err
	}
	if err := textfile.Check(setup.Path, text); err != nil {
		return setup, err
	}
	text = textfile.Decode(text)
	switch {
	case strings.Contains(text, guard):
		return setup, nil
	case strings.TrimSpace(text) == "":
		text = setup.start
	case setup.entry == "":
		return setup, fmt.Errorf("%s exists, and is not the guard; rename it", setup.Path)
	}
	if setup.entry != "" {
		if text, err = setup.addTo(text); err != nil {
			return setup, fmt.Errorf("%s cannot take the hook, and was left as it is: %w", setup.Path, err)
		}
	}
	return setup, disk.Write(path, text, mode)
}

// addTo returns the settings with the entry as the last of the event's hooks.
func (s Setup) addTo(text string) (string, error) {
	var settings map[string]json.RawMessage
	var known struct {
		Hooks map[string][]json.RawMessage `json:"hooks"`
	}
	if err := json.Unmarshal([]byte(text), &settings); err != nil || settings == nil {
		return "", errors.Join(errors.New("it is not a JSON object"), err)
	}
	if json.Unmarshal([]byte(text), &known) != nil {
		return "", errors.New(`its "hooks" are not lists by event`)
	}
	hooks := map[string][]json.RawMessage{}
	maps.Copy(hooks, known.Hooks)
	hooks[s.event] = append(hooks[s.event], json.RawMessage(s.entry))
	settings["hooks"] = json.RawMessage(encode(hooks))
	return encode(settings), nil
}

// encode leaves the && and > of a command as they are.
func encode[T any](value T) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // its parts have been read as JSON
	return text.String()
}
