package testrun

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/helix-bench/helix-bench/internal/format/shellword"
)

// packageOf returns the nearest folder, at or above a file, that has a manifest of the file's language.
func (p Project) packageOf(file string) string {
	manifests := map[language][]string{
		goSource: {"go.mod"}, javaScript: {"package.json"}, rust: {"Cargo.toml"}, elixir: {"mix.exs"},
		python: {"pyproject.toml", "setup.py"},
	}[languageOf(file)]
	dir := path.Dir(file)
	for dir != "." && !slices.ContainsFunc(manifests, func(name string) bool { return p.has(dir, name) }) {
		dir = path.Dir(dir)
	}
	return dir
}

func (p Project) has(names ...string) bool {
	_, err := os.Stat(filepath.Join(p.Root, filepath.Join(names...)))
	return err == nil
}

// command returns the line that runs one file from its package, or "".
func (p Project) command(f File, text string) string {
	name := strings.TrimPrefix(f.Path, f.Dir+"/")
	switch languageOf(name) {
	case goSource:
		filter := "^(" + strings.Join(Declared(name, text), "|") + ")$"
		return cmp.Or(p.ownCall(f.Dir, `go test`), "go test") + " -run " + quote(filter) + " " + quote("./"+path.Dir(name))
	case rust:
		line := cmp.Or(p.ownCall(f.Dir, `cargo test`), "cargo test")
		if path.Dir(name) == "tests" {
			line = strings.Replace(line, "cargo test", "cargo test --test "+quote(strings.TrimSuffix(path.Base(name), ".rs")), 1)
		}
		return line
	case elixir:
		return "mix test " + quote(name)
	case bats:
		return "bats --tap " + quote(name)
	}
	if runner := p.runner(f, text); runner != "" {
		return runner + " " + quote(name)
	}
	return ""
}

// runner returns the start of a command that takes a file's path as its last argument, or "".
func (p Project) runner(f File, text string) string {
	language := languageOf(f.Path)
	firstLine, _, _ := strings.Cut(text, "\n")
	callsRunner := regexp.MustCompile(`(?m)^\s*(test|it|describe)[.(]|['"]node:test['"]`).MatchString(text)
	switch {
	case language == python && strings.Contains(text, "def test") && !p.callsItsOwnTests(text):
		return p.pythonRunner(f.Dir, text)
	case language == shellScript && onlyDefines(text):
		return "" // a harness of the project's own calls its functions
	case language == javaScript && (callsRunner || len(f.declared) > 0):
		return p.javaScriptRunner(f.Dir, text)
	case strings.HasPrefix(firstLine, "#!"):
		return strings.TrimSpace(firstLine[len("#!"):])
	case language == python:
		return "PYTHONPATH=. python3"
	case language == javaScript:
		return "node"
	case language == shellScript && (path.Ext(f.Path) == ".bash" || strings.Contains(p.Regression, "bash ")):
		return "bash"
	case language == shellScript:
		return "sh"
	}
	return ""
}

// callsItsOwnTests reports whether a Python file needs no runner.
func (p Project) callsItsOwnTests(text string) bool {
	hasRunner := regexp.MustCompile(`pytest|unittest`).MatchString(text + p.Regression + p.FileCommand)
	return !hasRunner && regexp.MustCompile(`(?m)^(test\w*\(\)|if __name__ ==)`).MatchString(text)
}

// onlyDefines reports whether a shell script has functions, and does nothing but set up for them.
func onlyDefines(text string) bool {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return false
	}
	hasFunction := false
	for _, statement := range file.Stmts {
		switch command := statement.Cmd.(type) {
		case *syntax.FuncDecl:
			hasFunction = true
		case *syntax.DeclClause:
		case *syntax.CallExpr:
			if len(command.Args) > 0 && command.Args[0].Lit() != "set" {
				return false
			}
		default:
			return false
		}
	}
	return hasFunction
}

func (p Project) pythonRunner(dir, text string) string {
	unittest, _, hasUnittest := strings.Cut(p.ownCall(dir, `-m unittest`), "-m unittest")
	needsOnlyUnittest := strings.Contains(text, "TestCase") && !strings.Contains(text, "pytest")
	pytest := p.ownCall(dir, `py\.?test(-3)?`)
	switch {
	case hasUnittest:
		return unittest + "-m unittest"
	case needsOnlyUnittest && (pytest == "" || pytest == "python3 -m pytest"):
		return "python3 -m unittest"
	}
	// Only at this verbosity does pytest name the tests that it skips.
	return cmp.Or(pytest, "python3 -m pytest") + " --verbosity=1"
}

func (p Project) javaScriptRunner(dir, text string) string {
	if strings.Contains(text, "node:test") {
		return cmp.Or(p.ownCall(dir, `--test`), "node --test")
	}
	if own := p.ownCall(dir, `jest|vitest|mocha`); own != "" {
		return own
	}
	for _, name := range []string{"vitest", "jest", "mocha"} {
		if p.has(dir, "node_modules/.bin", name) || p.has("node_modules/.bin", name) {
			return name
		}
	}
	return ""
}

// ownCall returns the project's own call of a runner, with its options but without the tests that it names, or "".
// The call may be in its command, or in a package's script or a make target that this leads to.
func (p Project) ownCall(dir, runner string) string {
	pattern := regexp.MustCompile(`(?:^|[ /])(?:` + runner + `)(?: |$)`)
	lines := []string{p.Regression, "npm test"}
	for range maxHops {
		var next []string
		for _, call := range callsOf(strings.Join(lines, "\n")) {
			line := strings.Join(call, " ")
			if at := pattern.FindStringIndex(line); at != nil {
				before := len(strings.Fields(line[:at[1]]))
				return strings.Join(p.withoutTargets(dir, call, before), " ")
			}
			next = append(next, tasks(filepath.Join(p.Root, dir), call)...)
		}
		lines = next
	}
	return ""
}

// callsOf returns the words of each call, as they are written. One that needs a variable is left out.
func callsOf(lines string) (calls [][]string) {
	for line := range strings.Lines(lines) {
		file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
		if err != nil {
			continue
		}
		for node := range syntax.Preorder(file) {
			call, ok := node.(*syntax.CallExpr)
			if !ok || len(call.Args) == 0 {
				continue
			}
			source := func(node syntax.Node) string { return line[node.Pos().Offset():node.End().Offset()] }
			var words []string
			for _, assignment := range call.Assigns {
				words = append(words, source(assignment))
			}
			for _, word := range call.Args {
				words = append(words, source(word))
			}
			if !regexp.MustCompile(`\$[\w({]`).MatchString(source(call)) {
				calls = append(calls, words)
			}
		}
	}
	return calls
}

// withoutTargets drops the paths and patterns that follow the first words of a call, unless they may be an option's value.
func (p Project) withoutTargets(dir string, call []string, first int) (kept []string) {
	takesPath := regexp.MustCompile(`^(?:-[cr]|-coverpkg|` +
		`--(?:config|require|import|loader|file|root|rootdir|rootDir|dir|ignore|exclude|cov))$`)
	for i, word := range call {
		name := strings.Trim(word, `"'`)
		isPath := strings.Contains(name, "*") || strings.HasSuffix(name, "...") || p.has(dir, name)
		isTarget := i >= first && isPath && !strings.HasPrefix(word, "-") && !takesPath.MatchString(call[i-1])
		if !isTarget {
			kept = append(kept, word)
		}
	}
	return kept
}

// quote makes a path or a pattern one word, which no program takes for an option.
func quote(word string) string {
	word = shellword.Operand(word)
	if regexp.MustCompile(`^[\w./-]+$`).MatchString(word) {
		return word
	}
	return shellword.POSIX(word)
}
