// Package copilot drives GitHub Copilot CLI.
package copilot

import (
	"os"
	"path/filepath"

	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
)

// rehearsalModel is a name that the program does not know, which gets its plain set of tools.
const rehearsalModel = "scripted"

// Adapter is the cli.Adapter for Copilot CLI.
type Adapter struct{}

// About describes the program.
func (Adapter) About() cli.About {
	return cli.About{
		Name: "copilot-cli", Program: "copilot", Version: []string{"--no-auto-update", "--version"},
		Install: "install it with `npm install -g @github/copilot`",
		LogIn:   "run `copilot login`, or set COPILOT_GITHUB_TOKEN",
		Variables: []string{
			"COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN", "GH_HOST", "COPILOT_GH_HOST", "COPILOT_MODEL", "COPILOT_PROVIDER_*",
			"COPILOT_OFFLINE", "GH_CONFIG_DIR", "XDG_CONFIG_HOME", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR",
		},
		Folders: []string{".agents"}, Wire: scripted.Completions{}, Tools: tools{},
	}
}

// Prepare makes a configuration folder that holds only the user's login.
func (Adapter) Prepare(setup cli.Setup) (cli.Needs, error) {
	state := filepath.Join(setup.Home, ".copilot")
	needs := cli.Needs{Env: []string{"COPILOT_HOME=" + state}}
	// The program unpacks 235 MB of itself on its first start, so all turns share that.
	if cache, err := os.UserCacheDir(); err == nil && os.MkdirAll(filepath.Join(cache, "copilot", "pkg"), 0o700) == nil {
		needs.Env = append(needs.Env, "COPILOT_PKG_CACHE_HOME="+filepath.Join(cache, "copilot"))
		needs.Writable = []string{filepath.Join(cache, "copilot", "pkg")}
	}
	if err := os.MkdirAll(state, 0o700); err != nil {
		return needs, err
	}
	if setup.Rehearsed() {
		needs.Env = append(needs.Env, "COPILOT_OFFLINE=true", "COPILOT_MODEL="+rehearsalModel,
			"COPILOT_PROVIDER_BASE_URL="+setup.Endpoint+"/v1", "COPILOT_PROVIDER_API_KEY="+cli.DummyKey)
		return needs, nil
	}
	return needs, copyLogin(state)
}

// Args starts or resumes a conversation.
func (Adapter) Args(setup cli.Setup, conversation string) []string {
	args := []string{
		"--output-format", "json", "--allow-all-tools", "--no-ask-user", "--no-auto-update", "--no-remote-export",
		"--disable-builtin-mcps", "--disable-client-telemetry", "--usage-output-file", usageFile(setup),
	}
	if setup.Skill != nil {
		args = append(args, "--plugin-dir", setup.SkillDir)
	}
	if !setup.Confine {
		args = append(args, "--allow-all-paths")
	}
	if setup.Settings.Model != "" && !setup.Rehearsed() {
		args = append(args, "--model", setup.Settings.Model)
	}
	if conversation != "" {
		args = append(args, "--resume="+conversation)
	}
	return append(args, setup.Settings.Args...)
}

func usageFile(setup cli.Setup) string { return filepath.Join(setup.Scratch, "usage.json") }

// tools makes the scripted model's calls of the program's tools.
type tools struct{}

func (tools) Skill(name, _, _ string) []scripted.Call {
	return []scripted.Call{scripted.Use("skill", "skill", name)}
}

func (tools) Read(path string) []scripted.Call {
	return []scripted.Call{scripted.Use("view", "path", path)}
}

// Write works around two limits: create neither overwrites nor makes a folder, and edit needs text to replace.
func (t tools) Write(path, text string, old *string) []scripted.Call {
	var calls []scripted.Call
	_, err := os.Stat(filepath.Dir(path))
	switch {
	case err != nil:
		calls = t.Shell("mkdir -p " + scripted.Quote(filepath.Dir(path)))
	case old != nil && *old != "":
		return []scripted.Call{scripted.Use("edit", "path", path, "old_str", *old, "new_str", text)}
	case old != nil:
		calls = t.Delete(path)
	}
	return append(calls, scripted.Use("create", "path", path, "file_text", text))
}

func (t tools) Delete(path string) []scripted.Call { return t.Shell("rm " + scripted.Quote(path)) }

func (tools) Shell(command string) []scripted.Call {
	return []scripted.Call{scripted.Use("bash", "command", command, "description", "Run a scripted command")}
}
