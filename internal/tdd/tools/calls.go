package tools

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/internal/tdd/testplan"
)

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
	Drift story.List[string]        `json:"changed_tests"`
	Runs  story.List[story.TestRun] `json:"test_runs"`
	Log   story.List[story.Event]   `json:"log"`
}

func getStory(ctx context.Context, c caller, in storyInput) (storyOutput, error) {
	card, err := c.card(ctx, in.StoryID)
	return storyOutput{brief: briefOf(card.Story), Drift: card.Drift, Runs: card.TestRuns, Log: card.Log}, err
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
	// Carried are the other stories whose unmerged commits the branch begins with.
	Carried []tdd.Carried `json:"carried_stories,omitempty"`
}

func start(ctx context.Context, c caller, in startInput) (startOutput, error) {
	s, dir, err := c.agent.Start(ctx, in.StoryID, in.BranchPrefix)
	if err != nil {
		return startOutput{}, err
	}
	card, err := c.card(ctx, s.ID)
	return startOutput{
		Branch: string(s.Branch), Stage: s.Stage, Criteria: s.Criteria, Reminder: s.NextStep(), Worktree: dir, Carried: card.Carried,
	}, err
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
	Run         *story.TestRun     `json:"test_run,omitempty"`
}

func propose(ctx context.Context, c caller, in proposeInput) (proposeOutput, error) {
	s, err := c.agent.Propose(ctx, in.StoryID, in.TestPlan, in.TestFilePaths)
	return proposeOutput{
		Stage: s.Stage, Message: "Test plan submitted. Awaiting human approval.", Tests: s.TestPaths,
		Unmentioned: testplan.Unmentioned(s.Criteria, string(s.Plan)), Early: s.EarlySource, NextStep: s.NextStep(),
		Run: s.ProposalRun(),
	}, err
}

type submitInput struct {
	storyInput
	CommitHash          string `json:"commitHash,omitempty" jsonschema:"a commit of the story's branch; HEAD by default"`
	ImplementationNotes string `json:"implementationNotes,omitempty" jsonschema:"what the reviewer should know"`
}

type submitOutput struct {
	Status   string         `json:"status"`
	Stage    story.Stage    `json:"workflow_stage"`
	State    string         `json:"state"`
	NextStep string         `json:"next_step"`
	Commit   string         `json:"commit"`
	Run      *story.TestRun `json:"test_run,omitempty"`
}

func submit(ctx context.Context, c caller, in submitInput) (submitOutput, error) {
	s, err := c.agent.Submit(ctx, in.StoryID, in.CommitHash, in.ImplementationNotes)
	return submitOutput{
		Status: "ready_for_review", Stage: s.Stage, State: s.State,
		NextStep: "Human reviews diff and moves to Done", Commit: s.Submitted(), Run: s.CommitRun(),
	}, err
}

// The default wait is shorter than the minute after which some clients give up on a call.
const defaultWait, maxWait = 50 * time.Second, time.Hour

type waitInput struct {
	storyInput
	TimeoutSeconds *float64 `json:"timeoutSeconds,omitempty" jsonschema:"how long to wait; 50 by default, and at most 3600"`
}

type waitOutput struct {
	Decision tdd.Decision `json:"decision"`
	TimedOut bool         `json:"timed_out"`
	brief
}

func wait(ctx context.Context, c caller, in waitInput) (waitOutput, error) {
	seconds := *cmp.Or(in.TimeoutSeconds, new(defaultWait.Seconds()))
	if seconds < 0 {
		return waitOutput{}, errors.New("timeoutSeconds cannot be negative")
	}
	s, decision, err := c.agent.Wait(ctx, in.StoryID, time.Duration(min(seconds, maxWait.Seconds())*float64(time.Second)))
	return waitOutput{Decision: decision, TimedOut: decision == tdd.Pending, brief: briefOf(s)}, err
}
