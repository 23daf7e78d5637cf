package config

import (
	"errors"

	"github.com/helix-bench/helix-bench/internal/agent/roster"
)

// Roster returns the built-in runtimes together with the configured ones.
func (c Config) Roster() (roster.Roster, error) {
	runtimes, err := roster.New(c.Runtimes)
	if fault, ok := errors.AsType[*roster.SettingsError](err); ok {
		return runtimes, c.At(err, "runtimes", fault.Runtime, fault.Key)
	}
	return runtimes, err
}
