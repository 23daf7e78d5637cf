package release

import (
	"errors"
	"slices"
	"strconv"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/registry"
	"github.com/helix-bench/helix-bench/internal/bench"
)

// requiredRuntimes are the configured ones, or else the built-in ones except the controls.
func requiredRuntimes(bench *bench.Bench) ([]registry.Entry, error) {
	names := bench.Config.Release.Runtimes
	configured := len(names) > 0
	if !configured {
		names = registry.Registry{}.Names()
	}
	var entries []registry.Entry
	for i, name := range names {
		entry, err := bench.Runtimes.Get(name, false)
		if err != nil && configured {
			err = bench.Config.At(err, "release", "runtimes", strconv.Itoa(i))
		}
		if err != nil {
			return nil, err
		}
		if (configured || entry.Source != agent.FromControl) && slices.Index(names, name) == i {
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

// requiredScenarios gives the ids of the configured ones, or else of all.
func requiredScenarios(bench *bench.Bench) ([]string, error) {
	names := bench.Config.Release.Scenarios
	for i, name := range names {
		if _, err := bench.Suite.Find(name); err != nil {
			return nil, bench.Config.At(err, "release", "scenarios", strconv.Itoa(i))
		}
	}
	selected, err := bench.Suite.Select(names)
	if err == nil && len(selected) == 0 {
		err = errors.New("a release needs a scenario beside the preflight")
		if len(names) > 0 {
			err = bench.Config.At(err, "release", "scenarios")
		}
	}
	var ids []string
	for _, scenario := range selected {
		ids = append(ids, scenario.ID)
	}
	return ids, err
}
