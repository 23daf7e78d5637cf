package registry

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
)

var (
	runtimeName  = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.-]{0,63}$`)
	variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*\*?$`)
)

func validate(name string, settings agent.Settings) (key string, err error) {
	if !runtimeName.MatchString(name) {
		return "", errors.New("a name has up to 64 letters, digits, - _ and ., and starts with neither - nor a dot")
	}
	if key, err := validateBase(name, settings); err != nil {
		return key, err
	}
	base := baseOf(name, settings)
	allowed := base.keys()
	isSet := map[string]bool{
		"program": settings.Program != "", "args": settings.Args != nil, "model": settings.Model != "", "env": settings.Env != nil,
		"script": settings.Script != "", "confine": settings.Confine != nil, "price": settings.Price != nil,
	}
	for _, key := range slices.Sorted(maps.Keys(isSet)) {
		if isSet[key] && !slices.Contains(allowed, key) {
			what := strings.Replace(base.name, Command, "a command", 1)
			return key, fmt.Errorf("%s does not apply to %s, which takes %s", key, what, strings.Join(allowed, ", "))
		}
	}
	return validateValues(settings)
}

func validateBase(name string, settings agent.Settings) (key string, err error) {
	builtin := builtinNames()
	isBuiltin := slices.Contains(builtin, name)
	switch {
	case settings.Use != "" && settings.Command != nil:
		return "command", errors.New("has both use and command; keep one")
	case settings.Command != nil && (len(settings.Command) == 0 || settings.Command[0] == ""):
		return "command", errors.New("command names no program")
	case settings.Use != "" && !slices.Contains(builtin, settings.Use):
		return "use", suggest.Unknown("built-in runtime", settings.Use, builtin)
	case isBuiltin && baseOf(name, settings).name != name:
		return "", errors.New("a built-in runtime has this name; choose another")
	case !isBuiltin && settings.Use == "" && settings.Command == nil:
		return "", errors.New("needs use (a built-in runtime) or command (any program)")
	}
	return "", nil
}

func validateValues(settings agent.Settings) (key string, err error) {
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

func isBadPrice(dollars float64) bool {
	return dollars < 0 || math.IsNaN(dollars) || math.IsInf(dollars, 0)
}
