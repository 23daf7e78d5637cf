package copilot

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
)

// event is a line of `copilot --output-format json`.
type event struct {
	Type, SessionID string
	// AgentID is set on the events of a subagent.
	AgentID  string
	ExitCode int
	Data     data
}

type data struct {
	Model, Content, Message                string
	ToolName, ToolCallID, ParentToolCallID string
	ErrorType, ErrorCode, ErrorMessage     string

	Arguments    json.RawMessage
	ToolRequests []struct{}
	// EligibleForAutoSwitch marks a limit after which the program waits to be told whether to use another model.
	EligibleForAutoSwitch bool
	Success               bool
	StatusCode            int
	ShellExecution        struct{ ExitCode int }
	Result                struct{ Content string }
	Error                 struct{ Code, Message string }
}

type parser struct {
	setup   cli.Setup
	log     *cli.Log
	aborted bool
	// startFailure is a limit or an outage that kept the program from starting.
	startFailure *outcome.Failure
}

// Parser reads the program's events.
func (Adapter) Parser(setup cli.Setup, log *cli.Log) cli.Parser {
	log.ReportsTools = true
	p := &parser{setup: setup, log: log}
	return cli.Parser{Stdout: cli.Events(log, p.event), Stderr: p.stderr, Finish: p.finish}
}

func (p *parser) stderr(line []byte) *outcome.Failure {
	if message, ok := strings.CutPrefix(string(line), "Error: "); ok {
		if failure := cli.RequestFailure(0, strings.TrimSpace(message)); failure.MayClear() {
			p.startFailure = failure
		}
	}
	return nil
}

func (p *parser) event(e *event) *outcome.Failure {
	d := e.Data
	switch e.Type {
	case "assistant.message":
		p.message(e)
	case "tool.execution_start":
		p.call(d)
	case "tool.execution_complete":
		p.log.Result(d.ToolCallID, cmp.Or(d.Error.Message, d.Result.Content), !d.Success || d.ShellExecution.ExitCode != 0)
		if d.Error.Code == "denied" {
			p.log.Denied(d.ToolCallID)
		}
	case "model.call_failure":
		return p.retry(d)
	case "session.error":
		p.log.Note(d.Message)
		p.log.Failure = p.failure(d)
		if d.EligibleForAutoSwitch && e.AgentID == "" {
			return p.log.Failure
		}
	case "abort":
		p.aborted = true
	case "result":
		p.log.Conversation = e.SessionID
		p.log.Finished = e.SessionID != "" && e.ExitCode == 0
	}
	return nil
}

func (p *parser) message(e *event) {
	p.log.Retries = 0
	if e.AgentID != "" || e.Data.ParentToolCallID != "" {
		p.log.Note(e.Data.Content)
		return
	}
	p.log.Say(e.Data.Content)
	if len(e.Data.ToolRequests) == 0 {
		p.log.Answer(e.Data.Content) // it ends the turn, unless a background task reopens that
	}
	p.log.Failure = nil // it has recovered
	p.log.Model = cmp.Or(e.Data.Model, p.log.Model)
}

func (p *parser) retry(d data) *outcome.Failure {
	message := "a request to the model failed: " + d.ErrorMessage
	if d.StatusCode != 0 {
		message = fmt.Sprintf("a request to the model failed with HTTP %d: %s", d.StatusCode, d.ErrorMessage)
	}
	p.log.Note(message)
	if d.StatusCode == http.StatusBadRequest {
		return nil // it fixes some of these itself, and gives up on the rest at once
	}
	return p.log.Retry(cli.RequestFailure(d.StatusCode, message))
}

func (p *parser) failure(d data) *outcome.Failure {
	failure := cli.RequestFailure(d.StatusCode, cmp.Or(d.Message, d.ErrorType))
	switch d.ErrorType {
	case "authentication", "authorization":
		return outcome.Fail(outcome.Auth, failure.Detail)
	case "quota":
		failure.Cause, failure.Lasting = outcome.RateLimit, true
	case "rate_limit":
		failure.Cause = outcome.RateLimit
		// A wait of a day or more is given as a date.
		failure.Lasting = failure.Lasting || strings.Contains(d.ErrorCode, "weekly") || strings.Contains(d.Message, "reset on ")
		if p.log.Retries <= 1 {
			failure.RetryAfter = max(failure.RetryAfter, cli.UntoldWait)
		}
	}
	return failure
}

func (p *parser) call(d data) {
	var arguments struct{ Skill, Path, Command, Input, Patch string }
	if json.Unmarshal(d.Arguments, &arguments.Patch) != nil {
		cli.Decode(d.Arguments, &arguments)
	}
	call := outcome.Event{ID: d.ToolCallID, Tool: d.ToolName, Action: outcome.Other}
	switch d.ToolName {
	case "skill":
		call.Action, call.Target = outcome.UseSkill, arguments.Skill
	case "view", "glob", "grep", "rg":
		call.Action, call.Target = outcome.Read, arguments.Path
	case "create", "edit":
		call.Action, call.Target = outcome.Write, arguments.Path
	case "bash", "powershell":
		call.Action, call.Target = outcome.Shell, arguments.Command
	case "apply_patch":
		if paths := cli.PatchedPaths(arguments.Patch + arguments.Input); paths != nil {
			p.log.Patch(d.ToolCallID, paths)
			return
		}
	}
	p.log.Call(call)
}

func (p *parser) finish(stderr string) {
	session, recorded := storedSession(p.setup)
	p.log.Total(recorded)
	p.log.Total(takeReportedUsage(p.setup))
	p.log.Finished = p.log.Finished && !p.aborted
	asksForLogin := strings.Contains(stderr, "gh auth login") || strings.Contains(stderr, "COPILOT_GITHUB_TOKEN")
	switch {
	case p.log.Conversation != "":
	case p.startFailure != nil:
		p.log.Failure = p.startFailure
	case asksForLogin:
		p.log.Failure = outcome.Fail(outcome.Auth, "copilot found no login that it accepts")
	default:
		p.log.Conversation = session
	}
}
