//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/vhs/lexer"
	"github.com/charmbracelet/vhs/parser"
	"github.com/charmbracelet/vhs/token"

	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/internal/testenv/standin"
)

// filmer is a folder in which tapes are written, and then run by a stand-in
// for VHS: bash alone, which gets what the tape types.
type filmer struct {
	t   *testing.T
	dir string
}

func newFilmer(t *testing.T, files ...tree.File) filmer {
	t.Helper()
	t.Parallel()
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("tapes need bash")
	}
	f := filmer{t, t.TempDir()}
	if err := tree.New(files...).Write(f.dir); err != nil {
		t.Fatal(err)
	}
	return f
}

func (f filmer) run(dir string, args ...string) string {
	f.t.Helper()
	cmd := exec.CommandContext(f.t.Context(), args[0], args[1:]...)
	cmd.Dir = dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + f.t.TempDir(), "GORACE=atexit_sleep_ms=0", "SKILL_DIR=" + filepath.Join(f.dir, "skill"),
		"HELIX_BENCH_CONFIG=" + filepath.Join(f.dir, "helix-bench.yaml")}
	out, err := cmd.CombinedOutput()
	if err != nil {
		f.t.Fatalf("%s %s: %v\n%s", args[0], args[1], err, out)
	}
	return string(out)
}

// film writes tapes, moves them to another folder, and returns all that they print there.
func (f filmer) film(args ...string) (printed string) {
	f.t.Helper()
	return f.filmOf("tape", args...)
}

func (f filmer) filmOf(command string, args ...string) (printed string) {
	f.t.Helper()
	f.run(f.dir, append([]string{"helix-bench", command, "--out", "out"}, args...)...)
	elsewhere := filepath.Join(f.t.TempDir(), "it's elsewhere")
	if err := os.Rename(filepath.Join(f.dir, "out"), elsewhere); err != nil {
		f.t.Fatal(err)
	}
	files, err := tree.Snapshot(elsewhere, tree.Filter{})
	if err != nil {
		f.t.Fatal(err)
	}
	for _, file := range files.Files() {
		if strings.Contains(file.Data, f.dir) && !strings.HasSuffix(file.Path, ".md") {
			f.t.Errorf("%s holds a path of this machine", file.Path)
		}
		if strings.HasSuffix(file.Path, ".tape") {
			printed += f.run(elsewhere, "bash", "-c", asScript(file.Data))
		}
	}
	return printed
}

// asScript gives a tape's first line to bash, and the others to that command.
func asScript(tape string) string {
	var typed strings.Builder
	for _, command := range parser.New(lexer.New(tape)).Parse() {
		switch command.Type {
		case token.TYPE:
			typed.WriteString(command.Args)
		case token.ENTER:
			typed.WriteString("\n")
		}
	}
	command, input, _ := strings.Cut(typed.String(), "\n")
	return command + " <<'END OF TAPE'\n" + input + "END OF TAPE\n"
}

// asReleasedScript is for a tape of shell commands, each of which must end as the tape expects.
func asReleasedScript(tape string) string {
	var script strings.Builder
	quoted := func(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
	for _, command := range parser.New(lexer.New(tape)).Parse() {
		switch endings, checks := strings.CutPrefix(command.Args, "Screen ("); {
		case command.Type == token.ENV:
			fmt.Fprintf(&script, "export %s=%s\n", command.Options, quoted(command.Args))
		case command.Type == token.TYPE:
			script.WriteString(command.Args)
		case command.Type == token.WAIT && checks:
			codes := strings.NewReplacer("❯", "0", "exit ", "", " ✗", "", `)\s*$`, "").Replace(endings)
			fmt.Fprintf(&script, "\ncase $? in %s) ;; *) echo \"line $LINENO did not end with %[1]s\"; exit 9;; esac\n", codes)
		}
	}
	return script.String()
}

func (f filmer) expect(printed string, texts ...string) {
	f.t.Helper()
	for _, text := range texts {
		if !strings.Contains(printed, text) {
			f.t.Errorf("%q is not in:\n%s", text, printed)
		}
	}
}

func TestAReleasedTapeStillPlays(t *testing.T) {
	released, err := tree.Snapshot(filepath.Join("testdata", "released-tape"), tree.Filter{})
	if err != nil {
		t.Fatal(err)
	}
	f := newFilmer(t, released.Files()...)
	tape, _ := released.Get("record-bootstrap.tape")
	f.expect(f.run(f.dir, "bash", "-c", asReleasedScript(tape.Data)), "No agent ran.", "# Product Requirements", "1 Bootstrap: pass")
	const script = "printf ':beat All\\n:turn\\n:verify\\n:end\\n' | helix-bench present record-bootstrap.json"
	f.expect(f.run(f.dir, "bash", "-c", script), "✓ pass")
}

func TestAWrongAnswerFilmsAsAFailure(t *testing.T) {
	f := newFilmer(t)
	f.expect(f.film("3", "--runtime", "flawed"), "Replay of the flawed answer", "It fails", "Why 3.2 fails", "▌• Superseded by: None", "✗ fail, 5 of 6")
	f.expect(f.film("6", "--runtime", "noop"), "It changed nothing and said nothing.", "✗ fail, 0 of")
}

func TestTheVerdictOnScreenIsTheCellsOwn(t *testing.T) {
	f := newFilmer(t, tree.Text("helix-bench.yaml", "suite: suite\nruntimes:\n  mine: {command: [echo, Good day.]}\n"),
		tree.Text("suite/suite.yaml", "name: prose\n"),
		tree.Text("suite/kind.yaml", "id: kind\nprompt: Greet me.\nchecks: [{id: kind, title: It is kind, kind: rubric}]\n"))
	f.run(f.dir, "sh", "-c", "helix-bench run --runtime mine; [ $? = 1 ]")
	unsure := f.film("--run", "latest")
	f.expect(unsure, "fail (unsure)")
	f.run(f.dir, "helix-bench", "rule", "latest", "kind", "kind", "--pass", "--note", "It is.")
	ruled := f.film("--run", "latest")
	f.expect(ruled, "✓ It is kind (ruled)", "pass (ruled)")
	if strings.Contains(unsure+ruled, "█") {
		t.Errorf("a qualified verdict is in large letters:\n%s", unsure+ruled)
	}
}

func TestABuiltInSuiteIsNamedAndAProcedureHasEveryStep(t *testing.T) {
	f := newFilmer(t)
	if err := standin.WriteSkill(filepath.Join(f.dir, "skill")); err != nil {
		t.Fatal(err)
	}
	f.run(f.dir, "helix-bench", "tape", "7c", "--suite", "helix-full", "--out", "named")
	f.run(f.dir, "grep", "-q", "present .* --suite helix-full", "named/record-negative.tape")
	for _, runtime := range []string{"genie", "copilot-ide"} {
		f.run(f.dir, "helix-bench", "procedure", "1", "--runtime", runtime, "--out", runtime)
		page := f.run(f.dir, "cat", runtime+"/test-procedure-bootstrap.md")
		printed := f.filmOf("procedure", "1", "--runtime", runtime, "--suite", "helix-full")
		steps := regexp.MustCompile(`(?m)^## (\d+)\. (.*)`).FindAllStringSubmatch(page, -1)
		f.expect(printed, "Staged 1 Bootstrap", fmt.Sprintf("Step 1 of %d", len(steps)))
		for _, step := range steps {
			if !regexp.MustCompile(regexp.QuoteMeta(step[2]) + " +" + step[1] + "/").MatchString(printed) {
				t.Errorf("%s lacks step %s, %s:\n%s", runtime, step[1], step[2], printed)
			}
		}
	}
}

func TestATableHasOneReelAndAnyCaseOnRequest(t *testing.T) {
	f := newFilmer(t, tree.Text("helix-bench.yaml", "suite: suite\n"),
		tree.Text("suite/suite.yaml", "name: words\nfixture: fixture\n"),
		tree.Text("suite/fixture/cases.csv", "id,word\na,apple\nb,banana\n"),
		tree.Text("suite/say.yaml", `id: say
cases: cases.csv
prompt: Say {{word}}.
conversation: [Louder.]
reference: [{turn: 1, reply: Hm.}, {reply: "It is {{word}}!"}]
checks: [{id: a, title: It says so, kind: text, with: {reply: true, contains: "{{word}}"}}]
`))
	for _, names := range [][]string{nil, {"say"}} {
		printed := f.film(names...)
		f.expect(printed, "❯ Say apple.", "● Hm.", "❯ Louder.", "● It is apple!", "✓ pass")
		if strings.Contains(printed, "banana") {
			t.Errorf("%q films the second case too", names)
		}
	}
	f.expect(f.film("say.b"), "❯ Say banana.")
}

// awkward is a suite whose agent gives a file a name that a shell could take for commands.
func awkward() []tree.File {
	return []tree.File{
		tree.Text("helix-bench.yaml", "suite: suite\nruntimes:\n  mine: {command: [./agent.sh]}\n"),
		{Path: "agent.sh", Kind: tree.Executable, Data: "#!/bin/sh\necho '# Found it' > '-n '\\''a'\\'' \"b\" $(exit) `exit` !!\t→\nc.md'\necho 'All done'\n"},
		tree.Text("suite/suite.yaml", "name: notes\n"),
		tree.Text("suite/note.yaml", "id: note\nprompt: \"Say `exit` and $(exit 1), 'or' \\\"else\\\"!\\n\\t-x\"\nchecks:\n  - {id: a, title: It says so, kind: text, with: {reply: true, contains: All done}}\n"),
		tree.Text("suite/storyboards.yaml", `- name: note
  files: {new: {change: added}, none: {paths: [nothing]}}
  beats:
    - {caption: "It's \"$(exit)\" →", steps: [play: prompt, play: turn, {show: new}, {run: "wc -l {{new}}"}, {search: "grep x {{none}}"}, {run: "git diff {{none}}"}, play: verify]}
`),
	}
}

func TestAwkwardNamesAndPromptsStayText(t *testing.T) {
	f := newFilmer(t, awkward()...)
	shown := []string{"Say `exit` and $(exit 1), 'or' \"else\"!", " Found it", "pass, 1 of 1", "Replay of mine, from run 2"}
	f.run(f.dir, "helix-bench", "run", "--runtime", "mine")
	f.expect(f.film("--run", "latest"), shown...)
	f.expect(f.film("--live", "--runtime", "mine"), shown...)
}

func TestAnotherSuiteGivesTapesWithNoStoryboard(t *testing.T) {
	f := newFilmer(t)
	f.run(f.dir, "helix-bench", "init", "mine")
	f.expect(f.film("--suite", "mine"), "What it changed", "2 Release   ✓ pass")
}

func TestAChainedCellIsCheckedAgainstItsOwnStart(t *testing.T) {
	f := newFilmer(t, tree.Text("helix-bench.yaml", "runtimes:\n  mine: {command: [./agent.sh]}\n"), tree.File{
		Path: "agent.sh", Kind: tree.Executable, Data: "#!/bin/sh\n[ $HELIX_BENCH_SCENARIO = a ] && echo one > note.md\necho 'All done'\n",
	},
		tree.Text("suite/suite.yaml", "name: notes\n"),
		tree.Text("suite/a.yaml", "id: a\nprompt: Write\nchecks:\n  - {id: a, title: It says so, kind: text, with: {reply: true, contains: All done}}\n"),
		tree.Text("suite/b.yaml", "id: b\nafter: a\nchain: a\nprompt: Rest\nchecks:\n  - {id: b, title: It rests, kind: no-change}\n"),
	)
	f.run(f.dir, "helix-bench", "run", "--suite", "suite", "--runtime", "mine", "--chain")
	f.expect(f.film("b", "--suite", "suite", "--run", "latest"), "✓ It rests")
}
