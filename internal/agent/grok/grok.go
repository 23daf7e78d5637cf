// Package grok drives Grok Build.
package grok

import (
	"path/filepath"
	"regexp"

	"github.com/pelletier/go-toml/v2"

	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
	"github.com/helix-bench/helix-bench/internal/format/shellword"
	"github.com/helix-bench/helix-bench/internal/system/disk"
)

const rehearsalModel = "scripted"

// Adapter is the cli.Adapter for Grok Build.
type Adapter struct{}

// About describes the program. It reports a cost only for some logins, so a budget cannot rely on that.
func (Adapter) About() cli.About {
	return cli.About{
		Program: "grok", VersionArgs: []string{"--version"},
		Install: "install it with `npm install -g @xai-official/grok`",
		LogIn:   "run `grok login`, or set XAI_API_KEY",
		Variables: []string{
			"XAI_API_KEY", "GROK_CODE_XAI_API_KEY", "GROK_DEPLOYMENT_KEY", "GROK_OIDC_*", "GROK_OAUTH2_*", "GROK_AUTH_TOKEN_TTL",
			"GROK_DISABLE_API_KEY_AUTH", "GROK_FORCE_LOGIN_TEAM_ID", "GROK_DEFAULT_MODEL", "GROK_MODELS_*", "GROK_XAI_API_BASE_URL",
			"GROK_CLI_CHAT_PROXY_BASE_URL", "GROK_MANAGED_CONFIG_URL", "GROK_EXTRA_CA_BUNDLE",
		},
		Folders:  []string{".agents"},
		Searches: []string{".grok/skills", ".grok/commands", ".agents/commands", ".claude/skills", ".claude/commands", ".cursor/skills"},
		Wire:     scripted.Completions, Tools: tools,
	}
}

// stateDir is the program's own folder for one conversation.
func stateDir(setup cli.Setup) string { return filepath.Join(setup.Home, ".grok") }

// Prepare makes a home that holds only a configuration, since the program
// also reads the skills, rules and hooks that the user keeps for other agents.
func (Adapter) Prepare(setup cli.Setup) (needs cli.Needs, err error) {
	config := ownConfig(setup)
	if setup.Rehearsed() {
		model := cli.Config{"model": rehearsalModel, "base_url": setup.Endpoint + "/v1", "api_key": cli.DummyKey}
		config["model"] = cli.Config{rehearsalModel: model}
		needs.Env = []string{"GROK_MAX_RETRIES=3"}
	} else if needs, err = carryLogin(setup, config); err != nil {
		return needs, err
	}
	needs.Env = append(needs.Env, "HOME="+setup.Home, "GROK_HOME="+stateDir(setup), "GROK_MEMORY=0", "GROK_TURN_TRANSIENT_RETRY=0")
	data, err := toml.Marshal(config)
	if err != nil {
		return needs, err
	}
	return needs, disk.Write(filepath.Join(stateDir(setup), "config.toml"), string(data), 0o600)
}

// ownConfig names the skill, and turns off what has no place in a test.
func ownConfig(setup cli.Setup) cli.Config {
	config := cli.Config{
		"features": cli.Config{
			// This tool tells the model to go on by guessing, so a question would never reach the reply.
			"ask_user_question": false,
			// These call a model after the turn has ended, and are not counted.
			"auto_wake": false, "turn_summary": false, "title_refresh": false, "session_recap": false,
			"image_gen": false, "video_gen": false, "feedback": false, "telemetry": false,
		},
		// The connectors of the user's account.
		"managed_mcps": cli.Config{"enabled": false},
	}
	if setup.Skill != nil {
		config["skills"] = cli.Config{"paths": []string{filepath.Join(setup.SkillDir, "skills")}}
	}
	return config
}

// Args starts or resumes a conversation. Without --trust, the program would not read the project's instructions.
func (Adapter) Args(setup cli.Setup, conversation string) []string {
	args := []string{
		"--prompt-file", "/dev/stdin", "--output-format", "streaming-json", "--always-approve", "--trust", "--no-plan", "--no-auto-update",
	}
	if setup.NoTools {
		// An empty list would allow every tool. So one is allowed and then removed, with those that are always there.
		args = append(args, "--tools", "read_file", "--disallowed-tools", "read_file,search_tool,use_tool,Agent", "--disable-web-search")
	}
	model, others := setup.ModelArgs(rehearsalModel)
	args = append(args, model...)
	if conversation != "" {
		args = append(args, "--resume", conversation)
	}
	return append(args, others...)
}

func tools(step scripted.Step, request string) []scripted.Call {
	switch {
	case step.Skill != "":
		// There is no tool for skills: the model reads the file that the program lists.
		listed := regexp.MustCompile(`Absolute path: (.*/` + regexp.QuoteMeta(step.Skill) + `/SKILL\.md)`).FindStringSubmatch(request)
		if listed != nil {
			return scripted.Use("read_file", "target_file", listed[1])
		}
		step.Shell = "echo " + shellword.Bash("grok lists no skill "+step.Skill) + "; false"
	case step.Read != "":
		return scripted.Use("read_file", "target_file", step.Read)
	case step.Write != nil:
		return scripted.Use("write", "file_path", step.Write.Path, "content", step.Write.Text)
	}
	return scripted.Use("run_terminal_command", "command", step.Shell, "description", "Run a scripted command")
}
