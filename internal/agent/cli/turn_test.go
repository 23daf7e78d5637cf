//go:build unix

package cli_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/claude"
	"github.com/helix-bench/helix-bench/internal/agent/codex"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
)

// expiringAt returns a context whose time runs out at the first event of a kind.
func (c *cell) expiringAt(t *testing.T, kind outcome.EventKind) context.Context {
	t.Helper()
	ctx, expire := context.WithCancelCause(t.Context())
	t.Cleanup(func() { expire(nil) })
	emit := c.Emit
	c.Emit = func(event outcome.Event) {
		emit(event)
		if event.Kind == kind {
			expire(context.DeadlineExceeded)
		}
	}
	return ctx
}

func TestTheReplyIsAllThatAnswersTheUser(t *testing.T) {
	say := func(text string) string { return claudeBlocks("assistant", `{"type":"text","text":"`+text+`"}`) }
	result := func(text string) string { return strings.Replace(claudeDone, "Done.", text, 1) }
	for stdout, want := range map[string]string{
		say("Looking.") + claudeCall("ls") + say("Which?") + result("Which?"):                        "Which?",
		say("Which?") + say("Tell me.") + result("Tell me."):                                         "Which?\n\nTell me.",
		say("Which?") + claudeCall("ls") + say("It ended.") + result("Which?") + result("It ended."): "Which?\n\nIt ended.",
		say("Which?") + claudeCall("ls") + result(""):                                                "Which?",
	} {
		if got := newCell(t).run(t.Context(), standIn(t, claude.Adapter{}, `cat "$0.out"`, stdout)); got.Reply != want {
			t.Errorf("the reply is %q, want %q", got.Reply, want)
		}
	}
}

func TestClaudesKindOfErrorCountsBeforeItsWording(t *testing.T) {
	const rejected = `{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":9999999999}}` + "\n"
	for _, test := range []struct {
		before, kind      string
		cause             outcome.Cause
		lasting, mayClear bool
	}{
		{rejected, "rate_limit", outcome.RateLimit, true, false},
		{"", "rate_limit", outcome.RateLimit, false, true},
		{"", "billing_error", outcome.RateLimit, true, false},
		{"", "account_on_hold", outcome.Auth, false, false},
		{"", "cloud_credential_error", outcome.Auth, false, false},
		{"", "model_not_found", outcome.Provider, true, false},
		{"", "overloaded", outcome.Provider, false, true},
		{"", "invalid_request", outcome.Provider, false, false},
	} {
		stdout := test.before + `{"type":"assistant","error":"` + test.kind + `"}` + "\n" + `{"type":"result","is_error":true,"result":"No."}`
		got := newCell(t).run(t.Context(), standIn(t, claude.Adapter{}, `cat "$0.out"`, stdout)).Failure
		if got.Cause != test.cause || got.Lasting != test.lasting || got.MayClear() != test.mayClear {
			t.Errorf("%s: got %+v", test.kind, *got)
		}
	}
}

func TestARefusedCommandCountsIfItOnlyReadsTheSkill(t *testing.T) {
	const denied = `{"type":"result","subtype":"success","permission_denials":[{"tool_use_id":"a"}]}`
	for command, cause := range map[string]outcome.Cause{"head SCRATCH/plugin/a": outcome.Permission, "touch SCRATCH/plugin/a": ""} {
		c := newCell(t)
		stdout := claudeCall(command) + denied
		wantCause(t, c, c.run(t.Context(), standIn(t, claude.Adapter{}, `sed "s|SCRATCH|${TMPDIR%/tmp}|" "$0.out"`, stdout)), cause)
	}
}

func TestATurnThatTimesOutKeepsItsCount(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"claude", "codex", "copilot"} {
		c := newCell(t)
		rehearsal := realProgram(t, name).rehearse(t, scripted.Step{Shell: "ls"}, scripted.Step{Say: "More."}, scripted.Step{Shell: "sleep 600"})
		got := c.run(c.expiringAt(t, outcome.Say), rehearsal)
		wantCause(t, c, got, outcome.Timeout)
		if got.Usage == nil || got.Usage.Input < scripted.Usage(1).Input {
			t.Errorf("%s used %+v", name, got.Usage)
		}
	}
}

func TestATurnIsResumedAfterItsProgramGivesUp(t *testing.T) {
	t.Parallel()
	for name, times := range map[string]string{"claude": "4", "codex": "6", "copilot": "6"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCell(t)
			script := []scripted.Step{{Shell: "ls"}, {Fault: "503", Times: times}, {Say: "Whole."}}
			got := c.run(t.Context(), realProgram(t, name).rehearse(t, script...))
			wantCause(t, c, got, "")
			wantSteps(t, got, 2)
			if got.Reply != "Whole." || !strings.Contains(c.eventLog(), "resuming the turn") {
				t.Errorf("the reply is %q%s", got.Reply, c.eventLog())
			}
		})
	}
}

func TestCodexShowsWhetherItUsedTheSkill(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		prompt, command string
		used            bool
	}{
		{"Hello.", "ls $SKILL/skills/tiny/SKILL.md", false},
		{"Hello.", "cd $SKILL/skills/tiny && cat -n *.md", true},
		{"Hello.", "cat $SKILL/skills/*/*.md; touch /refused", true},
		{"Use $tiny:tiny.", "ls", true},
	} {
		c := newCell(t)
		c.Prompt = test.prompt
		got := c.run(t.Context(), realProgram(t, "codex").rehearse(t, scripted.Step{Shell: test.command}))
		wantCause(t, c, got, "")
		used := slices.ContainsFunc(c.events, func(e outcome.Event) bool { return e.Action == outcome.UseSkill && e.Target == "tiny" })
		if used != test.used || !got.ReportsSkills {
			t.Errorf("%s %s: used is %v, and reported %v%s", test.prompt, test.command, used, got.ReportsSkills, c.eventLog())
		}
	}
}

func TestATurnSpentWaitingForALimitIsNoTimeout(t *testing.T) {
	c, began := newCell(t), time.Now()
	ctx, expire := context.WithCancelCause(t.Context())
	defer expire(nil)
	// The time runs out once the wait is the greater part of the turn, however slow the start was.
	c.Emit = func(outcome.Event) { time.AfterFunc(2*time.Since(began), func() { expire(context.DeadlineExceeded) }) }
	const throttled = `{"type":"error","message":"Reconnecting... 1/5 (last status: 429 Too Many Requests)"}` + "\n"
	got := c.run(ctx, standIn(t, codex.Adapter{}, `cat "$0.out"; sleep 600`, throttled))
	wantCause(t, c, got, outcome.RateLimit)
	if !got.Failure.Lasting {
		t.Error("every later cell would wait as long")
	}
}
