package config

import "github.com/helix-bench/helix-bench/internal/system/tree"

// QA sets up the QA loop.
type QA struct {
	// Writer, Implementer and Interpreter name runtimes.
	Writer      string `yaml:"writer"`
	Implementer string `yaml:"implementer"`
	Interpreter string `yaml:"interpreter"`
	// Tests match the project's test files.
	Tests tree.Globs `yaml:"tests"`
	// Frozen adds to the files that configure the test runner. A ! pattern frees one.
	Frozen tree.Globs `yaml:"frozen"`
	// Regression, Restart and Start are shell commands. Start runs the app in the foreground.
	Regression string `yaml:"regression"`
	Restart    string `yaml:"restart"`
	Start      string `yaml:"start"`
	// Reset is a shell command that puts the app's data back, before each scenario.
	Reset   string `yaml:"reset"`
	BaseURL string `yaml:"base_url"`
	// Database is a postgres:// URL or an SQLite file, and Log a file.
	Database string `yaml:"database"`
	Log      string `yaml:"log"`
	// Wait and StepTimeout are durations, such as 5s.
	Wait        string  `yaml:"wait"`
	StepTimeout string  `yaml:"step_timeout"`
	Browser     Browser `yaml:"browser"`
}

// Browser names the programs that browser steps use, where they are not found by themselves.
type Browser struct {
	Server   string `yaml:"server"`
	Chromium string `yaml:"chromium"`
	Headed   bool   `yaml:"headed"`
}
