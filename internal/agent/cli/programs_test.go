//go:build unix

package cli_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/claude"
	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/codex"
	"github.com/helix-bench/helix-bench/internal/agent/copilot"
	"github.com/helix-bench/helix-bench/internal/agent/grok"
	"github.com/helix-bench/helix-bench/internal/agent/opencode"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/internal/testenv"
)

// TestMain keeps the developer's home and keys from every test.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); name != "PATH" && name != "TMPDIR" && !strings.HasPrefix(name, "HELIX_BENCH_") {
			_ = os.Unsetenv(name)
		}
	}
	_ = os.Setenv("HOME", home)
	_ = os.Setenv("XDG_CACHE_HOME", filepath.Join(home, ".cache"))
	m.Run()
}

// program is a real agent CLI.
type program struct {
	cli.Adapter
	name     string
	settings agent.Settings
}

func adapters() map[string]cli.Adapter {
	return map[string]cli.Adapter{
		"claude": claude.Adapter{}, "codex": codex.Adapter{}, "copilot": copilot.Adapter{}, "grok": grok.Adapter{}, "opencode": opencode.Adapter{},
	}
}

func realProgram(t *testing.T, name string) program {
	t.Helper()
	return program{Adapter: adapters()[name], name: name, settings: agent.Settings{Program: testenv.Tool(t, name)}}
}

// eachProgram leaves out OpenCode, each start of which takes seconds.
func eachProgram(t *testing.T, test func(*testing.T, program)) {
	t.Helper()
	for _, name := range []string{"claude", "codex", "copilot", "grok"} {
		t.Run(name, func(t *testing.T) { test(t, realProgram(t, name)) })
	}
}

func everyProgram(t *testing.T, test func(*testing.T, program)) {
	t.Helper()
	eachProgram(t, test)
	t.Run("opencode", func(t *testing.T) { test(t, realProgram(t, "opencode")) })
}

func (p program) rehearse(t *testing.T, script ...scripted.Step) *cli.Runtime {
	t.Helper()
	runtime, err := cli.Rehearse(p.Adapter, p.settings, script)
	if err != nil {
		t.Fatal(err)
	}
	return runtime
}

func tinySkill() *skill.Skill {
	return &skill.Skill{Spec: skill.Spec{Name: "tiny"}, Tree: tree.New(
		tree.Text("skills/tiny/SKILL.md", "---\nname: tiny\ndescription: Writes small notes.\n---\n\nAlways begin with the walrus.\n"),
		tree.Text("workflows/note/template.md", "# A note about the narwhal\n"),
	)}
}

func startTree() tree.Tree {
	return tree.New(tree.Text("edited.md", "before\n"), tree.Text("deleted.md", "doomed\n"), tree.Text("empty.md", ""))
}

// cell is a turn with what it emitted.
type cell struct {
	agent.Turn
	mu     sync.Mutex
	events []outcome.Event
}

func newCell(t *testing.T) *cell {
	t.Helper()
	return newCellIn(t, t.TempDir())
}

func newCellIn(t *testing.T, parent string) *cell {
	t.Helper()
	parent, err := filepath.EvalSymlinks(parent)
	must(t, err)
	repository, err := gitrepo.Repository(t.Context(), startTree(), nil)
	must(t, err)
	c := &cell{Turn: agent.Turn{
		Scenario: "1", Trial: 1, Prompt: "--Write a note.", Dir: filepath.Join(parent, "work space"), Scratch: t.TempDir(), Skill: tinySkill(),
	}}
	must(t, repository.Write(c.Dir))
	c.Emit = func(event outcome.Event) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.events = append(c.events, event)
	}
	return c
}

func (c *cell) run(ctx context.Context, runtime agent.Runtime) outcome.Outcome {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	return runtime.Run(ctx, c.Turn)
}

func (c *cell) said() []string {
	var texts []string
	for _, event := range c.events {
		if event.Kind == outcome.Say {
			texts = append(texts, event.Text)
		}
	}
	return texts
}

func (c *cell) eventLog() string {
	var eventLog strings.Builder
	for _, e := range c.events {
		fmt.Fprintf(&eventLog, "\n%s %s %s failed=%v %s", e.Kind, e.Action, e.Target, e.Failed, e.Text)
	}
	return eventLog.String()
}

func (c *cell) end(t *testing.T) tree.Tree {
	t.Helper()
	end, err := tree.Snapshot(c.Dir, tree.Filter{Ignore: tree.Globs{".git"}})
	must(t, err)
	return end
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantCause(t *testing.T, c *cell, got outcome.Outcome, want outcome.Cause) {
	t.Helper()
	var cause outcome.Cause
	if got.Failure != nil {
		cause = got.Failure.Cause
	}
	if cause != want {
		t.Fatalf("failure is %v, want the cause %q%s", got.Failure, want, c.eventLog())
	}
}

func wantSteps(t *testing.T, got outcome.Outcome, steps int) {
	t.Helper()
	if want := scripted.Usage(steps); got.Usage == nil || *got.Usage != want {
		t.Errorf("usage is %+v, want %+v", got.Usage, want)
	}
}
