// Package stack tells from a project's files what it is built with, and from
// that where its app listens, where its tests are and how they are run.
package stack

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Kind is the shape of a project.
type Kind string

// The kinds of project.
const (
	Phoenix Kind = "phoenix"
	UI      Kind = "ui"
	Mixed   Kind = "mixed"
	Generic Kind = "generic"
)

// Stack is what was detected. URL and Regression are empty where nothing suggests one.
type Stack struct {
	Kind       Kind
	URL        string
	Tests      tree.Globs
	Regression string
}

// HasTidewave reports whether the app may be asked for its rows and logs.
func (s Stack) HasTidewave() bool { return s.Kind == Phoenix || s.Kind == Mixed }

type folder string

func (f folder) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Stat(filepath.Join(string(f), name))
		return err == nil
	})
}

func (f folder) read(names ...string) string {
	var all strings.Builder
	for _, name := range names {
		data, _ := disk.Read(filepath.Join(string(f), name), disk.MiB) // a missing file says nothing
		all.WriteString(textfile.Decode(data) + "\n")
	}
	return all.String()
}

// Detect looks at the root of a project.
func Detect(root string) Stack {
	f := folder(root)
	stack := Stack{Kind: Generic, Tests: f.tests(), Regression: f.regression()}
	ui := f.hasPlaywright(".") || f.hasPlaywright("assets")
	switch phoenix := f.has("mix.exs"); {
	case phoenix && ui:
		stack.Kind = Mixed
	case phoenix:
		stack.Kind = Phoenix
	case ui:
		stack.Kind = UI
	}
	if stack.HasTidewave() {
		stack.URL = "http://localhost:4000"
	} else if f.has("package.json") {
		stack.URL = "http://localhost:3000"
	}
	return stack
}

func (f folder) hasPlaywright(dir string) bool {
	config := dir + "/playwright.config."
	return f.has(dir+"/package.json") && f.has(config+"ts", config+"js", config+"mjs")
}

func (f folder) isPython() bool {
	return f.has("pyproject.toml", "pytest.ini", "setup.py", "setup.cfg", "tox.ini", "requirements.txt")
}

func (f folder) tests() tree.Globs {
	globs := tree.Globs{"test/**", "tests/**", "spec/**", "**/__tests__/**", "**/*_test.*", "**/test_*.{py,sh}", "**/*.{test,spec}.{js,jsx,ts,tsx,mjs,cjs,mts,sh}"}
	add := func(present bool, more ...string) {
		if present {
			globs = append(globs, more...)
		}
	}
	add(f.has("go.mod", "go.work"), "**/testdata/**")
	add(f.has("package.json", "assets/package.json"), "**/__{snapshots,mocks}__/**", "e2e/**")
	add(f.isPython() || f.has("Cargo.toml"), "**/tests/**")
	add(f.has("mix.exs"), "apps/*/test/**")
	return globs
}

// regression is one command, chosen beforehand, so that a second can never hide its failure.
func (f folder) regression() string {
	mise := f.read("mise.toml", ".mise.toml", ".config/mise.toml", ".config/mise/config.toml", "mise/config.toml", ".mise/config.toml")
	for _, task := range []string{"ci", "test"} {
		declared := regexp.MustCompile(`(?m)^\s*\[tasks\."?` + task + `"?\]|^\s*\[tasks\][^\n]*\n(?:(?:[^\[\n].*)?\n)*?\s*"?` + task + `"?\s*=`)
		if declared.MatchString(mise) || f.has("mise-tasks/"+task, ".mise-tasks/"+task, ".mise/tasks/"+task, "mise/tasks/"+task) {
			return "mise run " + task
		}
	}
	var npm struct{ Scripts struct{ Test string } }
	_ = json.Unmarshal([]byte(f.read("package.json")), &npm) // nor does a broken one
	switch {
	case f.has("mix.exs"):
		return "mix test"
	case f.has("go.mod"):
		return "go test ./..."
	case f.has("Cargo.toml"):
		return "cargo test"
	case npm.Scripts.Test != "" && !strings.Contains(npm.Scripts.Test, "no test specified"):
		return "npm test"
	case strings.Contains("\n"+f.read("Makefile"), "\ntest:"):
		return "make test"
	case f.isPython():
		return "python3 -m pytest"
	}
	return ""
}

// RunnerFiles match what decides which tests run, and how.
func RunnerFiles() tree.Globs {
	return tree.Globs{
		"**/{Makefile,makefile,GNUmakefile,*.mk,justfile,Justfile,Taskfile.*,Rakefile,.rspec}",
		"**/{mise,.mise}{,.*}.toml", "{mise,.mise,mise-tasks,.mise-tasks,.config/mise}/**", ".tool-versions",
		"**/{package.json,.npmrc,.mocharc*,.babelrc*,karma.conf.*}", "**/{jest,vitest,playwright,babel}.{config,setup,workspace}.*",
		"**/{pytest.ini,.pytest.ini,pytest.toml,tox.ini,setup.cfg,pyproject.toml,noxfile.py,conftest.py}",
		"{pytest,unittest,sitecustomize,usercustomize}.py",
		"**/{go.mod,go.work}", "**/{mix.exs,config/test.exs}", "**/{Cargo.toml,.cargo/*}",
		"**/{pom.xml,build.gradle*,phpunit.xml*}", ".github/workflows/**", ".gitlab-ci.yml",
	}
}

// Litter matches the files and folders that test runners, editors and desktops leave behind, whether or
// not a project ignores them. Match a path with Covers. Each pattern is also a valid .gitignore rule.
func Litter() tree.Globs {
	return tree.Globs{
		"**/__pycache__", "**/.pytest_cache", "**/.mypy_cache", "**/.ruff_cache", "**/.coverage",
		"**/node_modules", "**/.helix-bench", "**/.DS_Store", "**/*.sw[op]", "**/*~",
	}
}
