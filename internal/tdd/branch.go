package tdd

import (
	"context"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/project/stack"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

// repository returns the worktree in which a new branch would be made.
func (b *Board) repository(ctx context.Context) (gitrepo.Checkout, error) {
	top, ok := gitrepo.Top(b.dir)
	if !ok {
		return "", story.Refuse(story.Conflict,
			"%s is in no git repository. Ask a person to start `helix-bench mcp` in the project's folder, or to run `git init`.", b.dir)
	}
	repo := gitrepo.Checkout(top)
	if _, err := repo.Uncommitted(ctx); err != nil {
		return "", err // git is missing, or refuses to work here
	}
	if repo.Commit(ctx, "HEAD") == "" {
		return "", story.Refuse(story.Conflict,
			"The repository has no commit to branch from. Make one (`git commit --allow-empty -m Start`), then call start_story again.")
	}
	return repo, nil
}

// branch is a story's branch as git has it now.
type branch struct {
	name string
	// repo is the worktree in which it is checked out, or else any worktree of its repository.
	repo       gitrepo.Checkout
	checkedOut bool
	// tip is empty if the branch is gone. Its own commits are those after base.
	tip, base string
}

// branchOf looks in the repository that we are in, and then in the one where
// the story was started, for a reviewer who works from elsewhere.
func (b *Board) branchOf(ctx context.Context, s *story.Story) branch {
	work := branch{name: string(s.Branch), base: s.Fork.Commit}
	for _, dir := range []string{b.dir, s.Fork.Repository} {
		top, ok := gitrepo.Top(dir)
		if !ok {
			continue
		}
		repo := gitrepo.Checkout(top)
		work.tip = repo.Tip(ctx, work.name)
		if work.tip != "" {
			work.repo = repo
			break
		}
		if repo.Commit(ctx, work.base) != "" {
			work.repo = repo // a branch that was merged and deleted leaves its commits
		}
	}
	if work.tip == "" {
		return work
	}
	if worktree, ok := work.repo.Holding(ctx, work.name); ok {
		work.repo, work.checkedOut = worktree, true
	}
	// What a merge or a rebase brought in from the parent is not the story's work.
	// Once the parent holds the whole branch, though, only the old fork tells them apart.
	for _, parent := range parents(s.Fork.Parent) {
		shared := work.repo.MergeBase(ctx, parent, work.tip)
		if shared != "" && shared != work.tip && !work.repo.Reaches(ctx, work.base, shared) {
			work.base = shared
		}
	}
	if work.repo.Commit(ctx, work.base) == "" {
		work.base = work.tip // history has been rewritten; starting again records a new fork
	}
	return work
}

// parents returns the refs of a branch and of its remote, which is ahead after `git pull origin main`.
func parents(name string) []string {
	if name == "" {
		return nil
	}
	return []string{"refs/heads/" + name, name + "@{upstream}", "refs/remotes/origin/" + name}
}

// ownCommit returns the full hash of a commit that was made on the branch.
func (w branch) ownCommit(ctx context.Context, name string) (string, error) {
	const advice = ". Commit the tests and the code on that branch, then call submit_for_review again."
	commit := w.repo.Commit(ctx, name)
	switch {
	case commit == "":
		return "", story.Refuse(story.Invalid, "The repository has no commit %q for %s"+advice, name, w.name)
	case !w.repo.Reaches(ctx, w.tip, commit):
		return "", story.Refuse(story.Conflict, "Commit %s is not on %s"+advice, ShortHash(commit), w.name)
	case w.repo.Reaches(ctx, w.base, commit) || w.repo.MergeBase(ctx, w.base, commit) == "":
		return "", story.Refuse(story.Conflict, "Commit %s was not made on %s"+advice, ShortHash(commit), w.name)
	}
	return commit, nil
}

// changed lists what has changed since base, committed or not, except for the litter of test runs.
func (w branch) changed(ctx context.Context) ([]string, error) {
	committed, err := w.repo.Between(ctx, w.base, w.tip)
	if err != nil || !w.checkedOut {
		return committed, err
	}
	paths, err := w.repo.Uncommitted(ctx)
	// A path that ends in a slash is another repository, such as a worktree kept inside this one.
	paths = slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "/") || stack.Litter().Covers(path) })
	paths = append(paths, committed...)
	slices.Sort(paths)
	return slices.Compact(paths), err
}

// ShortHash abbreviates a commit's hash.
func ShortHash(commit string) string { return commit[:min(len(commit), 10)] }
