// Package claude drives Claude Code.
package claude

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
)

// Adapter is the cli.Adapter for Claude Code.
type Adapter struct{}

// About describes the program.
func (Adapter) About() cli.About {
	return cli.About{
		Program: "claude", VersionArgs: []string{"--version"},
		Install: "install it with `npm install -g @anthropic-ai/claude-code`",
		LogIn:   "run `claude auth login`, or set ANTHROPIC_API_KEY",
		Variables: []string{
			"ANTHROPIC_*", "CLAUDE_CONFIG_DIR", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CODE_USE_*", "CLAUDE_CODE_SKIP_*",
			"CLAUDE_CODE_CLIENT_*", "AWS_REGION", "AWS_PROFILE", "AWS_BEARER_TOKEN_BEDROCK", "CLOUD_ML_REGION",
		},
		Folders: []string{".claude"}, ReportsCost: true, Wire: scripted.Messages, Tools: tools,
	}
}

// Prepare keeps the user's own configuration folder, as the login is renewed
// there. The arguments keep the rest of what it holds from being read.
func (Adapter) Prepare(setup cli.Setup) (cli.Needs, error) {
	needs := cli.Needs{Env: []string{
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY=1",
		"CLAUDE_CODE_MAX_RETRIES=3", // its own ten take three minutes
		"CLAUDE_CODE_TMPDIR=" + filepath.Join(setup.Scratch, "tmp"),
	}}
	if setup.Rehearsed() {
		needs.Env = append(needs.Env, "CLAUDE_CONFIG_DIR="+filepath.Join(setup.Home, ".claude"),
			"ANTHROPIC_BASE_URL="+setup.Endpoint, "ANTHROPIC_API_KEY="+cli.DummyKey)
		// Repeated in the settings, since a project's settings would override the variables.
		return needs, writeSettings(setup, settings{Env: map[string]string{
			"ANTHROPIC_BASE_URL": setup.Endpoint, "ANTHROPIC_API_KEY": cli.DummyKey, "ANTHROPIC_AUTH_TOKEN": "",
			"CLAUDE_CODE_USE_BEDROCK": "", "CLAUDE_CODE_USE_VERTEX": "", "CLAUDE_CODE_USE_FOUNDRY": "",
		}})
	}
	config := cli.UserPath("CLAUDE_CONFIG_DIR", ".claude")
	needs.Writable = []string{config, cli.UserPath("", ".claude.json")}
	_ = os.MkdirAll(config, 0o700) // a confined program cannot create it
	return needs, writeSettings(setup, storedLogin(config))
}

// Args starts or resumes a conversation.
func (Adapter) Args(setup cli.Setup, conversation string) []string {
	args := []string{
		"-p", "--output-format", "stream-json", "--verbose", "--setting-sources", "project", "--strict-mcp-config",
		"--allowedTools", "Skill", "Bash", "Read(/" + filepath.ToSlash(setup.SkillDir) + "/**)",
		"--settings", settingsFile(setup), "--permission-mode", "acceptEdits",
	}
	if setup.Skill != nil {
		args = append(args, "--plugin-dir", setup.SkillDir)
	}
	if setup.Settings.Model != "" {
		args = append(args, "--model", setup.Settings.Model)
	}
	if !setup.Resumable {
		args = append(args, "--no-session-persistence")
	}
	if conversation != "" {
		args = append(args, "--resume", conversation)
	}
	return append(args, setup.Settings.Args...)
}

// Login asks the program, which knows about keys, logins and cloud providers.
func (Adapter) Login(setup cli.Setup, run cli.Exec) (string, error) {
	output, err := run("", "--setting-sources", "project", "--settings", settingsFile(setup), "auth", "status")
	var status struct {
		LoggedIn   bool
		AuthMethod string
	}
	if json.Unmarshal([]byte(output), &status) != nil {
		return "", err
	}
	if !status.LoggedIn {
		return "", errors.New("claude is not logged in")
	}
	return "logged in by " + status.AuthMethod, nil
}

func tools(step scripted.Step, _ string) []scripted.Call {
	switch {
	case step.Skill != "":
		return scripted.Use("Skill", "skill", step.Skill, "args", step.Args)
	case step.Read != "":
		return scripted.Use("Read", "file_path", step.Read)
	case step.Write != nil:
		write := scripted.Use("Write", "file_path", step.Write.Path, "content", step.Write.Text)
		if _, exists := step.Write.Old(); exists { // it overwrites only what has been read
			return append(scripted.Use("Read", "file_path", step.Write.Path), write...)
		}
		return write
	}
	return scripted.Use("Bash", "command", step.Shell, "description", "Run a scripted command")
}

// settings is the settings file that a turn is given. All but Excludes select a provider.
type settings struct {
	Excludes   []string          `json:"claudeMdExcludes,omitempty"`
	KeyHelper  string            `json:"apiKeyHelper,omitempty"`
	AWSRefresh string            `json:"awsAuthRefresh,omitempty"`
	AWSExport  string            `json:"awsCredentialExport,omitempty"`
	Env        map[string]string `json:"env,omitempty"`
}

func settingsFile(setup cli.Setup) string { return filepath.Join(setup.Scratch, "settings.json") }

func writeSettings(setup cli.Setup, file settings) error {
	file.Excludes = instructionsAbove(setup.Dir)
	data, _ := json.Marshal(file)
	return os.WriteFile(settingsFile(setup), data, 0o600)
}

// storedLogin takes from the user's settings, which the program is told to ignore, what it needs to log in.
func storedLogin(config string) (stored settings) {
	data, _ := disk.Read(filepath.Join(config, "settings.json"), disk.MiB)
	cli.Decode([]byte(textfile.Decode(data)), &stored)
	maps.DeleteFunc(stored.Env, func(name, _ string) bool { return !child.Among(name, Adapter{}.About().Variables) })
	return stored
}

// instructionsAbove lists the files that the program would read from the
// folders above a repository, of which the user's home may be one.
func instructionsAbove(dir string) []string {
	if top, ok := gitrepo.Top(dir); ok {
		dir = top
	}
	var paths []string
	for above := filepath.Dir(dir); above != dir; dir, above = above, filepath.Dir(above) {
		for _, name := range []string{"CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/CLAUDE.md", ".claude/rules/**"} {
			paths = append(paths, filepath.ToSlash(filepath.Join(above, name)))
		}
	}
	return paths
}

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
		}
	}
	ErrorStatus int   `json:"error_status"`
	RetryMS     int64 `json:"retry_delay_ms"`

	// The rest are a result's. Cost and ModelUsage cover the whole conversation, subagents included.
	Result     string
	Errors     []string
	IsError    bool     `json:"is_error"`
	Reason     string   `json:"terminal_reason"`
	APIStatus  int      `json:"api_error_status"`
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
	// messageID is that of the last message, whose blocks come as separate events.
	messageID string
	apiError  string
	result    *event
}

// Parser reads stream-json.
func (Adapter) Parser(setup cli.Setup, log *cli.Log) cli.Parser {
	// A slash command loads a skill without a tool call.
	log.ReportsTools = !strings.HasPrefix(strings.TrimSpace(setup.Prompt), "/")
	p := &parser{log: log}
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
	case e.Type == "result":
		p.result = e
		for _, denial := range e.Denials {
			p.log.Denied(denial.Call)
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
	case wait > 30*time.Second: // too long to leave to the program
		return failure
	case failure.Cause == outcome.Auth:
		return p.log.Retry(failure)
	}
	return nil // it gives up by itself, and then reports its usage
}

func (p *parser) assistant(e *event) {
	fromModel := e.Error == "" && e.Message.Model != "<synthetic>"
	p.apiError = e.Error
	if fromModel && e.Message.ID != p.messageID {
		p.log.Retries = 0
		p.messageID = e.Message.ID
		p.log.Tokens += e.Message.Usage.Input + e.Message.Usage.CacheRead + e.Message.Usage.CacheWrite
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
	for _, m := range e.ModelUsage {
		p.log.Usage = outcome.Sum(p.log.Usage, &outcome.Usage{
			Input: m.InputTokens, CacheRead: m.CacheReadInputTokens, CacheWrite: m.CacheCreationInputTokens, Output: m.OutputTokens,
		})
		p.log.Usage.CostUSD = e.Cost
	}
	message := cmp.Or(e.Result, strings.Join(e.Errors, "; "), e.Reason, e.Subtype)
	switch {
	case !e.IsError && e.Subtype == "success":
		p.log.Finished = true
		p.log.Reply = cmp.Or(e.Result, p.log.Reply)
	case strings.HasPrefix(e.Subtype, "error_max_"):
		p.log.Failure = outcome.Fail(outcome.Limit, message)
	case p.apiError == "authentication_failed":
		p.log.Failure = outcome.Fail(outcome.Auth, message)
	case p.apiError != "" || e.Reason == "api_error":
		p.log.Failure = cli.RequestFailure(e.APIStatus, message)
	default:
		p.log.Failure = outcome.Fail(outcome.Crash, message)
	}
}
