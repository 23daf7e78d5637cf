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
)

const instructions = `This board enforces test-driven work. For each story: call prepare_implementation, then start_story; ` +
	`write the tests and no implementation; call propose_test_plan, and then wait_for_decision until a person has approved. ` +
	`Then call prepare_implementation again, make the tests pass without changing them, commit, and call submit_for_review. ` +
	`Approving is the person's part: never do it for them by any means.`

// Serve answers one client until its input ends.
func Serve(ctx context.Context, board *tdd.Board, version string, in io.Reader, out io.WriteCloser) error {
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
		add(server, board, until(ctx, propose), writes, "propose_test_plan",
			"Put the test plan and the test files before a person. Implementation is blocked until they approve. "+
				"The board runs the tests, which should fail on an assertion. "+
				"The approval is of the files' present content, so call this again after any change to them."),
		add(server, board, until(ctx, submit), writes, "submit_for_review",
			"Submit a commit of the story's branch for a person's review. "+
				"Works only if the tests are approved, and are unchanged in the working tree and in the commit. "+
				"The board runs them on it."),
		add(server, board, wait, reads, "wait_for_decision",
			"Wait until a person has answered the test plan or the review. "+
				"The decision is approved, rejected (see feedback), done or moved. "+
				"If it is still pending at the timeout, call this again."),
	)
	if err != nil {
		return err
	}
	return server.Run(ctx, &transport{in: in, out: &lockedWriter{WriteCloser: out}})
}

const reads, writes = true, false

// caller is the part of the board that a tool may use. It cannot reach a tdd.Reviewer.
type caller struct {
	agent tdd.Agent
	list  func(context.Context, string) (tdd.Listing, error)
	card  func(context.Context, string) (tdd.Card, error)
}

type handler[In, Out any] = func(context.Context, caller, In) (Out, error)

// until lets a call run until the server ends, so that a client which tires of slow tests does not lose what it handed over.
func until[In, Out any](server context.Context, handle handler[In, Out]) handler[In, Out] {
	return func(_ context.Context, c caller, in In) (Out, error) { return handle(server, c, in) }
}

func add[In, Out any](server *mcp.Server, board *tdd.Board, handle handler[In, Out], readOnly bool, name, description string) error {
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
