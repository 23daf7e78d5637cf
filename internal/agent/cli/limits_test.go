//go:build unix

package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/claude"
	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/codex"
	"github.com/helix-bench/helix-bench/internal/agent/copilot"
	"github.com/helix-bench/helix-bench/internal/agent/ddx"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/redact"
)

// standIn is an adapter whose program is a shell script. The script finds stdout's text in $0.out.
func standIn(t *testing.T, adapter cli.Adapter, script, stdout string) *cli.Runtime {
	t.Helper()
	path := filepath.Join(t.TempDir(), "program")
	must(t, os.WriteFile(path, []byte("#!/bin/sh\n"+script+"\n"), 0o755))
	must(t, os.WriteFile(path+".out", []byte(stdout), 0o644))
	return cli.New(adapter, agent.Settings{Program: path, Confine: new(false)})
}

const (
	claudeDone  = `{"type":"result","subtype":"success","result":"Done."}` + "\n"
	codexDone   = `{"type":"turn.completed"}` + "\n"
	copilotDone = `{"type":"result","sessionId":"s"}` + "\n"
)

func claudeBlocks(role, blocks string) string {
	return `{"type":"` + role + `","message":{"content":[` + blocks + "]}}\n"
}

func claudeCall(command string) string {
	return claudeBlocks("assistant", `{"type":"tool_use","id":"a","name":"Bash","input":{"command":"`+command+`"}}`)
}

func claudeResult(text string) string {
	return claudeBlocks("user", `{"type":"tool_result","tool_use_id":"a","content":"`+text+`"}`)
}

// Each flood is followed by a finished turn. It is an error exactly when something that checks read was dropped.
func TestFloodsAreBounded(t *testing.T) {
	huge := strings.Repeat("x", child.TextLimit+1)
	many := func(text string) string { return strings.Repeat(text, 120_000) }
	for name, test := range map[string]struct {
		adapter cli.Adapter
		stdout  string
		cause   outcome.Cause
	}{
		"plain lines":    {claude.Adapter{}, many("noise\n") + claudeDone, ""},
		"unknown events": {codex.Adapter{}, many(`{"type":"tick"}`+"\n") + codexDone, ""},
		"huge output":    {claude.Adapter{}, claudeCall("ls") + claudeResult(huge+many(",")) + claudeDone, ""},
		"huge model":     {claude.Adapter{}, `{"subtype":"init","model":"` + huge + "\"}\n" + claudeDone, ""},
		"calls":          {claude.Adapter{}, many(claudeCall("ls")) + claudeDone, outcome.Limit},
		"messages":       {copilot.Adapter{}, many(`{"type":"assistant.message","data":{"content":"a"}}`+"\n") + copilotDone, outcome.Limit},
		"escapes":        {claude.Adapter{}, claudeBlocks("assistant", `{"type":"text","text":"`+many(strings.Repeat("<", 20))+`"}`) + claudeDone, outcome.Limit},
		"invalid bytes":  {claude.Adapter{}, claudeCall("ls") + claudeResult(many(strings.Repeat("\xff", 100))) + claudeDone, ""},
		"huge command":   {claude.Adapter{}, claudeCall(huge[:cli.MaxTarget+1]) + claudeDone, outcome.Limit},
		"huge reply":     {claude.Adapter{}, strings.Replace(claudeDone, "Done.", huge, 1), outcome.Limit},
		"huge list":      {claude.Adapter{}, claudeBlocks("assistant", many(strings.Repeat("0,", 40))+"0") + claudeDone, outcome.Limit},
		"huge patch": {copilot.Adapter{}, `{"type":"tool.execution_start","data":{"toolName":"apply_patch","toolCallId":"` +
			many("i") + `","arguments":"` + many(`*** Add File: a\n`) + "\"}}\n" + copilotDone, outcome.Limit},
		"ddx reply":  {ddx.Adapter{}, `{"exit_code":0,"output":"` + huge + `"}`, outcome.Limit},
		"ddx object": {ddx.Adapter{}, "{\n" + many(strings.Repeat(" ", 200)+"\n") + `"exit_code":0}`, outcome.Limit},
	} {
		t.Run(name, func(t *testing.T) {
			c, program := newCell(t), standIn(t, test.adapter, `cat "$0.out"`, test.stdout)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			got := c.run(t.Context(), program)
			runtime.ReadMemStats(&after)
			kept := len(got.Reply) + len(got.Model)
			for _, event := range c.events {
				kept += 100 + len(event.ID) + len(event.Target) + len(event.Text)
			}
			c.events = nil
			wantCause(t, c, got, test.cause)
			if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; kept > child.TextLimit || allocated > 500 {
				t.Errorf("kept %d bytes, and allocated %d MiB", kept, allocated)
			}
		})
	}
}

const secret = "Zq81head0123456789tail77"

func TestSecretsAreRedactedBeforeTextIsClipped(t *testing.T) {
	across := strings.Repeat("x", 490) + " " + secret
	escaped := strings.Replace(across, "Z", `\u005a`, 1)
	for name, stdout := range map[string]string{
		"note":    across + "\n" + claudeDone,
		"colours": strings.Replace(across, "head", "\x1b[1mhead\x1b[0m", 1) + "\n" + claudeDone,
		"result":  claudeCall("ls") + claudeResult(escaped) + claudeDone,
		"failure": `{"type":"result","is_error":true,"result":"` + escaped + `"}`,
		"model":   `{"subtype":"init","model":"` + escaped + "\"}\n" + claudeDone,
	} {
		c := newCell(t)
		c.Secrets = redact.Redactor{}.With(secret)
		got := c.run(t.Context(), standIn(t, claude.Adapter{}, `cat "$0.out"`, stdout))
		if text := fmt.Sprintf("%+v%s", got, c.eventLog()); strings.Contains(text, "Zq81") || !strings.Contains(text, " [redact") {
			t.Errorf("%s: got %s", name, text)
		}
	}
}

func TestWhatChecksReadIsNotRedacted(t *testing.T) {
	c := newCell(t)
	c.Secrets = redact.Redactor{}.With(secret)
	stdout := claudeCall("echo "+secret) + claudeBlocks("assistant", `{"type":"text","text":"`+secret+`"}`) +
		strings.Replace(claudeDone, "Done.", secret, 1)
	got := c.run(t.Context(), standIn(t, claude.Adapter{}, `cat "$0.out"`, stdout))
	if got.Reply != secret || strings.Count(c.eventLog(), secret) != 2 {
		t.Errorf("the reply is %q%s", got.Reply, c.eventLog())
	}
}

func TestProbeRedactsBeforeItClips(t *testing.T) {
	t.Setenv("ANTHROPIC_API_KEY", secret+"_end")
	for _, script := range []string{`echo "1.2.3-$ANTHROPIC_API_KEY"`, `printf '%s %0385d' "$ANTHROPIC_API_KEY" 0 >&2; exit 1`} {
		got := standIn(t, claude.Adapter{}, script, "").Probe(t.Context(), nil)
		if text := fmt.Sprint(got.Version, got.Program.Seen, got.Program.Failure); strings.Contains(text, "tail77") {
			t.Errorf("%s: got %s", script, text)
		}
	}
}

func TestProbeTellsAShortageFromABrokenProgram(t *testing.T) {
	const starts = `[ "$1" = --version ] && exit; `
	for script, cause := range map[string]outcome.Cause{
		"echo 'Cannot find module' >&2; exit 1":                     outcome.NotInstalled,
		"echo 'fork: Resource temporarily unavailable' >&2; exit 1": outcome.Crash,
		"kill -9 $$":      outcome.Crash,
		starts + "exit 1": outcome.Auth,
		starts + "echo 'Too many open files' >&2; exit 1": outcome.Crash,
	} {
		got := standIn(t, codex.Adapter{}, script, "").Probe(t.Context(), nil)
		failure := got.Program.Failure
		if failure == nil {
			failure = got.Login.Failure
		}
		if failure == nil || failure.Cause != cause {
			t.Errorf("%s: got %v, want %s", script, failure, cause)
		}
	}
}
