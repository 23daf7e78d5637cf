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

type listener struct {
	log      *cli.Log
	patience cli.Patience
	// parts holds the ids of each call's events: a patch has one for each file.
	parts    map[string][]string
	finished bool
	aborted  bool
	failure  *outcome.Failure
}

// Listen reads the program's events.
func (Adapter) Listen(log *cli.Log) cli.Listener {
	log.ReportsTools = true
	return &listener{log: log, parts: map[string][]string{}}
}

func (l *listener) Stdout(line []byte) *outcome.Failure {
	var e event
	if !cli.Decode(line, &e) {
		l.log.Note(string(line))
		return nil
	}
	switch d := e.Data; e.Type {
	case "assistant.message":
		l.message(e)
	case "tool.execution_start":
		for _, call := range d.calls() {
			l.parts[d.Call] = append(l.parts[d.Call], call.ID)
			l.log.Call(call)
		}
	case "tool.execution_complete":
		l.complete(d)
	case "model.call_failure":
		return l.retry(d)
	case "session.error":
		l.log.Note(d.Message)
		l.failure = d.refusal()
	case "abort":
		l.aborted = true
	case "result":
		l.log.Conversation, l.finished = e.Session, e.Session != "" && e.ExitCode == 0
	}
	return nil
}

func (l *listener) message(e event) {
	l.patience.Reset()
	if e.Agent != "" || e.Data.Parent != "" {
		l.log.Note(e.Data.Content)
		return
	}
	l.failure = nil // it has recovered
	l.log.Say(e.Data.Content)
	l.log.Reply, l.log.Model = cmp.Or(e.Data.Content, l.log.Reply), cmp.Or(e.Data.Model, l.log.Model)
}

func (l *listener) complete(d data) {
	for _, id := range l.parts[d.Call] {
		l.log.Result(id, cmp.Or(d.Error.Message, d.Result.Content), !d.Success || d.Shell.ExitCode != 0)
		if d.Error.Code == "denied" {
			l.log.Denied(id)
		}
	}
}

// retry bounds the program's retries, which no option does.
func (l *listener) retry(d data) *outcome.Failure {
	words := "a request to the model failed: " + d.ErrorMessage
	if d.Status != 0 {
		words = fmt.Sprintf("a request to the model failed with HTTP %d: %s", d.Status, d.ErrorMessage)
	}
	l.log.Note(words)
	if d.Status == http.StatusBadRequest {
		return nil // it mends some of these itself, and gives up on the rest at once
	}
	return l.patience.Spend(cli.Refusal(d.Status, words))
}

func (d data) refusal() *outcome.Failure {
	failure := cli.Refusal(d.Status, cmp.Or(d.Message, d.ErrorType))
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

func (d data) calls() []cli.Call {
	var arguments struct{ Skill, Path, Command, Input, Patch string }
	if json.Unmarshal(d.Arguments, &arguments.Patch) != nil {
		cli.Decode(d.Arguments, &arguments)
	}
	call := cli.Call{ID: d.Call, Tool: d.Tool, Action: outcome.Other}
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
		var calls []cli.Call
		for i, found := range patchedPath.FindAllStringSubmatch(arguments.Patch+arguments.Input, -1) {
			calls = append(calls, cli.Call{ID: fmt.Sprintf("%s.%d", d.Call, i), Tool: d.Tool, Action: outcome.Write, Target: found[1]})
		}
		if calls != nil {
			return calls
		}
	}
	return []cli.Call{call}
}

func (l *listener) Finish(stderr string) (bool, *outcome.Failure) {
	if usage := takeUsage(usageFile(l.log.Setup)); usage != nil {
		l.log.Usage = usage
	}
	if l.log.Conversation == "" && (strings.Contains(stderr, "gh auth login") || strings.Contains(stderr, "COPILOT_GITHUB_TOKEN")) {
		return false, cli.Fail(outcome.Auth, "copilot found no login that it accepts")
	}
	return l.finished && !l.aborted, l.failure
}

// takeUsage reads and removes the program's report, which covers the whole conversation.
func takeUsage(path string) *outcome.Usage {
	defer os.RemoveAll(path)
	var report struct {
		Models map[string]struct {
			Usage struct{ InputTokens, CacheReadTokens, CacheWriteTokens, OutputTokens int64 }
		} `json:"modelMetrics"`
	}
	if text, err := disk.Read(path, disk.MiB); err != nil || !cli.Decode([]byte(text), &report) || len(report.Models) == 0 {
		return nil
	}
	var input, cacheRead, cacheWrite, output int64
	for _, model := range report.Models {
		input += model.Usage.InputTokens
		cacheRead += model.Usage.CacheReadTokens
		cacheWrite += model.Usage.CacheWriteTokens
		output += model.Usage.OutputTokens
	}
	return cli.Inclusive(input, cacheRead, cacheWrite, output)
}
