// Package testrun runs one named test, and tells a failed assertion from every
// other way in which a test runner can exit badly.
package testrun

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Test is one test, with the command that runs it.
type Test struct {
	Path          string `json:"path"`
	TestName      string `json:"test_name"`
	RunnerCommand string `json:"runner_command"`
}

// Complete reports whether every field is set.
func (t Test) Complete() bool {
	return t.Path != "" && strings.TrimSpace(t.TestName) != "" && t.RunnerCommand != ""
}

// Clean makes the test's path relative to root, and refuses a command that could hide its exit code.
func (t Test) Clean(root string) (Test, error) {
	if relative, err := filepath.Rel(root, t.Path); err == nil {
		t.Path = filepath.ToSlash(relative)
	}
	t.Path = path.Clean(t.Path)
	_, err := t.runnerCall()
	return t, err
}

// runnerCall returns the command's last call. Only && may join it to earlier ones.
func (t Test) runnerCall() (*syntax.CallExpr, error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(t.RunnerCommand), "runner_command")
	if err != nil {
		return nil, err
	}
	var last *syntax.CallExpr
	plain := len(file.Stmts) == 1
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			plain = plain && !node.Negated && !node.Background
		case *syntax.BinaryCmd:
			plain = plain && node.Op == syntax.AndStmt
		case *syntax.CallExpr:
			last = node
			return false
		case syntax.Command:
			plain = false
		}
		return true
	})
	if !plain || last == nil || len(last.Args) == 0 {
		return nil, fmt.Errorf("runner_command must call the test runner plainly, with no pipe, ; or ||: %s", t.RunnerCommand)
	}
	return last, nil
}

func words(call *syntax.CallExpr) []string {
	var all []string
	for _, word := range call.Args {
		var text strings.Builder
		_ = syntax.NewPrinter().Print(&text, word) // a builder takes anything
		all = append(all, strings.Trim(text.String(), `"'`))
	}
	return all
}

// verbose returns the command with the flags that make a known runner name each test.
func (t Test) verbose() (string, error) {
	call, err := t.runnerCall()
	if err != nil {
		return "", err
	}
	args := words(call)
	last := len(args) - 1
	insertAfter := func(arg int, flags string) (string, error) {
		at := call.Args[arg].End().Offset()
		return t.RunnerCommand[:at] + " " + flags + t.RunnerCommand[at:], nil
	}
	for i, arg := range args {
		name := path.Base(arg)
		beforeTest := i < last && args[i+1] == "test"
		switch {
		case name == "go" && beforeTest:
			return insertAfter(i+1, "-v -count=1")
		case name == "cargo" && beforeTest:
			return regexp.MustCompile(` (-q|--quiet)( |$)`).ReplaceAllString(t.RunnerCommand, "$2"), nil
		case name == "mix" && beforeTest:
			return insertAfter(i+1, "--trace")
		case arg == "--test" && path.Base(args[0]) == "node" && !strings.Contains(t.RunnerCommand, "--test-reporter"):
			return insertAfter(i, "--test-reporter=tap")
		case name == "pytest", name == "py.test", name == "pytest-3":
			return insertAfter(last, "-rA")
		case name == "unittest":
			return insertAfter(last, "-v")
		case name == "jest":
			return insertAfter(last, "--verbose=true")
		case name == "vitest":
			return insertAfter(last, "--reporter=verbose")
		}
	}
	return t.RunnerCommand, nil
}
