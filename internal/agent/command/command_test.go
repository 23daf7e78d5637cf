//go:build unix

package command_test

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/command"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/skill"
	"github.com/helix-bench/helix-bench/internal/format/redact"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

func shell(script string) agent.Settings {
	return agent.Settings{Command: []string{"sh", "-c", script}}
}

func newTurn(tb testing.TB) agent.Turn {
	tb.Helper()
	return agent.Turn{Scenario: "7a", Trial: 2, Prompt: "the prompt", Dir: tb.TempDir(), Scratch: tb.TempDir()}
}

func TestWhatACommandIsGiven(t *testing.T) {
	t.Setenv("WANTED", "wanted")
	t.Setenv("SECRET", "secret")
	t.Setenv("HELIX_BENCH_API_KEY", "key")
	settings := shell(`cat; echo "|$HELIX_BENCH_SCENARIO|$HELIX_BENCH_TRIAL|$HELIX_BENCH_ROLE|$WANTED|$SECRET$HELIX_BENCH_API_KEY"
		[ -z "$HELIX_BENCH_SKILL" ] || cat "$HELIX_BENCH_SKILL/skills/s/SKILL.md"; touch here`)
	settings.Env = []string{"WANTED", "HELIX_BENCH_API_KEY"}

	scenario, role := newTurn(t), newTurn(t)
	scenario.Skill = &skill.Skill{Tree: tree.New(tree.Text("skills/s/SKILL.md", "the skill"))}
	role.Role = "writer"
	for want, turn := range map[string]agent.Turn{
		"the prompt|7a|2||wanted|\nthe skill": scenario,
		"the prompt|||writer|wanted|\n":       role,
	} {
		got := command.New(settings).Run(t.Context(), turn)
		if left, _ := os.ReadDir(turn.Dir); got.Failure != nil || got.Reply != want || len(left) != 1 {
			t.Errorf("got %q, %v, and left %v; want %q", got.Reply, got.Failure, left, want)
		}
	}
}

func TestFailures(t *testing.T) {
	for name, test := range map[string]struct {
		settings agent.Settings
		cause    outcome.Cause
		detail   string
	}{
		"exit":      {shell("seq 1000 >&2; echo the end >&2; exit 4"), outcome.Crash, "1000 the end"},
		"signal":    {shell("kill -9 $$"), outcome.Crash, "killed"},
		"missing":   {agent.Settings{Command: []string{"/no/such/agent"}}, outcome.NotInstalled, "/no/such/agent"},
		"long line": {shell("cat /dev/zero"), outcome.Limit, "16 MiB"},
	} {
		got := command.New(test.settings).Run(t.Context(), newTurn(t)).Failure
		if got == nil || got.Cause != test.cause || !strings.Contains(got.Detail, test.detail) || len(got.Detail) > 500 {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestEndlessOutputMeetsTheLimit(t *testing.T) {
	turn, events := newTurn(t), 0
	turn.Emit = func(outcome.Event) { events++ }
	got := command.New(shell(`yes "$(printf %04000d 0)" >&2`)).Run(t.Context(), turn).Failure
	if got == nil || got.Cause != outcome.Limit || !strings.Contains(got.Detail, "256 MiB") || events > 1000 {
		t.Errorf("got %v after %d events", got, events)
	}
}

func TestReplyOverTheLimitIsAnError(t *testing.T) {
	for size, cause := range map[int]outcome.Cause{child.TextLimit: "", child.TextLimit + 1: outcome.Limit, 40 << 20: outcome.Limit} {
		turn, events := newTurn(t), 0
		turn.Emit = func(outcome.Event) { events++ }
		got := command.New(shell(fmt.Sprintf("yes 123456789 | head -c %d", size))).Run(t.Context(), turn)
		if cmp.Or(got.Failure, &outcome.Failure{}).Cause != cause || len(got.Reply) > child.TextLimit || events > 2000 {
			t.Errorf("%d bytes: got %v, a reply of %d bytes, %d events", size, got.Failure, len(got.Reply), events)
		}
		if cause != "" && !strings.HasSuffix(got.Reply, "\n") {
			t.Errorf("%d bytes: the reply was cut inside a line", size)
		}
	}
}

// Each script puts the secret across a place where output is cut.
func TestNoPartOfASecretSurvivesACut(t *testing.T) {
	const secret = "Zq81head 0123456789tail77"
	t.Setenv("KEY", secret)
	for name, script := range map[string]string{
		"stderr tail":     `printf '%s %0385d\n' "$KEY" 0 >&2; exit 1`,
		"joined tail":     `printf '%s\t\t%s %0385d\n' $KEY 0 >&2; echo >&2; exit 1`,
		"coloured tail":   `printf 'Zq81\033[1mhead 0123456789tail77 %0385d\n' 0 >&2; exit 1`,
		"note":            `printf '%0490d %s\n' 0 "$KEY" >&2`,
		"reply":           `head -c 8388598 /dev/zero | tr '\0' '\n'; echo "$KEY"`,
		"over-long line":  `head -c 16777206 /dev/zero | tr '\0' x; echo "$KEY"`,
		"unfinished line": `printf 0123456789tail >&2; cat /dev/zero`,
	} {
		turn := newTurn(t)
		turn.Secrets = redact.Redactor{}.With(secret)
		var notes []outcome.Event
		turn.Emit = func(event outcome.Event) { notes = append(notes, event) }
		settings := shell(script)
		settings.Env = []string{"KEY"}
		got := command.New(settings).Run(t.Context(), turn)
		if name != "joined tail" { // a note keeps its white space, so there the secret stays split
			got.Events = notes
		}
		stored := fmt.Sprintf("%+v", got.Redacted(turn.Secrets))
		if strings.Contains(stored, "Zq81") || strings.Contains(stored, "6789tail") {
			t.Errorf("%s: a part of the secret is stored", name)
		}
	}
}

func TestOutOfDescriptorsIsACrash(t *testing.T) {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil {
		t.Fatal(err)
	}
	for _, confine := range []bool{false, new(child.Jail).Check() == nil} {
		settings := shell("true")
		settings.Confine = &confine
		runtime, turn := command.New(settings), newTurn(t)
		if err := syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 3, Max: limit.Max}); err != nil {
			t.Fatal(err)
		}
		starved := runtime.Run(t.Context(), turn).Failure
		if err := syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil {
			t.Fatal(err)
		}
		if starved == nil || starved.Cause != outcome.Crash || !strings.Contains(starved.Detail, "too many open files") {
			t.Errorf("confine %v: got %v", confine, starved)
		}
		if later := runtime.Run(t.Context(), turn).Failure; later != nil {
			t.Errorf("confine %v: with descriptors again, got %v", confine, later)
		}
	}
}

func TestOutputIsLiveAndOutlastsAStop(t *testing.T) {
	for cause, reason := range map[outcome.Cause]error{outcome.Timeout: context.DeadlineExceeded, outcome.Interrupted: context.Canceled} {
		ctx, stop := context.WithCancelCause(t.Context())
		var transcript bytes.Buffer
		turn := newTurn(t)
		turn.Transcript, turn.Emit = &transcript, func(outcome.Event) { stop(reason) }
		got := command.New(shell(`printf 'so far\r\n'; sleep 600`)).Run(ctx, turn)
		if got.Failure == nil || got.Failure.Cause != cause || got.Reply != "so far\n" || transcript.String() != "so far\r\n" {
			t.Errorf("got %v, reply %q, transcript %q", got.Failure, got.Reply, transcript.String())
		}
	}
}

func TestConfinedOnlyOnRequest(t *testing.T) {
	for _, confine := range []bool{false, true} {
		outside := filepath.Join(t.TempDir(), "outside")
		settings := shell("touch " + outside + "; touch inside")
		settings.Confine = &confine
		got := command.New(settings).Run(t.Context(), newTurn(t))
		_, err := os.Stat(outside)
		if confine && new(child.Jail).Check() != nil {
			if got.Failure == nil || got.Failure.Cause != outcome.NotInstalled || err == nil {
				t.Errorf("without bubblewrap: %v, written outside: %v", got.Failure, err == nil)
			}
		} else if got.Failure != nil || (err != nil) != confine || (got.Confinement != "") != confine {
			t.Errorf("confine %v: %v, confined by %q, written outside: %v", confine, got.Failure, got.Confinement, err == nil)
		}
	}
}

func BenchmarkOneLine(b *testing.B) {
	runtime, turn := command.New(shell("echo hello")), newTurn(b)
	for b.Loop() {
		if got := runtime.Run(b.Context(), turn); got.Failure != nil {
			b.Fatal(got.Failure)
		}
	}
}
