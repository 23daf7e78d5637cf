package roster

import (
	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/control"
)

// builtin is a control, or else a manual runtime.
type builtin struct {
	name    string
	control agent.Runtime
}

func builtins() []builtin {
	return []builtin{
		{name: "reference", control: control.Reference()},
		{name: "flawed", control: control.Flawed()},
		{name: "noop", control: control.Noop()},
		{name: "genie"},
		{name: "copilot-ide"},
	}
}

func builtinNames() []string {
	var names []string
	for _, b := range builtins() {
		names = append(names, b.name)
	}
	return names
}

func findBuiltin(name string) (builtin, bool) {
	for _, b := range builtins() {
		if b.name == name {
			return b, true
		}
	}
	return builtin{}, false
}

func (b builtin) keys() []string { return []string{"use", "jobs"} }

func (b builtin) complete(entry Entry, _ bool) (Entry, error) {
	entry.Source = agent.FromPerson
	if b.control != nil {
		entry.Source, entry.Runtime = agent.FromControl, b.control
	}
	return entry, nil
}

func (b builtin) locate(agent.Settings) error { return nil }
