package tdd

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

// Agent is all that an agent can do to the board. It cannot approve.
type Agent struct {
	board *Board
	who   string
}

// Agent returns the board as the named program sees it.
func (b *Board) Agent(program string) Agent {
	return Agent{board: b, who: "agent (" + cmp.Or(program, "unnamed") + ")"}
}

// Prepare returns a story. After an approval, it also begins the implementation.
func (a Agent) Prepare(ctx context.Context, id string) (story.Story, error) {
	return a.board.store.Change(ctx, id, func(s *story.Story) error {
		if s.Allows(story.Implement) != nil {
			return nil
		}
		return s.Apply(story.Implement, a.who, "")
	})
}

// Start checks out a story's branch, and returns the worktree that holds it.
// A story that is under way keeps its branch and its stage.
func (a Agent) Start(ctx context.Context, id, prefix string) (s story.Story, dir string, err error) {
	prefix = cmp.Or(prefix, story.Prefixes()[0])
	if !slices.Contains(story.Prefixes(), prefix) {
		return s, "", story.Refuse(story.Invalid, "Unknown branchPrefix %q. Use one of: %s.", prefix, strings.Join(story.Prefixes(), ", "))
	}
	s, err = a.board.store.Change(ctx, id, func(s *story.Story) (err error) {
		dir, err = a.start(ctx, s, prefix)
		return err
	})
	return s, dir, err
}

func (a Agent) start(ctx context.Context, s *story.Story, prefix string) (string, error) {
	if err := s.Allows(story.Start); err != nil && !a.board.branchOf(ctx, s).isLeftInReview(s) {
		return "", err
	}
	repo, err := a.board.repository(ctx)
	if err != nil {
		return "", err
	}
	name := string(s.Branch)
	hasBranch := name != "" && repo.Tip(ctx, name) != ""
	if !hasBranch {
		name = s.BranchName(prefix)
	}
	hasFork := hasBranch && repo.MergeBase(ctx, s.Fork.Commit, "refs/heads/"+name) != ""
	if !hasFork {
		if err := s.Allows(story.Start); err != nil {
			return "", err
		}
		if s.Fork, err = a.board.newFork(ctx, repo, name); err != nil {
			return "", err
		}
	}
	worktree, checkedOut := repo.Holding(ctx, name)
	if !checkedOut {
		if err := repo.Switch(ctx, name); err != nil {
			return "", story.Refuse(story.Conflict,
				"Cannot check out %s, and no file was changed (%s). Fix that, then call start_story again.", name, err)
		}
		worktree = repo
	}
	if hasFork && s.Stage != story.None {
		return string(worktree), nil
	}
	s.Branch = story.Optional(name)
	return string(worktree), s.Apply(story.Start, a.who, name)
}

// Propose gives the reviewer a plan and its test files, and withdraws any approval
// of earlier ones. Without paths, the files are the tests changed since branching.
func (a Agent) Propose(ctx context.Context, id, plan string, given []string) (story.Story, error) {
	if err := story.CheckText("testPlan", plan); err != nil {
		return story.Story{}, err
	}
	plan = story.Normalize(plan)
	return a.handOver(ctx, id, func(s *story.Story, work *branch) error {
		if err := work.allows(s, story.Propose); err != nil {
			return err
		}
		if plan == "" {
			return story.Refuse(story.Invalid,
				"The test plan is empty. Say in testPlan which test covers each acceptance criterion, and call propose_test_plan again.")
		}
		paths, source, err := a.board.proposedPaths(ctx, work, given)
		if err != nil {
			return err
		}
		tests, err := a.board.storeTests(ctx, work.repo, paths)
		if err != nil {
			return err
		}
		repeated := s.Stage == story.TestsProposed && string(s.Plan) == plan && slices.Equal(s.Tests, tests)
		if !repeated {
			s.Plan, s.Tests, s.TestPaths = story.Optional(plan), tests, paths
			if err := s.Apply(story.Propose, a.who, figure.Count(len(tests), "test file")); err != nil {
				return err
			}
		}
		noteEarly(s, source)
		return a.board.recordRun(ctx, s, work, story.AtProposal)
	})
}

// Submit hands in a commit of the story's branch, by default HEAD, provided that it holds the approved tests.
// A story in review takes another commit only after its branch was rebased or pulled into.
func (a Agent) Submit(ctx context.Context, id, commitName, notes string) (story.Story, error) {
	if err := story.CheckText("implementationNotes", notes); err != nil {
		return story.Story{}, err
	}
	return a.handOver(ctx, id, func(s *story.Story, work *branch) error {
		action := story.Submit
		if s.Stage == story.Review && work.hasMoved(ctx, s) {
			action = story.Follow
		}
		if err := work.allows(s, action); err != nil {
			return err
		}
		commit, err := work.submittable(ctx, s, cmp.Or(strings.TrimSpace(commitName), "HEAD"))
		if err != nil {
			return err
		}
		if err := a.board.putUnderReview(ctx, s, work.upTo(ctx, commit)); err != nil {
			return err
		}
		s.Notes = story.Optional(story.Normalize(notes))
		if err := s.Apply(action, a.who, commit); err != nil {
			return err
		}
		return a.board.recordRun(ctx, s, work, story.AtSubmission)
	})
}

// handOver makes a change that leaves a story waiting for a person, and tells them.
func (a Agent) handOver(ctx context.Context, id string, do func(*story.Story, *branch) error) (story.Story, error) {
	var before int
	s, err := a.board.store.Change(ctx, id, func(s *story.Story) error {
		before = s.Revision
		return do(s, a.board.branchOf(ctx, s))
	})
	if err != nil || s.Revision == before {
		return s, err
	}
	return a.board.notify(ctx, s)
}

// allows is Story.Allows, for an action that needs the branch checked out.
func (w *branch) allows(s *story.Story, action story.Action) error {
	err := s.Allows(action)
	switch {
	case err != nil:
		return err
	case w.tip == "":
		return story.Refuse(story.Conflict, "The branch %s no longer exists. Restore it, or call start_story again.", w.name)
	case !w.checkedOut:
		return story.Refuse(story.Conflict, "The branch %s is not checked out. Call start_story to return to it, and retry.", w.name)
	}
	return nil
}

// submittable returns the full hash of a commit of the branch, if the approved tests are everywhere as they were.
func (w *branch) submittable(ctx context.Context, s *story.Story, name string) (string, error) {
	const differ = story.NotApproved + ". The approved tests differ in %s: %s. " +
		"Restore and commit them as they were approved, or call propose_test_plan to have other tests approved."
	if drift := driftOnDisk(w.repo, s); len(drift) > 0 {
		return "", story.Refuse(story.Conflict, differ, "the working tree", list(drift))
	}
	commit, err := w.ownCommit(ctx, name)
	if err != nil {
		return "", err
	}
	// The tip is what gets merged, so it must hold the approved tests too.
	for _, each := range slices.Compact([]string{commit, w.tip}) {
		drift, err := driftInCommit(ctx, w.repo, each, s)
		if err != nil {
			return "", err
		}
		if len(drift) > 0 {
			return "", story.Refuse(story.Conflict, differ, "commit "+ShortHash(each), list(drift))
		}
	}
	return commit, nil
}
