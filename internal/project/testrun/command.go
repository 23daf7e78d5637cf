// Package testrun runs one named test, or reads the run of a file of tests. It tells
// a failed assertion from every other way in which a test runner can exit badly.
package testrun

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/helix-bench/helix-bench/internal/project/projectfile"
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

func words(call *syntax.CallExpr) (all []string) {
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
	finalFlags := map[string]string{
		"pytest": "-rA", "py.test": "-rA", "pytest-3": "-rA", "unittest": "-v", "jest": "--verbose=true", "vitest": "--reporter=verbose",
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
		case finalFlags[name] != "":
			return insertAfter(last, finalFlags[name])
		}
	}
	return t.RunnerCommand, nil
}

// maxHops bounds a chain of tasks that call each other.
const maxHops = 4

// Scripts lists the paths that a command line runs as programs, such as ci.sh
// in `sh ./ci.sh`, also by way of a package's script or a make target.
func Scripts(root, line string) []string { return scripts(root, ".", line, 0) }

func scripts(root, dir, line string, hops int) (found []string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || hops > maxHops {
		return nil
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if hops > 0 && runsTheApp(node) {
			return false
		}
		call, ok := node.(*syntax.CallExpr)
		if !ok {
			return true
		}
		args := program(words(call))
		switch {
		case len(args) == 0:
		case args[0] == "cd" && len(args) > 1:
			dir = path.Join(dir, args[1])
		default:
			found = append(found, path.Join(dir, args[0]))
			for _, task := range tasks(filepath.Join(root, dir), args) {
				found = append(found, scripts(root, dir, task, hops+1)...)
			}
		}
		return true
	})
	return found
}

// runsTheApp reports whether a task starts the node in the background or reads its output.
// Such a program is under test, and is not a test runner.
func runsTheApp(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Stmt:
		return node.Background || len(node.Redirs) > 0
	case *syntax.BinaryCmd:
		return node.Op == syntax.Pipe
	case *syntax.CmdSubst:
		return true
	}
	return false
}

// program drops an interpreter and its options. A file whose syntax is only checked is no program.
func program(args []string) []string {
	interpreters := strings.Fields("sh bash dash zsh . source exec env python python3 node ruby perl elixir")
	for i, word := range args {
		if word == "--check" || word == "-n" {
			break
		}
		isOption := strings.HasPrefix(word, "-") || strings.Contains(word, "=")
		if !isOption && !slices.Contains(interpreters, path.Base(word)) {
			return args[i:]
		}
	}
	return nil
}

// tasks returns the command lines that a call of make or of a package manager runs.
func tasks(dir string, args []string) (lines []string) {
	for _, name := range args[1:] {
		switch args[0] {
		case "npm", "yarn", "pnpm":
			lines = append(lines, projectfile.NPMScripts(dir)[name])
		case "make":
			makefile, _ := projectfile.Text(dir, "Makefile") // what can be read of it still names scripts
			for _, rule := range (output{makefile, name}).find(`^NAME:.*\n((?:\t.*\n?)+)`) {
				recipe := regexp.MustCompile(`(?m)^\t[@+-]*`).ReplaceAllString(rule[1], "")
				lines = append(lines, strings.Split(strings.NewReplacer("\\\n", " ", "$$", "$").Replace(recipe), "\n")...)
			}
		}
	}
	return lines
}
