package agent

import (
	"slices"
)

// Settings are one runtime's configuration.
type Settings struct {
	// Use names the built-in runtime that this one varies.
	Use string `yaml:"use"`
	// Command is any other program, with its arguments.
	Command []string `yaml:"command"`
	// Program is the path of a built-in runtime's program, in place of the one on the PATH.
	Program string `yaml:"program"`
	// Args follow the arguments that a built-in runtime's program is always given.
	Args  []string `yaml:"args"`
	Model string   `yaml:"model"`
	// Env names further variables to pass through.
	Env []string `yaml:"env"`
	// Script is the path of the steps that the scripted model plays. A runtime
	// that has one is always rehearsed.
	Script string `yaml:"script"`
	// Confine keeps writes inside the workspace. Left unset, a built-in runtime
	// is confined where that is possible, and a command is not.
	Confine *bool `yaml:"confine"`
	// Jobs limits how many of this runtime's cells run at once.
	Jobs  int    `yaml:"jobs"`
	Price *Price `yaml:"price"`
}

// Price is in US dollars for a million tokens.
type Price struct {
	Input      float64 `yaml:"input"`
	CacheRead  float64 `yaml:"cache_read"`
	CacheWrite float64 `yaml:"cache_write"`
	Output     float64 `yaml:"output"`
}

// Source says whose work a result is.
type Source string

// The sources of a result. Only the first two say anything about the skill.
const (
	FromAgent     Source = "agent"
	FromPerson    Source = "manual"
	FromControl   Source = "control"
	FromRehearsal Source = "rehearsed"
)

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
