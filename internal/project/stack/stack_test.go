package stack

import (
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/project/projecttest"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

func TestDetect(t *testing.T) {
	for files, want := range map[string]string{
		"README.md": "generic  ",
		"mix.exs":   "phoenix http://localhost:4000 mix test",
		"mix.exs,assets/package.json,assets/playwright.config.ts":        "mixed http://localhost:4000 mix test",
		`package.json={"scripts":{"test":"jest"}},playwright.config.mjs`: "ui http://localhost:3000 npm test",
		"playwright.config.ts,go.mod":                                    "generic  go test ./...",
		"go.mod,mise.toml=[tasks.test]\n[tasks.ci]":                      "generic  mise run ci",
		"go.mod,mise.toml=[tasks]\nlint = 'x'\ntest = 'y'":               "generic  mise run test",
		"Cargo.toml,mise.toml=[tasks]\n[env]\nci = '1'":                  "generic  cargo test",
		"go.mod,mise.toml=tasks.ci.run = 'x'":                            "generic  mise run ci",
		"go.mod,mise.toml=[env]\nA = '''\n[tasks.ci]\n'''":               "generic  go test ./...",
		"Makefile=test:": "generic  make test",
	} {
		dir := t.TempDir()
		for file := range strings.SplitSeq(files, ",") {
			name, text, _ := strings.Cut(file, "=")
			if err := tree.New(tree.Text(name, text)).Write(dir); err != nil {
				t.Fatal(err)
			}
		}
		if got := Detect(dir); string(got.Kind)+" "+got.URL+" "+got.Regression != want {
			t.Errorf("%q: %+v", files, got)
		}
	}
}

func TestRunnerFiles(t *testing.T) {
	for name := range strings.FieldsSeq("Makefile mise.toml .mise.local.toml web/package.json jest.config.ts src/conftest.py sub/go.mod config/test.exs .cargo/config.toml") {
		if !RunnerFiles().Match(name) {
			t.Errorf("%s is not frozen", name)
		}
	}
	if RunnerFiles().Match("src/make.go") || RunnerFiles().Match("config/dev.exs") {
		t.Error("source is frozen")
	}
}

func TestLitter(t *testing.T) {
	for name, want := range map[string]bool{
		"src/__pycache__/a.pyc": true, "node_modules/a/b.js": true, ".coverage": true, "src/.a.go.swp": true,
		".coveragerc": false, "src/node_modules.go": false,
	} {
		if Litter().Covers(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func TestAMalformedMiseFileIsNamed(t *testing.T) {
	got := Detect(projecttest.Folder(t, map[string]string{"go.mod": "", ".mise.toml": "[tasks.ci]\nrun = go vet"}))
	if got.Regression != "" || got.RegressionErr == nil || !strings.HasPrefix(got.RegressionErr.Error(), ".mise.toml:2: ") {
		t.Errorf("%+v", got)
	}
}

func TestTestsAreFoundAtAnyDepth(t *testing.T) {
	tests := Detect(t.TempDir()).Tests
	for name := range strings.FieldsSeq(`packages/api/test/sum.js src/test/java/Sum.java app/src/androidTest/Sum.kt svc/tests/helper.py
		engines/a/spec/sum_spec.rb web/e2e/login.ts web/cypress/support/a.js Shop.Tests/Sum.cs svc/pkg/testdata/want.txt shop/tests.py
		lib/SumTest.php web/src/__snapshots__/a.snap apps/a/test/a.exs`) {
		if !tests.Match(name) {
			t.Errorf("%s is no test", name)
		}
	}
	for name := range strings.FieldsSeq("src/latest/a.js contests/a.py src/Contest.java src/testimony.go src/main/java/Sum.java") {
		if tests.Match(name) {
			t.Errorf("%s is a test", name)
		}
	}
}
