package scripted_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/claude"
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

func load(t *testing.T, text string) (scripted.Script, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "turns.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return scripted.Load(path)
}

func TestBadScripts(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  ":1: a script is a list",
		"say: hello":                        ":1: the file must be a list",
		"- say: a\n- shel: ls":              `:2: unknown key "shel"; did you mean "shell"`,
		"- say: a\n-\n- say: b":             ":2: step 2: needs a value",
		"- {say: a, shell: ls}":             "has say and shell",
		"- answer: refrence":                `did you mean "reference"`,
		"- fault: 200":                      "from 400 to 599",
		"- {fault: 500, times: often}":      "times is a number",
		"- {say: a, times: 2}":              "times goes with fault",
		"- write: {text: a}":                "needs a path",
		"- call: {tool: t, input: [a, b]}":  "must be a mapping",
		"- call: {input: {a: b}}":           "needs a tool",
		"- {shell: ls, args: frame}":        "args goes with skill",
		"- write: {path: a, content: text}": `unknown key "content"`,
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func serve(t *testing.T, script scripted.Script) *scripted.Server {
	t.Helper()
	server, err := scripted.Serve(scripted.Play{
		Script: script, Dir: "/w", SkillDir: "/s", Wire: scripted.Messages, Tools: claude.Adapter{}.About().Tools,
		Answers: agent.Answers{Flawed: agent.Answer{Changes: []tree.Change{{Path: "a", Op: tree.Deleted}}, Reply: "Oops."}},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return server
}

// ask puts one answer of the model in a few words.
func ask(t *testing.T, server *scripted.Server, request string) string {
	t.Helper()
	response, err := http.Post(server.URL+"/v1/messages", "application/json", strings.NewReader(request))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var message struct {
		Content []struct {
			Text, Name string
			Input      json.RawMessage
		}
	}
	if err := json.NewDecoder(response.Body).Decode(&message); err != nil || response.StatusCode != http.StatusOK {
		return response.Status[:3]
	}
	var words string
	for _, block := range message.Content {
		words += block.Text + block.Name + string(block.Input)
	}
	return words
}

func TestScriptIsPlayedInOrder(t *testing.T) {
	script, err := load(t, "\ufeff"+strings.ReplaceAll(`
- say: Looking.
- read: $SKILL/x.md
- shell: ls $SKILL/a $SKILLS/b
- {fault: 503, times: 2}
- call: {tool: mcp__board__start, input: {id: 7, tags: [a]}}
- reply: May I?
- answer: flawed
`, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	server := serve(t, script)
	if got := ask(t, server, `{"tools": []}`); got != "Done." {
		t.Errorf("a request without tools took a step: %s", got)
	}
	for i, want := range []string{
		`Looking.Read{"file_path":"/s/x.md"}`, `Bash{"command":"ls /s/a $SKILLS/b","description":"Run a scripted command"}`,
		"503", "503", `mcp__board__start{"id":7,"tags":["a"]}`, "May I?",
		`Bash{"command":"rm /w/a","description":"Run a scripted command"}`, "Oops.", "Oops.",
	} {
		if got := ask(t, server, `{"tools": [{}]}`); got != want {
			t.Errorf("request %d: got %s, want %s", i+1, got, want)
		}
	}
}

func TestServerRefusesToProxy(t *testing.T) {
	server, other := serve(t, nil), serve(t, nil)
	proxy, _ := url.Parse(server.URL)
	client := http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxy)}}
	response, err := client.Post(other.URL+"/v1/messages", "application/json", strings.NewReader("{}"))
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusForbidden || len(other.Requests()) > 0 {
		t.Errorf("got %s, and %d requests were forwarded", response.Status, len(other.Requests()))
	}
}
