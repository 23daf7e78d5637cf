//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/vhs/lexer"
	"github.com/charmbracelet/vhs/parser"
	"github.com/charmbracelet/vhs/token"

	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// filmer is a folder in which tapes are written, and then run by a stand-in
// for VHS: bash alone, which gets each typed line and must end it as the tape expects.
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
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + f.t.TempDir(), "GORACE=atexit_sleep_ms=0", "HELIX_BENCH_CONFIG=" + filepath.Join(f.dir, "helix-bench.yaml")}
	out, err := cmd.CombinedOutput()
	if err != nil {
		f.t.Fatalf("%s %s: %v\n%s", args[0], args[1], err, out)
	}
	return string(out)
}

// film writes tapes, moves them to another folder, and returns all that they print there.
func (f filmer) film(args ...string) (printed string) {
	f.t.Helper()
	f.run(f.dir, append([]string{"helix-bench", "tape", "--out", "out"}, args...)...)
	elsewhere := filepath.Join(f.t.TempDir(), "it's elsewhere")
	if err := os.Rename(filepath.Join(f.dir, "out"), elsewhere); err != nil {
		f.t.Fatal(err)
	}
	files, err := tree.Snapshot(elsewhere, tree.Filter{})
	if err != nil {
		f.t.Fatal(err)
	}
	for _, file := range files.Files() {
		if strings.Contains(file.Data, f.dir) {
			f.t.Errorf("%s holds a path of this machine", file.Path)
		}
		if strings.HasSuffix(file.Path, ".tape") {
			printed += f.run(elsewhere, "bash", "-c", asScript(file.Data))
		}
	}
	return printed
}

func asScript(tape string) string {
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

func TestEveryCommandOfTheReferenceTapesSucceeds(t *testing.T) {
	f := newFilmer(t)
	printed := f.film()
	f.expect(printed, "1 Bootstrap: pass", "2 Derive: pass", "3 Evolve: pass", "6 Review: pass", "7c Ambiguous: pass", "+  superseded_by: ADR-002")
	if strings.Contains(printed, "It fails") {
		t.Errorf("a reference answer is said to fail:\n%s", printed)
	}
}

func TestAWrongAnswerFilmsAsAFailure(t *testing.T) {
	f := newFilmer(t)
	f.expect(f.film("3", "--runtime", "flawed"), "Replay of the flawed answer", "It fails.", "3 Evolve: fail")
	f.expect(f.film("6", "--runtime", "noop"), "It changed nothing and said nothing.", "6 Review: fail")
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
	shown := []string{"Say exit and $(exit 1), 'or' \"else\"!", "1  # Found it", "pass, 1 of 1"}
	f.run(f.dir, "helix-bench", "run", "--runtime", "mine")
	f.expect(f.film("--run", "latest"), append(shown, "Replay of mine, from run 2")...)
	f.expect(f.film("--live", "--runtime", "mine"), append(shown, "Live: mine runs")...)
}

func TestAnotherSuiteGivesTapesWithNoStoryboard(t *testing.T) {
	f := newFilmer(t)
	f.run(f.dir, "helix-bench", "init", "mine")
	f.expect(f.film("--suite", "mine"), "What it changed", "2 Release: pass")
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
	f.expect(f.film("b", "--suite", "suite", "--run", "latest"), "✓ b It rests")
}
