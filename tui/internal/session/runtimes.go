package session

import (
	"cmp"
	"context"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// Runtime is a registered runtime, as it was found on this machine.
type Runtime struct {
	registry.Entry
	// Err says why it cannot run here and how to fix that, or is nil.
	Err error
}

// FindRuntimes looks for the runtimes' programs in the background.
func (s *Session) FindRuntimes() {
	s.Tasks().Go(func(context.Context) func() {
		var found []Runtime
		for _, name := range s.Bench.Runtimes.Names() {
			entry, err := s.Bench.Runtimes.Get(name, false)
			if err == nil {
				err = s.Bench.Runtimes.Locate(name)
			}
			entry.Name = name
			found = append(found, Runtime{entry, err})
		}
		return func() { s.Runtimes = found }
	})
}

// Runtime finds a runtime by name. An unknown one counts as a control.
func (s *Session) Runtime(name string) Runtime {
	runtime := pane.At(s.Runtimes, s.runtimeIndex(name))
	runtime.Source = cmp.Or(runtime.Source, agent.FromControl)
	return runtime
}

func (s *Session) runtimeIndex(name string) int {
	return slices.IndexFunc(s.Runtimes, func(r Runtime) bool { return r.Name == name })
}

// State is the runtime in a word or two.
func (r Runtime) State() string {
	switch {
	case r.Err != nil:
		return "not installed"
	case r.Source != agent.FromAgent:
		return string(r.Source)
	}
	return wording.List("installed", wording.If(r.Paid, "paid"))
}

// Mark says whether the runtime can run.
func (r Runtime) Mark(t *theme.Theme) string {
	if r.Err != nil {
		return t.Mark(recordings.Blocked)
	}
	return t.Good.Render(wording.Installed)
}

func (r Runtime) about() string {
	switch {
	case r.Err != nil:
		return pane.Safe(r.Err.Error())
	case r.Source == agent.FromControl:
		return "Plays a prepared answer, for free. It shows how the checks behave, and says nothing about the skill."
	case r.Source == agent.FromPerson:
		return "A person follows a procedure, and hands in the result."
	case r.Source == agent.FromRehearsal:
		return "The real program, against a scripted model."
	case r.Paid && r.Base == registry.Command:
		return "A program from your configuration, which costs money. You are asked before it starts."
	case r.Paid:
		return "The real program, with your login. You see an estimate before anything is spent."
	}
	return "A program from your configuration."
}

// RuntimeKey is the action that opens the runtime picker.
func (s *Session) RuntimeKey() keys.Binding {
	return keys.Binding{Keys: "t", Help: "Choose the runtime, rehearsal and strictness", Footer: "runtime", Do: s.pickRuntime}
}

func (s *Session) pickRuntime() {
	s.FindRuntimes()
	s.Ask(&dialog.Picker{
		Title: "Runtime",
		List:  pane.List{Index: s.runtimeIndex(s.Choice.Runtime)},
		Options: func(t *theme.Theme) (options []dialog.Option) {
			for _, r := range s.Runtimes {
				options = append(options, dialog.Option{
					Label: r.Mark(t) + " " + pane.Safe(r.Name), Note: t.Muted.Render(r.State()), Detail: r.about(),
					Pick: func() { s.choose(func(c *Choice) { c.Runtime = r.Name }) },
				})
			}
			return options
		},
		Extra: []keys.Binding{
			{Keys: "r", Footer: "rehearse", Do: func() { s.choose(func(c *Choice) { c.Rehearse = !c.Rehearse }) }},
			{Keys: "s", Footer: "strict", Do: func() { s.choose(func(c *Choice) { c.Strict = !c.Strict }) }},
			{Keys: "f", Footer: "skill folder", Do: func() { s.AskForSkill(func() {}) }},
		},
		Status: func(t *theme.Theme) []string {
			return []string{
				toggle(t, "r", s.Choice.Rehearse, "Rehearse", "an agent talks to a scripted model: free, no login"),
				toggle(t, "s", s.Choice.Strict, "Strict  ", "any deviation from a criterion fails it"),
			}
		},
	})
}

func toggle(t *theme.Theme, key string, on bool, name, about string) string {
	box := t.Muted.Render("[ ]")
	if on {
		box = t.Good.Render("[x]")
	}
	return t.Key.Render(key) + " " + box + " " + name + "  " + t.Muted.Render(about)
}
