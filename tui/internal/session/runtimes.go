package session

import (
	"cmp"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

// Runtime is one of the roster, as it was found on this machine.
type Runtime struct {
	registry.Entry
	// Lacks says why it cannot run here and how to mend that, or is nil.
	Lacks error
}

func findRuntimes(all registry.Registry) []Runtime {
	var found []Runtime
	for _, name := range all.Names() {
		entry, err := all.Get(name, false)
		entry.Name = name
		found = append(found, Runtime{Entry: entry, Lacks: cmp.Or(err, all.Locate(name))})
	}
	return found
}

// State is the runtime in a word or two.
func (r Runtime) State() string {
	switch {
	case r.Lacks != nil:
		return "not installed"
	case r.Source != agent.FromAgent:
		return string(r.Source)
	case r.Paid:
		return "installed, paid"
	}
	return "installed"
}

// Mark says whether the runtime can run.
func (r Runtime) Mark(t *theme.Theme) string {
	if r.Lacks != nil {
		return t.Mark(recordings.Blocked)
	}
	return t.Good.Render("●")
}

func (r Runtime) about() string {
	switch {
	case r.Lacks != nil:
		return pane.Safe(r.Lacks.Error())
	case r.Source == agent.FromControl:
		return "Plays a prepared answer, for nothing. It shows how the checks behave, and says nothing about the skill."
	case r.Source == agent.FromPerson:
		return "A person follows a procedure, and hands in the result."
	case r.Source == agent.FromRehearsal:
		return "The real program, against a scripted model."
	case r.Paid:
		return "The real program, with your login. You see an estimate before anything is spent."
	}
	return "A program from your configuration."
}

// RuntimeKey is the action that opens the runtime picker.
func (d *Desk) RuntimeKey() keys.Binding {
	return keys.Binding{Keys: "t", Help: "Choose the runtime, rehearsal and strictness", Footer: "runtime", Do: d.pickRuntime}
}

func (d *Desk) pickRuntime() {
	d.Refresh()
	d.Ask(&dialog.Picker{
		Title: "Runtime",
		List:  pane.List{Index: slices.IndexFunc(d.Runtimes, func(r Runtime) bool { return r.Name == d.Runtime })},
		Options: func(t *theme.Theme) (options []dialog.Option) {
			for _, r := range d.Runtimes {
				options = append(options, dialog.Option{
					Label: r.Mark(t) + " " + pane.Safe(r.Name), Note: t.Muted.Render(r.State()), Detail: r.about(),
					Pick: func() { d.Runtime = r.Name },
				})
			}
			return options
		},
		Extra: []keys.Binding{
			{Keys: "r", Footer: "rehearse", Do: func() { d.Rehearse = !d.Rehearse }},
			{Keys: "s", Footer: "strict", Do: func() { d.Strict = !d.Strict }},
			{Keys: "f", Footer: "skill folder", Do: func() { d.AskForSkill(nil) }},
		},
		Status: func(t *theme.Theme) []string {
			return []string{
				toggle(t, "r", d.Rehearse, "Rehearse", "an agent talks to a scripted model: free, no login"),
				toggle(t, "s", d.Strict, "Strict  ", "a deviation from a criterion's letter fails it"),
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
