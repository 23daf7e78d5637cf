package config

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/format/suggest"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// RedGreen is the value of TDD.Require that refuses tests which never failed, or do not pass.
const RedGreen = "red-green"

// TDD sets up the checkpoints.
type TDD struct {
	// Require is empty or "red-green".
	Require string `yaml:"require"`
	// RunTests is false if the board must run no test unless a person asks.
	RunTests *bool `yaml:"run_tests"`
	// TestCommand runs one test file, whose path takes the place of {file}.
	TestCommand string `yaml:"test_command"`
	// Timeout bounds one run of all the proposed tests.
	Timeout time.Duration `yaml:"timeout"`
	// Env names more variables that the tests get, and Writable more folders that they may write to.
	Env      []string `yaml:"env"`
	Writable []string `yaml:"writable"`
	// Dependencies match more of the ignored files that the tests need.
	Dependencies tree.Globs `yaml:"dependencies"`
	// Editable matches what the guard lets an agent change before approval, beside the tests.
	Editable tree.Globs `yaml:"editable"`
	// Notify is a shell command that is run when a story begins to wait for a person.
	Notify string `yaml:"notify"`
}

// RunsTests reports whether the board runs the proposed tests by itself.
func (t TDD) RunsTests() bool { return t.RunTests == nil || *t.RunTests }

// CheckTDD refuses settings under tdd that cannot work. A misspelt requirement must not count as none.
func (c Config) CheckTDD() error {
	t := c.TDD
	switch {
	case t.Require != "" && t.Require != RedGreen:
		return c.At(suggest.Unknown("requirement", t.Require, []string{RedGreen}), "tdd", "require")
	case t.Require != "" && !t.RunsTests():
		return c.At(fmt.Errorf("require: %s needs the tests to be run; drop it, or run_tests", RedGreen), "tdd", "run_tests")
	case t.TestCommand != "" && !strings.Contains(t.TestCommand, "{file}"):
		return c.At(errors.New("test_command needs {file}, which stands for the test file to run"), "tdd", "test_command")
	case t.Timeout != 0 && t.Timeout < time.Millisecond:
		return c.At(errors.New("timeout must be a length of time, such as 30s"), "tdd", "timeout")
	}
	if err := t.Dependencies.Validate(); err != nil {
		return c.At(err, "tdd", "dependencies")
	}
	if err := t.Editable.Validate(); err != nil {
		return c.At(err, "tdd", "editable")
	}
	return nil
}
