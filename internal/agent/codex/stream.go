package codex

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
)

var reconnecting = regexp.MustCompile(`^Reconnecting\.\.\. \S+ \((.*)\)$`)

// event is a line of `codex exec --json`.
type event struct {
	Type    string `json:"type"`
	Thread  string `json:"thread_id"`
	Message string `json:"message"`
	Item    item   `json:"item"`
	Error   struct {
		Message string `json:"message"`
	} `json:"error"`
	// Usage covers the whole conversation, and Input includes what was cached.
	Usage *struct {
		Input      int64 `json:"input_tokens"`
		CacheRead  int64 `json:"cached_input_tokens"`
		CacheWrite int64 `json:"cache_write_input_tokens"`
		Output     int64 `json:"output_tokens"`
	} `json:"usage"`
}

type item struct {
	ID      string `json:"id"`
	Type    string `json:"type"`
	Status  string `json:"status"`
	Text    string `json:"text"`
	Message string `json:"message"`
	Command string `json:"command"`
	Output  string `json:"aggregated_output"`
	Tool    string `json:"tool"`
	Changes []struct {
		Path string `json:"path"`
	} `json:"changes"`
}

type listener struct {
	log      *cli.Log
	patience cli.Patience
	finished bool
	readOnly bool
	failure  *outcome.Failure
}

// Listen reads the program's events. ReportsTools stays false: a call that the
// sandbox refuses has no event, and nor has a skill that the prompt names.
func (Adapter) Listen(log *cli.Log) cli.Listener { return &listener{log: log} }

func (l *listener) Stdout(line []byte) *outcome.Failure {
	var e event
	if !cli.Decode(line, &e) {
		l.log.Note(string(line))
		return nil
	}
	switch e.Type {
	case "thread.started":
		l.log.Conversation = e.Thread
	case "item.started", "item.completed":
		l.item(e.Item, e.Type == "item.completed")
	case "error":
		l.log.Note(e.Message)
		// A refused WebSocket is no refusal of the login: the program goes on to try HTTP.
		if failure := cli.Refusal(0, reconnecting.ReplaceAllString(e.Message, "$1")); failure.Cause == outcome.Auth && !strings.Contains(e.Message, "url: ws") {
			return l.patience.Spend(failure)
		}
	case "turn.failed":
		l.failure = cli.Refusal(0, cmp.Or(e.Error.Message, "the turn failed"))
		if strings.HasPrefix(e.Error.Message, "Missing environment variable") {
			l.failure.Cause = outcome.Auth
		}
	case "turn.completed":
		l.finished = true
		if u := e.Usage; u != nil {
			l.log.Usage = cli.Inclusive(u.Input, u.CacheRead, u.CacheWrite, u.Output)
		}
	}
	return nil
}

func (l *listener) item(it item, completed bool) {
	switch it.Type {
	case "error":
		l.log.Note(it.Message)
		return
	case "agent_message":
		if completed && it.Text != "" {
			l.log.Say(it.Text)
			l.log.Reply = it.Text
		}
	}
	l.patience.Reset()
	for _, call := range it.calls() {
		if !l.log.Called(call.ID) {
			l.log.Call(call)
		}
		if completed {
			l.log.Result(call.ID, it.Output, it.Status == "failed" || it.Status == "declined")
		}
		if it.Status == "declined" {
			l.log.Denied(call.ID)
		}
	}
}

func (it item) calls() []cli.Call {
	var calls []cli.Call
	switch it.Type {
	case "command_execution":
		calls = append(calls, cli.Call{ID: it.ID, Tool: "shell", Action: outcome.Shell, Target: unwrap(it.Command)})
	case "file_change":
		for _, change := range it.Changes {
			id := fmt.Sprintf("%s.%d", it.ID, len(calls))
			calls = append(calls, cli.Call{ID: id, Tool: "apply_patch", Action: outcome.Write, Target: change.Path})
		}
	case "mcp_tool_call", "collab_tool_call", "web_search":
		calls = append(calls, cli.Call{ID: it.ID, Tool: cmp.Or(it.Tool, it.Type), Action: outcome.Other})
	}
	return calls
}

// unwrap returns the agent's command from the `bash -lc '…'` that runs it.
func unwrap(command string) string {
	words, err := shell.Fields(command, func(string) string { return "" })
	if err != nil || len(words) != 3 || words[1] != "-lc" && words[1] != "-c" {
		return command
	}
	return words[2]
}

// Stderr is the only place where a refused patch shows.
func (l *listener) Stderr(line []byte) *outcome.Failure {
	if bytes.Contains(line, []byte("patch rejected: writing is blocked by read-only sandbox")) {
		l.readOnly = true
	}
	return nil
}

func (l *listener) Finish(string) (bool, *outcome.Failure) {
	l.log.Model = l.log.Setup.Settings.Model // the program never names it
	if l.finished && l.readOnly {
		return true, cli.Fail(outcome.Permission, "apply_patch was not allowed to write, since the sandbox is read-only")
	}
	return l.finished, l.failure
}
