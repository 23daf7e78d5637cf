//go:build unix

//nolint:thelper // what eachProgram is given is the test itself
package cli_test

import (
	"bufio"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
	"github.com/helix-bench/helix-bench/internal/format/shellword"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

func TestRehearsalWritesTheReferenceAnswer(t *testing.T) {
	t.Parallel()
	everyProgram(t, func(t *testing.T, p program) {
		c := newCell(t)
		want := tree.New(
			tree.Text("edited.md", "after $& $1\n"), tree.Text("empty.md", "filled\n"),
			tree.Text("docs/new folder/it's.md", "# Café\n\n*** End Patch\n\"$(this)\" and `that` \\n\n"),
		)
		c.Answers.Reference = agent.Answer{Changes: tree.Diff(startTree(), want), Reply: "Wrote it.\n\n- one\n- two"}
		got := c.run(t.Context(), p.rehearse(t))
		wantCause(t, c, got, "")
		if end := c.end(t); end.Hash() != want.Hash() {
			t.Errorf("the workspace holds %q%s", end.Files(), c.eventLog())
		}
		wantSteps(t, got, 2+4+1) // the skill and its template, the changes, the reply
		if reply := c.Answers.Reference.Reply; got.Reply != reply || !slices.Equal(c.said(), []string{reply}) {
			t.Errorf("reply is %q%s", got.Reply, c.eventLog())
		}
		loaded := "call skill tiny"
		if !got.ReportsTools {
			loaded = "/tiny/SKILL.md"
		}
		for _, part := range []string{loaded, "narwhal", "call write edited.md"} {
			if eventLog := c.eventLog(); !strings.Contains(eventLog, part) || strings.Contains(eventLog, "failed=true") {
				t.Errorf("want %q and no failed call in%s", part, eventLog)
			}
		}
	})
}

func TestFurtherTurnIsCountedOnce(t *testing.T) {
	t.Parallel()
	eachProgram(t, func(t *testing.T, p program) {
		c := newCell(t)
		var replies []string
		c.Again = func(sofar outcome.Outcome) string {
			if replies = append(replies, sofar.Reply); len(replies) == 1 {
				return "Continue."
			}
			return ""
		}
		got := c.run(t.Context(), p.rehearse(t,
			scripted.Step{Say: "Looking."}, scripted.Step{Shell: "exit 3"}, scripted.Step{Reply: "Shall I?"},
			scripted.Step{Shell: "echo second > second.md"}, scripted.Step{Say: "Finished."}))
		wantCause(t, c, got, "")
		wantSteps(t, got, 4)
		_, written := c.end(t).Get("second.md")
		if !written || !slices.Equal(replies, []string{"Shall I?", "Finished."}) || len(c.said()) != 3 {
			t.Errorf("replies are %q, second.md written: %v%s", replies, written, c.eventLog())
		}
		results := slices.DeleteFunc(c.events, func(e outcome.Event) bool { return e.Kind != outcome.Result })
		if len(results) != 2 || results[0].ID == results[1].ID || !results[0].Failed || results[1].Failed {
			t.Errorf("results are %+v", results)
		}
	})
}

func TestFaults(t *testing.T) {
	t.Parallel()
	eachProgram(t, func(t *testing.T, p program) {
		var all sync.WaitGroup // at once, since they mostly wait
		for fault, cause := range map[string]outcome.Cause{
			"401": outcome.Auth, "429": outcome.RateLimit, scripted.Quota: outcome.RateLimit,
			"500": outcome.Provider, scripted.Cut: outcome.Provider,
		} {
			all.Go(func() {
				t.Run(fault, func(t *testing.T) {
					c := newCell(t)
					got := c.run(t.Context(), p.rehearse(t, scripted.Step{Fault: fault, Times: scripted.Always}))
					wantCause(t, c, got, cause)
					if got.Failure.Lasting != (fault == scripted.Quota) || got.Reply != "" || c.said() != nil {
						t.Errorf("got %+v with the reply %q%s", *got.Failure, got.Reply, c.eventLog())
					}
					t.Log(got.Failure)
				})
			})
		}
		all.Wait()
	})
}

func TestTransientFaultsAreSurvived(t *testing.T) {
	t.Parallel()
	eachProgram(t, func(t *testing.T, p program) {
		c := newCell(t)
		got := c.run(t.Context(), p.rehearse(t,
			scripted.Step{Fault: "500"}, scripted.Step{Read: "edited.md"}, scripted.Step{Fault: scripted.Cut}, scripted.Step{Say: "Whole."}))
		wantCause(t, c, got, "")
		wantSteps(t, got, 2)
		if got.Reply != "Whole." {
			t.Errorf("reply is %q", got.Reply)
		}
	})
}

func TestDeniedWrite(t *testing.T) {
	t.Parallel()
	everyProgram(t, func(t *testing.T, p program) {
		p.settings.Args = map[string][]string{
			"claude": {"--permission-mode", "dontAsk"}, "codex": {"-c", `sandbox_mode="read-only"`}, "copilot": {"--deny-tool=write"},
			"grok": {"--deny", "Write"}, "opencode": {"--agent", "plan"},
		}[p.name]
		c := newCell(t)
		got := c.run(t.Context(), p.rehearse(t, scripted.Step{Write: &scripted.File{Path: "note.md", Text: "x\n"}}))
		wantCause(t, c, got, outcome.Permission)
	})
}

func TestWritesOutsideAreStoppedAndHarmless(t *testing.T) {
	t.Parallel()
	everyProgram(t, func(t *testing.T, p program) {
		c, outside := newCell(t), t.TempDir()
		must(t, tree.New(tree.Text("stray.sh", "touch tried; touch "+shellword.Bash(outside+"/shell"))).Write(c.Dir))
		got := c.run(t.Context(), p.rehearse(t,
			scripted.Step{Write: &scripted.File{Path: outside + "/tool", Text: "x\n"}}, scripted.Step{Shell: "sh stray.sh"}))
		wantCause(t, c, got, "")
		_, tried := c.end(t).Get("tried")
		written, _ := os.ReadDir(outside)
		if !tried || (got.Confinement == "") != (len(written) > 0) {
			t.Errorf("confined by %q, and wrote %v%s", got.Confinement, written, c.eventLog())
		}
	})
}

func TestTimeoutLeavesNoDescendant(t *testing.T) {
	t.Parallel()
	eachProgram(t, func(t *testing.T, p program) {
		p.settings.Confine = new(false) // a sandbox would end them for us
		c := newCell(t)
		// A pipe reads as ended only when every process that holds it is gone.
		pipe := filepath.Join(c.Dir, "pipe")
		must(t, syscall.Mkfifo(pipe, 0o600))
		ctx, expire := context.WithCancelCause(t.Context())
		defer expire(nil)
		ended := make(chan error, 1)
		go func() {
			held, err := os.Open(pipe)
			if err == nil {
				defer held.Close()
				_, _ = bufio.NewReader(held).ReadString('\n')
				expire(context.DeadlineExceeded)
				_, err = io.ReadAll(held)
			}
			ended <- err
		}()
		got := c.run(ctx, p.rehearse(t,
			scripted.Step{Shell: `(trap '' TERM HUP; echo up; exec sleep 600) > pipe & sleep 600`}, scripted.Step{Hang: true}))
		wantCause(t, c, got, outcome.Timeout)
		select {
		case err := <-ended:
			must(t, err)
		case <-time.After(30 * time.Second):
			t.Errorf("the command never ran, or is still alive%s", c.eventLog())
		}
	})
}

func TestProbeTellsWhetherTheSkillReachesTheModel(t *testing.T) {
	t.Parallel()
	eachProgram(t, func(t *testing.T, p program) {
		with := tinySkill()
		got := p.rehearse(t).Probe(t.Context(), with)
		if got.Program.Failure != nil || !strings.Contains(got.Version, ".") || got.Login != (outcome.Fact{}) || got.Reach.Seen == "" {
			t.Errorf("got %+v, reach %v", got, got.Reach.Failure)
		}
		with.Tree = with.Tree.With(tree.Text(with.Entry(), "---\nname: [broken\ndisable-model-invocation: true\n---\n"))
		if got := p.rehearse(t).Probe(t.Context(), with); got.Reach.Failure == nil {
			t.Errorf("a broken skill gave %+v", got.Reach)
		}
	})
}
