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
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
)

// paidJobs is how many cells of a paid runtime run at once, unless its
// settings say otherwise. More would soon meet a provider's rate limit.
const paidJobs = 3

// builtin is a control, an agent CLI, or otherwise a person.
type builtin struct {
	name    string
	control agent.Runtime
	adapter cli.Adapter
}

func builtins() []builtin {
	all := []builtin{
		{name: "reference", control: control.Reference()},
		{name: "flawed", control: control.Flawed()},
		{name: "noop", control: control.Noop()},
	}
	for _, adapter := range []cli.Adapter{claude.Adapter{}, codex.Adapter{}, copilot.Adapter{}, ddx.Adapter{}} {
		all = append(all, builtin{name: adapter.About().Name, adapter: adapter})
	}
	return append(all, builtin{name: "genie"}, builtin{name: "copilot-ide"})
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

// keys lists the settings that apply.
func (b builtin) keys() []string {
	if b.adapter == nil {
		return []string{"use", "jobs"}
	}
	keys := []string{"use", "program", "args", "model", "env", "confine", "jobs", "price"}
	if b.adapter.About().Wire != nil {
		keys = append(keys, "script")
	}
	return keys
}

func (b builtin) complete(entry Entry, rehearse bool) (Entry, error) {
	entry.NeedsSkill = b.adapter != nil
	switch {
	case b.control != nil:
		entry.Source, entry.Runtime = agent.FromControl, b.control
	case b.adapter == nil:
		entry.Source = agent.FromPerson
	case rehearse || entry.Settings.Script != "":
		return b.rehearsal(entry)
	default:
		entry.Source, entry.Paid, entry.ReportsCost = agent.FromAgent, true, b.adapter.About().ReportsCost
		entry.Settings.Jobs = cmp.Or(entry.Settings.Jobs, paidJobs)
		entry.Runtime = cli.New(b.adapter, entry.Settings)
	}
	return entry, nil
}

func (b builtin) rehearsal(entry Entry) (_ Entry, err error) {
	var script scripted.Script
	if entry.Settings.Script != "" {
		if script, err = scripted.Load(entry.Settings.Script); err != nil {
			return Entry{}, err
		}
	}
	runtime, err := cli.Rehearse(b.adapter, entry.Settings, script)
	if err != nil {
		return Entry{}, err
	}
	entry.Source, entry.Runtime = agent.FromRehearsal, runtime
	entry.Settings.Price = nil // the tokens are not real
	return entry, nil
}
