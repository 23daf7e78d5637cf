package testrun

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/helix-bench/helix-bench/internal/project/projectfile"
)

// maxHops bounds a chain of tasks that call each other.
const maxHops = 4

// Scripts lists the paths that a command line runs as programs, such as ci.sh
// in `sh ./ci.sh`, also by way of a package's script or a make target.
func Scripts(root, line string) []string { return workDir{root: root, dir: "."}.scripts(line) }

// workDir is the folder of a project in which a line runs.
type workDir struct {
	root, dir string
	hops      int
}

func (w workDir) scripts(line string) (scripts []string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || w.hops > maxHops {
		return nil
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if w.hops > 0 && runsTheApp(node) {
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
			w.dir = path.Join(w.dir, args[1])
		default:
			scripts = append(scripts, path.Join(w.dir, args[0]))
			for _, task := range w.tasks(args) {
				scripts = append(scripts, workDir{w.root, w.dir, w.hops + 1}.scripts(task)...)
			}
		}
		return true
	})
	return scripts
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
func (w workDir) tasks(args []string) (lines []string) {
	dir := filepath.Join(w.root, w.dir)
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
