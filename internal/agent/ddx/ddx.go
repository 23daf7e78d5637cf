// Package ddx drives DDx, through `ddx run`. It is written from DDx's source,
// and has been tested against a stand-in only.
package ddx

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/helix-bench/helix-bench/internal/agent/claude"
	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/codex"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Adapter is the cli.Adapter for DDx.
type Adapter struct{}

// About describes the program. It starts other agent CLIs, and so needs their variables.
func (Adapter) About() cli.About {
	variables := []string{"OPENAI_API_KEY", "OPENROUTER_API_KEY", "CODEX_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"}
	variables = append(variables, claude.Adapter{}.About().Variables...)
	return cli.About{
		Name: "ddx", Program: "ddx", Version: []string{"version"},
		Install:   "install it from https://github.com/DocumentDrivenDX/ddx",
		LogIn:     "log in to the agent CLI that DDx routes to",
		Variables: append(variables, codex.Adapter{}.About().Variables...),
		Folders:   []string{".agents", ".claude"}, ReportsCost: true,
	}
}

// Settle does without `ddx init`, which would commit an AGENTS.md and a
// .gitignore as if the agent had written them. A .ddx folder is all it takes
// for beads to be kept in the workspace, and not in the user's data folder.
func (a Adapter) Settle(setup cli.Setup) (cli.Lodging, error) {
	lodging := cli.Lodging{
		Env: []string{"DDX_DISABLE_UPDATE_CHECK=1"},
		Writable: []string{
			cli.UserPath("", ".ddx"), cli.UserPath("CODEX_HOME", ".codex"),
			cli.UserPath("CLAUDE_CONFIG_DIR", ".claude"), cli.UserPath("", ".claude.json"),
			filepath.Join(cli.UserPath("XDG_DATA_HOME", ".local", "share"), "ddx"),
			filepath.Join(cli.UserPath("XDG_STATE_HOME", ".local", "state"), "fizeau"),
		},
	}
	if setup.Role != "" {
		return lodging, nil // the project is the user's, and keeps its state where it does
	}
	if err := os.MkdirAll(filepath.Join(setup.Dir, ".ddx"), 0o755); err != nil || setup.Skill == nil {
		return lodging, err
	}
	var changes []tree.Change
	for _, file := range a.About().Installation(setup.Skill).Files() {
		changes = append(changes, tree.Change{Path: file.Path, Op: tree.Modified, After: file}) // over any earlier copy
	}
	return lodging, tree.Apply(setup.Dir, changes)
}

// Args runs one prompt. A bead would not do: `ddx try` gives neither a reply nor a count of tokens.
func (Adapter) Args(setup cli.Setup, _ string) []string {
	args := []string{"run", "--json", "--project", setup.Dir, "--permissions", "unrestricted"}
	if setup.Settings.Model != "" {
		args = append(args, "--model", setup.Settings.Model)
	}
	return append(args, setup.Settings.Args...)
}

// Login cannot tell, since the login is that of whichever agent DDx picks.
func (Adapter) Login(context.Context, cli.Setup, cli.Ask) (string, error) { return "", nil }

// result is what `ddx run --json` prints.
type result struct {
	ExitCode   *int    `json:"exit_code"`
	Model      string  `json:"model"`
	Output     string  `json:"output"`
	Error      string  `json:"error"`
	Stderr     string  `json:"stderr"`
	Input      int64   `json:"input_tokens"`
	Cached     int64   `json:"cached_tokens"`
	Written    int64   `json:"output_tokens"`
	Cost       float64 `json:"cost_usd"`
	CostSource string  `json:"cost_source"`
}

type listener struct {
	log    *cli.Log
	object bytes.Buffer
}

// Listen reads the one indented object that ends a run. There is no stream of events.
func (Adapter) Listen(log *cli.Log) cli.Listener { return &listener{log: log} }

func (l *listener) Stdout(line []byte) *outcome.Failure {
	if l.object.Len() > 0 || bytes.HasPrefix(line, []byte("{")) {
		l.object.Write(line)
	} else {
		l.log.Note(string(line))
	}
	return nil
}

func (l *listener) Finish(stderr string) (bool, *outcome.Failure) {
	var r result
	if json.NewDecoder(&l.object).Decode(&r) != nil || r.ExitCode == nil {
		return false, refusal(stderr)
	}
	l.log.Model, l.log.Usage = r.Model, r.usage()
	if *r.ExitCode != 0 || r.Error != "" {
		words := fmt.Sprintf("its agent exited with status %d: %s", *r.ExitCode, cmp.Or(r.Error, r.Stderr))
		return false, cmp.Or(refusal(r.Error+" "+r.Stderr), cli.Fail(outcome.Crash, words))
	}
	l.log.Say(r.Output)
	l.log.Reply = r.Output
	return true, nil
}

// refusal returns a failure only for words that tell of a refused request.
func refusal(words string) *outcome.Failure {
	if failure := cli.Refusal(0, words); failure.Cause != outcome.Provider || cli.StatusIn(words) != 0 {
		return failure
	}
	return nil
}

func (r result) usage() *outcome.Usage {
	usage := &outcome.Usage{Input: r.Input, CacheRead: r.Cached, Output: r.Written}
	if r.Cost > 0 || r.CostSource == "reported" || r.CostSource == "configured" {
		usage.CostUSD = &r.Cost
	}
	if usage.Tokens() == 0 && usage.CostUSD == nil {
		return nil
	}
	return usage
}
