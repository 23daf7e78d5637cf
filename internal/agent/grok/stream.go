package grok

import (
	"cmp"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
)

// event is a line of `grok --output-format streaming-json`.
type event struct {
	Type, Data, Message, StopReason, SessionID string

	ToolCallID, ToolName, Kind, Status string
	RawInput                           input
	Content                            []struct{ Content struct{ Text string } }
	// RawOutput is nil for a call that was never run.
	RawOutput *struct {
		ExitCode int `json:"exit_code"`
	}

	// Usage is that of one response. At the end, it and Cost cover this turn alone.
	Usage struct {
		Input      int64 `json:"input_tokens"`
		CacheRead  int64 `json:"cache_read_input_tokens"`
		CacheWrite int64 `json:"cache_creation_input_tokens"`
		Output     int64 `json:"output_tokens"`
	}
	Cost *float64 `json:"total_cost_usd"`
}

type input struct {
	Command, Path, Patch, Skill string

	File   string `json:"file_path"`
	Target string `json:"target_file"`
	Folder string `json:"target_directory"`
	Tool   string `json:"tool_name"`
}

var refusal = lazy.MustCompile(`^(?:Tool \S+ was not executed|User cancelled the execution)`)

type parser struct {
	log     *cli.Log
	session session
	// text is that of the latest response, which comes in pieces.
	text          strings.Builder
	responseEnded bool
	// delegated is set once a subagent may be speaking, whose text looks like the agent's own.
	delegated bool
	// refused is the output of the latest call, if that was refused.
	refused               string
	stopReason, errorText string
}

// Parser reads the program's events, which include the tool calls and the usage of its subagents.
func (Adapter) Parser(setup cli.Setup, log *cli.Log) cli.Parser {
	// A slash command loads a skill without a tool call.
	log.ReportsTools = !strings.HasPrefix(strings.TrimSpace(setup.Prompt), "/")
	log.Model, _ = setup.SplitModel()
	p := &parser{log: log, session: session{dir: stateDir(setup)}}
	return cli.Parser{Stdout: cli.Events(log, p.event), Finish: p.finish}
}

func (p *parser) event(e *event) *outcome.Failure {
	switch e.Type {
	case "text":
		if p.responseEnded {
			p.sayText()
		}
		p.responseEnded = false
		p.text.WriteString(e.Data)
		if p.text.Len() > child.TextLimit {
			return child.OverLimit("the reply", child.TextLimit)
		}
	case "tool_call":
		p.sayText()
		p.call(e)
	case "tool_call_update":
		p.result(e)
	case "usage":
		p.responseEnded = true
		p.log.Spend(e.usage())
	case "max_turns_reached":
		p.log.Failure = outcome.Fail(outcome.Limit, "grok reached its --max-turns")
	case "error":
		p.errorText = e.Message
		p.settle(e)
	case "end":
		p.log.Conversation, p.stopReason = e.SessionID, e.StopReason
		p.settle(e)
	}
	return nil
}

// sayText records what was said before the last response.
func (p *parser) sayText() {
	switch {
	case p.text.Len() == 0:
	case p.delegated:
		p.log.Note(p.text.String())
	default:
		p.log.Say(p.text.String())
	}
	p.text.Reset()
}

// call goes by the kind of tool, since their names differ between models.
func (p *parser) call(e *event) {
	in := e.RawInput
	path := cmp.Or(in.Target, in.File, in.Folder, in.Path)
	call := outcome.Event{ID: e.ToolCallID, Tool: cmp.Or(in.Tool, e.ToolName), Action: outcome.Other}
	switch e.Kind {
	case "read", "list", "list_dir", "search":
		call.Action, call.Target = outcome.Read, path
	case "skill":
		call.Action, call.Target = outcome.UseSkill, in.Skill
	case "write", "edit", "delete", "move":
		if paths := cli.PatchedPaths(in.Patch); paths != nil {
			p.log.Patch(e.ToolCallID, paths)
			return
		}
		call.Action, call.Target = outcome.Write, path
	case "execute", "monitor":
		call.Action, call.Target = outcome.Shell, in.Command
	case "task", "workflow":
		p.delegated = true
	}
	p.log.Call(call)
}

func (p *parser) result(e *event) {
	if e.Status != "completed" && e.Status != "failed" {
		return
	}
	var parts []string
	for _, part := range e.Content {
		parts = append(parts, part.Content.Text)
	}
	output := strings.Join(parts, "\n")
	ran := e.RawOutput != nil
	p.log.Result(e.ToolCallID, output, e.Status == "failed" || ran && e.RawOutput.ExitCode != 0)
	p.refused = ""
	if !ran && refusal.MatchString(output) {
		p.refused = output
		p.log.Denied(e.ToolCallID)
	}
}

func (e *event) usage() *outcome.Usage {
	u := e.Usage
	return &outcome.Usage{Input: u.Input, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite, Output: u.Output, CostUSD: e.Cost}
}

// settle takes the turn's total, which alone has the cost.
func (p *parser) settle(e *event) {
	if total := e.usage(); total.Tokens() > 0 {
		p.log.Settle(total)
	}
}

func (p *parser) finish(string) {
	id, failure := p.session.takeFailure()
	p.log.Conversation = cmp.Or(p.log.Conversation, id)
	last, stored := p.session.lastMessage(p.log.Conversation)
	p.log.Model = cmp.Or(last.Model, p.log.Model)
	switch {
	case p.log.Failure != nil:
	case p.errorText != "":
		p.log.Failure = cmp.Or(failure, cli.FailureIn(p.errorText), outcome.Fail(outcome.Crash, p.errorText))
	case p.stopReason == "end_turn", p.stopReason == "refusal":
		p.log.Finished = true
		if stored {
			p.log.Say(last.Content)
		} else {
			p.log.Say(p.text.String())
		}
	case p.stopReason == "max_tokens", p.stopReason == "max_turn_requests":
		p.log.Failure = outcome.Fail(outcome.Limit, "grok stopped at its limit: "+p.stopReason)
	case p.stopReason == "cancelled" && p.refused != "":
		p.log.Failure = outcome.Fail(outcome.Permission, "grok ended its turn at a call that needs approval: "+p.refused)
	}
}
