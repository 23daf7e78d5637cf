package copilot

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

var patchedPath = regexp.MustCompile(`(?m)^\*\*\* (?:Add File|Update File|Delete File|Move to): (.+?)\r?$`)

// event is a line of `copilot --output-format json`.
type event struct {
	Type     string `json:"type"`
	Session  string `json:"sessionId"`
	ExitCode int    `json:"exitCode"`
	// Agent is set on the events of a subagent.
	Agent string `json:"agentId"`
	Data  data   `json:"data"`
}

type data struct {
	Model     string          `json:"model"`
	Content   string          `json:"content"`
	Parent    string          `json:"parentToolCallId"`
	Call      string          `json:"toolCallId"`
	Tool      string          `json:"toolName"`
	Arguments json.RawMessage `json:"arguments"`
	Success   bool            `json:"success"`
	Shell     struct {
		ExitCode int `json:"exitCode"`
	} `json:"shellExecution"`
	Result struct {
		Content string `json:"content"`
	} `json:"result"`
	Error struct {
		Code    string `json:"code"`
		Message string `json:"message"`
	} `json:"error"`
	Status       int    `json:"statusCode"`
	Message      string `json:"message"`
	ErrorType    string `json:"errorType"`
	ErrorMessage string `json:"errorMessage"`
}

type parser struct {
	log       *cli.Log
	usageFile string
	report    cli.Report
	retries   cli.Retries
	aborted   bool
}

// Parser reads the program's events.
func (Adapter) Parser(setup cli.Setup, log *cli.Log) cli.Parser {
	return &parser{log: log, usageFile: usageFile(setup), report: cli.Report{ReportsTools: true}}
}

func (p *parser) Stdout(line []byte) *outcome.Failure {
	e := cli.ParseLine[event](p.log, line)
	if e == nil {
		return nil
	}
	d := e.Data
	switch e.Type {
	case "assistant.message":
		p.message(e)
	case "tool.execution_start":
		p.call(d)
	case "tool.execution_complete":
		p.log.Result(d.Call, cmp.Or(d.Error.Message, d.Result.Content), !d.Success || d.Shell.ExitCode != 0)
		if d.Error.Code == "denied" {
			p.log.Denied(d.Call)
		}
	case "model.call_failure":
		return p.retry(d)
	case "session.error":
		p.log.Note(d.Message)
		p.report.Failure = d.failure()
	case "abort":
		p.aborted = true
	case "result":
		p.report.Conversation = e.Session
		p.report.Finished = e.Session != "" && e.ExitCode == 0
	}
	return nil
}

func (p *parser) message(e *event) {
	p.retries = 0
	if e.Agent != "" || e.Data.Parent != "" {
		p.log.Note(e.Data.Content)
		return
	}
	p.log.Say(e.Data.Content)
	p.report.Failure = nil // it has recovered
	p.report.Reply = cmp.Or(e.Data.Content, p.report.Reply)
	p.report.Model = cmp.Or(e.Data.Model, p.report.Model)
}

// retry bounds the program's retries, which no option does.
func (p *parser) retry(d data) *outcome.Failure {
	message := "a request to the model failed: " + d.ErrorMessage
	if d.Status != 0 {
		message = fmt.Sprintf("a request to the model failed with HTTP %d: %s", d.Status, d.ErrorMessage)
	}
	p.log.Note(message)
	if d.Status == http.StatusBadRequest {
		return nil // it fixes some of these itself, and gives up on the rest at once
	}
	return p.retries.Add(cli.RequestFailure(d.Status, message))
}

func (d data) failure() *outcome.Failure {
	failure := cli.RequestFailure(d.Status, cmp.Or(d.Message, d.ErrorType))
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
	call := outcome.Event{ID: d.Call, Tool: d.Tool, Action: outcome.Other}
	switch d.Tool {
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
			p.log.Patch(d.Call, paths)
			return
		}
	}
	p.log.Call(call)
}

func (p *parser) Finish(stderr string) cli.Report {
	report := p.report
	report.Usage = takeUsage(p.usageFile)
	report.Finished = report.Finished && !p.aborted
	asksForLogin := strings.Contains(stderr, "gh auth login") || strings.Contains(stderr, "COPILOT_GITHUB_TOKEN")
	if asksForLogin && report.Conversation == "" {
		report.Failure = outcome.Fail(outcome.Auth, "copilot found no login that it accepts")
	}
	return report
}

// takeUsage reads and removes the program's report, which covers the whole conversation.
func takeUsage(path string) *outcome.Usage {
	defer os.RemoveAll(path)
	var report struct {
		Models map[string]struct {
			Usage struct{ InputTokens, CacheReadTokens, CacheWriteTokens, OutputTokens int64 }
		} `json:"modelMetrics"`
	}
	text, _ := disk.Read(path, disk.MiB)
	cli.Decode([]byte(text), &report)
	var total *outcome.Usage
	for _, model := range report.Models {
		u := model.Usage
		total = outcome.Sum(total, cli.InclusiveUsage(u.InputTokens, u.CacheReadTokens, u.CacheWriteTokens, u.OutputTokens))
	}
	return total
}
