// Package copilot drives GitHub Copilot CLI.
package copilot

import (
	"os"
	"path/filepath"

	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
	"github.com/helix-bench/helix-bench/internal/format/shellword"
)

// Adapter is the cli.Adapter for Copilot CLI.
type Adapter struct{}

// About describes the program.
func (Adapter) About() cli.About {
	return cli.About{
		Program: "copilot", VersionArgs: []string{"--no-auto-update", "--version"},
		Install: "install it with `npm install -g @github/copilot`",
		LogIn:   "run `copilot login`, or set COPILOT_GITHUB_TOKEN",
		Variables: []string{
			"COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN", "GH_HOST", "COPILOT_GH_HOST", "COPILOT_MODEL", "COPILOT_PROVIDER_*",
			"COPILOT_OFFLINE", "GH_CONFIG_DIR", "XDG_CONFIG_HOME", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR",
		},
		Folders: []string{".agents"}, Searches: []string{".github/skills", ".claude/skills"},
		Wire: scripted.Completions, Tools: tools,
	}
}

// Prepare makes a configuration folder that holds only the user's login.
func (Adapter) Prepare(setup cli.Setup) (cli.Needs, error) {
	state := stateDir(setup)
	needs := cli.Needs{Env: []string{"COPILOT_HOME=" + state}}
	// The program unpacks 235 MB of itself on its first start, so all turns outside containers share that.
	cache, err := os.UserCacheDir()
	if err == nil && !setup.Contained && os.MkdirAll(filepath.Join(cache, "copilot", "pkg"), 0o700) == nil {
		needs.Env = append(needs.Env, "COPILOT_PKG_CACHE_HOME="+filepath.Join(cache, "copilot"))
		needs.Writable = []string{filepath.Join(cache, "copilot", "pkg")}
	}
	if err := os.MkdirAll(state, 0o700); err != nil {
		return needs, err
	}
	if setup.Rehearsed() {
		// A model that the program does not know gets its plain set of tools.
		needs.Env = append(needs.Env, "COPILOT_OFFLINE=true", "COPILOT_MODEL=scripted",
			"COPILOT_PROVIDER_BASE_URL="+setup.Endpoint+"/v1", "COPILOT_PROVIDER_API_KEY="+cli.DummyKey)
		return needs, nil
	}
	err = useLogin(setup, state, &needs)
	return needs, err
}

func stateDir(setup cli.Setup) string { return filepath.Join(setup.Home, ".copilot") }

// Args starts or resumes a conversation.
func (Adapter) Args(setup cli.Setup, conversation string) []string {
	args := []string{
		"--output-format", "json", "--allow-all-tools", "--no-ask-user", "--no-auto-update", "--no-remote-export",
		"--disable-builtin-mcps", "--disable-client-telemetry", "--usage-output-file", usageFile(setup),
	}
	if setup.Skill != nil {
		// Without the second, it refuses a command that names a file of the skill.
		args = append(args, "--plugin-dir", setup.SkillDir, "--add-dir", setup.SkillDir)
	}
	if setup.StartsBelowTop() {
		args = append(args, "--add-dir", setup.Dir)
	}
	if setup.NoTools {
		args = append(args, "--available-tools=none") // an empty list means all, and no tool has this name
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

func tools(step scripted.Step, _ string) []scripted.Call {
	switch {
	case step.Skill != "":
		return scripted.Use("skill", "skill", step.Skill)
	case step.Read != "":
		return scripted.Use("view", "path", step.Read)
	case step.Write != nil:
		return write(step.Write)
	}
	return shell(step.Shell)
}

// write works around two limits: create neither overwrites nor makes a folder, and edit needs text to replace.
func write(file *scripted.File) []scripted.Call {
	create := scripted.Use("create", "path", file.Path, "file_text", file.Text)
	old, exists := file.Old()
	_, err := os.Stat(filepath.Dir(file.Path))
	switch {
	case err != nil:
		return append(shell("mkdir -p "+shellword.Bash(filepath.Dir(file.Path))), create...)
	case old != "":
		return scripted.Use("edit", "path", file.Path, "old_str", old, "new_str", file.Text)
	case exists:
		return append(shell("rm "+shellword.Bash(file.Path)), create...)
	}
	return create
}

func shell(command string) []scripted.Call {
	return scripted.Use("bash", "command", command, "description", "Run a scripted command")
}
