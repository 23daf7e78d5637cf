package tdd

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

// Agent is all that an agent can do to the board. None of it approves.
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
	return a.board.change(ctx, id, func(s *story.Story) error {
		if s.Allows(story.Implement) != nil {
			return nil
		}
		return s.Take(story.Implement, a.who, "")
	})
}

// Start checks out a story's branch, and returns the worktree that holds it.
// A story that is under way keeps its branch and its stage.
func (a Agent) Start(ctx context.Context, id, prefix string) (s story.Story, dir string, err error) {
	prefix = cmp.Or(prefix, story.Prefixes()[0])
	if !slices.Contains(story.Prefixes(), prefix) {
		return s, "", story.Refuse(story.Invalid, "Unknown branchPrefix %q. Use one of: %s.", prefix, strings.Join(story.Prefixes(), ", "))
	}
	s, err = a.board.change(ctx, id, func(s *story.Story) (err error) {
		if err := s.Allows(story.Start); err != nil {
			return err
		}
		dir, err = a.start(ctx, s, prefix)
		return err
	})
	return s, dir, err
}

func (a Agent) start(ctx context.Context, s *story.Story, prefix string) (string, error) {
	repo, err := a.board.repository(ctx)
	if err != nil {
		return "", err
	}
	name, fork := string(s.Branch), s.Fork
	known := name != "" && repo.Tip(ctx, name) != ""
	if !known {
		name = s.BranchName(prefix)
	}
	if known = known && repo.Commit(ctx, fork.Commit) != ""; !known {
		// The branch exists already if an earlier call was cut off before it could say so.
		head := repo.Commit(ctx, "HEAD")
		fork = story.Fork{Parent: repo.Branch(ctx), Commit: cmp.Or(repo.MergeBase(ctx, head, "refs/heads/"+name), head)}
		fork.Repository, _ = gitrepo.MainWorktree(ctx, string(repo))
	}
	worktree, held := repo.Holding(ctx, name)
	if !held {
		if err := repo.Switch(ctx, name); err != nil {
			return "", story.Refuse(story.Conflict, "Cannot check out %s, and no file was changed (%s). Put that right, then call start_story again.", name, err)
		}
		worktree = repo
	}
	if known && s.Stage != story.None {
		return string(worktree), nil
	}
	s.Branch, s.Fork = story.Optional(name), fork
	return string(worktree), s.Take(story.Start, a.who, name)
}

// Propose puts a plan and its test files before the reviewer, and withdraws
// any approval of earlier ones. Without paths, the files are the tests that
// have changed since branching.
func (a Agent) Propose(ctx context.Context, id, plan string, paths []string) (story.Story, error) {
	plan = story.Tidy(plan)
	return a.board.change(ctx, id, func(s *story.Story) error {
		if err := cmp.Or(s.Allows(story.Propose), story.Fits("testPlan", plan)); err != nil {
			return err
		}
		if plan == "" {
			return story.Refuse(story.Invalid, "The test plan is empty. Say in testPlan which test covers each acceptance criterion, and call propose_test_plan again.")
		}
		work := a.board.branchOf(ctx, s)
		if err := work.needCheckedOut(); err != nil {
			return err
		}
		tests, source, err := a.board.gather(ctx, work, paths)
		if err != nil {
			return err
		}
		if s.Stage == story.TestsProposed && string(s.Plan) == plan && slices.Equal(s.Tests, tests) {
			return nil
		}
		s.Plan, s.Tests, s.TestPaths, s.Early = story.Optional(plan), tests, pathsOf(tests), source
		return s.Take(story.Propose, a.who, figure.Count(len(tests), "test file"))
	})
}

// Submit hands in a commit of the story's branch, by default the one that is
// checked out, provided that the approved tests are what it holds.
func (a Agent) Submit(ctx context.Context, id, commitName, notes string) (story.Story, error) {
	notes = story.Tidy(notes)
	return a.board.change(ctx, id, func(s *story.Story) error {
		if err := cmp.Or(s.Allows(story.Submit), story.Fits("implementationNotes", notes)); err != nil {
			return err
		}
		work := a.board.branchOf(ctx, s)
		if err := work.needCheckedOut(); err != nil {
			return err
		}
		if drift := driftOnDisk(work.repo, s.Tests); len(drift) > 0 {
			return story.Refuse(story.Conflict, "%s. The approved tests differ in the working tree: %s. %s", story.NotApproved, list(drift), restoreOrPropose)
		}
		commit, err := work.ownCommit(ctx, cmp.Or(strings.TrimSpace(commitName), "HEAD"))
		if err != nil {
			return err
		}
		// The branch is what gets merged, so an earlier commit cannot vouch for its tip.
		for _, each := range slices.Compact([]string{commit, work.tip}) {
			drift, err := driftInCommit(ctx, work.repo, each, s.Tests)
			if err != nil {
				return err
			} else if len(drift) > 0 {
				return story.Refuse(story.Conflict, "%s. The approved tests differ in commit %s: %s. Commit them as they were approved, and submit that commit; or call propose_test_plan to have other tests approved.", story.NotApproved, Short(each), list(drift))
			}
		}
		s.Commits = append(slices.DeleteFunc(s.Commits, func(old string) bool { return old == commit }), commit)
		s.Fork.Commit, s.Notes = work.repo.MergeBase(ctx, work.base, commit), story.Optional(notes)
		return s.Take(story.Submit, a.who, commit)
	})
}

const restoreOrPropose = "Restore them, or call propose_test_plan to have them approved again."
