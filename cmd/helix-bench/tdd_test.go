//go:build unix

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/creack/pty"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/internal/tdd/tddtest"
)

// boardUser starts real processes in a project, with an empty home.
type boardUser struct {
	*tddtest.Project
	t   *testing.T
	env []string
}

func newBoardUser(t *testing.T) boardUser {
	t.Helper()
	t.Parallel()
	return boardUser{tddtest.New(t), t, []string{"PATH=" + ownPath(os.Getenv("PATH")), "HOME=" + t.TempDir(), "USER=ada", "GORACE=atexit_sleep_ms=0"}}
}

func (u boardUser) with(variables ...string) boardUser {
	u.env = slices.Concat(u.env, variables)
	return u
}

func (u boardUser) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(u.t.Context(), program, args...)
	cmd.Dir, cmd.Env = u.Dir, u.env
	return cmd
}

func (u boardUser) run(program string, args ...string) string {
	u.t.Helper()
	out, err := u.command(program, args...).CombinedOutput()
	if err != nil {
		u.t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return string(out)
}

// serve starts the server, and returns what it announces.
func (u boardUser) serve() (announced serveDocument) {
	u.t.Helper()
	cmd := u.command("helix-bench", "serve", "--addr", ":0", "--json")
	out, err := cmd.StdoutPipe()
	u.Must(err)
	u.Must(cmd.Start())
	u.t.Cleanup(func() { _ = cmd.Wait() })
	u.Must(json.NewDecoder(out).Decode(&announced))
	return announced
}

func (u boardUser) isIn(id, place string) {
	u.t.Helper()
	if s := u.Story(id); s.Place() != place {
		u.t.Fatalf("the story is in %s, want %s", s.Place(), place)
	}
}

func (u boardUser) sees(text string, wants ...string) {
	u.t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			u.t.Fatalf("no %q in:\n%s", want, text)
		}
	}
}

// answer runs a command on a terminal. Once it has asked its question, it calls meanwhile and types.
func (u boardUser) answer(typed string, meanwhile func(), args ...string) (shown string, code int) {
	u.t.Helper()
	cmd := u.command("helix-bench", args...)
	terminal, err := pty.Start(cmd)
	u.Must(err)
	defer terminal.Close()
	screen := bufio.NewReader(terminal)
	for !strings.HasSuffix(shown, "/N]") {
		more, err := screen.ReadString(']')
		if shown += more; err != nil {
			u.t.Fatalf("it asked nothing:\n%s", shown)
		}
	}
	meanwhile()
	_, err = terminal.WriteString(typed)
	u.Must(err)
	rest, _ := io.ReadAll(screen) // a terminal ends with an error
	_ = cmd.Wait()
	return shown + string(rest), cmd.ProcessState.ExitCode()
}

func TestReviewingOnATerminal(t *testing.T) {
	u, nothing := newBoardUser(t), func() {}
	id := u.StoryAt(story.TestsProposed)
	for typed, want := range map[string]int{"\n": 1, "no\n": 1, "\x04": 1, "\x03": 130} {
		shown, code := u.with(tdd.KeyVariable+"=k").answer(typed, nothing, "story", "approve", id)
		if u.sees(shown, "Hello, Ada", "! Criteria that the plan does not mention"); code != want {
			t.Errorf("%q gave the exit code %d, want %d", typed, code, want)
		}
	}
	shown, _ := u.answer("y\n", func() {
		_, err := u.Agent.Propose(t.Context(), id, "Another plan", nil)
		u.Must(err)
	}, "story", "approve", id)
	u.sees(shown, "changed since you saw it")
	u.isIn(id, "tests_proposed")

	u.answer("y\n", nothing, "story", "approve", id)
	u.sees(u.Story(id).Approval.Who, "ada (terminal)")
	u.Advance(id, story.Review)
	shown, _ = u.answer("y\n", nothing, "story", "key")
	_, err := u.Board.WithKey(t.Context(), regexp.MustCompile(`hb_\w+`).FindString(shown), "")
	u.Must(err)
	u.answer("yes\n", nothing, "story", "move", id, "done")
	u.isIn(id, "Done")
}

func TestOverrulingOnATerminalTakesAWord(t *testing.T) {
	u := newBoardUser(t)
	id := u.StoryAt(story.TDDStart)
	u.Write(tddtest.TestPath, "test ! -e greet.sh\n")
	_, err := u.Agent.Propose(t.Context(), id, tddtest.Plan, nil)
	u.Must(err)
	for _, step := range []struct{ command, doubt, from, to string }{
		{"approve", "the tests never failed", "tests_proposed", "tests_approved"}, {"done", "the tests do not pass", "review", "Done"},
	} {
		u.Advance(id, story.Stage(step.from))
		shown, _ := u.answer("y\n", func() {}, "story", step.command, id)
		u.sees(shown, step.doubt, "Nothing was changed")
		u.isIn(id, step.from)
		u.answer("anyway\n", func() {}, "story", step.command, id)
		u.isIn(id, step.to)
		u.sees(u.run("helix-bench", "story", "show", id), "(terminal): although "+step.doubt)
	}
}

func TestTheServerAnswersBadLinesAndCarriesOn(t *testing.T) {
	u := newBoardUser(t)
	ping := func(id string) string { return `{"jsonrpc":"2.0","id":` + id + `,"method":"ping"}` }
	cmd := u.command("helix-bench", "mcp")
	cmd.Stdin = strings.NewReader(strings.Join([]string{
		"\ufeff" + `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{}}}` + "\r",
		"", "not json", `{"jsonrpc":`, ping("5") + ping("6"), "\xff\x00", strings.Repeat("[", 17<<20),
		"7", "null", "[]", "{}", `{"jsonrpc":"1.0","id":8,"method":"ping"}`, ping("9"),
	}, "\n"))
	out, err := cmd.Output()
	u.Must(err)
	text := string(out)
	u.sees(text, `"id":1,"result"`, `"id":9,"result"`)
	if strings.Count(text, `"id":null,"error":{"code":-32700`) != 5 || strings.Count(text, `"id":null,"error":{"code":-32600`) != 5 {
		t.Errorf("it answered\n%s", text)
	}
}

func TestTheKeyIsMadeOnceAndNotStored(t *testing.T) {
	u := newBoardUser(t)
	first, second := u.serve(), u.serve()
	if first.Key == "" || second.Key != "" || !strings.HasPrefix(first.URL, "http://127.0.0.1:") {
		t.Fatalf("the first start announced %+v, and the second %+v", first, second)
	}
	stored, err := os.ReadFile(u.Path(".git/helix-bench/board.db"))
	if u.Must(err); bytes.Contains(stored, []byte(first.Key)) {
		t.Error("the board holds the key")
	}
	if !u.approveAt(second.URL, string(first.Key), u.StoryAt(story.TestsProposed)) {
		t.Error("the second server refused the key")
	}
}

func (u boardUser) approveAt(url, key, id string) bool {
	request, _ := http.NewRequestWithContext(u.t.Context(), http.MethodPost, url+"/api/stories/"+id+"/approve-tests", nil)
	request.Header.Set("x-api-key", key)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		u.t.Error(err)
		return false
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusConflict {
		u.t.Errorf("approving gave %s", response.Status)
	}
	return response.StatusCode == http.StatusOK
}

func TestOfRacingApprovalsOneWins(t *testing.T) {
	u := newBoardUser(t).with(tdd.KeyVariable + "=k")
	servers := []string{u.serve().URL, u.serve().URL}
	for range 3 {
		id := u.StoryAt(story.TestsProposed)
		var wins atomic.Int32
		var racers sync.WaitGroup
		for i := range 6 {
			racers.Go(func() {
				if i < 4 && u.approveAt(servers[i%2], "k", id) || i >= 4 && u.command("helix-bench", "story", "approve", id).Run() == nil {
					wins.Add(1)
				}
			})
		}
		racers.Wait()
		if log := u.Story(id).Log; wins.Load() != 1 || len(log) != 4 {
			t.Errorf("%d approvals won, and the log is %v", wins.Load(), log)
		}
	}
}

func TestTheAgentsTools(t *testing.T) {
	u := newBoardUser(t)
	id := u.Add(`-"Greet" / 🎉`)
	client := mcp.NewClient(&mcp.Implementation{Name: "probe", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: u.command("helix-bench", "mcp")}, nil)
	u.Must(err)
	call := func(tool, more string, refused bool, wants ...string) {
		t.Helper()
		arguments := `{"storyId":"` + id + `"` + more + `}`
		if strings.HasPrefix(more, "{") {
			arguments = more
		}
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
		u.Must(err)
		text := result.Content[0].(*mcp.TextContent).Text
		if u.sees(text, wants...); result.IsError != refused {
			t.Fatalf("%s: isError is %v for %s", tool, result.IsError, text)
		}
	}
	var names []string
	for tool, err := range session.Tools(t.Context(), nil) {
		u.Must(err)
		names = append(names, tool.Name)
	}
	if got := strings.Join(names, " "); got != "get_story list_stories prepare_implementation propose_test_plan start_story submit_for_review wait_for_decision" {
		t.Errorf("the tools are %s", got)
	}

	call("list_stories", "{}", false, id, `"title":"-\"Greet\" / 🎉"`)
	call("get_story", `{"storyId":"none"}`, true, "unknown story", "list_stories")
	call("prepare_implementation", "", false, `"epic":"Manners"`, `"acceptance_criteria":"- The greeting`, `"workflow_stage":null`)
	call("propose_test_plan", `,"testPlan":"Plan"`, true, "Call start_story")
	call("submit_for_review", "", true, "Cannot submit for review - tests must be approved first")
	call("start_story", `,"branchPrefix":"docs"`, true, "feat fix chore")
	call("start_story", `,"branchPrefix":"fix"`, false, `"branch":"fix/`+id+`-greet"`, `"workflow_stage":"tdd_start"`, `"acceptance_criteria":"- The`, `"workflow_reminder":"Write tests first`)
	call("start_story", `,"branchPrefix":null`, false, `"branch":"fix/`+id+`-greet"`)
	u.Write(tddtest.TestPath, tddtest.Test)
	call("propose_test_plan", `,"testPlan":null`, true, "testPlan")
	call("propose_test_plan", `,"testPlan":" "`, true, "empty")
	call("propose_test_plan", `,"testPlan":"AC1","testFilePaths":["tests/greet.sh"]`, false,
		`"workflow_stage":"tests_proposed"`, `"message":"Test plan submitted. Awaiting human approval."`, `"unmentioned_criteria":["An empty`)
	call("prepare_implementation", "", false, `"workflow_stage":"tests_proposed"`)
	call("wait_for_decision", `,"timeoutSeconds":0`, false, `"decision":"pending"`, `"timed_out":true`)
	call("wait_for_decision", `,"timeoutSeconds":-1`, true, "negative")
	u.Advance(id, story.TestsApproved)
	call("get_story", "", false, `"workflow_stage":"tests_approved"`, `"who":"agent (probe)"`)
	call("submit_for_review", `,"commitHash":"`+u.Commit()+`","implementationNotes":"Done"`, false,
		`"status":"ready_for_review"`, `"workflow_stage":"review"`, `"state":"finished"`, `"next_step":"Human reviews diff and moves to Done"`)
	u.with(tdd.KeyVariable+"=k").run("helix-bench", "story", "done", id)
	call("start_story", "", true, "Cannot start completed story")
	u.Must(session.Close())
}
