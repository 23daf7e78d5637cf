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

type listener struct {
	log      *cli.Log
	patience cli.Patience
	message  string // the id of the last one, whose blocks come as separate events
	apiError string
	last     *event
}

// Listen reads stream-json.
func (Adapter) Listen(log *cli.Log) cli.Listener {
	// A prompt that is a slash command loads a skill without a tool call.
	log.ReportsTools = !strings.HasPrefix(strings.TrimSpace(log.Setup.Prompt), "/")
	return &listener{log: log}
}

func (l *listener) Stdout(line []byte) *outcome.Failure {
	var e event
	if !cli.Decode(line, &e) {
		l.log.Note(string(line))
		return nil
	}
	switch {
	case e.Subtype == "init":
		l.log.Conversation, l.log.Model = e.Session, e.Model
	case e.Subtype == "api_retry":
		return l.retry(e)
	case e.Type == "assistant":
		l.assistant(e)
	case e.Type == "user":
		for _, b := range e.Message.Content {
			if b.Type == "tool_result" {
				l.log.Result(b.Call, b.output(), b.IsError)
			}
		}
	case e.Type == "result":
		l.last = &e
		for _, denial := range e.Denials {
			l.log.Denied(denial.ID)
		}
	}
	return nil
}

func (l *listener) retry(e event) *outcome.Failure {
	wait := time.Duration(e.RetryMS) * time.Millisecond
	words := "a request to the model failed: " + e.Error
	if e.ErrorStatus != 0 {
		words += fmt.Sprintf(" (HTTP %d)", e.ErrorStatus)
	}
	l.log.Note(words + "; retrying in " + wait.String())
	failure := cli.Refusal(e.ErrorStatus, words)
	switch {
	case wait > longestWait:
		return failure
	case failure.Cause == outcome.Auth:
		return l.patience.Spend(failure)
	}
	return nil // it gives up by itself, and then reports its usage
}

func (l *listener) assistant(e event) {
	own := e.Error == "" && e.Message.Model != "<synthetic>"
	l.apiError = e.Error
	if usage := e.Message.Usage; own && e.Message.ID != l.message {
		l.patience.Reset()
		l.message = e.Message.ID
		l.log.Tokens += usage.Input + usage.CacheRead + usage.CacheWrite
	}
	for _, b := range e.Message.Content {
		switch {
		case b.Type == "tool_use":
			l.log.Call(b.call())
		case b.Type == "text" && own && e.Parent == "":
			l.log.Say(b.Text)
			l.log.Reply, l.log.Model = b.Text, cmp.Or(e.Message.Model, l.log.Model)
		case b.Type == "text":
			l.log.Note(b.Text)
		}
	}
}

func (b block) call() cli.Call {
	call := cli.Call{ID: b.ID, Tool: b.Name, Action: outcome.Other}
	switch b.Name {
	case "Skill":
		call.Action, call.Target, call.Args = outcome.UseSkill, b.Input.Skill, b.Input.Args
	case "Read", "Glob", "Grep":
		call.Action, call.Target = outcome.Read, cmp.Or(b.Input.File, b.Input.Path)
	case "Write", "Edit", "MultiEdit", "NotebookEdit":
		call.Action, call.Target = outcome.Write, cmp.Or(b.Input.File, b.Input.Notebook)
	case "Bash", "PowerShell":
		call.Action, call.Target = outcome.Shell, b.Input.Command
	}
	return call
}

// output is a tool's result, which is text or a list of blocks.
func (b block) output() string {
	var (
		text  string
		parts []block
	)
	if json.Unmarshal(b.Content, &text) != nil && cli.Decode(b.Content, &parts) {
		for _, part := range parts {
			text += part.Text
		}
	}
	return text
}

func (l *listener) Finish(string) (bool, *outcome.Failure) {
	e := l.last
	if e == nil {
		return false, nil
	}
	if len(e.Models) > 0 {
		l.log.Usage = e.usage()
	}
	words := cmp.Or(e.Text, strings.Join(e.Errors, "; "), e.Reason, e.Subtype)
	switch {
	case !e.IsError && e.Subtype == "success":
		l.log.Reply = cmp.Or(e.Text, l.log.Reply)
		return true, nil
	case strings.HasPrefix(e.Subtype, "error_max_"):
		return false, cli.Fail(outcome.Limit, words)
	case l.apiError == "authentication_failed":
		return false, cli.Fail(outcome.Auth, words)
	case l.apiError != "" || e.Reason == "api_error":
		return false, cli.Refusal(e.APIStatus, words)
	}
	return false, cli.Fail(outcome.Crash, words)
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
