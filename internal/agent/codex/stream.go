package codex

import (
	"bytes"
	"cmp"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
)

// event is a line of `codex exec --json`.
type event struct {
	Type, Message string
	Thread        string `json:"thread_id"`
	Item          item
	Error         struct{ Message string }
	// Usage covers the whole conversation, and Input includes what was cached.
	Usage *struct {
		Input      int64 `json:"input_tokens"`
		CacheRead  int64 `json:"cached_input_tokens"`
		CacheWrite int64 `json:"cache_write_input_tokens"`
		Output     int64 `json:"output_tokens"`
	}
}

type item struct {
	ID, Type, Status, Text, Message, Command, Tool string

	Output  string `json:"aggregated_output"`
	Changes []struct{ Path string }
}

// Parser reads the program's events, which never name the model. ReportsTools stays false:
// there is no event for a call that the sandbox refuses, or for a skill that the prompt names.
func (Adapter) Parser(setup cli.Setup, log *cli.Log) cli.Parser {
	log.Model = setup.Settings.Model
	var readOnly bool
	return cli.Parser{
		Stdout: cli.Events(log, func(e *event) *outcome.Failure { return e.record(log) }),
		// A refused patch shows nowhere else.
		Stderr: func(line []byte) *outcome.Failure {
			readOnly = readOnly || bytes.Contains(line, []byte("patch rejected: writing is blocked by read-only sandbox"))
			return nil
		},
		Finish: func(string) {
			if log.Finished && readOnly {
				log.Failure = outcome.Fail(outcome.Permission, "apply_patch was not allowed to write, since the sandbox is read-only")
			}
		},
	}
}

func (e *event) record(log *cli.Log) *outcome.Failure {
	switch e.Type {
	case "thread.started":
		log.Conversation = e.Thread
	case "item.started", "item.completed":
		e.Item.record(log, e.Type == "item.completed")
	case "error":
		log.Note(e.Message)
		failure := cli.RequestFailure(0, reconnecting.ReplaceAllString(e.Message, "$1"))
		// After a refused WebSocket the program tries HTTP, where the login may work.
		if failure.Cause == outcome.Auth && !strings.Contains(e.Message, "url: ws") {
			return log.Retry(failure)
		}
	case "turn.failed":
		log.Failure = cli.RequestFailure(0, cmp.Or(e.Error.Message, "the turn failed"))
		if strings.HasPrefix(e.Error.Message, "Missing environment variable") {
			log.Failure.Cause = outcome.Auth
		}
	case "turn.completed":
		log.Finished = true
		if u := e.Usage; u != nil {
			log.Usage = cli.InclusiveUsage(u.Input, u.CacheRead, u.CacheWrite, u.Output)
		}
	}
	return nil
}

func (it item) record(log *cli.Log, completed bool) {
	started := log.Started(it.ID)
	switch it.Type {
	case "error":
		log.Note(it.Message)
		return
	case "agent_message":
		if completed && it.Text != "" {
			log.Say(it.Text)
		}
	case "command_execution":
		if started == 0 {
			log.Call(outcome.Event{ID: it.ID, Tool: "shell", Action: outcome.Shell, Target: unwrap(it.Command)})
		}
	case "mcp_tool_call", "collab_tool_call", "web_search":
		if started == 0 {
			log.Call(outcome.Event{ID: it.ID, Tool: cmp.Or(it.Tool, it.Type), Action: outcome.Other})
		}
	case "file_change":
		var paths []string
		for _, change := range it.Changes {
			paths = append(paths, change.Path)
		}
		if started < len(paths) {
			log.Patch(it.ID, paths)
		}
	}
	log.Retries = 0
	if completed {
		log.Result(it.ID, it.Output, it.Status == "failed" || it.Status == "declined")
	}
	if it.Status == "declined" {
		log.Denied(it.ID)
	}
}

// unwrap returns the agent's command from the `bash -lc '…'` that runs it.
func unwrap(command string) string {
	if len(command) > cli.MaxTarget {
		return command
	}
	args, err := shell.Fields(command, func(string) string { return "" })
	if err == nil && len(args) == 3 && (args[1] == "-lc" || args[1] == "-c") {
		return args[2]
	}
	return command
}
