package hook_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/internal/tdd/hook"
)

func TestEachSpellingOfACallIsRead(t *testing.T) {
	for fields, want := range map[string]string{
		`"tool_name":"NotebookEdit","tool_input":{"notebook_path":"/p/a.ipynb"}`:                 "/p/a.ipynb",
		`"toolName":"edit","toolArgs":"{\"path\":\"a\"}"`:                                        "/p/a",
		`"toolName":"apply_patch","toolArgs":"*** Begin Patch\n*** Add File: a\n"`:               "/p/a",
		`"toolName":"run_terminal_command","toolInput":{"command":"touch a"}`:                    "/p/a",
		`"tool_name":"bash","tool_input":{"command":"touch a","workdir":"web"}`:                  "/p/web/a",
		`"tool_name":"write","tool_input":{"filePath":"a"}`:                                      "/p/a",
		`"tool_name":"mcp__files__move_file","tool_input":{"source":"a","destination":"/p/b"}`:   "/p/a /p/b",
		`"tool_name":"TodoWrite","tool_input":{"todos":[]}`:                                      "",
		`"tool_name":"Grep","tool_input":{"path":"a"}`:                                           "",
		`"tool_name":"mcp__helix-bench__propose_test_plan","tool_input":{"testFilePaths":["a"]}`: "",
	} {
		call, err := hook.Read(strings.NewReader(`{"cwd":"/p",` + fields + "}"))
		if got := strings.Join(call.Writes, " "); err != nil || got != want || want == "" && len(call.Writes) > 0 {
			t.Errorf("%s writes %q, want %q: %v", fields, call.Writes, want, err)
		}
	}
	for _, text := range []string{"", "{", "null", "[]", `{"cwd":"/p"}`} {
		if _, err := hook.Read(strings.NewReader(text)); err == nil {
			t.Errorf("%q was taken for a call", text)
		}
	}
}

func TestInstallKeepsTheUsersSettings(t *testing.T) {
	const own = `{"model": "opus", "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"command": "a && b"}]}], "Stop": []}}`
	for saved, why := range map[string]string{
		own: "", "\ufeff" + own + "\r\n": "", own[:20]: "not a JSON object", "[]": "not a JSON object", `{"hooks": 1}`: "not lists", "\"\xe9\"": "not UTF-8",
	} {
		dir := t.TempDir()
		if err := tree.New(tree.Text(".claude/settings.json", saved)).Write(dir); err != nil {
			t.Fatal(err)
		}
		_, _ = hook.Install(dir, "claude")
		setup, err := hook.Install(dir, "claude")
		data, _ := os.ReadFile(filepath.Join(dir, setup.Path))
		text := string(data)
		if why != "" {
			if err == nil || !strings.Contains(err.Error(), why) || text != saved {
				t.Errorf("%q gave %v, and became %q", saved, err, text)
			}
			continue
		}
		keepsAll := strings.Contains(text, `"opus"`) && strings.Contains(text, "a && b") && strings.Contains(text, "Stop")
		if err != nil || !json.Valid(data) || !keepsAll || strings.Count(text, "story guard") != 1 {
			t.Errorf("%q gave %v, and became %s", saved, err, text)
		}
	}
}
