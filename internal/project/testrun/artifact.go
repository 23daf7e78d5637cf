// Package testrun runs one named test, and tells a failed assertion from every
// other way in which a test runner can exit badly.
package testrun

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/helix-bench/helix-bench/internal/qa/reply"
)

// Artifact is a test, as its writer hands it over.
type Artifact struct {
	Path          string `json:"path"`
	TestName      string `json:"test_name"`
	RunnerCommand string `json:"runner_command"`
}

// Read takes the last artifact in a reply, whatever prose or fences are around it.
func Read(text, root string) (Artifact, error) {
	a, ok := reply.Last(text, func(a Artifact) bool {
		return a.Path != "" && strings.TrimSpace(a.TestName) != "" && a.RunnerCommand != ""
	})
	if !ok {
		return a, errors.New("the reply holds no JSON object with path, test_name and runner_command")
	}
	if relative, err := filepath.Rel(root, a.Path); err == nil {
		a.Path = filepath.ToSlash(relative)
	}
	a.Path = path.Clean(a.Path)
	_, err := a.calls()
	return a, err
}

// calls returns the programs of the command. Anything that could stand
// between the runner's exit code and us is refused.
func (a Artifact) calls() ([]*syntax.CallExpr, error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(a.RunnerCommand), "runner_command")
	if err != nil {
		return nil, err
	}
	var calls []*syntax.CallExpr
	plain := len(file.Stmts) == 1
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			plain = plain && !node.Negated && !node.Background
		case *syntax.BinaryCmd:
			plain = plain && node.Op == syntax.AndStmt
		case *syntax.CallExpr:
			calls = append(calls, node)
			return false
		case syntax.Command:
			plain = false
		}
		return true
	})
	if !plain || len(calls) == 0 || len(calls[len(calls)-1].Args) == 0 {
		return nil, fmt.Errorf("runner_command must call the test runner plainly, with no pipe, ; or ||: %s", a.RunnerCommand)
	}
	return calls, nil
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

// verbose is the command with the flags that make a known runner name each test.
func (a Artifact) verbose() (string, error) {
	calls, err := a.calls()
	if err != nil {
		return "", err
	}
	call := calls[len(calls)-1]
	given := words(call)
	for i, word := range given {
		next := ""
		if i+1 < len(given) {
			next = given[i+1]
		}
		var flags string
		switch name := path.Base(word); {
		case name == "go" && next == "test":
			flags, i = "-v -count=1", i+1
		case name == "cargo" && next == "test":
			return regexp.MustCompile(` (-q|--quiet)( |$)`).ReplaceAllString(a.RunnerCommand, "$2"), nil
		case name == "mix" && next == "test":
			flags, i = "--trace", i+1
		case word == "--test" && path.Base(given[0]) == "node" && !strings.Contains(a.RunnerCommand, "--test-reporter"):
			flags = "--test-reporter=tap"
		case slices.Contains([]string{"pytest", "py.test", "pytest-3"}, name):
			flags, i = "-rA", len(given)-1
		case name == "unittest":
			flags, i = "-v", len(given)-1
		case name == "jest":
			flags, i = "--verbose=true", len(given)-1
		case name == "vitest":
			flags, i = "--reporter=verbose", len(given)-1
		default:
			continue
		}
		at := call.Args[i].End().Offset()
		return a.RunnerCommand[:at] + " " + flags + a.RunnerCommand[at:], nil
	}
	return a.RunnerCommand, nil
}
