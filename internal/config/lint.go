package config

// Lint sets up the checks on a real HELIX project.
type Lint struct{}
