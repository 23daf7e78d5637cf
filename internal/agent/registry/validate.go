package registry

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
)

var (
	runtimeName  = lazy.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.-]{0,63}$`)
	imageName    = lazy.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.:/@-]*$`)
	variableName = lazy.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*\*?$`)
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
		"container": settings.Container != "", "engine": settings.Engine != "", "paid": settings.Paid != nil,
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
	return validateContainer(settings)
}

func validateContainer(settings agent.Settings) (key string, err error) {
	switch {
	case settings.Container == "" && settings.Engine != "":
		return "engine", errors.New("engine needs container, the image to run")
	case settings.Container == "":
		return "", nil
	case !imageName.MatchString(settings.Container):
		return "container", fmt.Errorf("%q is not the name of an image, such as helix-bench/claude:latest", settings.Container)
	case settings.Engine != "" && !slices.Contains(child.Engines(), settings.Engine):
		return "engine", suggest.Unknown("engine", settings.Engine, child.Engines())
	case settings.Confine != nil && !*settings.Confine:
		return "confine", errors.New("a container always confines; remove either container or confine: false")
	}
	return "", nil
}

// keysOf lists the settings that apply to a base.
func keysOf(base string) []string {
	adapter := adapters()[base]
	keys := []string{"use", "program", "args", "model", "env", "confine", "container", "engine", "jobs", "price"}
	switch {
	case base == Command:
		return []string{"command", "env", "confine", "container", "engine", "paid", "jobs"}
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
