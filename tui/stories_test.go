//go:build unix

package tui

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/qa/qatest"
)

// wrongTotal is a project with one bug, and a pair of scripts that fix it. The implementer waits for a file named go.
func wrongTotal(t *testing.T) *Place {
	t.Helper()
	place := NewPlace(t, map[string]string{
		"total": "1499\n", ".gitignore": "go\n",
		"docs/user-stories/total.md": qatest.Story("Scenario: The total\nWhen I run `cat total; printf '\\033]0;x\\a' >&2`\nThen stdout should be 1500\n" +
			"Scenario: The greeting\nWhen I run `echo hello`\nThen the output should be \"hello\""),
		"helix-bench.yaml": "runtimes: {pair: {command: [./pair]}}\nqa: {writer: pair, implementer: pair}",
		"pair": `#!/bin/sh
if [ "$HELIX_BENCH_ROLE" = implementer ]; then
  echo 1500 > total; echo thinking it over
  until [ -e go ]; do sleep 0.05; done; exit
fi
mkdir tests; echo 'grep -q 1500 total' > tests/total.sh
echo '{"path": "tests/total.sh", "test_name": "total", "runner_command": "sh tests/total.sh"}'`,
	})
	place.Env = append(place.Env, "PATH=/usr/bin:/bin")
	if out, err := exec.Command("git", "init", "-q", place.Dir).CombinedOutput(); err != nil {
		t.Fatal(string(out), err)
	}
	return place
}

func TestAStoryIsRunAndMended(t *testing.T) {
	t.Parallel()
	place := wrongTotal(t)
	user := place.Open().Click("QA").See("○ The total").Press("a").See("✗ The total", "✓ The greeting", "expected stdout to be 1500", "observed 1499", "$ cat total")
	user.Settle().Press("f").See("Fix what fails?").Press("y").See("thinking it over")
	place.Write("go", "")
	user.See("✓ The total", "closed").Settle().Resize(160, 45).See("The full diff", "-1499", "+1500")
	user.Press("j").See("Round 1 of 3", "fails on an assertion", "+grep -q 1500 total").Press("q").Ends(0)
	if strings.Contains(user.Output(), "\x1b]0;x") {
		t.Error("the app's output reached the terminal as a control sequence")
	}

	user = place.Open().Click("QA").See("✓ The total", "✓ The greeting")
	place.Write("docs/user-stories/total.md", qatest.Story("Scenario: The total\nWhen I run `cat total`\nThen stdout should be 1600"))
	user.Press("ctrl+l").See("○ The total").Press("q").Ends(0)
}

func TestStoppingTheFixLoopRollsItBack(t *testing.T) {
	t.Parallel()
	place := wrongTotal(t)
	place.Open().Click("QA").See("The total").Press("F").See("Fix what fails?").Press("y").See("thinking it over").
		Press("x").See("stopped before its end").Settle().Press("q").Ends(0)
	if total, _ := os.ReadFile(filepath.Join(place.Dir, "total")); string(total) != "1499\n" {
		t.Errorf("the total is %q", total)
	}
}

func TestAFirstStoryIsWrittenInAForm(t *testing.T) {
	t.Parallel()
	user := NewPlace(t, nil).Open().Click("QA").See("No stories in docs/user-stories").Press("n").See("New story")
	user.Type("greet").Press("ctrl+s").See("needs a When and a Then")
	for _, next := range []string{"┃ URL", "┃ Given", "┃ When"} {
		user.Press("enter").See(next)
	}
	user.Type("I run `true`").Press("enter").See("┃ Then").Type("all is well").Press("ctrl+s")
	user.See("? Greet", "cannot run as it is").Settle().Press("f").See("No agents to fix with")
}

func TestTheCommandAsksOnATerminal(t *testing.T) {
	t.Parallel()
	place := NewPlace(t, nil)
	user := place.Start(place.Command("qa", "new-story", "greet")).See("Title:")
	user.Type("Greet\r\r\r\r\rI run `echo hi`\r\rthe output should be \"hi\"\r\r").See("docs/user-stories/greet.md")
	if out := place.Run("qa", "run"); !strings.Contains(out, "1 passed") {
		t.Error(out)
	}
}
