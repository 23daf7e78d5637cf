// Package claude drives Claude Code.
package claude

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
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
			"CLAUDE_CODE_CERT_STORE", "CLAUDE_CODE_API_KEY_HELPER_TTL_MS", "CLAUDE_CODE_ENABLE_PROXY_AUTH_HELPER",
			"CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS", "API_TIMEOUT_MS",
		},
		Folders: []string{".claude"}, Searches: []string{".claude/commands"},
		ReportsCost: true, Wire: scripted.Messages, Tools: tools,
	}
}

// Prepare keeps the user's own configuration folder, as the login is renewed
// there. The arguments keep the rest of what it holds from being read.
func (Adapter) Prepare(setup cli.Setup) (cli.Needs, error) {
	needs := cli.Needs{Env: []string{
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY=1",
		"CLAUDE_CODE_TMPDIR=" + filepath.Join(setup.Scratch, "tmp"),
	}}
	if setup.Rehearsed() {
		return needs, writeSettings(setup, useScriptedModel(setup, &needs))
	}
	// These take about half a minute, and its own ten take three. A longer outage is met by resuming the turn.
	needs.Env = append(needs.Env, "CLAUDE_CODE_MAX_RETRIES=6")
	stored, err := useLogin(setup, &needs)
	if err != nil {
		return needs, err
	}
	return needs, writeSettings(setup, stored)
}

// useScriptedModel repeats its variables in the settings that it returns, since a project's settings would override them.
func useScriptedModel(setup cli.Setup, needs *cli.Needs) login {
	needs.Env = append(needs.Env, "CLAUDE_CONFIG_DIR="+filepath.Join(setup.Home, ".claude"), "CLAUDE_CODE_MAX_RETRIES=3",
		"ANTHROPIC_BASE_URL="+setup.Endpoint, "ANTHROPIC_API_KEY="+cli.DummyKey)
	// A rehearsal is over in a second or two, before compiling its JavaScript has paid off.
	needs.Env = append(needs.Env, "BUN_JSC_useBaselineJIT=0", "BUN_JSC_useDFGJIT=0")
	// A script has no use for the repository's state, which takes eight runs of git to gather.
	needs.Env = append(needs.Env, "CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS=1")
	env := map[string]scalar{"ANTHROPIC_BASE_URL": scalar(setup.Endpoint), "ANTHROPIC_API_KEY": cli.DummyKey, "ANTHROPIC_AUTH_TOKEN": ""}
	for _, service := range cloudServices() {
		env["CLAUDE_CODE_USE_"+service.key] = ""
	}
	return login{Env: env}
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
	if setup.StartsBelowTop() {
		args = append(args, "--add-dir", setup.Dir)
	}
	if setup.NoTools {
		args = append(args, "--tools=", "--disable-slash-commands")
	}
	if setup.Settings.Model != "" {
		args = append(args, "--model", setup.Settings.Model)
	}
	if conversation != "" {
		args = append(args, "--resume", conversation)
	}
	return append(args, setup.Settings.Args...)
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

// settings is the settings file that a turn is given.
type settings struct {
	login
	Excludes []string `json:"claudeMdExcludes,omitempty"`
}

func settingsFile(setup cli.Setup) string { return filepath.Join(setup.Scratch, "settings.json") }

func writeSettings(setup cli.Setup, with login) error {
	data, _ := json.Marshal(settings{login: with, Excludes: instructionsAbove(setup.Dir)})
	return os.WriteFile(settingsFile(setup), data, 0o600)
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
