package codex

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

// event is a line of `codex exec --json`.
type event struct {
	Type, Message string
	Thread        string `json:"thread_id"`
	Item          item
	Error         struct{ Message string }
	// Usage covers the whole conversation, without its subagents.
	Usage *usage
}

// usage has an Input that includes what was cached.
type usage struct {
	Input      int64 `json:"input_tokens"`
	CacheRead  int64 `json:"cached_input_tokens"`
	CacheWrite int64 `json:"cache_write_input_tokens"`
	Output     int64 `json:"output_tokens"`
}

func (u usage) split() *outcome.Usage {
	return cli.InclusiveUsage(u.Input, u.CacheRead, u.CacheWrite, u.Output)
}

type item struct {
	ID, Type, Status, Text, Message, Command, Tool string

	Output  string `json:"aggregated_output"`
	Changes []struct{ Path string }
}

type parser struct {
	setup    cli.Setup
	log      *cli.Log
	rollouts rollouts
	// ending is the event that ended the turn.
	ending *event
	// These are from the rollouts, which run ahead of the events, and so are used at the end.
	answers   []string
	errorInfo json.RawMessage
	sawSkill  bool

	readOnly bool
}

// Parser reads the program's events and its rollouts. ReportsTools stays false: there is no event for a call that the sandbox refuses.
func (Adapter) Parser(setup cli.Setup, log *cli.Log) cli.Parser {
	log.Model = setup.Settings.Model
	p := &parser{setup: setup, log: log, rollouts: openRollouts(filepath.Join(stateDir(setup), "sessions"))}
	return cli.Parser{Stdout: cli.Events(log, p.event), Stderr: p.stderr, Finish: p.finish}
}

// stderr looks for a refused patch, which shows nowhere else.
func (p *parser) stderr(line []byte) *outcome.Failure {
	p.readOnly = p.readOnly || bytes.Contains(line, []byte("patch rejected: writing is blocked by read-only sandbox"))
	return nil
}

var reconnecting = lazy.MustCompile(`^Reconnecting\.\.\. \S+ \((.*)\)$`)

func (p *parser) event(e *event) *outcome.Failure {
	switch e.Type {
	case "thread.started":
		p.log.Conversation = e.Thread
	case "item.started", "item.completed":
		p.catchUp()
		e.Item.record(p.log, e.Type == "item.completed")
	case "error":
		p.log.Note(e.Message)
		retried := reconnecting.FindStringSubmatch(e.Message)
		// After a refused WebSocket the program tries HTTP, where the login may work.
		if retried != nil && !strings.Contains(e.Message, "url: ws") {
			return p.log.Retry(cli.RequestFailure(0, retried[1]))
		}
	case "turn.failed", "turn.completed":
		p.ending = e
	}
	return nil
}

func (p *parser) finish(string) {
	p.catchUp()
	if p.sawSkill {
		p.log.UseSkill("shell", p.setup.Skill.Name)
	}
	for _, answer := range p.answers {
		p.log.Answer(answer)
	}
	switch {
	case p.ending == nil:
		return
	case p.ending.Type == "turn.failed":
		p.log.Failure = classify(cmp.Or(p.ending.Error.Message, "the turn failed"), p.errorInfo)
		return
	case p.readOnly && !p.setup.NoTools:
		p.log.Failure = outcome.Fail(outcome.Permission, "apply_patch was not allowed to write, since the sandbox is read-only")
	}
	p.log.Finished = true
	if p.ending.Usage != nil {
		p.log.Total(p.ending.Usage.split())
	}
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
