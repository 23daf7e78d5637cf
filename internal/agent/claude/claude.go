// Package claude drives Claude Code.
package claude

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
)

// Adapter is the cli.Adapter for Claude Code.
type Adapter struct{}

// About describes the program.
func (Adapter) About() cli.About {
	return cli.About{
		Name: "claude-code", Program: "claude", Version: []string{"--version"},
		Install: "install it with `npm install -g @anthropic-ai/claude-code`",
		LogIn:   "run `claude auth login`, or set ANTHROPIC_API_KEY",
		Variables: []string{
			"ANTHROPIC_*", "CLAUDE_CONFIG_DIR", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CODE_USE_*", "CLAUDE_CODE_SKIP_*",
			"CLAUDE_CODE_CLIENT_*", "AWS_REGION", "AWS_PROFILE", "AWS_BEARER_TOKEN_BEDROCK", "CLOUD_ML_REGION",
		},
		Folders: []string{".claude"}, ReportsCost: true, Wire: scripted.Messages{}, Tools: tools{},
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
		return needs, writeSettings(setup, login{Env: map[string]string{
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
		LoggedIn bool   `json:"loggedIn"`
		Method   string `json:"authMethod"`
	}
	if json.Unmarshal([]byte(output), &status) != nil {
		return "", err
	}
	if !status.LoggedIn {
		return "", errors.New("claude is not logged in")
	}
	return "logged in by " + status.Method, nil
}

// tools makes the scripted model's calls of the program's tools.
type tools struct{}

func (tools) Skill(name, args, _ string) []scripted.Call {
	return []scripted.Call{scripted.Use("Skill", "skill", name, "args", args)}
}

func (tools) Read(path string) []scripted.Call {
	return []scripted.Call{scripted.Use("Read", "file_path", path)}
}

func (t tools) Write(path, text string, old *string) []scripted.Call {
	var calls []scripted.Call
	if old != nil {
		calls = t.Read(path) // it overwrites only what has been read
	}
	return append(calls, scripted.Use("Write", "file_path", path, "content", text))
}

func (t tools) Delete(path string) []scripted.Call { return t.Shell("rm " + scripted.Quote(path)) }

func (tools) Shell(command string) []scripted.Call {
	return []scripted.Call{scripted.Use("Bash", "command", command, "description", "Run a scripted command")}
}
