// Package claude drives Claude Code.
package claude

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/cli"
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
	if setup.NoTools {
		args = append(args, "--tools=", "--disable-slash-commands")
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
