//go:build unix

package ddx_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/ddx"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// standIn is no DDx. It has the command line that DDx's source describes, and then does as it is told.
func standIn(t *testing.T, run string) (*cli.Runtime, agent.Turn) {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	turn := agent.Turn{Prompt: "Plan it.", Dir: t.TempDir(), Scratch: t.TempDir(), Skill: &skill.Skill{Tree: tree.New(
		tree.Text(".claude-plugin/plugin.json", "{}"), tree.Text("skills/s/SKILL.md", "text"), tree.Text("workflows/t.md", "template"),
	)}}
	program := tree.File{Path: "ddx", Kind: tree.Executable, Data: `#!/bin/sh
[ "$1" = version ] && { echo "DDx v0.7.1"; exit; }
[ "$2" = --help ] && exit
[ "$*" = "run --json --project $PWD --permissions unrestricted --model m --harness claude" ] || { echo "usage: $*" >&2; exit 2; }
` + run}
	repository, err := gitrepo.Repository(t.Context(), tree.New(tree.Text("README.md", "x")), nil)
	if err != nil || repository.Write(turn.Dir) != nil || tree.New(program).Write(home) != nil {
		t.Fatal("cannot set up:", err)
	}
	return cli.New(ddx.Adapter{}, agent.Settings{
		Program: filepath.Join(home, "ddx"), Model: "m", Args: []string{"--harness", "claude"},
	}), turn
}

func TestCommittedWorkAndBeadsStayInTheWorkspace(t *testing.T) {
	runtime, turn := standIn(t, `set -e; [ "$FIZEAU_SETTING" = on ]; cat > plan.md; echo '{"id":"b-1"}' > .ddx/beads.jsonl
git add plan.md; git -c user.name=n -c user.email=n@example.test commit -qm Plan
echo 'a warning'; printf '{\n "exit_code": 0,\n "model": "m-1",\n "output": "Planned.",
 "tokens": 19, "input_tokens": 10, "cached_tokens": 4, "output_tokens": 2, "cost_usd": 0.5\n}\n'`)
	t.Setenv("FIZEAU_SETTING", "on")
	got := runtime.Run(t.Context(), turn)
	if got.Failure != nil || got.Reply != "Planned." || got.Model != "m-1" || got.Usage.Tokens() != 19 || *got.Usage.CostUSD != 0.5 {
		t.Fatalf("got %+v", got)
	}
	end, _ := tree.Snapshot(turn.Dir, tree.Filter{Ignore: tree.Globs{".git"}})
	var paths []string
	for _, file := range end.Files() {
		paths = append(paths, file.Path)
	}
	const want = ".agents/skills/s/SKILL.md .agents/workflows/t.md .claude/skills/s/SKILL.md .claude/workflows/t.md " +
		".ddx/beads.jsonl README.md plan.md"
	if plan, _ := end.Get("plan.md"); strings.Join(paths, " ") != want || plan.Data != turn.Prompt {
		t.Errorf("the workspace holds %v", end.Files())
	}
	if install := runtime.Probe(t.Context(), turn.Skill); install.Program.Failure != nil || install.Version != "0.7.1" || install.Reach != (outcome.Fact{}) {
		t.Errorf("the probe saw %+v", install)
	}
}

func TestThePreflightRefusesADDxThatCannotTakeATurn(t *testing.T) {
	for word, refusal := range map[string]string{"run": "unknown command", "--permissions": "unknown flag", "--harnes": "unknown flag"} {
		dir := t.TempDir()
		t.Setenv("HOME", dir)
		script := fmt.Sprintf("#!/bin/sh\nfor arg; do [ $arg != %s ] || { echo %s $arg >&2; exit 1; }; done; echo DDx v0.5.3", word, refusal)
		if err := tree.New(tree.File{Path: "ddx", Kind: tree.Executable, Data: script}).Write(dir); err != nil {
			t.Fatal(err)
		}
		runtime := cli.New(ddx.Adapter{}, agent.Settings{Program: filepath.Join(dir, "ddx"), Args: []string{"--harnes", "claude"}})
		failure := runtime.Probe(t.Context(), nil).Program.Failure
		if failure == nil || failure.Cause != outcome.NotInstalled {
			t.Fatalf("without %s: %v", word, failure)
		}
		if !strings.Contains(failure.Detail, refusal+" "+word) || !strings.Contains(failure.Detail, "DDX_VERSION") {
			t.Errorf("without %s: %v", word, failure)
		}
	}
}

func TestFailures(t *testing.T) {
	for run, cause := range map[string]outcome.Cause{
		`echo '{"exit_code": 1, "error": "API Error: 401"}'; exit 1`:    outcome.Auth,
		`echo '{"exit_code": 1, "stderr": "quota exhausted"}'; exit 1`:  outcome.RateLimit,
		`echo '{"exit_code": 1, "error": "status 503"}'; exit 1`:        outcome.Provider,
		`echo '{"exit_code": 0, "output": "half", "error": "stalled"}'`: outcome.Crash,
		`echo 'Error: no viable harness' >&2; exit 1`:                   outcome.Crash,
		`echo '{}'`: outcome.Crash,
	} {
		runtime, turn := standIn(t, run)
		if got := runtime.Run(t.Context(), turn); got.Failure == nil || got.Failure.Cause != cause || got.Usage != nil {
			t.Errorf("%s: got %+v", run, got)
		}
	}
}
