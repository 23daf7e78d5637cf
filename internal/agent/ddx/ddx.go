// Package ddx drives DDx, through `ddx run`. It is written from DDx's source,
// and has been tested against a stand-in only.
package ddx

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/claude"
	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/codex"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/proc"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Adapter is the cli.Adapter for DDx.
type Adapter struct{}

// About describes the program. It starts other agent CLIs, and so needs their variables.
func (Adapter) About() cli.About {
	variables := []string{
		"FIZEAU_*", "OPENAI_API_KEY", "OPENROUTER_API_KEY", "CODEX_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME",
	}
	variables = append(variables, claude.Adapter{}.About().Variables...)
	return cli.About{
		Program: "ddx", TakesOnlyPrompt: true, VersionArgs: []string{"version"},
		Install: "install v0.6.2-alpha31 or later from https://github.com/DocumentDrivenDX/ddx, " +
			"and name it to install.sh by DDX_VERSION, as the latest stable release may lack `ddx run`",
		LogIn:     "log in to the agent CLI that DDx routes to",
		Variables: append(variables, codex.Adapter{}.About().Variables...),
		Folders:   []string{".agents", ".claude"}, ReportsCost: true,
	}
}

// Prepare avoids `ddx init`, which would commit an AGENTS.md and a
// .gitignore as if the agent had written them. A .ddx folder is all it takes
// for beads to be kept in the workspace, and not in the user's data folder.
func (a Adapter) Prepare(setup cli.Setup) (cli.Needs, error) {
	needs := cli.Needs{
		Env: []string{"DDX_DISABLE_UPDATE_CHECK=1"}, Provider: "whichever provider DDx routes to",
		Writable: []string{
			cli.UserPath("", ".ddx"), cli.UserPath("CODEX_HOME", ".codex"),
			cli.UserPath("CLAUDE_CONFIG_DIR", ".claude"), cli.UserPath("", ".claude.json"),
			filepath.Join(cli.UserPath("XDG_DATA_HOME", ".local", "share"), "ddx"),
			filepath.Join(cli.UserPath("XDG_STATE_HOME", ".local", "state"), "fizeau"),
		},
	}
	addLogins(setup, &needs)
	if setup.Role != "" {
		return needs, nil // the project is the user's, and keeps its own state
	}
	if err := os.MkdirAll(filepath.Join(setup.Dir, ".ddx"), 0o755); err != nil || setup.Skill == nil {
		return needs, err
	}
	var changes []tree.Change
	for _, file := range a.About().Installation(setup.Skill).Files() {
		changes = append(changes, tree.Change{Path: file.Path, Op: tree.Modified, After: file}) // over any earlier copy
	}
	return needs, tree.Apply(setup.Dir, changes)
}

// addLogins names the files in which the agents that DDx starts keep their secrets, for the redactor and for a container.
func addLogins(setup cli.Setup, needs *cli.Needs) {
	claudeDir, codexDir := cli.UserPath("CLAUDE_CONFIG_DIR", ".claude"), cli.UserPath("CODEX_HOME", ".codex")
	needs.Login = []child.Mount{
		{Path: filepath.Join(claudeDir, ".credentials.json"), At: filepath.Join(setup.Home, ".claude", ".credentials.json")},
		{Path: filepath.Join(codexDir, "auth.json"), At: filepath.Join(setup.Home, ".codex", "auth.json")},
	}
	if setup.Contained {
		needs.Env = append(needs.Env, "CLAUDE_CONFIG_DIR="+filepath.Join(setup.Home, ".claude"))
		needs.Env = append(needs.Env, "CODEX_HOME="+filepath.Join(setup.Home, ".codex"))
	}
	// A file that cannot be read here is of no use to its program either.
	var claudeSettings, codexConfig cli.Config
	text, _ := cli.ReadUserFile(filepath.Join(claudeDir, "settings.json"))
	cli.Decode([]byte(text), &claudeSettings)
	text, _ = cli.ReadUserFile(filepath.Join(codexDir, "config.toml"))
	_ = toml.Unmarshal([]byte(text), &codexConfig)
	needs.Secrets = slices.Concat(cli.Entries(claudeSettings["env"]), cli.Entries(codexConfig["model_providers"]))
}

// Args runs one prompt. It uses no bead, since `ddx try` gives neither a reply nor a count of tokens.
func (Adapter) Args(setup cli.Setup, _ string) []string {
	args := []string{"run", "--json", "--project", setup.Dir, "--permissions", "unrestricted"}
	if setup.Settings.Model != "" {
		args = append(args, "--model", setup.Settings.Model)
	}
	return append(args, setup.Settings.Args...)
}

// CheckArgs asks for help, which the program gives only for a command and flags that it knows.
func (a Adapter) CheckArgs(setup cli.Setup) []string {
	return slices.Insert(a.Args(setup, ""), 1, "--help")
}

// Login cannot tell, since the login is that of whichever agent DDx picks.
func (Adapter) Login(cli.Setup, cli.Exec) (string, error) { return "", nil }

// result is what `ddx run --json` prints.
type result struct {
	Model, Output, Error, Stderr string

	ExitCode   *int    `json:"exit_code"`
	Total      int64   `json:"tokens"`
	Input      int64   `json:"input_tokens"`
	Cached     int64   `json:"cached_tokens"`
	Written    int64   `json:"output_tokens"`
	Cost       float64 `json:"cost_usd"`
	CostSource string  `json:"cost_source"`
}

// Parser reads the one indented object that ends a run. There is no stream of events.
func (Adapter) Parser(_ cli.Setup, log *cli.Log) cli.Parser {
	object := proc.Buffer{Limit: child.LineLimit}
	stdout := func(line []byte) *outcome.Failure {
		if object.String() == "" && !bytes.HasPrefix(line, []byte("{")) {
			log.Note(string(line))
		} else if _, err := object.Write(line); err != nil {
			return child.OverLimit("the result", object.Limit)
		}
		return nil
	}
	return cli.Parser{Stdout: stdout, Finish: func(stderr string) { finish(log, object.String(), stderr) }}
}

func finish(log *cli.Log, object, stderr string) {
	var r result
	if json.NewDecoder(strings.NewReader(object)).Decode(&r) != nil || r.ExitCode == nil {
		log.Failure = cli.FailureIn(stderr)
		return
	}
	log.Model = r.Model
	usage := outcome.Usage{Input: r.Input, CacheRead: r.Cached, Output: r.Written}
	usage.CacheWrite = max(0, r.Total-usage.Tokens()) // it has no field for these
	if r.Cost > 0 || r.CostSource == "reported" || r.CostSource == "configured" {
		usage.CostUSD = &r.Cost
	}
	if usage.Tokens() != 0 || usage.CostUSD != nil {
		log.Usage = &usage
	}
	if *r.ExitCode == 0 && r.Error == "" {
		log.Finished = true
		log.Say(r.Output)
		return
	}
	crash := outcome.Fail(outcome.Crash, fmt.Sprintf("its agent exited with status %d: %s", *r.ExitCode, cmp.Or(r.Error, r.Stderr)))
	log.Failure = cmp.Or(cli.FailureIn(r.Error+" "+r.Stderr), crash)
}
