package testrun

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/helix-bench/helix-bench/internal/project/projecttest"
	"github.com/helix-bench/helix-bench/internal/project/shell"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Each archive in testdata is a small project. Its comment lists cases as
// "VERDICT PATH NAME: COMMAND". Go and sh are run for real. For the other
// runners it holds their real output, which HELIX_BENCH_RECORD=1 records again
// with the programs on the PATH.
func TestEachRunnersOutputGivesTheRightVerdict(t *testing.T) {
	verdicts := map[string]Verdict{"passed": Passed, "failed": Failed, "crashed": Crashed, "broken": Broken, "notrun": NotRun, "mixed": Mixed}
	for _, runner := range []string{"go", "sh", "python", "node", "jest", "mix", "cargo"} {
		t.Run(runner, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join("testdata", runner+".txtar")
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			cases := regexp.MustCompile(`(?m)^(\w+) +(\S+) (.+?): (.+)$`).FindAllStringSubmatch(string(archive.Comment), -1)
			live := runner == "go" || runner == "sh"
			if live || os.Getenv("HELIX_BENCH_RECORD") != "" {
				record(t, archive, cases)
			}
			if !live && os.Getenv("HELIX_BENCH_RECORD") != "" {
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			for i, c := range cases {
				ran := recorded(t, archive, i)
				if got := (Test{c[2], c[3], c[4]}).judge(ran).Verdict; got != verdicts[c[1]] {
					t.Errorf("%s\nthe test %s:\n%s", c[0], got, ran.Output)
				}
			}
		})
	}
}

func record(t *testing.T, archive *txtar.Archive, cases [][]string) {
	t.Helper()
	archive.Files = slices.DeleteFunc(archive.Files, func(f txtar.File) bool { return strings.HasPrefix(f.Name, "output/") })
	dir := t.TempDir()
	for _, file := range archive.Files {
		if err := tree.New(tree.Text(file.Name, string(file.Data))).Write(dir); err != nil {
			t.Fatal(err)
		}
	}
	for i, c := range cases {
		ran, err := Test{c[2], c[3], c[4]}.execute(t.Context(), dir, 5*time.Minute)
		if err != nil {
			t.Fatal(err)
		}
		// Only the first frame of a trace is kept, and no path of the machine.
		output := regexp.MustCompile(`(?m)^(\s+at .*\n)(?:\s+at .*\n)+`).ReplaceAllString(strings.ReplaceAll(ran.Output, dir, "/project"), "$1")
		output = regexp.MustCompile(`[\w./-]*/(node_modules|python3[\d.]*)/`).ReplaceAllString(output, "/$1/")
		output = regexp.MustCompile(`[\w./-]*/bin/python`).ReplaceAllString(output, "/python")
		output = regexp.MustCompile(`([=_! ⎯-]{8})[=_! ⎯-]{30,}([=_! ⎯-]{8})`).ReplaceAllString(output, "$1$2")
		archive.Files = append(archive.Files, txtar.File{Name: fmt.Sprint("output/", i+1), Data: fmt.Appendf(nil, "%d\n%s", ran.Code, output)})
	}
}

func recorded(t *testing.T, archive *txtar.Archive, i int) (ran shell.Result) {
	t.Helper()
	at := slices.IndexFunc(archive.Files, func(f txtar.File) bool { return f.Name == fmt.Sprint("output/", i+1) })
	if at < 0 {
		t.Fatalf("case %d has no recording", i+1)
	}
	code, output, _ := strings.Cut(string(archive.Files[at].Data), "\n")
	if _, err := fmt.Sscan(code, &ran.Code); err != nil {
		t.Fatal(err)
	}
	ran.Output = output
	return ran
}

func TestAPathIsMadeRelative(t *testing.T) {
	got, err := Test{"/repo/./tests/a.sh", "a", "cd tests && X=1 sh a.sh 2>&1"}.Clean("/repo")
	if got.Path != "tests/a.sh" || err != nil {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestACommandThatHidesItsExitCodeIsRefused(t *testing.T) {
	for _, command := range []string{"go test || true", "go test | tail", "go test; exit 1", "! go test", "go test &", "(go test)", "if go test; then :; fi", "X=1", "go test '"} {
		if _, err := (Test{"a", "b", command}).Clean("/"); err == nil {
			t.Errorf("%s was taken", command)
		}
	}
}

func TestScriptsAreTheProgramsOfACommand(t *testing.T) {
	root := projecttest.Folder(t, map[string]string{
		"Makefile":         "run:\n\tsh app.sh\ntest: build\n\t@cd web && \\\n\tnpm test\n\t./ci.sh\n\tsh app.sh | grep ok\n\tsh -n app.sh\nloop:\n\tmake loop\n",
		"web/package.json": `{"scripts": {"start": "node app.js", "test": "node app.js & npm run unit", "unit": "node run.js"}}`,
	})
	for line, want := range map[string]string{
		"sh -e ./ci/run.sh app.sh && env A=1 bin/check src": "ci/run.sh bin/check",
		"cd ci && sh run.sh": "ci/run.sh",
		"make test":          "make web/npm web/npm web/run.js ci.sh",
		"make loop":          "make make make make make",
	} {
		if got := strings.Join(Scripts(root, line), " "); got != want {
			t.Errorf("%s: %s", line, got)
		}
	}
}

func TestANameMayBeGivenAsItsRunnerPrintsIt(t *testing.T) {
	for test, want := range map[Test]string{
		{Path: "t.py", TestName: "test_total (tests.test_a.T.test_total)"}: "test_total",
		{Path: "t.exs", TestName: "test adds up (Shop.CartTest)"}:          "test adds up",
		{Path: "t.exs", TestName: "adds up (twice)"}:                       "adds up (twice)",
	} {
		if got := test.name(); got != want {
			t.Errorf("%s: %s", test.TestName, got)
		}
	}
}
