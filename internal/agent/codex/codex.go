// Package codex drives Codex CLI.
package codex

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
	"github.com/helix-bench/helix-bench/internal/format/shellword"
)

// Adapter is the cli.Adapter for Codex CLI.
type Adapter struct{}

// About describes the program.
func (Adapter) About() cli.About {
	return cli.About{
		Program: "codex", VersionArgs: []string{"--version"},
		Install: "install it with `npm install -g @openai/codex`",
		LogIn:   "run `codex -c cli_auth_credentials_store=file login`, or set CODEX_API_KEY",
		Variables: []string{
			"CODEX_API_KEY", "CODEX_ACCESS_TOKEN", "CODEX_CA_CERTIFICATE", "OPENAI_BASE_URL", "OPENAI_ORGANIZATION", "OPENAI_PROJECT",
		},
		Folders: []string{".agents"}, Searches: []string{".codex/skills"},
		Sandbox: "codex-sandbox", Wire: scripted.Responses, Tools: tools,
	}
}

// Prepare makes a home that holds only the skill and the user's provider and
// login, since no option keeps the program from the user's own skills.
func (Adapter) Prepare(setup cli.Setup) (cli.Needs, error) {
	state := stateDir(setup)
	needs := cli.Needs{Env: []string{"HOME=" + setup.Home, "CODEX_HOME=" + state}}
	err := os.MkdirAll(state, 0o700)
	if err == nil && setup.Skill != nil {
		// The whole plugin is linked, so that paths from the skill to its catalog work on either side of the link.
		err = os.Symlink(setup.SkillDir, filepath.Join(setup.Home, ".agents"))
	}
	if err != nil || setup.Rehearsed() {
		return needs, err
	}
	err = useLogin(setup, state, &needs)
	return needs, err
}

func stateDir(setup cli.Setup) string { return filepath.Join(setup.Home, ".codex") }

// Args starts or resumes a conversation. Every setting is given with -c, which both forms accept.
func (Adapter) Args(setup cli.Setup, conversation string) []string {
	args := []string{"exec"}
	if conversation != "" {
		args = append(args, "resume")
	}
	args = append(args, "--json", "--ignore-rules", "--skip-git-repo-check",
		"--disable", "plugins", "--disable", "apps", "--disable", "unbounded_connection_retries",
		"-c", "analytics.enabled=false", "-c", "check_for_update_on_startup=false")
	args = slices.Concat(args, permissions(setup), setup.Settings.Args)
	switch {
	case setup.Rehearsed():
		provider := fmt.Sprintf(`{name="rehearsal",base_url=%q,wire_api="responses",request_max_retries=0}`, setup.Endpoint+"/v1")
		// The model decides which tools the program offers, so the script needs this one.
		args = append(args, "-c", `model="gpt-5.5"`, "-c", `model_provider="rehearsal"`, "-c", "model_providers.rehearsal="+provider)
	case setup.Settings.Model != "":
		args = append(args, "--model", setup.Settings.Model)
	}
	if conversation != "" {
		args = append(args, conversation)
	}
	return append(args, "-")
}

// permissions say what the model may do.
func permissions(setup cli.Setup) []string {
	if setup.NoTools {
		// No setting removes apply_patch, or the JavaScript runner that calls it, but it cannot write.
		return overrides(`sandbox_mode="read-only"`, `web_search="disabled"`, "agents.enabled=false", "features.goals=false",
			"features.shell_tool=false", "features.view_image=false", "features.sleep_tool=false", "features.image_generation=false",
			"tools.update_plan.enabled=false", "tools.experimental_request_user_input.enabled=false")
	}
	if !setup.Confine {
		return []string{"-c", `sandbox_mode="danger-full-access"`}
	}
	// Other cells are staged in /tmp. TMPDIR is this turn's own.
	args := []string{"-c", `sandbox_mode="workspace-write"`, "-c", "sandbox_workspace_write.exclude_slash_tmp=true"}
	if setup.StartsBelowTop() {
		args = append(args, "-c", fmt.Sprintf("sandbox_workspace_write.writable_roots=[%q]", setup.Dir))
	}
	if setup.Role != "" {
		args = append(args, "-c", "sandbox_workspace_write.network_access=true") // a project's tests call its app
	}
	return args
}

// overrides are the arguments for settings of the form key=value.
func overrides(settings ...string) (args []string) {
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	return args
}

func tools(step scripted.Step, request string) []scripted.Call {
	switch {
	case step.Skill != "":
		step.Shell = readSkill(step.Skill, request)
	case step.Delete != "":
		return patch("Delete File: " + step.Delete + "\n")
	case step.Write != nil:
		var added strings.Builder
		for line := range strings.Lines(step.Write.Text) {
			added.WriteString("+" + strings.TrimSuffix(line, "\n") + "\n")
		}
		return patch("Add File: " + step.Write.Path + "\n" + added.String()) // this replaces a file that exists
	}
	return scripted.Use("exec_command", "cmd", step.Shell)
}

// readSkill is a command that reads the file that the program lists for the skill, as there is no tool for skills.
func readSkill(name, request string) string {
	listing := regexp.MustCompile(`\(file: (.*/` + regexp.QuoteMeta(name) + `/SKILL\.md)\)`).FindStringSubmatch(request)
	if listing == nil {
		return "echo " + shellword.Bash("codex lists no skill "+name) + "; false"
	}
	// A path is listed from a root with a short name, as in "r0/name/SKILL.md".
	alias, rest, _ := strings.Cut(listing[1], "/")
	if root := regexp.MustCompile("`" + regexp.QuoteMeta(alias) + "` = `(.+)`").FindStringSubmatch(request); root != nil {
		return "cat " + shellword.Bash(filepath.Join(root[1], rest))
	}
	return "cat " + shellword.Bash(listing[1])
}

func patch(hunk string) []scripted.Call {
	return []scripted.Call{{Tool: "apply_patch", Input: "*** Begin Patch\n*** " + hunk + "*** End Patch\n", Freeform: true}}
}
