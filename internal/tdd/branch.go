package tdd

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/project/stack"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/system/tree"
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
	// The parent's remote is ahead of it after `git pull origin main`.
	if name := s.Fork.Parent; name != "" {
		for _, parent := range []string{"refs/heads/" + name, name + "@{upstream}", "refs/remotes/origin/" + name} {
			shared := work.repo.MergeBase(ctx, parent, work.tip)
			if shared != "" && shared != work.tip && !work.repo.Reaches(ctx, work.base, shared) {
				work.base = shared
			}
		}
	}
	if work.repo.Commit(ctx, work.base) == "" {
		work.base = work.tip // history has been rewritten; starting again records a new fork
	}
	return work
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

// Diff is the committed work on a story.
type Diff struct {
	Base   string             `json:"base"`
	Commit string             `json:"commit"`
	Files  story.List[string] `json:"files"`
	Patch  string             `json:"diff"`
	// Undecodable names the files of Patch that are in another encoding.
	Undecodable []string `json:"undecodable_files,omitempty"`

	repo gitrepo.Checkout
}

// Diff returns the changes from the fork to the submitted commit, or before review to the tip of the branch.
func (b *Board) Diff(ctx context.Context, id string) (Diff, error) {
	s, err := b.Story(ctx, id)
	if err != nil {
		return Diff{}, err
	}
	if s.Branch == "" {
		return Diff{}, story.Refuse(story.Conflict, "story %s has not been started, so it has no diff", s.ID)
	}
	work := b.branchOf(ctx, &s)
	diff := Diff{Base: work.base, Commit: work.tip}
	if s.Stage == story.Review || s.Lane == story.Done {
		diff = Diff{Base: s.Fork.Commit, Commit: s.Submitted()}
	}
	if work.repo == "" || work.repo.Commit(ctx, diff.Commit) == "" {
		return Diff{}, story.Refuse(story.Conflict, "the commits of %s are neither here nor in %s", s.Branch, s.Fork.Repository)
	}
	diff.repo = work.repo
	if diff.Files, err = work.repo.Between(ctx, diff.Base, diff.Commit); err == nil {
		diff.Patch, err = work.repo.Patch(ctx, diff.Base, diff.Commit)
	}
	for part := range strings.SplitSeq("\n"+diff.Patch, "\ndiff --git ") {
		if header, _, _ := strings.Cut(part, "\n"); !utf8.ValidString(part) {
			diff.Undecodable = append(diff.Undecodable, header[strings.LastIndex(header, " b/")+len(" b/"):]+": "+textfile.OtherEncoding)
		}
	}
	return diff, err
}

// File returns a file as one of the diff's commits has it, or else the zero File. A folder or submodule has a description as its data.
func (d Diff) File(ctx context.Context, commit, path string) (tree.File, error) {
	objects, err := d.repo.Objects(ctx, commit, []string{path})
	file, exists := objects.Get(path)
	if file.Kind == tree.Special {
		file.Data = "(a folder or submodule, " + file.Data + ")\n"
	} else if exists {
		file.Data, err = d.repo.Blob(ctx, file.Data)
	}
	return file, err
}
