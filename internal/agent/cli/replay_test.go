//go:build unix

package cli_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// replay runs an adapter on a stand-in that prints what the real program once did.
func replay(t *testing.T, name, stdout, usage, ending string) (*cell, outcome.Outcome) {
	t.Helper()
	c, dir := newCell(t), t.TempDir()
	must(t, tree.New(
		tree.Text("stdout", strings.ReplaceAll(stdout, "/workspace", c.Dir)), tree.Text("usage", usage),
		tree.File{Path: "program", Kind: tree.Executable, Data: fmt.Sprintf(
			"#!/bin/sh\ncd %q; cat stdout; cp usage %q/usage.json; %s\n", dir, c.Scratch, ending)},
	).Write(dir))
	adapter := adapters()[name]
	if name == "opencode" {
		c.Skill = nil // so that it needs no ripgrep
	}
	return c, c.run(t.Context(), cli.New(adapter, agent.Settings{Program: filepath.Join(dir, "program"), Confine: new(false)}))
}

func replayCapture(t *testing.T, capture, ending string) (*cell, outcome.Outcome) {
	t.Helper()
	stdout, err := os.ReadFile(filepath.Join("testdata", capture+".jsonl"))
	must(t, err)
	usage, _ := os.ReadFile(filepath.Join("testdata", capture+".usage.json"))
	return replay(t, filepath.Dir(capture), string(stdout), string(usage), ending)
}

func TestCapturedFailures(t *testing.T) {
	const readOnly = "echo 'ERROR error=patch rejected: writing is blocked by read-only sandbox; rejected' >&2"
	const noProvider = `echo 'level=ERROR message=failed ref=err_376a9d0c error="ProviderNoProvidersError: No providers are available"' >&2`
	for _, test := range []struct {
		capture, ending string
		cause           outcome.Cause
	}{
		{"claude/command-fails", "", ""},
		{"claude/outside-write", "", ""},
		{"claude/permission-denied", "", outcome.Permission},
		{"claude/no-credentials", "exit 1", outcome.Auth},
		{"claude/http-529", "exit 1", outcome.Provider},
		{"claude/budget-limit", "exit 1", outcome.Limit},
		{"claude/turn-limit", "exit 1", outcome.Limit},
		{"claude/sigint", "", outcome.Crash},
		{"claude/success", "exit 1", outcome.Crash},
		{"codex/stream-cut-once", "", ""},
		{"codex/permission-denied", readOnly, outcome.Permission},
		{"codex/http-500", "exit 1", outcome.Provider},
		{"codex/missing-env-key", "exit 1", outcome.Auth},
		{"codex/no-credentials", "exit 1", outcome.Auth},
		{"codex/sigint", "", outcome.Crash},
		{"copilot/command-fails", "", ""},
		{"copilot/outside-write", "", ""},
		{"copilot/permission-denied", "", outcome.Permission},
		{"copilot/connection-refused", "exit 1", outcome.Provider},
		{"copilot/sigterm-group", "", outcome.Crash},
		{"copilot/native-sigterm", "", outcome.Crash},
		{"grok/needs-approval", "", outcome.Permission},
		{"grok/turn-limit", "exit 1", outcome.Limit},
		{"grok/no-credentials", "exit 1", outcome.Auth},
		{"grok/unknown-model", "exit 1", outcome.Crash},
		{"grok/subagent", "exit 1", outcome.Crash},
		{"opencode/http-500", "exit 1", outcome.Provider},
		{"opencode/http-429", "exit 1", outcome.RateLimit},
		{"opencode/reply-too-long", "", outcome.Limit},
		{"opencode/no-provider", noProvider + "; exit 1", outcome.Auth},
		{"opencode/no-provider", "exit 1", outcome.Crash},
	} {
		t.Run(test.capture, func(t *testing.T) {
			c, got := replayCapture(t, test.capture, test.ending)
			wantCause(t, c, got, test.cause)
		})
	}
}

// In the captures, request n has 100n tokens of input, 10n cached and n of output.
func TestCapturedUsageIsCountedOnce(t *testing.T) {
	for capture, want := range map[string][3]int64{
		"claude/success": {1500, 150, 15}, "claude/two-turn-2": {600, 60, 6}, "claude/budget-limit": {600, 60, 6},
		"codex/success": {1350, 150, 15}, "codex/two-turn-2": {540, 60, 6},
		"copilot/success": {1350, 150, 15}, "copilot/two-turn-2": {540, 60, 6},
	} {
		_, got := replayCapture(t, capture, "")
		if u := got.Usage; u == nil || [3]int64{u.Input, u.CacheRead, u.Output} != want || (u.CostUSD != nil) != strings.HasPrefix(capture, "claude") {
			t.Errorf("%s: usage is %+v, want %v", capture, u, want)
		}
	}
	for _, capture := range []string{"claude/no-credentials", "codex/http-500", "copilot/connection-refused"} {
		if _, got := replayCapture(t, capture, "exit 1"); got.Usage != nil || got.Reply != "" {
			t.Errorf("%s: usage is %+v, reply %q", capture, got.Usage, got.Reply)
		}
	}
}

func TestCapturedEventsShareOneForm(t *testing.T) {
	for _, name := range []string{"claude", "codex", "copilot"} {
		c, got := replayCapture(t, name+"/success", "")
		wantCause(t, c, got, "")
		for _, want := range []string{"call write docs/prd.md ", "call shell echo shell-ok > shell.txt && cat shell.txt "} {
			if !strings.Contains(c.eventLog(), want) {
				t.Errorf("%s: no %q in%s", name, want, c.eventLog())
			}
		}
		if said := c.said(); len(said) != 1 || said[0] != "Wrote docs/prd.md." || got.Reply != said[0] {
			t.Errorf("%s said %q, and replied %q", name, said, got.Reply)
		}
	}
}

func TestCapturedLimitsThatLast(t *testing.T) {
	for _, capture := range []string{"grok/free-limit", "grok/http-402", "grok/http-403", "opencode/free-limit"} {
		if _, got := replayCapture(t, capture, "exit 1"); got.Failure == nil || got.Failure.Cause != outcome.RateLimit || !got.Failure.Lasting {
			t.Errorf("%s: %+v", capture, got.Failure)
		}
	}
	const longWait = `{"type":"retry","retry":{"type":"retry","attempt":1,"message":"Slow down","waitMS":7200000}}` + "\n"
	if _, got := replay(t, "opencode", longWait, "", "exec sleep 600"); got.Failure == nil || !got.Failure.Lasting {
		t.Errorf("a wait of two hours: %+v", got.Failure)
	}
}

func TestCapturedSubagentsAreCountedButDoNotReply(t *testing.T) {
	for name, want := range map[string]struct {
		reply, call string
		tokens      int64
	}{"grok": {"main done", "call write n.md", 1010}, "opencode": {"Wrote docs/prd.md.", "call shell exit 3", 1515}} {
		c, got := replayCapture(t, name+"/subagent", "")
		wantCause(t, c, got, "")
		if got.Usage.Tokens() != want.tokens || got.Reply != want.reply || !strings.Contains(c.eventLog(), want.call) {
			t.Errorf("%s: usage is %+v, reply %q%s", name, got.Usage, got.Reply, c.eventLog())
		}
	}
}

func TestCapturedCostsModelsAndPatches(t *testing.T) {
	if _, got := replayCapture(t, "grok/cost", ""); got.Usage.Cost() != 0.01 {
		t.Errorf("grok's usage is %+v", got.Usage)
	}
	c, got := replayCapture(t, "opencode/subagent", "")
	if math.Abs(got.Usage.Cost()-0.00138) > 1e-9 || got.Model != "r/gpt-5.5" {
		t.Errorf("opencode's usage is %v, model %q", got.Usage, got.Model)
	}
	for _, want := range []string{"call write docs/prd.md ", "call write edited.md "} {
		if !strings.Contains(c.eventLog(), want) {
			t.Errorf("no %q in%s", want, c.eventLog())
		}
	}
}

func TestOutputWithoutAFinishedTurnIsACrash(t *testing.T) {
	for name := range adapters() {
		for _, stdout := range []string{"", "Done!\n", "null\n[]\n{}\n", `{"type":"result","exitCode":"1"}`, `{"type":"result"}`, `{"type":"turn.compl`} {
			if _, got := replay(t, name, stdout, "", ""); got.Failure == nil || got.Failure.Cause != outcome.Crash {
				t.Errorf("%s, on %q: %v", name, stdout, got.Failure)
			}
		}
	}
}

func TestWhichDenialsMatter(t *testing.T) {
	for call, cause := range map[string]outcome.Cause{
		`"Edit","input":{"file_path":"/workspace/edited.md"}`:     outcome.Permission,
		`"Write","input":{"file_path":"/workspace/../other.md"}`:  "",
		`"Write","input":{"file_path":"/workspace-2/other.md"}`:   "",
		`"Read","input":{"file_path":"/workspace/edited.md"}`:     "",
		`"Skill","input":{"skill":"plugin:tiny"}`:                 outcome.Permission,
		`"Skill","input":{"skill":"not-tiny"}`:                    "",
		`"Bash","input":{"command":"echo x > new.md"}`:            outcome.Permission,
		`"Bash","input":{"command":"echo x | tee new.md /tmp/x"}`: "",
		`"Bash","input":{"command":"ls /"}`:                       "",
		`"WebFetch","input":{"url":"https://example.test"}`:       "",
	} {
		t.Run(call, func(t *testing.T) {
			c, got := replay(t, "claude", `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"a","name":`+call+"}]}}\n"+
				`{"type":"result","subtype":"success","permission_denials":[{"tool_use_id":"a"}]}`, "", "")
			wantCause(t, c, got, cause)
		})
	}
}

func TestRequestFailure(t *testing.T) {
	throttle, lasting := outcome.Failure{Cause: outcome.RateLimit}, outcome.Failure{Cause: outcome.RateLimit, Lasting: true}
	outage := outcome.Failure{Cause: outcome.Provider, Outage: true}
	for words, want := range map[string]outcome.Failure{
		"unexpected status 401 Unauthorized":                           {Cause: outcome.Auth},
		"Your access token could not be refreshed":                     {Cause: outcome.Auth},
		"last status: 429 Too Many Requests":                           throttle,
		"You've hit your usage limit":                                  lasting,
		"API Error: 400 Credit balance is too low":                     lasting,
		"Too many tokens per day":                                      lasting,
		"API Error: 503 the quota service is not there":                outage,
		"could not connect to 127.0.0.1:40123":                         outage,
		"API Error: 400 the prompt is too long":                        {Cause: outcome.Provider},
		"Quota exceeded for requests_per_minute":                       throttle,
		"Rate limit reached; see https://example.test/account/billing": throttle,
		"Over your quota. Please try again in 1m30.5s. Thanks":         {Cause: outcome.RateLimit, RetryAfter: 90500 * time.Millisecond},
		"Rate limit: try again in 200ms":                               {Cause: outcome.RateLimit, RetryAfter: 200 * time.Millisecond},
		"The rate limit resets in 2 hours and 5 minutes.":              {Cause: outcome.RateLimit, Lasting: true, RetryAfter: 125 * time.Minute},
	} {
		want.Detail = words
		if got := *cli.RequestFailure(0, words); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
