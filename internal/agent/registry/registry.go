// Package registry knows the runtimes by name: those that are built in, and
// those of the configuration.
package registry

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/command"
	"github.com/helix-bench/helix-bench/internal/agent/control"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
)

// Command is the Base of a runtime that is any other program.
const Command = "command"

// paidJobs is the default for how many cells of a paid runtime run at once. More would soon meet a rate limit.
const paidJobs = 3

// Registry is a set of named runtimes. The zero value holds the built-in ones.
type Registry struct {
	configured map[string]agent.Settings
}

// Entry is a runtime with what a sweep must know about it.
type Entry struct {
	// Base is the built-in runtime that it is or varies, or Command.
	Name, Base string
	Source     agent.Source
	// Paid is true for a real agent CLI that is not rehearsed, and for a command that is declared so.
	Paid bool
	// NeedsSkill is true for the agent CLIs, rehearsed or not.
	NeedsSkill bool
	// ReportsCost is true when the program itself says what a turn cost.
	ReportsCost bool
	// TakesOnlyPrompt is true when it can hold no conversation, and start nowhere but at the top of the workspace.
	TakesOnlyPrompt bool
	// SkillFolders are where, in a workspace, an agent CLI finds a project's own skills.
	SkillFolders []string
	// Settings has Jobs filled in; 0 means no limit.
	Settings agent.Settings
	// Runtime is nil when a person does the work.
	Runtime agent.Runtime
}

// New checks the configured runtimes, without any I/O. at adds the file and line to an error.
// An entry with the name of a built-in runtime changes that runtime's settings.
func New(configured map[string]agent.Settings, at func(err error, steps ...string) error) (Registry, error) {
	for _, name := range slices.Sorted(maps.Keys(configured)) {
		if key, err := validate(name, configured[name]); err != nil {
			return Registry{}, at(fmt.Errorf("runtime %q: %w", name, err), "runtimes", name, key)
		}
	}
	return Registry{configured: maps.Clone(configured)}, nil
}

// Names lists the built-in runtimes, and then the configured ones in order of name.
func (r Registry) Names() []string {
	names := builtinNames()
	for _, name := range slices.Sorted(maps.Keys(r.configured)) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Get makes a runtime. With rehearse, an agent CLI talks to the scripted model.
func (r Registry) Get(name string, rehearse bool) (_ Entry, err error) {
	if names := r.Names(); !slices.Contains(names, name) {
		return Entry{}, suggest.Unknown("runtime", name, names)
	}
	settings := r.configured[name]
	base := baseOf(name, settings)
	adapter := adapters()[base]
	controls := map[string]agent.Runtime{"reference": control.Reference(), "flawed": control.Flawed(), "noop": control.Noop()}
	entry := Entry{Name: name, Base: base, Source: agent.FromAgent, NeedsSkill: adapter != nil, Settings: settings}
	if adapter != nil {
		entry.TakesOnlyPrompt = adapter.About().TakesOnlyPrompt
		entry.SkillFolders = adapter.About().SkillFolders()
	}
	switch {
	case base == Command:
		entry.Paid = settings.Paid != nil && *settings.Paid
		entry.Runtime = command.New(settings)
	case controls[base] != nil:
		entry.Source, entry.Runtime = agent.FromControl, controls[base]
	case adapter == nil:
		entry.Source = agent.FromPerson
	case rehearse || settings.Script != "":
		entry.Source = agent.FromRehearsal
		entry.Settings.Price = nil // the tokens are not real
		if entry.Runtime, err = cli.Rehearse(adapter, settings, nil); err != nil {
			return Entry{}, err
		}
	default:
		entry.Paid = true
		entry.ReportsCost = adapter.About().ReportsCost
		entry.Runtime = cli.New(adapter, settings)
	}
	if entry.Paid {
		entry.Settings.Jobs = cmp.Or(settings.Jobs, paidJobs)
	}
	return entry, nil
}

// finder is a runtime that starts a program.
type finder interface {
	Find(context.Context) (path string, err error)
}

// Locate says what a runtime lacks and how to install it. It starts no program but a container's engine.
func (r Registry) Locate(name string) error {
	entry, err := r.Get(name, false)
	if program, ok := entry.Runtime.(finder); ok {
		_, err = program.Find(context.Background())
	}
	return err
}

func baseOf(name string, settings agent.Settings) string {
	if settings.Command != nil {
		return Command
	}
	return cmp.Or(settings.Use, name)
}
