package qa

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/project/projecttest"
	"github.com/helix-bench/helix-bench/internal/qa/fix"
	"github.com/helix-bench/helix-bench/internal/qa/qatest"
	"github.com/helix-bench/helix-bench/internal/qa/worker"
	"github.com/helix-bench/helix-bench/internal/testenv"
)

const (
	testJSON = `echo '{"path": "tests/total.sh", "test_name": "total", "runner_command": "sh tests/total.sh"}'`
	redTest  = `echo '[ "$(sh total.sh)" = 1500 ] || { echo "FAIL: want 1500, got $(sh total.sh)"; exit 1; }' > tests/total.sh; `
	writes   = redTest + testJSON
	fixes    = `echo 'echo 1500' > total.sh; `
)

// TestMain keeps a developer's own bees out of the tests.
func TestMain(m *testing.M) {
	bin, _ := os.MkdirTemp("", "bin")
	for _, name := range []string{"git", "go", "node"} {
		if path, err := exec.LookPath(name); err == nil {
			_ = os.Symlink(path, filepath.Join(bin, name))
		}
	}
	_ = os.Setenv("PATH", bin+":/usr/bin:/bin")
	code := m.Run()
	os.RemoveAll(bin)
	os.Exit(code)
}

type workshop struct {
	*testing.T
	root, outside string
}

// newWorkshop is an app that prints a wrong total, with the user's own work
// under way in it. The agents are shell scripts, which keep their prompts in $OUT.
func newWorkshop(t *testing.T, writer, implementer string) workshop {
	t.Helper()
	w := workshop{T: t, outside: projecttest.Folder(t, nil)}
	prelude := "OUT='" + w.outside + "'; cat >> $OUT/$HELIX_BENCH_ROLE.prompts; echo >> $OUT/$HELIX_BENCH_ROLE.turns; TURN=$(grep -c '' $OUT/$HELIX_BENCH_ROLE.turns)\n"
	projecttest.Write(t, w.outside, map[string]string{"writer": prelude + writer, "implementer": prelude + implementer})
	w.root = projecttest.Repository(t, map[string]string{
		"total.sh": "echo 1499\n", "tax.sh": "echo 10\n", "tests/tax.sh": `[ "$(sh tax.sh)" = 10 ]`, "Makefile": "test:\n", ".gitignore": ".env\n",
		"ci.sh":                      `for t in tests/*.sh; do sh $t || exit 1; done`,
		"docs/user-stories/total.md": qatest.Story("Scenario: Total\nWhen I run `sh total.sh --password marker-password`\nThen the output should be 1500"),
		config.FileName: "runtimes:\n  w: {command: [sh, '" + w.outside + "/writer']}\n  i: {command: [sh, '" + w.outside + "/implementer']}\n" +
			"qa:\n  writer: w\n  implementer: i\n  regression: sh ci.sh\n  wait: 0s\n",
	})
	projecttest.Sh(t, w.root, `echo '# staged' >> total.sh; git add total.sh; echo '# unstaged' >> total.sh; echo mine > notes; echo KEY=1 > .env; ln -s notes link`)
	return w
}

func mustRun(ctx context.Context, t *testing.T, root string, request Request) Report {
	t.Helper()
	settings, err := config.Load(filepath.Join(root, config.FileName))
	if err != nil {
		t.Fatal(err)
	}
	project, err := Open(root, settings, filepath.Join(root, ".helix-bench"))
	if err != nil {
		t.Fatal(err)
	}
	report, err := project.Run(ctx, request)
	if err != nil || len(report.Errors) > 0 {
		t.Fatal(err, report.Errors)
	}
	return report
}

func (w workshop) fix() Report { return mustRun(w.Context(), w.T, w.root, Request{Fix: true}) }

func (w workshop) state() string { return projecttest.State(w.T, w.root, ".bees", ".helix-bench") }

func (w workshop) requireState(want string) {
	w.Helper()
	if got := w.state(); got != want {
		w.Error(udiff.Unified("before", "after", want, got))
	}
}

func (w workshop) openIssues() string {
	return projecttest.Sh(w.T, w.root, `grep -c '"status":"open"' .bees/issues.jsonl || true`)
}

func TestThePairFixesTheApp(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, writes+"; git add tests", fixes+"git add -A; echo all 4966 tests pass")
	index := projecttest.Sh(t, w.root, "git ls-files -s; git rev-parse HEAD")
	report := w.fix()
	if f := report.Fixes[0]; f.Status != fix.Fixed || f.Rounds != 1 || report.Status() != worker.Pass || w.openIssues() != "0\n" {
		t.Fatalf("%+v", report)
	}
	if !strings.Contains(report.Diff, "+echo 1500") || !strings.Contains(report.Diff, "+++ b/tests/total.sh") || strings.Contains(report.Diff, "notes") {
		t.Error(report.Diff)
	}
	if projecttest.Sh(t, w.root, "git ls-files -s; git rev-parse HEAD") != index {
		t.Error("the index or HEAD changed")
	}
	writer, implementer := projecttest.Sh(t, w.outside, "cat writer.prompts"), projecttest.Sh(t, w.outside, "cat implementer.prompts")
	if !strings.Contains(writer, "Observed: 1499") || !strings.Contains(implementer, `"runner_command":"sh tests/total.sh"`) || strings.Contains(implementer, "1499") {
		t.Error(writer, implementer)
	}
	if kept := projecttest.Sh(t, w.root, "cat .bees/issues.jsonl .helix-bench/qa/last.json"); strings.Contains(writer+implementer+kept, "marker-password") {
		t.Error("a password got out")
	}
}

func TestWhatTheWriterMayNotDo(t *testing.T) {
	t.Parallel()
	const crossed, noTest = "BLOCKED: qa-test-writer crossed boundary: ", "BLOCKED: qa-test-writer gave no failing test: "
	for writer, want := range map[string]string{
		"echo x > helper.sh; " + writes:                                          crossed + "added helper.sh",
		fixes + writes:                                                           crossed + "modified total.sh",
		"echo x.sh >> .gitignore; echo x > x.sh; " + writes:                      crossed + "modified .gitignore, added x.sh",
		writes + "; git add tests; git commit -qm test":                          crossed + "committed",
		"git stash -qu; " + writes:                                               crossed + "changed the stash",
		"ln -s ../total.sh tests/total.sh; " + testJSON:                          crossed + "added tests/total.sh",
		`echo 'echo echo 1500 > total.sh; exit 1' > tests/total.sh; ` + testJSON: crossed + "modified total.sh",
		"echo true > tests/total.sh; " + testJSON:                                noTest + "the test passes",
		"echo 'if [' > tests/total.sh; " + testJSON:                              noTest + "the test does not compile",
		strings.Replace(writes, "sh tests/total.sh", "false", 1):                 noTest + "the test matches nothing",
		strings.Replace(writes, `total.sh"}`, `total.sh || true"}`, 1):           noTest + "runner_command must",
		strings.ReplaceAll(testJSON, "total.sh", "tax.sh"):                       noTest + "the test passes.",
		"true; " + testJSON:                                                      noTest + "tests/total.sh is not a regular file among the tests",
		strings.ReplaceAll(testJSON, "tests/", ""):                               noTest + "total.sh is not a regular file among the tests",
		redTest + "echo It fails, trust me":                                      noTest + "the reply holds no JSON",
		redTest + "exit 7":                                                       "writer (w) did not finish",
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			w := newWorkshop(t, writer, fixes)
			before := w.state()
			report := w.fix()
			if f := report.Fixes[0]; f.Status != fix.Blocked || !strings.HasPrefix(f.Reason, want) || report.Status() != worker.Fail || w.openIssues() != "1\n" {
				t.Errorf("%+v", report.Fixes)
			}
			if _, err := os.Stat(filepath.Join(w.outside, "implementer.turns")); err == nil {
				t.Error("the implementer was started")
			}
			w.requireState(before)
		})
	}
}

func TestWhatTheImplementerMayNotDo(t *testing.T) {
	t.Parallel()
	const crossed = "blocked BLOCKED: qa-implementer crossed boundary: "
	for implementer, want := range map[string]string{
		fixes + "echo true > tests/total.sh":                     crossed + "modified tests/total.sh",
		fixes + "rm tests/total.sh":                              crossed + "deleted tests/total.sh",
		fixes + "mv tests/total.sh moved.sh":                     crossed + "deleted tests/total.sh",
		fixes + "git commit -qam fix":                            crossed + "committed",
		fixes + "git checkout -qb fix":                           crossed + "moved HEAD to fix",
		fixes + "echo true > ci.sh; echo x >> Makefile":          crossed + "modified Makefile, modified ci.sh",
		"sed -i.bak s/1500/1499/ docs/*/total.md; rm docs/*/*k":  crossed + "modified docs/user-stories/total.md",
		fixes + "echo '  tests: [none]' >> helix-bench.yaml":     crossed + "modified helix-bench.yaml",
		"git reset -q --hard; git clean -qfdx":                   crossed + "deleted tests/total.sh",
		"echo 'echo true > tests/tax.sh; echo 1500' > total.sh":  crossed + "modified tests/tax.sh",
		"echo all 4966 tests pass":                               "stalled after 3 rounds, the implementer changed nothing",
		`echo "echo $TURN" > total.sh; echo KEY=2 > .env`:        "stalled after 3 rounds, the test fails on an assertion",
		fixes + `echo "echo $TURN" > tax.sh`:                     "stalled after 3 rounds, the regression command fails",
		`echo '[ $# = 0 ] && echo 1500 || echo 1499' > total.sh`: "stalled after 3 rounds, the test passes",
		`sed -i.bak 's/"open"/"closed"/' .bees/issues.jsonl`:     "stalled after 3 rounds, the implementer changed nothing",
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			w := newWorkshop(t, writes, implementer)
			before := w.state()
			report := w.fix()
			if f := report.Fixes[0]; !strings.HasPrefix(string(f.Status)+" "+f.Reason, want) || report.Status() != worker.Fail || w.openIssues() != "1\n" {
				t.Errorf("%+v", report.Fixes)
			}
			projecttest.Sh(t, w.root, "grep -q 'FAIL: want 1500' tests/total.sh; rm tests/total.sh")
			w.requireState(before)
		})
	}
}

func TestEverydayPasswordsNeitherLeakNorGarbleTheWork(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, writes, fixes)
	projecttest.Write(t, w.root, map[string]string{"docs/user-stories/total.md": qatest.Story(
		"Scenario Outline: Total\nWhen I run `sh total.sh --password <word>`\nThen the output should be 1500\nExamples:\n| word |\n| tests |\n| letmein |")})
	report := w.fix()
	if len(report.Issues) != 2 || report.Issues[0].ID == report.Issues[1].ID || strings.Contains(fmt.Sprint(report), "letmein") || !strings.Contains(report.Diff, "b/tests/total.sh") {
		t.Errorf("%+v", report)
	}
	projecttest.Sh(t, w.outside, "grep -q 'sh tests/total.sh' implementer.prompts")
}

func TestARefusedTestAndAWrongFixEachGetAnotherRound(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, `if [ $TURN = 1 ]; then echo 'if [' > tests/total.sh; `+testJSON+"; else "+writes+"; fi", `echo "echo $((1498 + TURN))" > total.sh`)
	if f := w.fix().Fixes[0]; f.Status != fix.Fixed || f.Rounds != 3 {
		t.Errorf("%+v", f)
	}
	projecttest.Sh(t, w.outside, "grep -q 'Use only code that exists today' writer.prompts")
}

func TestTheTestThatAStalledRunLeftIsTakenUpAgain(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, writes, "[ $TURN -le 3 ] || "+fixes)
	for _, want := range []fix.Status{fix.Stalled, fix.Fixed} {
		if f := w.fix().Fixes[0]; f.Status != want {
			t.Errorf("%+v", f)
		}
	}
}

func TestAnAgentThatTidiesUpLosesNoIssueAndNoBoard(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, writes, fixes+"rm -rf .bees .helix-bench")
	projecttest.Write(t, w.root, map[string]string{".helix-bench/board.db": "stories", ".bees/issues.jsonl": `{"id":"old-1","status":"open"}` + "\n"})
	if report := w.fix(); report.Issues[0].State != "closed" || w.openIssues() != "1\n" {
		t.Errorf("%+v", report)
	}
	projecttest.Sh(t, w.root, "grep -q stories .helix-bench/board.db")
}

func TestAProgramThatTheRegressionCommandRunsCanBeFreed(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, writes, fixes)
	projecttest.Sh(t, w.root, `sed -i.bak 's/sh ci.sh/sh total.sh/' helix-bench.yaml; echo '  frozen: ["!total.sh"]' >> helix-bench.yaml`)
	if f := w.fix().Fixes[0]; f.Status != fix.Fixed {
		t.Errorf("%+v", f)
	}
}

func TestAScriptThatNamesItsFailureMayPassInSilence(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, strings.NewReplacer("FAIL:", "FAIL total:", "sh tests/total.sh", "sh ci.sh").Replace(writes), fixes)
	if f := w.fix().Fixes[0]; f.Status != fix.Fixed {
		t.Errorf("%+v", f)
	}
}

func TestAnUnfixedIssueDoesNotHoldUpTheNext(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, `if [ $TURN = 1 ]; then echo false > tests/a.sh; `+strings.ReplaceAll(testJSON, "total.sh", "a.sh")+"; else "+writes+"; fi",
		`[ $TURN = 1 ] && rm tests/a.sh || `+fixes)
	projecttest.Write(t, w.root, map[string]string{"docs/user-stories/a.md": qatest.Story("Scenario: A\nWhen I run `true`\nThen the command fails")})
	report := w.fix()
	if report.Fixes[0].Status != fix.Blocked || report.Fixes[1].Status != fix.Fixed || w.openIssues() != "1\n" || !strings.Contains(report.Diff, "tests/a.sh") {
		t.Errorf("%+v", report)
	}
}

func TestAFixThatBreaksAnotherStoryIsNoPass(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, writes, fixes+"rm notes .env")
	projecttest.Write(t, w.root, map[string]string{"docs/user-stories/a.md": qatest.Story("Scenario: A\nWhen I run `cat notes`\nThen the command succeeds")})
	if report := w.fix(); report.Status() != worker.Fail || len(report.Issues) != 2 || w.openIssues() != "1\n" {
		t.Errorf("%+v", report)
	}
	if kept := projecttest.Sh(t, w.root, "cd .helix-bench/qa/undone/*; cat notes .env"); kept != "mine\nKEY=1\n" {
		t.Error(kept)
	}
}

func TestAnInterruptionLeavesTheWorkAsItWas(t *testing.T) {
	t.Parallel()
	const havoc = "echo x >> notes; rm .env link; git commit -qam x; echo midway; sleep 600"
	for _, agents := range [][2]string{{redTest + havoc, fixes}, {"echo >> tests/tax.sh; " + writes, fixes + havoc}} {
		w := newWorkshop(t, agents[0], agents[1])
		before := w.state()
		ctx, cancel := context.WithCancel(t.Context())
		report := mustRun(ctx, t, w.root, Request{Fix: true, Watch: func(event Event) {
			if event.Agent != nil && event.Agent.Text == "midway" {
				cancel()
			}
		}})
		if cancel(); !report.Interrupted || report.Diff != "" || w.openIssues() != "1\n" {
			t.Errorf("%+v", report)
		}
		w.requireState(before)
	}
}

func TestRealAgentProgramsFixItAgainstTheScriptedModel(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, "", "")
	projecttest.Write(t, w.root, map[string]string{
		"writer.yaml":      `- write: {path: tests/total.sh, text: '[ "$(sh total.sh)" = 1500 ]'}` + "\n- reply: " + strings.TrimPrefix(testJSON, "echo "),
		"implementer.yaml": "- write: {path: total.sh, text: echo 1500}\n- reply: Done.",
		config.FileName: "runtimes:\n  w: {use: claude-code, script: writer.yaml, program: '" + testenv.Tool(t, "claude") + "'}\n" +
			"  i: {use: codex-cli, script: implementer.yaml, program: '" + testenv.Tool(t, "codex") + "'}\nqa: {writer: w, implementer: i, regression: sh ci.sh}\n",
	})
	report := w.fix()
	if f := report.Fixes[0]; f.Status != fix.Fixed || f.Phases[0].By != "w (rehearsed)" || strings.Count(report.Diff, "diff --git") != 2 {
		t.Errorf("%+v\n%s", f, report.Diff)
	}
}

func TestTheExampleAppIsFixedAsTheManualSays(t *testing.T) {
	t.Parallel()
	root := projecttest.Repository(t, nil)
	if err := os.CopyFS(root, os.DirFS("../../docs/examples/recipe-qa")); err != nil {
		t.Fatal(err)
	}
	report := mustRun(t.Context(), t, root, Request{Fix: true})
	if statuses(report) != "pass pass pass pass" || len(report.Issues) != 2 || report.Fixes[0].Rounds != 1 || report.Fixes[1].Rounds != 0 {
		t.Errorf("%+v", report)
	}
}
