//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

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
	// args and env run it against the model at $URL.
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
				`-c model_provider="script" -c model_providers.script={name="script",base_url="$URL/v1",wire_api="responses"} -`,
			"",
		},
		{
			copilot.Adapter{}, "helix-bench-",
			"--allow-all-tools --no-ask-user --no-auto-update --disable-builtin-mcps --disable-client-telemetry",
			"COPILOT_OFFLINE=true COPILOT_MODEL=scripted COPILOT_PROVIDER_BASE_URL=$URL/v1 COPILOT_PROVIDER_API_KEY=dummy",
		},
	}
}

// turn plays a script, and returns all that the model was told.
func (c boardClient) turn(u boardUser, program string, script ...scripted.Step) string {
	u.t.Helper()
	about := c.About()
	model, err := scripted.Serve(scripted.Play{Script: script, Dir: u.Dir, Wire: about.Wire, Tools: about.Tools})
	u.Must(err)
	defer model.Close()
	words := func(text string) []string { return strings.Fields(strings.ReplaceAll(text, "$URL", model.URL)) }
	cmd := u.with(words(c.env)...).command(program, words(c.args)...)
	cmd.Stdin = strings.NewReader("Work on the story.")
	if out, err := cmd.CombinedOutput(); err != nil {
		u.t.Fatalf("%v\n%s", err, out)
	}
	requests := model.Requests()
	return requests[len(requests)-1].Text
}

// TestRealClientsFromStoryToDone registers the server by the very command that the manual gives.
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
			id, server := u.Add(tddtest.Title), u.serve()
			call := func(tool string, more ...string) scripted.Step {
				step := scripted.Step{Call: &scripted.Tool{Name: client.prefix + tool}}
				input := map[string]string{"storyId": id}
				for i := 0; i < len(more); i += 2 {
					input[more[i]] = more[i+1]
				}
				u.Must(step.Call.Input.Encode(input))
				return step
			}
			post := func(route string) string {
				return u.run(curl, "-X", "POST", fmt.Sprintf("%s/api/stories/%s/%s", server.URL, id, route),
					"-H", "x-api-key: "+string(server.Key), "-H", "x-board-slug: main", "-H", "Content-Type: application/json")
			}

			told := client.turn(u, program, call("prepare_implementation"), call("start_story"),
				scripted.Step{Write: &scripted.File{Path: tddtest.TestPath, Text: tddtest.Test}},
				call("propose_test_plan", "testPlan", tddtest.Plan), call("submit_for_review"))
			u.sees(told, "feat/"+id+"-greet-by-name", "Awaiting human approval", story.NotApproved)
			u.isIn(id, "tests_proposed")
			u.sees(post("approve-tests"), `"workflow_stage":"tests_approved"`)

			told = client.turn(u, program, call("prepare_implementation"),
				scripted.Step{Write: &scripted.File{Path: tddtest.CodePath, Text: tddtest.Code}},
				scripted.Step{Shell: "sh tests/greet.sh && git add -A && git commit -m Greet"}, call("submit_for_review"))
			u.sees(told, "ready_for_review")
			u.sees(post("done"), `"lane":"Done"`, `"to":"implementing"`, u.Git("rev-parse", "HEAD"))
		})
	}
}
