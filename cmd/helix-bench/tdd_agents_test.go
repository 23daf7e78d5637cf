//go:build unix

package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/claude"
	"github.com/helix-bench/helix-bench/internal/agent/cli"
	"github.com/helix-bench/helix-bench/internal/agent/codex"
	"github.com/helix-bench/helix-bench/internal/agent/copilot"
	"github.com/helix-bench/helix-bench/internal/agent/scripted"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/internal/tdd/tddtest"
	"github.com/helix-bench/helix-bench/internal/testenv"
)

// boardClient is a real agent CLI that has the board's server registered.
type boardClient struct {
	cli.Adapter
	// prefix is what it puts before the names of our tools.
	prefix string
	// args and env run it against the model at $URL, and have it trust the hooks of the project at $DIR.
	args, env string
}

func boardClients() []boardClient {
	return []boardClient{
		{
			claude.Adapter{}, "mcp__helix-bench__",
			"-p --model sonnet --permission-mode acceptEdits --allowedTools Bash,mcp__helix-bench",
			"ANTHROPIC_BASE_URL=$URL ANTHROPIC_API_KEY=dummy CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 CLAUDE_CODE_MAX_RETRIES=0",
		},
		{
			codex.Adapter{}, "mcp__helix_bench.",
			`exec -m gpt-5.5 -c sandbox_mode="danger-full-access" -c analytics.enabled=false -c check_for_update_on_startup=false --disable plugins --disable apps ` +
				`--dangerously-bypass-hook-trust -c projects={"$DIR"={trust_level="trusted"}} ` +
				`-c model_provider="script" -c model_providers.script={name="script",base_url="$URL/v1",wire_api="responses"} -`,
			"",
		},
		{
			copilot.Adapter{}, "helix-bench-",
			"--allow-all-tools --no-ask-user --no-auto-update --disable-builtin-mcps --disable-client-telemetry",
			"GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS=true COPILOT_OFFLINE=true COPILOT_MODEL=scripted COPILOT_PROVIDER_BASE_URL=$URL/v1 COPILOT_PROVIDER_API_KEY=dummy",
		},
	}
}

// turn plays a script, and returns all that the model was told. It calls meanwhile once the model has been told the cue.
func (c boardClient) turn(u boardUser, program, cue string, meanwhile func(), script ...scripted.Step) string {
	u.t.Helper()
	about := c.About()
	model, err := scripted.Serve(scripted.Play{Script: script, Dir: u.Dir, Wire: about.Wire, Tools: about.Tools})
	u.Must(err)
	defer model.Close()
	told := func() (text string) {
		for _, request := range model.Requests() {
			text += request.Text
		}
		return text
	}
	words := func(text string) (all []string) {
		for word := range strings.FieldsSeq(text) {
			all = append(all, strings.NewReplacer("$URL", model.URL, "$DIR", u.Dir).Replace(word))
		}
		return all
	}
	cmd := u.with(words(c.env)...).command(program, words(c.args)...)
	cmd.Stdin = strings.NewReader("Work on the story.")
	var out []byte
	ended := make(chan error, 1)
	go func() {
		var err error
		out, err = cmd.CombinedOutput()
		ended <- err
	}()
	for !strings.Contains(told(), cue) && len(ended) == 0 {
		time.Sleep(100 * time.Millisecond)
	}
	if len(ended) == 0 {
		meanwhile()
	}
	if err := <-ended; err != nil {
		u.t.Fatalf("%v\n%s", err, out)
	}
	return told()
}

// TestRealClientsFromStoryToDone sets each client up by the very commands that the manual gives.
func TestRealClientsFromStoryToDone(t *testing.T) {
	manual, err := os.ReadFile("../../docs/tdd.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, client := range boardClients() {
		name := client.About().Program
		t.Run(name, func(t *testing.T) {
			program, curl := testenv.Tool(t, name), testenv.Tool(t, "curl")
			u := newBoardUser(t)
			u = u.with(u.env[0] + string(filepath.ListSeparator) + os.Getenv("HELIX_BENCH_TOOLS"))
			u.run(program, strings.Fields(regexp.MustCompile(`(?m)^` + name + ` mcp add .*`).FindString(string(manual)))[1:]...)
			u.run("helix-bench", "story", "guard", "--install", name)
			u.Write("helix-bench.yaml", "tdd: {require: red-green}\n")
			u.Commit()
			id, server := u.Add(tddtest.Title), u.serve()
			call := func(tool string, more map[string]any) scripted.Step {
				step := scripted.Step{Call: &scripted.Tool{Name: client.prefix + tool}}
				input := map[string]any{"storyId": id}
				maps.Copy(input, more)
				u.Must(step.Call.Input.Encode(input))
				return step
			}
			post := func(route string) string {
				return u.run(curl, "-X", "POST", fmt.Sprintf("%s/api/stories/%s/%s", server.URL, id, route),
					"-H", "x-api-key: "+string(server.Key), "-H", "x-board-slug: main", "-H", "Content-Type: application/json")
			}
			approve := func() {
				u.isIn(id, "tests_proposed")
				u.sees(post("approve-tests"), `"workflow_stage":"tests_approved"`, `"source_changed_before_approval":[]`)
			}
			writeCode := scripted.Step{Write: &scripted.File{Path: tddtest.CodePath, Text: tddtest.Code}}

			told := client.turn(u, program, story.NotApproved, approve,
				call("start_story", nil), writeCode, scripted.Step{Shell: "echo true >early.sh"},
				scripted.Step{Write: &scripted.File{Path: tddtest.TestPath, Text: tddtest.Test}},
				call("propose_test_plan", map[string]any{"testPlan": tddtest.Plan}), call("submit_for_review", nil),
				call("wait_for_decision", map[string]any{"timeoutSeconds": 600}), call("prepare_implementation", nil),
				writeCode, scripted.Step{Shell: "sh tests/greet.sh && git add -A && git commit -m Greet"}, call("submit_for_review", nil))
			u.sees(told, "feat/"+id+"-greet-by-name", "Refused a change to greet.sh", "Refused a change to early.sh",
				"Awaiting human approval", `"decision":"approved"`, "ready_for_review")
			u.sees(post("done"), `"lane":"Done"`, `"to":"implementing"`, u.Git("rev-parse", "HEAD"))
			u.sees(u.run("helix-bench", "story", "show", id),
				"✓ Red\n    at proposal: tests/greet.sh failed on an assertion", "✓ Green\n    at submission: tests/greet.sh passed")
		})
	}
}
