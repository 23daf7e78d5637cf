package opencode

import (
	"cmp"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

// event is a line of `opencode run --format json`, or of relay.js.
type event struct {
	Type, SessionID, Model string
	Subagent               bool
	Part                   part
	Retry                  retry
	Error                  sessionError
}

// part is a text, a tool call that has ended, or the end of a response.
type part struct {
	ID, Text, Tool, Reason string
	// Synthetic marks a text that the program wrote.
	Synthetic bool
	State     struct {
		Status, Output, Error string
		Input                 struct{ Name, FilePath, Path, Command, PatchText string }
		Metadata              struct{ Exit int }
	}
	Cost float64
	// These do not overlap.
	Tokens struct {
		Input, Output, Reasoning int64
		Cache                    struct{ Read, Write int64 }
	}
}

type retry struct {
	Message string
	WaitMS  int64
	// Action says what the user would have to do, such as pay.
	Action struct{ Reason string }
}

type sessionError struct {
	Name string
	Data struct {
		Message     string
		StatusCode  int
		IsRetryable bool
	}
}

// loggedCause is in a line of the program's log. For an error of its own, the event only refers to that line.
var loggedCause = lazy.MustCompile(` ref=err_\w+ error="((?:[^"\\]|\\.)*)"`)

var refusal = lazy.MustCompile(`^The user (?:rejected permission|has specified a rule)`)

type parser struct {
	log   *cli.Log
	cause string
}

// Parser reads the program's events.
func (Adapter) Parser(_ cli.Setup, log *cli.Log) cli.Parser {
	log.ReportsTools = true
	p := &parser{log: log}
	return cli.Parser{Stdout: cli.Events(log, p.event), Stderr: p.logged, Finish: p.finish}
}

func (p *parser) event(e *event) *outcome.Failure {
	p.log.Conversation = cmp.Or(e.SessionID, p.log.Conversation)
	switch e.Type {
	case "request":
		p.log.Model = e.Model
	case "step_start":
		p.log.Finished = false
	case "text":
		if !e.Part.Synthetic {
			p.log.Say(e.Part.Text)
		}
	case "tool_use":
		p.tool(e.Part)
	case "step_finish":
		p.log.Retries = 0
		p.log.Spend(e.Part.usage())
		if !e.Subagent {
			p.endResponse(e.Part.Reason)
		}
	case "retry":
		return p.retry(e.Retry)
	case "error":
		p.log.Note(cmp.Or(e.Error.Data.Message, e.Error.Name))
		// A general error may follow the one that names the cause.
		p.log.Failure = cmp.Or(p.log.Failure, e.Error.failure())
	}
	return nil
}

func (p *parser) endResponse(reason string) {
	p.log.Failure = nil // it has recovered, as from a conversation that had to be compacted
	p.log.Finished = reason != "" && reason != "tool-calls" && reason != "error"
	if reason == "length" {
		p.log.Failure = outcome.Fail(outcome.Limit, "the model's reply was cut at its limit of tokens")
	}
}

// tool records a call and its result, which come as one event. A provider's own ids for calls may repeat.
func (p *parser) tool(t part) {
	in := t.State.Input
	call := outcome.Event{ID: t.ID, Tool: t.Tool, Action: outcome.Other}
	switch t.Tool {
	case "skill":
		call.Action, call.Target = outcome.UseSkill, in.Name
	case "read", "glob", "grep", "list":
		call.Action, call.Target = outcome.Read, cmp.Or(in.FilePath, in.Path)
	case "write", "edit", "multiedit":
		call.Action, call.Target = outcome.Write, in.FilePath
	case "bash":
		call.Action, call.Target = outcome.Shell, in.Command
	}
	if paths := cli.PatchedPaths(in.PatchText); paths != nil {
		p.log.Patch(t.ID, paths)
	} else {
		p.log.Call(call)
	}
	// The tool "invalid" stands for a call that the program could not make.
	failed := t.State.Status == "error" || t.State.Metadata.Exit != 0 || t.Tool == "invalid"
	p.log.Result(t.ID, cmp.Or(t.State.Error, t.State.Output), failed)
	if refusal.MatchString(t.State.Error) {
		p.log.Denied(t.ID)
	}
}

func (t part) usage() *outcome.Usage {
	u := t.Tokens
	output := u.Output + u.Reasoning
	return &outcome.Usage{Input: u.Input, CacheRead: u.Cache.Read, CacheWrite: u.Cache.Write, Output: output, CostUSD: &t.Cost}
}

func (p *parser) logged(line []byte) *outcome.Failure {
	if found := loggedCause().FindSubmatch(line); found != nil {
		p.cause = string(found[1])
	}
	return nil
}

func (p *parser) finish(string) {
	if p.log.Usage != nil && p.log.Usage.Cost() == 0 {
		p.log.Usage.CostUSD = nil // the program knows no price
	}
	isUnexplained := p.log.Failure != nil && p.log.Failure.Cause == outcome.Crash
	if isUnexplained && p.cause != "" {
		var logged sessionError
		logged.Name, logged.Data.Message, _ = strings.Cut(p.cause, ": ")
		p.log.Failure = logged.failure()
	}
}

// retry ends the turn where the program would wait in vain: it waits as long as a provider asks, even for days.
func (p *parser) retry(r retry) *outcome.Failure {
	wait := (time.Duration(max(0, r.WaitMS)) * time.Millisecond).Round(time.Second)
	p.log.Note("a request to the model failed: " + r.Message + "; retrying in " + wait.String())
	failure := cli.RequestFailure(0, r.Message)
	switch {
	case r.Action.Reason != "", wait > outcome.LongestWait:
		failure.Cause, failure.Lasting, failure.RetryAfter = outcome.RateLimit, true, wait
	case failure.Cause == outcome.Provider:
		failure.Outage = true // it retries nothing else
	}
	return p.log.Retry(failure)
}

func (e sessionError) failure() *outcome.Failure {
	message := cmp.Or(e.Data.Message, e.Name)
	switch e.Name {
	case "APIError":
		failure := cli.RequestFailure(e.Data.StatusCode, message)
		failure.Outage = failure.Outage || e.Data.IsRetryable && failure.Cause == outcome.Provider
		return failure
	case "ProviderAuthError", "ProviderNoProvidersError":
		return outcome.Fail(outcome.Auth, message)
	case "ContextOverflowError", "MessageOutputLengthError":
		return outcome.Fail(outcome.Limit, message)
	case "ContentFilterError", "ProviderModelNotFoundError":
		return outcome.Fail(outcome.Provider, message)
	}
	return cmp.Or(cli.FailureIn(message), outcome.Fail(outcome.Crash, message))
}
