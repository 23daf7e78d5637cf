//go:build unix

package cli_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/opencode"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/redact"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// cacheNoModels gives the user an empty list of known models, with which the program starts sooner.
func cacheNoModels(t *testing.T) {
	t.Helper()
	cache := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", cache)
	must(t, tree.New(tree.Text("opencode/models.json", "{}")).Write(cache))
}

func TestOpenCodeUsesTheUsersGatewayAndHidesItsKey(t *testing.T) {
	const key, header = "gw-4f9a77c1d2e8", "tenant-77aa01bc"
	p, home, c := realProgram(t, "opencode"), plantHome(t), newCell(t)
	c.NoTools, c.Skill, c.Secrets = true, nil, redact.FromEnv(nil, nil)
	server := serve(t, p, c)
	cacheNoModels(t)
	t.Setenv("TENANT", header)
	config := "\uFEFF{\r\n// Our gateway.\r\n" + `"provider": {"own": {"npm": "@ai-sdk/openai-compatible", "models": {"one": {}},
		"options": {"baseURL": "` + server.URL + `/v1", "apiKey": "{file:~/token}", "headers": {"X-Tenant": "{env:TENANT}"},},},},} // end`
	must(t, tree.New(tree.Text(".config/opencode/opencode.jsonc", config), tree.Text("token", key+"\n")).Write(home))
	got := c.run(t.Context(), cli.New(p.Adapter, p.settings))
	wantCause(t, c, got, "")
	if sent := server.Requests()[0]; sent.Key != key || got.Model != "own/one" || len(sent.Tools) > 0 {
		t.Errorf("the model %q was sent the key %q and the tools %q", got.Model, sent.Key, sent.Tools)
	}
	if text := c.Secrets.Text(key + " " + header); strings.Count(text, redact.Mark) != 2 {
		t.Errorf("the redactor leaves %q", text)
	}
}

func TestOpenCodeRelaysSubagentsAndRetries(t *testing.T) {
	t.Parallel()
	p, c := realProgram(t, "opencode"), newCell(t)
	got := c.run(t.Context(), p.rehearse(t, loadScript(t, `
- call: {tool: task, input: {prompt: Look., description: Looks, subagent_type: general}}
- shell: head $SKILL/workflows/note/template.md
- reply: The subagent is done.
- {fault: quota, times: always}`)...))
	wantCause(t, c, got, outcome.RateLimit)
	wantSteps(t, got, 3)
	if !got.Failure.Lasting || got.Reply != "" || !strings.Contains(c.eventLog(), "narwhal") {
		t.Errorf("got %+v with the reply %q%s", *got.Failure, got.Reply, c.eventLog())
	}
}

func TestOpenCodeGetsTheKeysOfItsProviderAlone(t *testing.T) {
	for _, test := range []struct{ file, text, model, endpoint, variables string }{
		{"", "", "", "https://gateway.test", "ANTHROPIC_API_KEY ANTHROPIC_BASE_URL"},
		{"", "", "amazon-bedrock/m", "amazon-bedrock", "AWS_SECRET_ACCESS_KEY"},
		{".config/opencode/opencode.json", `{"model": "openai/m"}`, "", "openai", "OPENAI_API_KEY"},
		{".config/opencode/opencode.json", `{"disabled_providers": ["anthropic"]}`, "", "openai", "OPENAI_API_KEY"},
		{".local/state/opencode/model.json", `{"recent": [{"providerID": "openai", "modelID": "m"}]}`, "", "openai", "OPENAI_API_KEY"},
		{".local/share/opencode/auth.json", `{"github-copilot": {"type": "oauth"}}`, "", "github-copilot", ""},
	} {
		home := t.TempDir()
		t.Setenv("HOME", home)
		names := []string{"ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "OPENAI_API_KEY", "AWS_SECRET_ACCESS_KEY"}
		for _, name := range names {
			t.Setenv(name, "https://gateway.test")
		}
		if test.file != "" {
			must(t, tree.New(tree.Text(test.file, test.text)).Write(home))
		}
		needs, err := opencode.Adapter{}.Prepare(cli.Setup{Home: t.TempDir(), Settings: agent.Settings{Model: test.model}})
		must(t, err)
		passed := slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(needs.Env, name+"=https://gateway.test") })
		if needs.Provider != test.endpoint || strings.Join(passed, " ") != test.variables {
			t.Errorf("%+v: a turn goes to %q with %q", test, needs.Provider, passed)
		}
	}
}

func TestADamagedConfigurationIsNamed(t *testing.T) {
	for name, file := range map[string]string{"grok": ".grok/config.toml", "opencode": ".config/opencode/opencode.json"} {
		home := t.TempDir()
		t.Setenv("HOME", home)
		must(t, tree.New(tree.Text(file, `{"provider": [`)).Write(home))
		_, err := adapters()[name].Prepare(cli.Setup{Home: t.TempDir()})
		if err == nil || !strings.Contains(err.Error(), filepath.Join(home, file)) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestOpenCodeSaysThatItNeedsRipgrep(t *testing.T) {
	t.Setenv("PATH", os.DevNull)
	_, err := opencode.Adapter{}.Prepare(cli.Setup{Home: t.TempDir(), Skill: tinySkill()})
	if err == nil || !strings.Contains(err.Error(), "install ripgrep") {
		t.Errorf("got %v", err)
	}
}
