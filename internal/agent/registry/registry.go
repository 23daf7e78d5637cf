// Package registry knows the runtimes by name: those that are built in, and
// those of the configuration.
package registry

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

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
	// Paid is true for a real agent CLI that is not rehearsed.
	Paid bool
	// NeedsSkill is true for the agent CLIs, rehearsed or not.
	NeedsSkill bool
	// ReportsCost is true when the program itself says what a turn cost.
	ReportsCost bool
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
	switch {
	case base == Command:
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
		entry.Settings.Jobs = cmp.Or(settings.Jobs, paidJobs)
		entry.Runtime = cli.New(adapter, settings)
	}
	return entry, nil
}

// Locate says what a runtime lacks and how to install it. It starts no program.
func (r Registry) Locate(name string) error {
	entry, err := r.Get(name, false)
	if program, ok := entry.Runtime.(interface{ Find() (string, error) }); ok {
		_, err = program.Find()
	}
	return err
}

func baseOf(name string, settings agent.Settings) string {
	if settings.Command != nil {
		return Command
	}
	return cmp.Or(settings.Use, name)
}

var (
	runtimeName  = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.-]{0,63}$`)
	variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*\*?$`)
)

// validate returns the first fault of a runtime, with the key that has it.
func validate(name string, settings agent.Settings) (key string, err error) {
	builtin := builtinNames()
	isBuiltin := slices.Contains(builtin, name)
	base := baseOf(name, settings)
	switch {
	case !runtimeName.MatchString(name):
		return "", errors.New("a name has up to 64 letters, digits, - _ and ., and starts with neither - nor a dot")
	case settings.Use != "" && settings.Command != nil:
		return "command", errors.New("has both use and command; keep one")
	case settings.Command != nil && (len(settings.Command) == 0 || settings.Command[0] == ""):
		return "command", errors.New("command names no program")
	case settings.Use != "" && !slices.Contains(builtin, settings.Use):
		return "use", suggest.Unknown("built-in runtime", settings.Use, builtin)
	case isBuiltin && base != name:
		return "", errors.New("a built-in runtime has this name; choose another")
	case !isBuiltin && settings.Use == "" && settings.Command == nil:
		return "", errors.New("needs use (a built-in runtime) or command (any program)")
	}
	allowed := keysOf(base)
	isSet := map[string]bool{
		"program": settings.Program != "", "args": settings.Args != nil, "model": settings.Model != "", "env": settings.Env != nil,
		"script": settings.Script != "", "confine": settings.Confine != nil, "price": settings.Price != nil,
	}
	for _, key := range slices.Sorted(maps.Keys(isSet)) {
		if isSet[key] && !slices.Contains(allowed, key) {
			what := strings.Replace(base, Command, "a command", 1)
			return key, fmt.Errorf("%s does not apply to %s, which takes %s", key, what, strings.Join(allowed, ", "))
		}
	}
	if settings.Jobs < 0 {
		return "jobs", errors.New("jobs cannot be negative")
	}
	if p := settings.Price; p != nil && slices.ContainsFunc([]float64{p.Input, p.CacheRead, p.CacheWrite, p.Output}, isBadPrice) {
		return "price", errors.New("a price is a number of dollars, and cannot be negative")
	}
	for _, variable := range settings.Env {
		if name, _, _ := strings.Cut(variable, "="); !variableName.MatchString(variable) {
			return "env", fmt.Errorf("env lists the names of variables, without values; %q is not a plain name", name)
		}
	}
	return "", nil
}

// keysOf lists the settings that apply to a base.
func keysOf(base string) []string {
	adapter := adapters()[base]
	keys := []string{"use", "program", "args", "model", "env", "confine", "jobs", "price"}
	switch {
	case base == Command:
		return []string{"command", "env", "confine", "jobs"}
	case adapter == nil:
		return []string{"use", "jobs"}
	case adapter.About().Tools == nil:
		return keys
	}
	return append(keys, "script")
}

func isBadPrice(dollars float64) bool {
	return dollars < 0 || math.IsNaN(dollars) || math.IsInf(dollars, 0)
}
