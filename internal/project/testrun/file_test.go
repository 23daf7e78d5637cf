package testrun

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/helix-bench/helix-bench/internal/project/projecttest"
	"github.com/helix-bench/helix-bench/internal/project/shell"
)

// The archive's comment lists cases as "PATH, under REGRESSION: VERDICTS". It holds the
// runners' real output, which HELIX_BENCH_RECORD=1 records again with the programs on the PATH.
func TestEachTestOfAFileGetsItsVerdict(t *testing.T) {
	const path = "testdata/files.txtar"
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	contents := map[string]string{}
	for _, file := range archive.Files {
		contents[file.Name] = string(file.Data)
	}
	root := projecttest.Folder(t, contents)
	cases := regexp.MustCompile(`(?m)^(\S+), under (.+?): (.+)$`).FindAllStringSubmatch(string(archive.Comment), -1)
	var files []File
	var commands [][]string
	for _, c := range cases {
		file, err := Project{Root: root, Regression: c[2]}.File(c[1], contents[c[1]])
		if err != nil {
			t.Fatal(c[0], err)
		}
		files = append(files, file)
		commands = append(commands, []string{4: file.Command})
	}
	if os.Getenv("HELIX_BENCH_RECORD") != "" {
		record(t, archive, commands)
		if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	words := map[Verdict]string{
		Passed: "passed", Failed: "failed", Crashed: "crashed", Broken: "broken", NotRun: "notrun", Mixed: "mixed", Empty: "empty",
	}
	for i, file := range files {
		ran := recorded(t, archive, i)
		var got []string
		for _, test := range file.Read(ran) {
			got = append(got, strings.TrimSpace(fmt.Sprint(test.Name, " ", words[test.Verdict])))
		}
		if strings.Join(got, ", ") != cases[i][3] {
			t.Errorf("%s\ngot %q from %s:\n%s", cases[i][0], got, file.Command, ran.Output)
		}
	}
}

func TestAFileIsRunWithTheProjectsOwnOptions(t *testing.T) {
	root := projecttest.Folder(t, map[string]string{
		"Makefile":         "test:\n\t@CGO_ENABLED=0 go test -race -tags 'a b' ./...\n",
		"web/package.json": `{"scripts": {"test": "tsc && mocha --require setup.js 'test/**/*.js' spec"}}`,
		"web/setup.js":     "", "web/spec/keep": "", "tests/keep": "", "tool/go.mod": "",
	})
	const goTest, pyTest = "package a\nfunc TestA(t *T) {}\nfunc Testify() {}\nfunc TestMain(m *M) {}", "def test_a(): pass"
	for _, c := range []struct{ regression, custom, path, text, want string }{
		{"make test", "", "a/a_test.go", goTest, `. CGO_ENABLED=0 go test -v -count=1 -race -tags 'a b' -run '^(TestA)$' ./a`},
		{"", "", "tool/a/a_test.go", goTest, `tool go test -v -count=1 -run '^(TestA)$' ./a`},
		{"", "", "web/test/a.js", "it('a', f)", "web mocha --require setup.js test/a.js"},
		{"uv run pytest -q tests", "", "tests/test_a.py", pyTest, ". uv run pytest -q --verbosity=1 tests/test_a.py -rA"},
		{"python -m unittest discover -s tests", "", "tests/test_a.py", pyTest, ". python -m unittest tests/test_a.py -v"},
		{"", "", "tests/a.py", pyTest + "\ntest_a()\n", ". PYTHONPATH=. python3 tests/a.py"},
		{"pytest", "", "tests/a.py", "class Base:\n  " + pyTest + "\nclass TestA(Base): pass", ". pytest --verbosity=1 tests/a.py -rA"},
		{"", "", "tests/a.exs", `test "a" do`, ". mix test --trace tests/a.exs"},
		{"", "", "-it's $(a).sh", "true", `. sh './-it'\''s $(a).sh'`},
		{"", "", "tests/a", "#!/usr/bin/env bash\r\ntrue", ". /usr/bin/env bash tests/a"},
		{"", "rspec {file}", "spec/a b.rb", "it", ". rspec 'spec/a b.rb'"},
	} {
		file, err := Project{root, c.regression, c.custom}.File(c.path, c.text)
		if got := file.Dir + " " + file.Command; err != nil || got != c.want {
			t.Errorf("%s: got %s, want %s: %v", c.path, got, c.want, err)
		}
	}
	for path, text := range map[string]string{"spec/a.rb": "it", "tests/a.sh": "set -e\ntest_sum() { false; }\n"} {
		if _, err := (Project{Root: root}).File(path, text); !errors.Is(err, ErrNoRunner) || !IsTest(path, text) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestWhatATestPrintsIsNoTest(t *testing.T) {
	file := File{Path: "a_test.go", declared: []declaration{{name: "TestA"}}}
	got := file.Read(shell.Result{Output: "✓ saved\n1) first\nok 1 - next\n--- PASS: TestA (0.00s)\nok  \tm\t0.1s\n"})
	if !slices.Equal(got, []Case{{"TestA", Passed}}) {
		t.Errorf("got %v", got)
	}
}

func TestAScriptThatReportsAFailureHasNotPassed(t *testing.T) {
	got := File{Path: "a.sh"}.Read(shell.Result{Output: "1..2\nok 1 - a\nnot ok 2 - b\n"})
	if !slices.Equal(got, []Case{{"a", Passed}, {"b", Crashed}}) {
		t.Errorf("got %v", got)
	}
}

func TestWhatOnlyLooksLikeATestIsNone(t *testing.T) {
	for path, text := range map[string]string{
		"a_test.go": "package a\nconst text = `\nfunc TestText(t *T) {}`\nfunc TestReal(t *T) {}",
		"test_a.py": "@pytest.fixture(\n  scope='module',\n)\ndef test_client(): pass\n\nclass Fake:\n  def test_link(self): pass\n" +
			"'''\ndef test_quoted(): pass\n'''\nclass Cart(unittest.TestCase):\n\n  def TestReal(self): pass\n  def test_real(self):\n    def test_inner(): pass\n",
		"a.test.js": "// it('commented', f)\n/*\nit('in a block', f)\n*/\n/x/.test('text')\nit.skip(\"real\", f)",
	} {
		if got := Declared(path, text); len(got) != 1 || !strings.HasSuffix(strings.ToLower(got[0]), "real") {
			t.Errorf("%s declares %q", path, got)
		}
	}
	helpers := []string{"tests/conftest.py", "tests/__init__.py", "util_test.go", "test/test_helper.exs", "tests/cases.json", "testdata/a.sh"}
	if at := slices.IndexFunc(helpers, func(path string) bool { return IsTest(path, "x") }); at >= 0 {
		t.Errorf("%s counts as a test", helpers[at])
	}
}
