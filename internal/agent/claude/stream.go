package claude

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
)

// event is a line of stream-json.
type event struct {
	Type, Subtype, Model, Error string
	Session                     string `json:"session_id"`
	// Parent is set on the events of a subagent.
	Parent  string `json:"parent_tool_use_id"`
	Message struct {
		ID, Model string
		Content   []block
		Usage     struct {
			Input      int64 `json:"input_tokens"`
			CacheRead  int64 `json:"cache_read_input_tokens"`
			CacheWrite int64 `json:"cache_creation_input_tokens"`
			// Output is the count at the start of the stream, and so too low.
			Output int64 `json:"output_tokens"`
		}
	}
	ErrorStatus int       `json:"error_status"`
	RetryMS     int64     `json:"retry_delay_ms"`
	Limit       planLimit `json:"rate_limit_info"`

	// The rest are a result's. Cost and ModelUsage cover the whole conversation, subagents included.
	Result     string
	Errors     []string
	IsError    bool     `json:"is_error"`
	Reason     string   `json:"terminal_reason"`
	APIStatus  int      `json:"api_error_status"`
	APIError   string   `json:"api_error"`
	Denials    []block  `json:"permission_denials"`
	Cost       *float64 `json:"total_cost_usd"`
	ModelUsage map[string]struct{ InputTokens, CacheReadInputTokens, CacheCreationInputTokens, OutputTokens int64 }
}

type block struct {
	Type, Text, ID, Name string
	Input                struct {
		Skill, Args, Command, Path string
		File                       string `json:"file_path"`
		Notebook                   string `json:"notebook_path"`
	}
	Content json.RawMessage
	Call    string `json:"tool_use_id"`
	IsError bool   `json:"is_error"`
}

type parser struct {
	log *cli.Log
	// counted holds the ids of the messages so far, whose blocks come as separate events.
	counted map[string]bool
	// errorKind is that of the last message, if the program made it up to report an error.
	errorKind string
	limit     planLimit
	result    *event
}

// Parser reads stream-json.
func (Adapter) Parser(setup cli.Setup, log *cli.Log) cli.Parser {
	// A slash command loads a skill without a tool call.
	log.ReportsTools = !strings.HasPrefix(strings.TrimSpace(setup.Prompt), "/")
	p := &parser{log: log, counted: map[string]bool{}}
	return cli.Parser{Stdout: cli.Events(log, p.event), Finish: p.finish}
}

func (p *parser) event(e *event) *outcome.Failure {
	switch {
	case e.Subtype == "init":
		p.log.Conversation, p.log.Model = e.Session, e.Model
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
	case e.Type == "rate_limit_event":
		p.limit = e.Limit
	case e.Type == "result":
		p.record(e)
	}
	return nil
}

// record takes a result. A background task that ends after the answer reopens the turn, which then has several.
func (p *parser) record(result *event) {
	p.result = result
	if result.succeeded() {
		p.log.Answer(result.Result)
	}
	for _, denial := range result.Denials {
		p.log.Denied(denial.Call)
	}
}

func (e *event) succeeded() bool { return !e.IsError && e.Subtype == "success" }

func (p *parser) assistant(e *event) {
	fromModel := e.Error == "" && e.Message.Model != "<synthetic>"
	p.errorKind = e.Error
	if fromModel && e.Message.ID != "" && !p.counted[e.Message.ID] {
		p.log.Retries = 0
		p.counted[e.Message.ID] = true
		u := e.Message.Usage
		p.log.Spend(&outcome.Usage{Input: u.Input, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite, Output: u.Output})
	}
	for _, b := range e.Message.Content {
		switch {
		case b.Type == "tool_use":
			p.log.Call(b.call())
		case b.Type == "text" && fromModel && e.Parent == "":
			p.log.Say(b.Text)
			p.log.Model = cmp.Or(e.Message.Model, p.log.Model)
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

func (p *parser) finish(string) {
	e := p.result
	if e == nil {
		return
	}
	var total *outcome.Usage
	for _, m := range e.ModelUsage {
		total = outcome.Sum(total, &outcome.Usage{
			Input: m.InputTokens, CacheRead: m.CacheReadInputTokens, CacheWrite: m.CacheCreationInputTokens, Output: m.OutputTokens,
		})
		total.CostUSD = e.Cost
	}
	p.log.Total(total)
	p.log.Finished = e.succeeded()
	if !p.log.Finished {
		p.log.Failure = p.failure(e)
	}
}
