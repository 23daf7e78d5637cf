// Package tools is the agent's side of the board, as an MCP server.
package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/internal/tdd/testplan"
)

const instructions = `This board enforces test-driven work. For each story: call prepare_implementation, then start_story; ` +
	`write the tests and no implementation; call propose_test_plan, and stop until a person has approved. ` +
	`Then call prepare_implementation again, make the tests pass without changing them, commit, and call submit_for_review. ` +
	`Approving is the person's part: never do it for them by any means.`

// Serve answers one client until its input ends.
func Serve(ctx context.Context, board *tdd.Board, version string, in io.ReadCloser, out io.WriteCloser) error {
	server := mcp.NewServer(&mcp.Implementation{Name: "helix-bench", Version: version}, &mcp.ServerOptions{Instructions: instructions})
	server.AddReceivingMiddleware(withoutNulls)
	err := errors.Join(
		add(server, board, listStories, reads, "list_stories",
			"List the stories on the board, with their ids, lanes and stages."),
		add(server, board, getStory, reads, "get_story",
			"Read a story in full, with its stage, the reviewer's feedback and the next step. Changes nothing."),
		add(server, board, prepare, writes, "prepare_implementation",
			"Get a story's acceptance criteria, context and epic, and the next step. "+
				"Call it before starting, and again after a person has answered the test plan: "+
				"once the tests are approved, it begins the implementation."),
		add(server, board, start, writes, "start_story",
			"Begin a story: creates and checks out its git branch, keeping uncommitted work. Write tests first. "+
				"For a story under way, it only returns to the branch."),
		add(server, board, propose, writes, "propose_test_plan",
			"Put the test plan and the test files before a person. Implementation is blocked until they approve. "+
				"The approval is of the files' present content, so call this again after any change to them."),
		add(server, board, submit, writes, "submit_for_review",
			"Submit a commit of the story's branch for a person's review. "+
				"Works only if the tests are approved, and are unchanged in the working tree and in the commit."),
	)
	if err != nil {
		return err
	}
	return server.Run(ctx, &drainingTransport{Transport: &mcp.IOTransport{Reader: in, Writer: out}})
}

const reads, writes = true, false

// caller is the part of the board that a tool may use. It cannot reach a tdd.Reviewer.
type caller struct {
	agent tdd.Agent
	list  func(context.Context, string) (tdd.Listing, error)
	card  func(context.Context, string) (tdd.Card, error)
}

func add[In, Out any](server *mcp.Server, board *tdd.Board, handle func(context.Context, caller, In) (Out, error),
	readOnly bool, name, description string) error {
	schema, err := jsonschema.For[In](nil)
	if err != nil {
		return err
	}
	if prefix, ok := schema.Properties["branchPrefix"]; ok {
		for _, each := range story.Prefixes() {
			prefix.Enum = append(prefix.Enum, each)
		}
	}
	tool := &mcp.Tool{
		Name: name, Description: description, InputSchema: schema,
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: readOnly, DestructiveHint: new(false), OpenWorldHint: new(false)},
	}
	// Results have no schema, since an inferred one would not allow their nulls.
	mcp.AddTool(server, tool, func(ctx context.Context, request *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
		if !utf8.Valid(request.Params.Arguments) {
			return nil, nil, errors.New("the arguments are not UTF-8; send them as UTF-8")
		}
		client := cmp.Or(request.ClientInfo(), &mcp.Implementation{})
		out, err := handle(ctx, caller{board.Agent(printable.Clip(client.Name, 60)), board.List, board.Card}, in)
		if story.FaultOf(err) == story.Unknown {
			err = fmt.Errorf("%w (call list_stories for the ids)", err)
		}
		return nil, out, err
	})
	return nil
}

// withoutNulls drops null arguments, since some models send null for one that they leave out.
func withoutNulls(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		var arguments map[string]json.RawMessage
		call, ok := request.(*mcp.CallToolRequest)
		if ok && json.Unmarshal(call.Params.Arguments, &arguments) == nil && arguments != nil {
			maps.DeleteFunc(arguments, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
			call.Params.Arguments, _ = json.Marshal(arguments) // it has just been read as JSON
		}
		return next(ctx, method, request)
	}
}

type storyInput struct {
	StoryID string `json:"storyId" jsonschema:"the story's id, as list_stories gives it"`
}

type listInput struct {
	Lane string `json:"lane,omitempty" jsonschema:"Icebox, Backlog, Current or Done; all by default"`
}

type summary struct {
	ID    string      `json:"id"`
	Title string      `json:"title"`
	Epic  string      `json:"epic"`
	Lane  story.Lane  `json:"lane"`
	Stage story.Stage `json:"workflow_stage"`
	State string      `json:"state"`
}

func summarise(s story.Story) summary {
	return summary{ID: s.ID, Title: s.Title, Epic: s.Epic, Lane: s.Lane, Stage: s.Stage, State: s.State}
}

type listOutput struct {
	Stories story.List[summary] `json:"stories"`
}

func listStories(ctx context.Context, c caller, in listInput) (out listOutput, err error) {
	listing, err := c.list(ctx, in.Lane)
	for _, s := range listing.Stories {
		out.Stories = append(out.Stories, summarise(s))
	}
	return out, err
}

// brief is what an agent needs to work on a story.
type brief struct {
	summary
	Context  string             `json:"context"`
	Criteria string             `json:"acceptance_criteria"`
	Branch   story.Optional     `json:"branch_name"`
	Plan     story.Optional     `json:"test_plan"`
	Tests    story.List[string] `json:"test_file_paths"`
	Commits  story.List[string] `json:"commit_hashes"`
	Feedback story.Optional     `json:"feedback"`
	NextStep string             `json:"next_step"`
}

func briefOf(s story.Story) brief {
	return brief{
		summary: summarise(s), Context: s.Context, Criteria: s.Criteria, Branch: s.Branch, Plan: s.Plan,
		Tests: s.TestPaths, Commits: s.Commits, Feedback: s.Feedback, NextStep: s.NextStep(),
	}
}

type storyOutput struct {
	brief
	Drift story.List[string]      `json:"changed_tests"`
	Log   story.List[story.Event] `json:"log"`
}

func getStory(ctx context.Context, c caller, in storyInput) (storyOutput, error) {
	card, err := c.card(ctx, in.StoryID)
	return storyOutput{brief: briefOf(card.Story), Drift: card.Drift, Log: card.Log}, err
}

func prepare(ctx context.Context, c caller, in storyInput) (brief, error) {
	s, err := c.agent.Prepare(ctx, in.StoryID)
	return briefOf(s), err
}

type startInput struct {
	storyInput
	BranchPrefix string `json:"branchPrefix,omitempty" jsonschema:"the kind of work; feat by default"`
}

type startOutput struct {
	Branch   string      `json:"branch"`
	Stage    story.Stage `json:"workflow_stage"`
	Criteria string      `json:"acceptance_criteria"`
	Reminder string      `json:"workflow_reminder"`
	// Worktree is the folder to work in, which is not the agent's own if the branch is checked out elsewhere.
	Worktree string `json:"worktree"`
}

func start(ctx context.Context, c caller, in startInput) (startOutput, error) {
	s, dir, err := c.agent.Start(ctx, in.StoryID, in.BranchPrefix)
	return startOutput{Branch: string(s.Branch), Stage: s.Stage, Criteria: s.Criteria, Reminder: s.NextStep(), Worktree: dir}, err
}

type proposeInput struct {
	storyInput
	TestPlan      string   `json:"testPlan" jsonschema:"markdown that names each test, and the acceptance criterion that it covers"`
	TestFilePaths []string `json:"testFilePaths,omitempty" jsonschema:"paths from the repository's root; by default the changed tests"`
}

type proposeOutput struct {
	Stage       story.Stage        `json:"workflow_stage"`
	Message     string             `json:"message"`
	Tests       story.List[string] `json:"test_file_paths"`
	Unmentioned story.List[string] `json:"unmentioned_criteria"`
	Early       story.List[string] `json:"source_changed_before_approval"`
	NextStep    string             `json:"next_step"`
}

func propose(ctx context.Context, c caller, in proposeInput) (proposeOutput, error) {
	s, err := c.agent.Propose(ctx, in.StoryID, in.TestPlan, in.TestFilePaths)
	return proposeOutput{
		Stage: s.Stage, Message: "Test plan submitted. Awaiting human approval.", Tests: s.TestPaths,
		Unmentioned: testplan.Unmentioned(s.Criteria, string(s.Plan)), Early: s.EarlySource, NextStep: s.NextStep(),
	}, err
}

type submitInput struct {
	storyInput
	CommitHash          string `json:"commitHash,omitempty" jsonschema:"a commit of the story's branch; HEAD by default"`
	ImplementationNotes string `json:"implementationNotes,omitempty" jsonschema:"what the reviewer should know"`
}

type submitOutput struct {
	Status   string      `json:"status"`
	Stage    story.Stage `json:"workflow_stage"`
	State    string      `json:"state"`
	NextStep string      `json:"next_step"`
	Commit   string      `json:"commit"`
}

func submit(ctx context.Context, c caller, in submitInput) (submitOutput, error) {
	s, err := c.agent.Submit(ctx, in.StoryID, in.CommitHash, in.ImplementationNotes)
	return submitOutput{
		Status: "ready_for_review", Stage: s.Stage, State: s.State,
		NextStep: "Human reviews diff and moves to Done", Commit: s.Submitted(),
	}, err
}
