package testrun

import (
	"encoding/json"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

// maxHops bounds a chain of tasks that call each other.
const maxHops = 4

// Scripts lists the paths that a command line runs as programs, such as ci.sh
// in `sh ./ci.sh`, also by way of a package's script or a make target.
func Scripts(root, line string) []string { return place{root: root, dir: "."}.scripts(line) }

// place is the folder of a project in which a line runs.
type place struct {
	root, dir string
	hops      int
}

func (p place) scripts(line string) (scripts []string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || p.hops > maxHops {
		return nil
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if p.hops > 0 && triesTheApp(node) {
			return false
		}
		call, ok := node.(*syntax.CallExpr)
		if !ok {
			return true
		}
		switch given := program(words(call)); {
		case len(given) == 0:
		case given[0] == "cd" && len(given) > 1:
			p.dir = path.Join(p.dir, given[1])
		default:
			scripts = append(scripts, path.Join(p.dir, given[0]))
			for _, task := range p.tasks(given) {
				scripts = append(scripts, place{p.root, p.dir, p.hops + 1}.scripts(task)...)
			}
		}
		return true
	})
	return scripts
}

// triesTheApp is true of what a task starts, or reads the output of: that is under test, and no runner.
func triesTheApp(node syntax.Node) bool {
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
func program(given []string) []string {
	interpreters := strings.Fields("sh bash dash zsh . source exec env python python3 node ruby perl elixir")
	for i, word := range given {
		if word == "--check" || word == "-n" {
			break
		} else if !slices.Contains(interpreters, path.Base(word)) && !strings.HasPrefix(word, "-") && !strings.Contains(word, "=") {
			return given[i:]
		}
	}
	return nil
}

// tasks are the command lines that a call of make or of a package manager stands for.
func (p place) tasks(given []string) (lines []string) {
	switch given[0] {
	case "npm", "yarn", "pnpm":
		var manifest struct{ Scripts map[string]string }
		_ = json.Unmarshal([]byte(p.read("package.json")), &manifest) // a broken one runs nothing
		for _, name := range given[1:] {
			lines = append(lines, manifest.Scripts[name])
		}
	case "make":
		for _, name := range given[1:] {
			for _, rule := range regexp.MustCompile(`(?m)^`+regexp.QuoteMeta(name)+`:.*\n((?:\t.*\n?)+)`).FindAllStringSubmatch(p.read("Makefile"), -1) {
				recipe := regexp.MustCompile(`(?m)^\t[@+-]*`).ReplaceAllString(rule[1], "")
				lines = append(lines, strings.Split(strings.NewReplacer("\\\n", " ", "$$", "$").Replace(recipe), "\n")...)
			}
		}
	}
	return lines
}

func (p place) read(name string) string {
	data, _ := disk.Read(filepath.Join(p.root, p.dir, name), disk.MiB) // a missing file names no script
	return textfile.Decode(data)
}
