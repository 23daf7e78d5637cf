package copilot

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/disk"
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
	ErrorType, ErrorMessage                string

	Arguments      json.RawMessage
	Success        bool
	StatusCode     int
	ShellExecution struct{ ExitCode int }
	Result         struct{ Content string }
	Error          struct{ Code, Message string }
}

type parser struct {
	log       *cli.Log
	usageFile string
	aborted   bool
}

// Parser reads the program's events.
func (Adapter) Parser(setup cli.Setup, log *cli.Log) cli.Parser {
	log.ReportsTools = true
	p := &parser{log: log, usageFile: usageFile(setup)}
	return cli.Parser{Stdout: cli.Events(log, p.event), Finish: p.finish}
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
		p.log.Failure = d.failure()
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
	if e.Data.Content != "" {
		p.log.Say(e.Data.Content)
	}
	p.log.Failure = nil // it has recovered
	p.log.Model = cmp.Or(e.Data.Model, p.log.Model)
}

// retry bounds the program's retries, which no option does.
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

func (d data) failure() *outcome.Failure {
	failure := cli.RequestFailure(d.StatusCode, cmp.Or(d.Message, d.ErrorType))
	switch d.ErrorType {
	case "authentication", "authorization":
		failure.Cause = outcome.Auth
	case "quota":
		failure.Cause, failure.Lasting = outcome.RateLimit, true
	case "rate_limit":
		failure.Cause = outcome.RateLimit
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
		var paths []string
		for line := range strings.Lines(arguments.Patch + arguments.Input) {
			if found := patchedPath.FindStringSubmatch(line); found != nil {
				paths = append(paths, found[1])
			}
		}
		if paths != nil {
			p.log.Patch(d.ToolCallID, paths)
			return
		}
	}
	p.log.Call(call)
}

func (p *parser) finish(stderr string) {
	// The usage file covers the whole conversation.
	defer os.RemoveAll(p.usageFile)
	var usage struct {
		ModelMetrics map[string]struct {
			Usage struct{ InputTokens, CacheReadTokens, CacheWriteTokens, OutputTokens int64 }
		}
	}
	text, _ := disk.Read(p.usageFile, disk.MiB)
	cli.Decode([]byte(text), &usage)
	for _, model := range usage.ModelMetrics {
		u := model.Usage
		p.log.Usage = outcome.Sum(p.log.Usage, cli.InclusiveUsage(u.InputTokens, u.CacheReadTokens, u.CacheWriteTokens, u.OutputTokens))
	}
	p.log.Finished = p.log.Finished && !p.aborted
	asksForLogin := strings.Contains(stderr, "gh auth login") || strings.Contains(stderr, "COPILOT_GITHUB_TOKEN")
	if asksForLogin && p.log.Conversation == "" {
		p.log.Failure = outcome.Fail(outcome.Auth, "copilot found no login that it accepts")
	}
}
