// Package opencode drives OpenCode.
package opencode

import (
	_ "embed"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/proc"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

//go:embed relay.js
var relay string

const rehearsalModel = "rehearsal/scripted"

// Adapter is the cli.Adapter for OpenCode.
type Adapter struct{}

// About describes the program. It reports a cost only for a model whose price it knows, so a budget cannot rely on that.
func (Adapter) About() cli.About {
	return cli.About{
		Program: "opencode", VersionArgs: []string{"--version"},
		Install: "install it with `npm install -g opencode-ai`",
		LogIn:   "run `opencode auth login`, or set your provider's key, such as ANTHROPIC_API_KEY",
		Folders: []string{".agents"}, Searches: []string{".opencode/skills", ".opencode/skill", ".claude/skills"},
		Wire: scripted.Completions, Tools: tools,
	}
}

// Prepare makes a home that holds only a configuration and a link to the user's
// login, since the program also reads the skills and instructions that the user keeps for other agents.
func (Adapter) Prepare(setup cli.Setup) (needs cli.Needs, err error) {
	config := ownConfig(setup)
	if setup.Rehearsed() {
		needs, err = rehearse(setup)
	} else {
		needs, err = carryLogin(setup, config)
	}
	if err != nil {
		return needs, err
	}
	needs.Env = append(needs.Env, "HOME="+setup.Home)
	if err := findRipgrep(setup, &needs); err != nil {
		return needs, err
	}
	data, err := json.Marshal(config)
	if err != nil {
		return needs, err
	}
	return needs, tree.New(
		tree.Text("opencode.json", string(data)),
		tree.Text("plugins/relay.js", relay),
		// With these two, the program does not download its library for plugins at each start.
		tree.Text("node_modules/.keep", ""),
		tree.Text("package-lock.json", `{"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}`),
	).Write(filepath.Join(setup.Home, ".config", "opencode"))
}

// ownConfig names the skill, and says what the tools may do.
func ownConfig(setup cli.Setup) cli.Config {
	config := cli.Config{
		"autoupdate": false, "snapshot": false,
		// A call that needs approval is refused, and would otherwise end the turn.
		"experimental": cli.Config{"continue_loop_on_deny": true},
	}
	switch {
	case setup.NoTools:
		config["permission"] = cli.Config{"*": "deny"}
	case setup.Confine:
		// The last rule that matches counts, and the keys are written in order.
		config["permission"] = cli.Config{"external_directory": cli.Config{"*": "deny", filepath.Join(setup.Scratch, "*"): "allow"}}
	default:
		config["permission"] = cli.Config{"external_directory": "allow"}
	}
	if setup.Skill != nil {
		config["skills"] = cli.Config{"paths": []string{filepath.Join(setup.SkillDir, "skills")}}
	}
	return config
}

// rehearse makes the scripted model the only one, by a variable that overrides a project's own configuration.
func rehearse(setup cli.Setup) (cli.Needs, error) {
	provider := cli.Config{
		"npm": "@ai-sdk/openai-compatible", "models": cli.Config{"scripted": cli.Config{}},
		"options": cli.Config{"baseURL": setup.Endpoint + "/v1", "apiKey": cli.DummyKey},
	}
	config, _ := json.Marshal(cli.Config{"enabled_providers": []string{"rehearsal"}, "provider": cli.Config{"rehearsal": provider}})
	// An empty list of known models saves seconds at each start.
	models := filepath.Join(setup.Home, "models.json")
	env := []string{"OPENCODE_CONFIG_CONTENT=" + string(config), "OPENCODE_MODELS_PATH=" + models, "OPENCODE_DISABLE_MODELS_FETCH=1"}
	return cli.Needs{Env: env}, disk.Write(models, "{}", 0o600)
}

// userCache is where the program keeps its downloads when the user starts it.
func userCache(name string) string {
	return filepath.Join(cli.UserPath("XDG_CACHE_HOME", ".cache"), "opencode", name)
}

// findRipgrep sees to it that rg is on the PATH. The program loads no skill without it, and would download it for each new home.
func findRipgrep(setup cli.Setup, needs *cli.Needs) error {
	if _, err := proc.Find("rg"); err == nil || setup.Contained {
		return nil
	}
	if _, err := proc.Find(filepath.Join(userCache("bin"), "rg")); err != nil && setup.Skill != nil {
		return proc.NotInstalled(errors.New("opencode needs rg to load a skill, and it is not on the PATH; install ripgrep"))
	}
	needs.Env = append(needs.Env, "PATH="+os.Getenv("PATH")+string(os.PathListSeparator)+userCache("bin"))
	return nil
}

// Args starts or resumes a conversation. A title spares the request that would ask a model for one.
func (Adapter) Args(setup cli.Setup, conversation string) []string {
	args := []string{"run", "--format", "json", "--title", "helix-bench", "--print-logs", "--log-level", "ERROR"}
	model, others := setup.ModelArgs(rehearsalModel)
	args = append(args, model...)
	if conversation != "" {
		args = append(args, "--session", conversation)
	}
	return append(args, others...)
}

func tools(step scripted.Step, _ string) []scripted.Call {
	switch {
	case step.Skill != "":
		return scripted.Use("skill", "name", step.Skill)
	case step.Read != "":
		return scripted.Use("read", "filePath", step.Read)
	case step.Write != nil:
		return scripted.Use("write", "filePath", step.Write.Path, "content", step.Write.Text)
	}
	return scripted.Use("bash", "command", step.Shell)
}
