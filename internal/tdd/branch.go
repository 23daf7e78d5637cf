package tdd

import (
	"cmp"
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
			"%s is in no git repository. Ask a person to start this server in the project's folder, or to run `git init`.", b.dir)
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

// newFork describes where a branch begins. The branch exists already if an earlier call was cut off before it was stored.
func (b *Board) newFork(ctx context.Context, repo gitrepo.Checkout, name string) (story.Fork, error) {
	head := repo.Commit(ctx, "HEAD")
	fork := story.Fork{Parent: repo.Branch(ctx), Commit: cmp.Or(repo.MergeBase(ctx, head, "refs/heads/"+name), head)}
	fork.Repository, _ = gitrepo.MainWorktree(ctx, string(repo))
	trunk := gitrepo.Checkout(fork.Repository).Branch(ctx)
	stories, err := b.store.All(ctx)
	if other, ok := onBranch(stories, trunk); ok {
		trunk = cmp.Or(other.Fork.Trunk, other.Fork.Parent)
	}
	if trunk != fork.Parent {
		fork.Trunk = trunk
	}
	return fork, err
}

// onBranch finds the story that a branch is for.
func onBranch(stories []story.Story, name string) (story.Story, bool) {
	at := slices.IndexFunc(stories, func(s story.Story) bool { return name != "" && string(s.Branch) == name })
	if at < 0 {
		return story.Story{}, false
	}
	return stories[at], true
}

// branch is a story's branch as git has it now. Its repo is the worktree in which it is
// checked out, or else any worktree of its repository. Its tip is empty if it is gone.
type branch struct {
	span
	name       string
	checkedOut bool
	// refs has the commit of every branch of the repository.
	refs map[string]string
}

// branchOf looks in the repository that we are in, and then in the one where
// the story was started, for a reviewer who works from elsewhere.
func (b *Board) branchOf(ctx context.Context, s *story.Story) *branch {
	work := &branch{name: string(s.Branch), span: span{base: s.Fork.Commit}}
	if work.name == "" {
		return work
	}
	for _, dir := range []string{b.dir, s.Fork.Repository} {
		top, ok := gitrepo.Top(dir)
		if !ok {
			continue
		}
		repo := gitrepo.Checkout(top)
		work.refs = repo.Refs(ctx)
		work.tip = work.refs["refs/heads/"+work.name]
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
	work.findBase(ctx, s)
	return work
}

// usualTrunks are the names under which people share finished work. HEAD is a remote's default branch.
func usualTrunks() []string { return []string{"main", "master", "develop", "trunk", "HEAD"} }

// tipsOf returns the commits of the branches with these names, here and on any remote.
func (w *branch) tipsOf(names ...string) (tips []string) {
	for ref, commit := range w.refs {
		name, isLocal := strings.CutPrefix(ref, "refs/heads/")
		if !isLocal {
			_, name, _ = strings.Cut(strings.TrimPrefix(ref, "refs/remotes/"), "/")
		}
		if name != w.name && slices.Contains(names, name) {
			tips = append(tips, commit)
		}
	}
	slices.Sort(tips)
	return slices.Compact(tips)
}

// findBase leaves out what a merge, a pull or a rebase brought in from a trunk or from the parent.
// No other branch counts, since one that was made halfway would hide the story's own work.
func (w *branch) findBase(ctx context.Context, s *story.Story) {
	upstreams := w.tipsOf(append(usualTrunks(), s.Fork.Parent, s.Fork.Trunk)...)
	if s.Fork.Parent != "" {
		upstreams = append(upstreams, s.Fork.Parent+"@{upstream}")
	}
	var bases []string
	isMerged := false
	for _, upstream := range union(append(upstreams, s.Fork.Commit), s.Fork.Merged) {
		shared := w.repo.MergeBase(ctx, upstream, w.tip)
		switch {
		case shared == "" || slices.Contains(bases, shared):
		case shared == w.tip && w.holdsWork(ctx, s):
			isMerged = true // only the old fork tells the story's work from the upstream's
		default:
			bases = append(bases, shared)
		}
	}
	if len(bases) > 1 {
		bases = w.repo.Latest(ctx, bases)
	}
	if len(bases) == 0 {
		w.base = w.tip // history has been rewritten; starting again records a new fork
		return
	}
	slices.Sort(bases)
	w.base, w.merged = bases[0], bases[1:]
	if isMerged && s.Stage == story.Review && w.repo.Reaches(ctx, w.tip, s.Submitted()) {
		w.span = submittedSpan(w.repo, s) // whatever came after it was pulled
	}
}

// holdsWork tells a branch that has commits for its story from one that has only been moved forward.
func (w *branch) holdsWork(ctx context.Context, s *story.Story) bool {
	if s.Submitted() != "" && w.repo.Reaches(ctx, w.tip, s.Submitted()) {
		return true
	}
	if len(s.Tests) == 0 {
		return false
	}
	// A commit that cannot be read holds nothing.
	then, _ := w.repo.Objects(ctx, s.Fork.Commit, s.TestPaths)
	now, _ := w.repo.Objects(ctx, w.tip, s.TestPaths)
	return slices.ContainsFunc(s.Tests, func(test story.Test) bool {
		before, _ := then.Get(test.Path)
		after, _ := now.Get(test.Path)
		return after.Data == test.Blob && before.Data != test.Blob
	})
}

// hasMoved reports whether the branch was rewritten, or took in others' work, after its submission.
func (w *branch) hasMoved(ctx context.Context, s *story.Story) bool {
	if w.tip == "" || w.tip == s.Submitted() {
		return false
	}
	return !w.repo.Reaches(ctx, w.tip, s.Submitted()) || w.base != s.Fork.Commit || !slices.Equal(w.merged, s.Fork.Merged)
}

// isLeftInReview reports whether a story in review has a branch that an agent could return to.
func (w *branch) isLeftInReview(s *story.Story) bool {
	return s.Stage == story.Review && w.tip != "" && !w.checkedOut
}

// ownCommit returns the full hash of a commit that was made on the branch.
func (w *branch) ownCommit(ctx context.Context, name string) (string, error) {
	const advice = ". Commit the tests and the code on that branch, then call submit_for_review again."
	commit := w.repo.Commit(ctx, name)
	isBefore := func(base string) bool { return w.repo.Reaches(ctx, base, commit) }
	switch {
	case commit == "":
		return "", story.Refuse(story.Invalid, "The repository has no commit %q for %s"+advice, name, w.name)
	case !w.repo.Reaches(ctx, w.tip, commit):
		return "", story.Refuse(story.Conflict, "Commit %s is not on %s"+advice, ShortHash(commit), w.name)
	case slices.ContainsFunc(w.bases(), isBefore) || w.repo.MergeBase(ctx, w.base, commit) == "":
		return "", story.Refuse(story.Conflict, "Commit %s was not made on %s"+advice, ShortHash(commit), w.name)
	}
	return commit, nil
}

// changed lists what the story has changed, committed or not.
func (w *branch) changed(ctx context.Context) ([]string, error) {
	committed, err := w.files(ctx)
	if err != nil {
		return nil, err
	}
	paths, err := w.uncommitted(ctx)
	return union(paths, committed), err
}

// uncommitted leaves out the litter of test runs, and what an unfinished merge is bringing in.
func (w *branch) uncommitted(ctx context.Context) ([]string, error) {
	if !w.checkedOut {
		return nil, nil
	}
	paths, err := w.repo.Uncommitted(ctx)
	var incoming []string
	if err == nil && len(paths) > 0 && w.repo.Commit(ctx, "MERGE_HEAD") != "" {
		incoming, err = w.repo.Between(ctx, cmp.Or(w.repo.MergeBase(ctx, "HEAD", "MERGE_HEAD"), "HEAD"), "MERGE_HEAD")
	}
	// A path that ends in a slash is another repository, such as a worktree kept inside this one.
	return slices.DeleteFunc(without(paths, incoming), func(path string) bool {
		return strings.HasSuffix(path, "/") || stack.Litter().Covers(path)
	}), err
}

// ShortHash abbreviates a commit's hash.
func ShortHash(commit string) string { return commit[:min(len(commit), 10)] }
