package config

// TDD sets up the checkpoints.
type TDD struct {
	// Require is empty or "red-green".
	Require string `yaml:"require"`
}
