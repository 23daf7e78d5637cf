//go:build unix

//nolint:thelper // what eachProgram is given is the test itself
package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

const (
	marker  = "PLANTED"
	userKey = "key-of-the-user"
)

// plantHome gives the test a home with a marker wherever a program might look.
func plantHome(t *testing.T) string {
	t.Helper()
	home := t.TempDir()
	files := []tree.File{
		tree.Text(".codex/config.toml", `developer_instructions = "`+marker+` config"`),
		tree.Text(".claude/settings.json", `{"env": {"FROM_SETTINGS": "`+marker+`"}, "language": "`+marker+`"}`),
		tree.Text(".grok/config.toml", "[agent]\nsystem_prompt_label = '"+marker+"'\n"),
		tree.Text(".config/opencode/opencode.json", `{"agent": {"build": {"prompt": "`+marker+`"}}}`),
	}
	for _, name := range []string{
		"CLAUDE.md", "AGENTS.md", ".claude/CLAUDE.md", ".claude/rules/own.md", ".codex/AGENTS.md", ".copilot/copilot-instructions.md",
		".grok/AGENTS.md", ".grok/rules/own.md", ".cursor/rules/own.md", ".config/opencode/AGENTS.md",
	} {
		files = append(files, tree.Text(name, marker+" in "+name+"\n"))
	}
	for _, folder := range []string{".claude", ".codex", ".agents", ".copilot", ".grok", ".cursor", ".opencode", ".config/opencode"} {
		name := "own-" + strings.ReplaceAll(folder[1:], "/", "-")
		text := "---\nname: " + name + "\ndescription: " + marker + " in " + folder + "\n---\nText.\n"
		files = append(files, tree.Text(folder+"/skills/"+name+"/SKILL.md", text))
	}
	must(t, tree.New(files...).Write(home))
	t.Setenv("HOME", home)
	t.Setenv("SOME_SECRET", marker)
	return home
}

// logIn stores a login as the program would.
func logIn(t *testing.T, p program, home string) {
	t.Helper()
	must(t, tree.New(map[string]tree.File{
		"claude": tree.Text(".claude/.credentials.json",
			`{"claudeAiOauth": {"accessToken": "`+userKey+`", "expiresAt": 99999999999999, "scopes": ["user:inference"]}}`),
		"codex": tree.Text(".codex/auth.json", `{"OPENAI_API_KEY": "`+userKey+`"}`),
		"copilot": tree.Text(".copilot/config.json",
			"// managed\n"+`{"loggedInUsers": [{"host": "https://example.test", "login": "someone"}], "note": "`+marker+`"}`),
		"grok":     tree.Text(".grok/auth.json", grokLogin(userKey, "2099-01-01T00:00:00Z")),
		"opencode": tree.Text(".local/share/opencode/auth.json", `{"groq": {"type": "api", "key": "`+userKey+`"}}`),
	}[p.name]).Write(home))
}

// provider stands in for a real provider, by the means that a user has to name one.
func provider(t *testing.T, p *program, c *cell, script ...scripted.Step) *scripted.Server {
	t.Helper()
	about := p.About()
	server, err := scripted.Serve(scripted.Play{Script: script, Dir: c.Dir, Wire: about.Wire, Tools: about.Tools})
	must(t, err)
	t.Cleanup(server.Close)
	for name, value := range map[string]string{
		"HTTPS_PROXY": server.URL, "NO_PROXY": "127.0.0.1", "ANTHROPIC_BASE_URL": server.URL, "COPILOT_OFFLINE": "true",
		"COPILOT_PROVIDER_BASE_URL": server.URL + "/v1", "COPILOT_PROVIDER_API_KEY": userKey, "COPILOT_MODEL": "own",
	} {
		t.Setenv(name, value)
	}
	switch p.name {
	case "grok":
		t.Setenv("GROK_CLI_CHAT_PROXY_BASE_URL", server.URL+"/v1")
		must(t, tree.New(tree.Text(".grok/managed_config.toml", "[model.own]\nmodel = 'own'\n")).Write(os.Getenv("HOME")))
		p.settings.Model = "own"
	case "opencode":
		cacheNoModels(t)
		t.Setenv("OPENCODE_CONFIG_CONTENT", `{"model": "groq/own", "provider": {"groq": {"npm": "@ai-sdk/openai-compatible",
			"options": {"baseURL": "`+server.URL+`/v1"}, "models": {"own": {}}}}}`)
	case "codex":
		p.settings.Model = "gpt-5.5"
		p.settings.Args = []string{"-c", `model_provider="own"`, "-c",
			`model_providers.own={name="own",base_url="` + server.URL + `/v1",wire_api="responses",requires_openai_auth=true}`}
	}
	return server
}

func TestLoginIsKeptAndTheRestOfTheHomeIsNot(t *testing.T) {
	everyProgram(t, func(t *testing.T, p program) {
		home := plantHome(t)
		logIn(t, p, home)
		t.Setenv("WANTED", "passed-through")
		p.settings.Env = []string{"WANTED"}
		c := newCellIn(t, home)
		c.Role, c.Again = "implementer", func(sofar outcome.Outcome) string {
			return map[string]string{"First.": "Continue."}[sofar.Reply]
		}
		const rule = "The project's own rule.\n"
		must(t, tree.New(tree.Text("CLAUDE.md", rule), tree.Text("AGENTS.md", rule)).Write(c.Dir))
		server := provider(t, &p, c, scripted.Step{Skill: "tiny"}, scripted.Step{Reply: "First."},
			scripted.Step{Shell: "env"}, scripted.Step{Reply: "Second."})

		got := c.run(t.Context(), cli.New(p.Adapter, p.settings))
		wantCause(t, c, got, "")
		if reportsCost := got.Usage != nil && got.Usage.CostUSD != nil; reportsCost != p.About().ReportsCost || got.Model == "" {
			t.Errorf("usage is %+v, model %q", got.Usage, got.Model)
		}
		if got.Usage.Tokens() != scripted.Usage(4).Tokens() {
			t.Errorf("usage is %+v", got.Usage)
		}
		requests := server.Requests()
		last := requests[len(requests)-1]
		if last.Key != userKey {
			t.Errorf("the model was sent the key %q", last.Key)
		}
		for _, want := range []string{"walrus", strings.TrimSpace(rule), "WANTED=passed-through", "HELIX_BENCH_ROLE=implementer"} {
			if !strings.Contains(last.Text, want) {
				t.Errorf("%q did not reach the model%s", want, c.eventLog())
			}
		}
		for line := range strings.Lines(last.Text) {
			if strings.Contains(line, marker) {
				t.Errorf("the model was sent %q", line)
			}
		}
	})
}

func TestRehearsalSeesNoKeyAndNoProvider(t *testing.T) {
	everyProgram(t, func(t *testing.T, p program) {
		logIn(t, p, plantHome(t))
		c := newCell(t)
		server := provider(t, &p, c)
		p.settings.Env = []string{"ANTHROPIC_API_KEY", "CODEX_API_KEY", "GH_TOKEN", "XAI_API_KEY"}
		for _, name := range p.settings.Env {
			t.Setenv(name, userKey)
		}
		files := tree.New(tree.Text("look.sh", `{ env; find "$HOME/" -name auth.json -o -name .credentials.json; } > seen`))
		switch p.name { // a project's own settings may name a provider too
		case "claude":
			files = files.With(tree.Text(".claude/settings.json", `{"env": {"ANTHROPIC_BASE_URL": "`+server.URL+`", "CLAUDE_CODE_USE_BEDROCK": "1"}}`))
		case "opencode":
			files = files.With(tree.Text("opencode.json", `{"provider": {"rehearsal": {"options": {"baseURL": "`+server.URL+`/v1"}}}}`))
		}
		must(t, files.Write(c.Dir))
		wantCause(t, c, c.run(t.Context(), p.rehearse(t, scripted.Step{Shell: "sh look.sh"})), "")
		seen, err := os.ReadFile(filepath.Join(c.Dir, "seen"))
		must(t, err)
		for _, secret := range []string{userKey, marker, server.URL, "auth.json", ".credentials.json"} {
			if strings.Contains(string(seen), secret) {
				t.Errorf("the rehearsal saw %q", secret)
			}
		}
		if len(server.Requests()) > 0 {
			t.Error("the rehearsal used the user's provider")
		}
	})
}

func TestProbeFindsTheLogin(t *testing.T) {
	everyProgram(t, func(t *testing.T, p program) {
		home := plantHome(t)
		runtime := cli.New(p.Adapter, p.settings)
		failure := runtime.Probe(t.Context(), nil).Login.Failure
		if failure == nil || failure.Cause != outcome.Auth || !strings.Contains(failure.Detail, p.About().LogIn) {
			t.Errorf("without a login: %v", failure)
		}
		logIn(t, p, home)
		if login := runtime.Probe(t.Context(), nil).Login; login.Seen == "" || strings.Contains(login.Seen, userKey) {
			t.Errorf("with a login: %q, %v", login.Seen, login.Failure)
		}
	})
}

func TestClaudeKeepsALoginFromTheUsersSettings(t *testing.T) {
	p := realProgram(t, "claude")
	must(t, tree.New(
		tree.Text(".claude/settings.json", `{"env": {"ANTHROPIC_AUTH_TOKEN": "`+userKey+`"}}`), tree.Text(".claude.json", "{}"),
	).Write(plantHome(t)))
	c := newCell(t)
	server := provider(t, &p, c)
	runtime := cli.New(p.Adapter, p.settings)
	if login := runtime.Probe(t.Context(), nil).Login; login.Failure != nil {
		t.Error(login.Failure)
	}
	wantCause(t, c, c.run(t.Context(), runtime), "")
	if key := server.Requests()[0].Key; key != userKey {
		t.Errorf("the model was sent the key %q", key)
	}
}
