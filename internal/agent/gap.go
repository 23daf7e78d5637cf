package agent

import "slices"

// Gap is a known failure of a runtime, which is not the skill's fault.
type Gap struct {
	Tag string `yaml:"tag" json:"tag"`
	// Runtime is a runtime's name, or that of the built-in one that it varies.
	Runtime   string   `yaml:"runtime" json:"runtime"`
	Scenarios []string `yaml:"scenarios" json:"scenarios"`
	Reason    string   `yaml:"reason" json:"reason"`
}

// Covers reports whether the gap applies to a scenario on a runtime, given with the built-in one that it varies.
func (g Gap) Covers(scenario, runtime, base string) bool {
	return (g.Runtime == runtime || g.Runtime == base) && slices.Contains(g.Scenarios, scenario)
}
