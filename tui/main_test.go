package tui

import (
	"context"
	"os"
	"testing"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/task"
)

// faultyVariable makes the test program a workbench with a screen that panics.
const faultyVariable = "HELIX_BENCH_TEST_FAULTY"

func TestMain(m *testing.M) {
	if os.Getenv(faultyVariable) == "" {
		os.Exit(buildAndRun(m))
	}
	ctx := context.Background()
	bench, err := bench.Open(ctx, bench.Options{})
	if err != nil {
		os.Exit(3)
	}
	model := newRoot(bench, task.NewRunner(ctx))
	model.tabs[0].screens[0] = faulty{model.tabs[0].screens[0].Keys, model.tasks}
	if run(ctx, model) != nil {
		os.Exit(2)
	}
}

// faulty has the keys of another screen, and two that panic.
type faulty struct {
	others func() []keys.Group
	tasks  *task.Runner
}

func (f faulty) Draw(c *pane.Canvas, area pane.Rect) { c.Put(area, "a faulty screen") }

func (f faulty) Keys() []keys.Group {
	return append([]keys.Group{{Bindings: []keys.Binding{
		{Keys: "!", Do: func() { panic("on the loop") }},
		{Keys: "@", Do: func() { f.tasks.Go(func(context.Context) func() { panic("in the background") }) }},
	}}}, f.others()...)
}

// agentPlace is a folder whose one configured runtime, "mine", is a shell script.
func agentPlace(t *testing.T, script string) *Place {
	t.Helper()
	place := NewPlace(t, map[string]string{
		"helix-bench.yaml": "runtimes:\n  mine: {command: [./agent.sh], env: [HERE]}\n",
		"agent.sh":         "#!/bin/sh\n" + script + "\n",
	})
	place.Env = append(place.Env, "HERE="+place.Dir)
	return place
}

// chooseMine picks the last runtime, which is the configured one.
func chooseMine(user *User) *User {
	return user.Press("t").See("╭─ Runtime ─").Press("G", "enter").SeeMatch(`\A.*\n?.* mine\b`)
}

func chooseFlawed(user *User) *User {
	return user.Press("t").See("╭─ Runtime ─").Press("g", "down", "enter").SeeMatch(`\A.*\n?.* flawed \(control\)`)
}
