package registry_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/registry"
)

func TestBadSettings(t *testing.T) {
	program := []string{"agent"}
	for _, test := range []struct {
		name      string
		settings  agent.Settings
		key, want string
	}{
		{"x", agent.Settings{Use: "claude"}, "use", `did you mean "claude-code"`},
		{"x", agent.Settings{Use: "noop", Command: program}, "command", "both"},
		{"x", agent.Settings{Model: "opus"}, "", "needs use"},
		{"x", agent.Settings{Command: []string{}}, "command", "no program"},
		{"x", agent.Settings{Command: program, Model: "opus"}, "model", "does not apply"},
		{"x", agent.Settings{Use: "ddx", Script: "turns.yaml"}, "script", "does not apply"},
		{"x", agent.Settings{Use: "genie", Args: program}, "args", "does not apply"},
		{"x", agent.Settings{Use: "noop", Jobs: -1}, "jobs", "negative"},
		{"x", agent.Settings{Use: "codex-cli", Price: &agent.Price{Output: math.NaN()}}, "price", "dollars"},
		{"x", agent.Settings{Use: "codex-cli", Price: &agent.Price{Output: math.Inf(1)}}, "price", "dollars"},
		{"x", agent.Settings{Command: program, Env: []string{"KEY=secret"}}, "env", `"KEY"`},
		{"x", agent.Settings{Use: "noop", Container: "image"}, "container", "does not apply"},
		{"x", agent.Settings{Use: "codex-cli", Paid: new(false)}, "paid", "does not apply"},
		{"x", agent.Settings{Command: program, Container: "--privileged"}, "container", "not the name of an image"},
		{"x", agent.Settings{Command: program, Container: "image", Engine: "dokcer"}, "engine", `did you mean "docker"`},
		{"x", agent.Settings{Command: program, Container: "image", Confine: new(false)}, "confine", "always confines"},
		{"x", agent.Settings{Command: program, Engine: "docker"}, "engine", "needs container"},
		{"reference", agent.Settings{Command: program}, "", "built-in"},
		{"a/b", agent.Settings{Command: program}, "", "letters"},
		{"..", agent.Settings{Command: program}, "", "letters"},
	} {
		_, err := registry.New(map[string]agent.Settings{test.name: test.settings}, at)
		if err == nil || !strings.HasPrefix(err.Error(), "runtimes/"+test.name+"/"+test.key+": ") ||
			!strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%+v: got %v, want %q at the key %q", test.settings, err, test.want, test.key)
		}
	}
}

func at(err error, steps ...string) error { return fmt.Errorf("%s: %w", strings.Join(steps, "/"), err) }

func configured(t *testing.T) registry.Registry {
	t.Helper()
	script := filepath.Join(t.TempDir(), "turns.yaml")
	if err := os.WriteFile(script, []byte("- answer: flawed\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	r, err := registry.New(map[string]agent.Settings{
		"mine":        {Command: []string{"/no/such/agent"}},
		"dry":         {Use: "codex-cli", Script: script},
		"lost":        {Use: "codex-cli", Script: script + ".missing"},
		"claude-code": {Jobs: 7},
	}, at)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestNames(t *testing.T) {
	const want = "reference flawed noop claude-code codex-cli copilot-cli ddx grok-build opencode genie copilot-ide dry lost mine"
	if got := strings.Join(configured(t).Names(), " "); got != want {
		t.Errorf("got %s", got)
	}
}

func TestGet(t *testing.T) {
	r := configured(t)
	for _, test := range []struct {
		name     string
		rehearse bool
		base     string
		source   agent.Source
		paid     bool
		jobs     int
	}{
		{"reference", true, "reference", agent.FromControl, false, 0},
		{"mine", true, registry.Command, agent.FromAgent, false, 0},
		{"genie", false, "genie", agent.FromPerson, false, 0},
		{"codex-cli", false, "codex-cli", agent.FromAgent, true, 3},
		{"codex-cli", true, "codex-cli", agent.FromRehearsal, false, 0},
		{"dry", false, "codex-cli", agent.FromRehearsal, false, 0},
		{"claude-code", false, "claude-code", agent.FromAgent, true, 7},
	} {
		e, err := r.Get(test.name, test.rehearse)
		_, installs := e.Runtime.(agent.Installer)
		if err != nil || e.Base != test.base || e.Source != test.source || e.Paid != test.paid || e.Settings.Jobs != test.jobs ||
			(e.Runtime == nil) != (test.source == agent.FromPerson) || installs != e.NeedsSkill {
			t.Errorf("%+v: got %+v, %v", test, e, err)
		}
	}
	for name, want := range map[string]string{"mien": `"mine"`, "lost": "turns.yaml.missing", "ddx": "cannot be rehearsed"} {
		if _, err := r.Get(name, true); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestLocate(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	r := configured(t)
	for name, want := range map[string]string{"noop": "", "genie": "", "mine": "/no/such/agent", "dry": "npm install -g @openai/codex"} {
		if err := r.Locate(name); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}
