package recordings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/suggest"
)

// Pick finds the cell that a user means. The scenario may be given by name.
// The runtime may be left out when only one has that scenario, and the trial
// and arm for the first of them.
func (r *Recording) Pick(want Key) (Cell, error) {
	info, known := r.Suite.Scenario(want.Scenario)
	if !known {
		var names []string
		for _, s := range r.Suite.Scenarios {
			names = append(names, s.ID, s.Name)
		}
		return Cell{}, suggest.Unknown("scenario", want.Scenario, names)
	}
	want.Scenario = info.ID
	var runtimes []string
	var fits []Key
	for key := range r.keysWithPreflights() {
		if key.Scenario != info.ID {
			continue
		}
		if !slices.Contains(runtimes, key.Runtime) {
			runtimes = append(runtimes, key.Runtime)
		}
		if key.Matches(want) {
			fits = append(fits, key)
		}
	}
	switch {
	case len(runtimes) == 0:
		return Cell{}, fmt.Errorf("run %s has no cell for scenario %s", r.ID, info.Label())
	case want.Runtime == "" && len(runtimes) > 1:
		return Cell{}, fmt.Errorf("run %s has scenario %s on %s; choose one with --runtime", r.ID, info.ID, strings.Join(runtimes, " and "))
	case want.Runtime != "" && !slices.Contains(runtimes, want.Runtime):
		return Cell{}, fmt.Errorf("run %s has scenario %s on %s, not on %s", r.ID, info.ID, strings.Join(runtimes, " and "), want.Runtime)
	case len(fits) == 0:
		return Cell{}, fmt.Errorf("run %s has no such trial or arm of scenario %s", r.ID, info.ID)
	}
	return r.Cell(fits[0]), nil
}
