// Package codex drives Codex CLI.
package codex

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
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
		Folders: []string{".agents"}, Sandbox: "codex-sandbox", Wire: scripted.Responses, Tools: tools,
	}
}

// Prepare makes a home that holds only the skill and a link to the user's
// login, since no option keeps the program from the user's own skills.
func (Adapter) Prepare(setup cli.Setup) (cli.Needs, error) {
	state := filepath.Join(setup.Home, ".codex")
	needs := cli.Needs{Env: []string{"HOME=" + setup.Home, "CODEX_HOME=" + state}}
	err := os.MkdirAll(state, 0o700)
	if err == nil && setup.Skill != nil {
		// The whole plugin is linked, so that paths from the skill to its catalog work on either side of the link.
		err = os.Symlink(setup.SkillDir, filepath.Join(setup.Home, ".agents"))
	}
	if err != nil || setup.Rehearsed() {
		return needs, err
	}
	login := filepath.Join(cli.UserPath("CODEX_HOME", ".codex"), "auth.json")
	if _, err := os.Stat(login); err != nil {
		return needs, nil
	}
	return needs, os.Symlink(login, filepath.Join(state, "auth.json"))
}

// Args starts or resumes a conversation. Every setting is given with -c, which both forms accept.
func (Adapter) Args(setup cli.Setup, conversation string) []string {
	args := []string{"exec"}
	if conversation != "" {
		args = append(args, "resume")
	}
	args = append(args, "--json", "--ignore-user-config", "--ignore-rules", "--skip-git-repo-check",
		"--disable", "plugins", "--disable", "apps", "--disable", "unbounded_connection_retries",
		"-c", "analytics.enabled=false", "-c", "check_for_update_on_startup=false")
	args = slices.Concat(args, sandbox(setup), setup.Settings.Args)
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

func sandbox(setup cli.Setup) []string {
	if !setup.Confine {
		return []string{"-c", `sandbox_mode="danger-full-access"`}
	}
	// Other cells are staged in /tmp. TMPDIR is this turn's own.
	args := []string{"-c", `sandbox_mode="workspace-write"`, "-c", "sandbox_workspace_write.exclude_slash_tmp=true"}
	if setup.Role != "" {
		args = append(args, "-c", "sandbox_workspace_write.network_access=true") // a project's tests call its app
	}
	return args
}

// Login asks the program, which does not count a key in the environment.
func (Adapter) Login(setup cli.Setup, run cli.Exec) (string, error) {
	args := strings.Join(setup.Settings.Args, " ")
	if strings.Contains(args, "model_provider") || strings.Contains(args, "--oss") {
		return "", nil // another provider has its own login
	}
	if name := cli.FirstSet("CODEX_API_KEY", "CODEX_ACCESS_TOKEN"); name != "" {
		return name + " is set", nil
	}
	if _, err := run("", "login", "status"); err != nil {
		return "", errors.New("codex has no login in its auth.json")
	}
	return "logged in by auth.json", nil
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
		return "echo " + scripted.Quote("codex lists no skill "+name) + "; false"
	}
	// A path is listed from a root with a short name, as in "r0/name/SKILL.md".
	alias, rest, _ := strings.Cut(listing[1], "/")
	if root := regexp.MustCompile("`" + regexp.QuoteMeta(alias) + "` = `(.+)`").FindStringSubmatch(request); root != nil {
		return "cat " + scripted.Quote(filepath.Join(root[1], rest))
	}
	return "cat " + scripted.Quote(listing[1])
}

func patch(hunk string) []scripted.Call {
	return []scripted.Call{{Tool: "apply_patch", Input: "*** Begin Patch\n*** " + hunk + "*** End Patch\n", Freeform: true}}
}

var reconnecting = regexp.MustCompile(`^Reconnecting\.\.\. \S+ \((.*)\)$`)

// event is a line of `codex exec --json`.
type event struct {
	Type, Message string
	Thread        string `json:"thread_id"`
	Item          item
	Error         struct{ Message string }
	// Usage covers the whole conversation, and Input includes what was cached.
	Usage *struct {
		Input      int64 `json:"input_tokens"`
		CacheRead  int64 `json:"cached_input_tokens"`
		CacheWrite int64 `json:"cache_write_input_tokens"`
		Output     int64 `json:"output_tokens"`
	}
}

type item struct {
	ID, Type, Status, Text, Message, Command, Tool string

	Output  string `json:"aggregated_output"`
	Changes []struct{ Path string }
}

// Parser reads the program's events, which never name the model. ReportsTools stays false:
// there is no event for a call that the sandbox refuses, or for a skill that the prompt names.
func (Adapter) Parser(setup cli.Setup, log *cli.Log) cli.Parser {
	log.Model = setup.Settings.Model
	var readOnly bool
	return cli.Parser{
		Stdout: cli.Events(log, func(e *event) *outcome.Failure { return e.record(log) }),
		// A refused patch shows nowhere else.
		Stderr: func(line []byte) *outcome.Failure {
			readOnly = readOnly || bytes.Contains(line, []byte("patch rejected: writing is blocked by read-only sandbox"))
			return nil
		},
		Finish: func(string) {
			if log.Finished && readOnly {
				log.Failure = outcome.Fail(outcome.Permission, "apply_patch was not allowed to write, since the sandbox is read-only")
			}
		},
	}
}

func (e *event) record(log *cli.Log) *outcome.Failure {
	switch e.Type {
	case "thread.started":
		log.Conversation = e.Thread
	case "item.started", "item.completed":
		e.Item.record(log, e.Type == "item.completed")
	case "error":
		log.Note(e.Message)
		failure := cli.RequestFailure(0, reconnecting.ReplaceAllString(e.Message, "$1"))
		// After a refused WebSocket the program tries HTTP, where the login may work.
		if failure.Cause == outcome.Auth && !strings.Contains(e.Message, "url: ws") {
			return log.Retry(failure)
		}
	case "turn.failed":
		log.Failure = cli.RequestFailure(0, cmp.Or(e.Error.Message, "the turn failed"))
		if strings.HasPrefix(e.Error.Message, "Missing environment variable") {
			log.Failure.Cause = outcome.Auth
		}
	case "turn.completed":
		log.Finished = true
		if u := e.Usage; u != nil {
			log.Usage = cli.InclusiveUsage(u.Input, u.CacheRead, u.CacheWrite, u.Output)
		}
	}
	return nil
}

func (it item) record(log *cli.Log, completed bool) {
	started := log.Started(it.ID)
	switch it.Type {
	case "error":
		log.Note(it.Message)
		return
	case "agent_message":
		if completed && it.Text != "" {
			log.Say(it.Text)
		}
	case "command_execution":
		if started == 0 {
			log.Call(outcome.Event{ID: it.ID, Tool: "shell", Action: outcome.Shell, Target: unwrap(it.Command)})
		}
	case "mcp_tool_call", "collab_tool_call", "web_search":
		if started == 0 {
			log.Call(outcome.Event{ID: it.ID, Tool: cmp.Or(it.Tool, it.Type), Action: outcome.Other})
		}
	case "file_change":
		var paths []string
		for _, change := range it.Changes {
			paths = append(paths, change.Path)
		}
		if started < len(paths) {
			log.Patch(it.ID, paths)
		}
	}
	log.Retries = 0
	if completed {
		log.Result(it.ID, it.Output, it.Status == "failed" || it.Status == "declined")
	}
	if it.Status == "declined" {
		log.Denied(it.ID)
	}
}

// unwrap returns the agent's command from the `bash -lc '…'` that runs it.
func unwrap(command string) string {
	if len(command) > cli.MaxTarget {
		return command
	}
	args, err := shell.Fields(command, func(string) string { return "" })
	if err == nil && len(args) == 3 && (args[1] == "-lc" || args[1] == "-c") {
		return args[2]
	}
	return command
}
