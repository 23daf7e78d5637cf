package claude

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
)

// longestWait is the longest pause before a retry that is left to the program.
const longestWait = 30 * time.Second

// event is a line of stream-json.
type event struct {
	Type    string `json:"type"`
	Subtype string `json:"subtype"`
	Session string `json:"session_id"`
	Model   string `json:"model"`
	// Parent is set on the events of a subagent.
	Parent  string `json:"parent_tool_use_id"`
	Message struct {
		ID      string  `json:"id"`
		Model   string  `json:"model"`
		Content []block `json:"content"`
		Usage   struct {
			Input      int64 `json:"input_tokens"`
			CacheRead  int64 `json:"cache_read_input_tokens"`
			CacheWrite int64 `json:"cache_creation_input_tokens"`
		} `json:"usage"`
	} `json:"message"`
	Error       string `json:"error"`
	ErrorStatus int    `json:"error_status"`
	RetryMS     int64  `json:"retry_delay_ms"`
	result
}

type block struct {
	Type  string `json:"type"`
	Text  string `json:"text"`
	ID    string `json:"id"`
	Name  string `json:"name"`
	Input struct {
		Skill    string `json:"skill"`
		Args     string `json:"args"`
		Command  string `json:"command"`
		File     string `json:"file_path"`
		Notebook string `json:"notebook_path"`
		Path     string `json:"path"`
	} `json:"input"`
	Call    string          `json:"tool_use_id"`
	Content json.RawMessage `json:"content"`
	IsError bool            `json:"is_error"`
}

type result struct {
	IsError   bool     `json:"is_error"`
	Text      string   `json:"result"`
	Errors    []string `json:"errors"`
	Reason    string   `json:"terminal_reason"`
	APIStatus int      `json:"api_error_status"`
	Denials   []struct {
		ID string `json:"tool_use_id"`
	} `json:"permission_denials"`
	// Cost and Models cover the whole conversation, subagents included.
	Cost   *float64 `json:"total_cost_usd"`
	Models map[string]struct {
		Input      int64 `json:"inputTokens"`
		CacheRead  int64 `json:"cacheReadInputTokens"`
		CacheWrite int64 `json:"cacheCreationInputTokens"`
		Output     int64 `json:"outputTokens"`
	} `json:"modelUsage"`
}

type parser struct {
	log     *cli.Log
	report  cli.Report
	retries cli.Retries
	// messageID is that of the last message, whose blocks come as separate events.
	messageID string
	apiError  string
	result    *event
}

// Parser reads stream-json.
func (Adapter) Parser(setup cli.Setup, log *cli.Log) cli.Parser {
	// A slash command loads a skill without a tool call.
	isSlashCommand := strings.HasPrefix(strings.TrimSpace(setup.Prompt), "/")
	return &parser{log: log, report: cli.Report{ReportsTools: !isSlashCommand}}
}

func (p *parser) Stdout(line []byte) *outcome.Failure {
	e := cli.ParseLine[event](p.log, line)
	switch {
	case e == nil:
	case e.Subtype == "init":
		p.report.Conversation, p.report.Model = e.Session, e.Model
	case e.Subtype == "api_retry":
		return p.retry(e)
	case e.Type == "assistant":
		p.assistant(e)
	case e.Type == "user":
		for _, b := range e.Message.Content {
			if b.Type == "tool_result" {
				p.log.Result(b.Call, b.output(), b.IsError)
			}
		}
	case e.Type == "result":
		p.result = e
		for _, denial := range e.Denials {
			p.log.Denied(denial.ID)
		}
	}
	return nil
}

func (p *parser) retry(e *event) *outcome.Failure {
	wait := time.Duration(e.RetryMS) * time.Millisecond
	message := "a request to the model failed: " + e.Error
	if e.ErrorStatus != 0 {
		message += fmt.Sprintf(" (HTTP %d)", e.ErrorStatus)
	}
	p.log.Note(message + "; retrying in " + wait.String())
	failure := cli.RequestFailure(e.ErrorStatus, message)
	switch {
	case wait > longestWait:
		return failure
	case failure.Cause == outcome.Auth:
		return p.retries.Add(failure)
	}
	return nil // it gives up by itself, and then reports its usage
}

func (p *parser) assistant(e *event) {
	fromModel := e.Error == "" && e.Message.Model != "<synthetic>"
	p.apiError = e.Error
	if fromModel && e.Message.ID != p.messageID {
		p.retries = 0
		p.messageID = e.Message.ID
		p.log.Tokens += e.Message.Usage.Input + e.Message.Usage.CacheRead + e.Message.Usage.CacheWrite
	}
	for _, b := range e.Message.Content {
		switch {
		case b.Type == "tool_use":
			p.log.Call(b.call())
		case b.Type == "text" && fromModel && e.Parent == "":
			p.log.Say(b.Text)
			p.report.Reply = b.Text
			p.report.Model = cmp.Or(e.Message.Model, p.report.Model)
		case b.Type == "text":
			p.log.Note(b.Text)
		}
	}
}

func (b block) call() outcome.Event {
	call := outcome.Event{ID: b.ID, Tool: b.Name, Action: outcome.Other}
	switch b.Name {
	case "Skill":
		call.Action, call.Target, call.Text = outcome.UseSkill, b.Input.Skill, b.Input.Args
	case "Read", "Glob", "Grep":
		call.Action, call.Target = outcome.Read, cmp.Or(b.Input.File, b.Input.Path)
	case "Write", "Edit", "MultiEdit", "NotebookEdit":
		call.Action, call.Target = outcome.Write, cmp.Or(b.Input.File, b.Input.Notebook)
	case "Bash", "PowerShell":
		call.Action, call.Target = outcome.Shell, b.Input.Command
	}
	return call
}

// output returns a tool's result, which is text or a list of blocks.
func (b block) output() string {
	var text string
	if json.Unmarshal(b.Content, &text) == nil {
		return text
	}
	var parts []struct{ Text string }
	cli.Decode(b.Content, &parts)
	var joined strings.Builder
	for _, part := range parts {
		joined.WriteString(part.Text)
	}
	return joined.String()
}

func (p *parser) Finish(string) cli.Report {
	report := p.report
	e := p.result
	if e == nil {
		return report
	}
	if len(e.Models) > 0 {
		report.Usage = e.usage()
	}
	message := cmp.Or(e.Text, strings.Join(e.Errors, "; "), e.Reason, e.Subtype)
	switch {
	case !e.IsError && e.Subtype == "success":
		report.Finished = true
		report.Reply = cmp.Or(e.Text, report.Reply)
	case strings.HasPrefix(e.Subtype, "error_max_"):
		report.Failure = outcome.Fail(outcome.Limit, message)
	case p.apiError == "authentication_failed":
		report.Failure = outcome.Fail(outcome.Auth, message)
	case p.apiError != "" || e.Reason == "api_error":
		report.Failure = cli.RequestFailure(e.APIStatus, message)
	default:
		report.Failure = outcome.Fail(outcome.Crash, message)
	}
	return report
}

func (r result) usage() *outcome.Usage {
	usage := &outcome.Usage{CostUSD: r.Cost}
	for _, model := range r.Models {
		usage.Input += model.Input
		usage.CacheRead += model.CacheRead
		usage.CacheWrite += model.CacheWrite
		usage.Output += model.Output
	}
	return usage
}
