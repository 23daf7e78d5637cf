package registry

import (
	"cmp"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/claude"
	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/codex"
	"github.com/helix-bench/helix-bench/internal/agent/control"
	"github.com/helix-bench/helix-bench/internal/agent/copilot"
	"github.com/helix-bench/helix-bench/internal/agent/ddx"
)

// base is what a runtime varies: a control, an agent CLI, any Command, or otherwise a person.
type base struct {
	name    string
	control agent.Runtime
	adapter cli.Adapter
}

func builtins() []base {
	all := []base{
		{name: "reference", control: control.Reference()},
		{name: "flawed", control: control.Flawed()},
		{name: "noop", control: control.Noop()},
	}
	for _, adapter := range []cli.Adapter{claude.Adapter{}, codex.Adapter{}, copilot.Adapter{}, ddx.Adapter{}} {
		all = append(all, base{name: adapter.About().Name, adapter: adapter})
	}
	return append(all, base{name: "genie"}, base{name: "copilot-ide"})
}

func builtinNames() []string {
	var names []string
	for _, b := range builtins() {
		names = append(names, b.name)
	}
	return names
}

// baseOf expects settings that validateBase accepts.
func baseOf(name string, settings agent.Settings) base {
	for _, b := range builtins() {
		if settings.Command == nil && b.name == cmp.Or(settings.Use, name) {
			return b
		}
	}
	return base{name: Command}
}

// keys lists the settings that apply.
func (b base) keys() []string {
	switch {
	case b.name == Command:
		return []string{"command", "env", "confine", "jobs"}
	case b.adapter == nil:
		return []string{"use", "jobs"}
	}
	keys := []string{"use", "program", "args", "model", "env", "confine", "jobs", "price"}
	if b.adapter.About().Wire != nil {
		keys = append(keys, "script")
	}
	return keys
}
