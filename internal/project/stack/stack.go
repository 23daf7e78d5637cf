// Package stack detects what a project is built with: where its app listens,
// where its tests are and how they are run.
package stack

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/project/projectfile"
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
	// RegressionErr names a malformed file that kept Regression from being detected.
	RegressionErr error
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

// Detect looks at the root of a project.
func Detect(root string) Stack {
	f := folder(root)
	stack := Stack{Kind: Generic, Tests: tests()}
	stack.Regression, stack.RegressionErr = f.regression()
	phoenix := f.has("mix.exs")
	ui := f.hasPlaywright(".") || f.hasPlaywright("assets")
	switch {
	case phoenix && ui:
		stack.Kind = Mixed
	case phoenix:
		stack.Kind = Phoenix
	case ui:
		stack.Kind = UI
	}
	if phoenix {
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

// tests matches by the conventions of each language, at any depth, since a repository may hold several projects.
func tests() tree.Globs {
	return tree.Globs{
		"**/{test,tests,Test,Tests,e2e,cypress,testdata,__tests__,__snapshots__,__mocks__}/**",
		"spec/**", "**/spec/**/*.{rb,js,jsx,ts,tsx,lua,sh}",
		"**/src/*{Test,TestFixtures}/**", "**/src/{it,testFixtures}/**", "**/*{.Test,Tests}/**", "**/{integration,unit,e2e}{_,-}test{,s}/**",
		"**/*_test.*", "**/*_spec.{rb,lua,js,ts,sh}", "**/test_*.{py,sh,rb,c,cc,cpp}", "**/{test,tests}.{py,js,mjs,cjs,ts,rs}",
		"**/*{.,-}{test,spec,cy,e2e}.{js,jsx,ts,tsx,mjs,cjs,mts,cts,sh}", "**/*.bats",
		"**/*{Test,Tests}.{java,kt,scala,groovy,cs,php,swift}",
	}
}

// regression picks a single command, so that a fallback can never hide its failure.
func (f folder) regression() (string, error) {
	var tasks []string
	for _, name := range []string{
		"mise.toml", ".mise.toml", ".config/mise.toml", ".config/mise/config.toml", "mise/config.toml", ".mise/config.toml",
	} {
		if !f.has(name) {
			continue
		}
		declared, err := projectfile.TOMLKeys(string(f), name, "tasks")
		if err != nil {
			return "", err
		}
		tasks = append(tasks, declared...)
	}
	for _, task := range []string{"ci", "test"} {
		if slices.Contains(tasks, task) || f.has("mise-tasks/"+task, ".mise-tasks/"+task, ".mise/tasks/"+task, "mise/tasks/"+task) {
			return "mise run " + task, nil
		}
	}
	npmTest := projectfile.NPMScripts(string(f))["test"]
	makefile, _ := projectfile.Text(string(f), "Makefile") // a target's name is ASCII in any encoding
	switch {
	case f.has("mix.exs"):
		return "mix test", nil
	case f.has("go.mod"):
		return "go test ./...", nil
	case f.has("Cargo.toml"):
		return "cargo test", nil
	case npmTest != "" && !strings.Contains(npmTest, "no test specified"):
		return "npm test", nil
	case strings.Contains("\n"+makefile, "\ntest:"):
		return "make test", nil
	case f.isPython():
		return "python3 -m pytest", nil
	}
	return "", nil
}

// RunnerFiles matches the files that decide which tests run, and how.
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
