//go:build unix

package cli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
	"github.com/helix-bench/helix-bench/internal/format/redact"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// grokLogin is an auth.json as `grok login` leaves it.
func grokLogin(token, expiry string) string {
	return fmt.Sprintf(`{"https://auth.x.ai::b1a00492-073a-47ea-816f-4c329264a828": {"key": %q, "auth_mode": "oidc", "user_id": "u",
		"create_time": "2020-01-01T00:00:00Z", "expires_at": %q, "refresh_token": "first-refresh-token"}}`, token, expiry)
}

func serve(t *testing.T, p program, c *cell, script ...scripted.Step) *scripted.Server {
	t.Helper()
	about := p.About()
	server, err := scripted.Serve(scripted.Play{Script: script, Dir: c.Dir, Wire: about.Wire, Tools: about.Tools, NoTools: c.NoTools})
	must(t, err)
	t.Cleanup(server.Close)
	t.Setenv("HTTPS_PROXY", server.URL)
	t.Setenv("NO_PROXY", "127.0.0.1")
	return server
}

func TestGrokUsesTheUsersGatewayAndHidesItsKey(t *testing.T) {
	const key = "gw-4f9a77c1d2e8"
	for name, settings := range map[string]string{
		"in the file":    "api_key = '" + key + "'",
		"by reference":   "api_key = '${GATEWAY}'",
		"in a variable":  "env_key = ['UNSET', 'GATEWAY']",
		"from a command": "auth_provider = 'own'\n[auth_provider.own]\ncommand = 'sh'\nargs = ['-c', 'touch ~/cache && cat ~/token']",
	} {
		t.Run(name, func(t *testing.T) {
			p, home, c := realProgram(t, "grok"), plantHome(t), newCell(t)
			logIn(t, p, home)
			t.Setenv("GATEWAY", key)
			server := serve(t, p, c)
			config := "\uFEFF[models]\r\ndefault = 'own'\r\n[model.own]\r\nmodel = 'own-1'\r\nbase_url = '" + server.URL + "/v1'\r\n" + settings
			must(t, tree.New(tree.Text(".grok/config.toml", config), tree.Text("token", key)).Write(home))
			runtime := cli.New(p.Adapter, p.settings)
			if install := runtime.Probe(t.Context(), nil); install.Login.Failure != nil || install.Endpoint != server.URL+"/v1" {
				t.Errorf("the preflight saw %+v", install)
			}
			c.Secrets = redact.FromEnv(nil, nil)
			got := c.run(t.Context(), runtime)
			wantCause(t, c, got, "")
			if sent := server.Requests()[0].Key; sent != key || got.Model != "own-1" {
				t.Errorf("the model %q was sent the key %q", got.Model, sent)
			}
			if text := c.Secrets.Text(key + " " + userKey + " first-refresh-token"); strings.Count(text, redact.Mark) != 3 {
				t.Errorf("the redactor leaves %q", text)
			}
		})
	}
}

func TestGrokKeepsItsLoginFromAGatewayWhoseKeyIsMissing(t *testing.T) {
	p, home := realProgram(t, "grok"), plantHome(t)
	logIn(t, p, home)
	must(t, tree.New(tree.Text(".grok/config.toml", "[model.own]\nbase_url = 'http://127.0.0.1:1'\nenv_key = 'GATEWAY'")).Write(home))
	p.settings.Args = []string{"-m", "own"}
	failure := cli.New(p.Adapter, p.settings).Probe(t.Context(), nil).Login.Failure
	if failure == nil || failure.Cause != outcome.Auth || !strings.Contains(failure.Detail, "GATEWAY") {
		t.Errorf("got %v", failure)
	}
}

func TestGrokUsesAGatewayThatReplacesItsOwnModel(t *testing.T) {
	p, home, c := realProgram(t, "grok"), plantHome(t), newCell(t)
	server := serve(t, p, c)
	t.Setenv("GATEWAY", userKey)
	config := "[model.'grok-4.6']\napi_backend = 'chat_completions'\nenv_key = 'GATEWAY'\nbase_url = '" + server.URL + "/v1'"
	must(t, tree.New(tree.Text(".grok/config.toml", config)).Write(home))
	runtime := cli.New(p.Adapter, p.settings)
	if install := runtime.Probe(t.Context(), nil); install.Login.Failure != nil || install.Endpoint != server.URL+"/v1" {
		t.Errorf("the preflight saw %+v", install)
	}
	wantCause(t, c, c.run(t.Context(), runtime), "")
}

func TestGrokCellsRenewAnExpiredLoginOnce(t *testing.T) {
	p, home := realProgram(t, "grok"), plantHome(t)
	var renewals atomic.Int32
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch {
		case r.URL.Path != "/token":
			fmt.Fprintf(w, `{"issuer": "http://%[1]s", "authorization_endpoint": "http://%[1]s/a", "token_endpoint": "http://%[1]s/token"}`, r.Host)
		case renewals.Add(1) > 1:
			http.Error(w, `{"error": "invalid_grant"}`, http.StatusBadRequest)
		default:
			time.Sleep(time.Second) // a slow endpoint, so that the others find the login still expired
			fmt.Fprint(w, `{"access_token": "renewed-token", "refresh_token": "second-refresh-token", "expires_in": 3600}`)
		}
	}))
	defer issuer.Close()
	t.Setenv("GROK_OIDC_ISSUER", issuer.URL)
	t.Setenv("GROK_OIDC_CLIENT_ID", "own")
	login := fmt.Sprintf(`{"%[1]s::own": {"key": "old-token", "auth_mode": "oidc", "user_id": "u", "create_time": "2020-01-01T00:00:00Z",
		"expires_at": "2020-01-02T00:00:00Z", "refresh_token": "first-refresh-token", "oidc_issuer": %[1]q, "oidc_client_id": "own"}}`, issuer.URL)
	must(t, tree.New(tree.Text(".grok/auth.json", login)).Write(home))
	server := provider(t, &p, newCell(t))

	var all sync.WaitGroup
	for range 3 {
		c := newCell(t)
		all.Go(func() {
			if got := c.run(t.Context(), cli.New(p.Adapter, p.settings)); got.Failure != nil {
				t.Error(got.Failure)
			}
		})
	}
	all.Wait()
	stored, _ := os.ReadFile(filepath.Join(home, ".grok", "auth.json"))
	if renewals.Load() != 1 || !strings.Contains(string(stored), "second-refresh-token") || server.Requests()[0].Key != "renewed-token" {
		t.Errorf("after %d renewals, the login is %s", renewals.Load(), stored)
	}
}

func TestGrokRepliesWithItsOwnWordsAndCountsASubagent(t *testing.T) {
	t.Parallel()
	p, c := realProgram(t, "grok"), newCell(t)
	got := c.run(t.Context(), p.rehearse(t, loadScript(t, `
- call: {tool: spawn_subagent, input: {prompt: Look., description: Looks, background: false}}
- shell: echo from-the-subagent
- reply: The subagent is done.
- reply: Which one do you mean?`)...))
	wantCause(t, c, got, "")
	wantSteps(t, got, 4)
	if got.Reply != "Which one do you mean?" || !strings.Contains(c.eventLog(), "call shell echo from-the-subagent") {
		t.Errorf("the reply is %q%s", got.Reply, c.eventLog())
	}
}

func TestGrokResumesATurnAfterAnOutage(t *testing.T) {
	t.Parallel()
	p, c := realProgram(t, "grok"), newCell(t)
	got := c.run(t.Context(), p.rehearse(t,
		scripted.Step{Shell: "true"}, scripted.Step{Fault: "503", Times: "3"}, scripted.Step{Reply: "Whole."}))
	wantCause(t, c, got, "")
	wantSteps(t, got, 2)
	if got.Reply != "Whole." || !strings.Contains(c.eventLog(), "resuming the turn") {
		t.Errorf("the reply is %q%s", got.Reply, c.eventLog())
	}
}

func loadScript(t *testing.T, text string) scripted.Script {
	t.Helper()
	dir := t.TempDir()
	must(t, tree.New(tree.Text("script.yaml", text)).Write(dir))
	script, err := scripted.Load(filepath.Join(dir, "script.yaml"))
	must(t, err)
	return script
}
