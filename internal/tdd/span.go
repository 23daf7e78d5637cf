package tdd

import (
	"cmp"
	"context"
	"slices"

	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

// span is a story's own work: the commits after base, up to tip.
type span struct {
	repo      gitrepo.Checkout
	base, tip string
	// merged are commits of others that tip holds and base does not, as when a trunk and its remote have diverged.
	merged []string
}

// submittedSpan is the work that was last put under review.
func submittedSpan(repo gitrepo.Checkout, s *story.Story) span {
	return span{repo: repo, base: s.Fork.Commit, tip: s.Submitted(), merged: s.Fork.Merged}
}

func (s span) bases() []string { return append([]string{s.base}, s.merged...) }

// upTo ends the span at one of its commits.
func (s span) upTo(ctx context.Context, commit string) span {
	earlier := span{repo: s.repo, base: s.repo.MergeBase(ctx, s.base, commit), tip: commit}
	for _, other := range s.merged {
		if shared := s.repo.MergeBase(ctx, other, commit); shared != "" && !s.repo.Reaches(ctx, earlier.base, shared) {
			earlier.merged = append(earlier.merged, shared)
		}
	}
	return earlier
}

// files lists the paths that the story's commits changed.
func (s span) files(ctx context.Context) ([]string, error) {
	paths, err := s.repo.Between(ctx, s.base, s.tip)
	between := func(from, to string) []string {
		changed, failure := s.repo.Between(ctx, from, to)
		err = cmp.Or(err, failure)
		return changed
	}
	for _, other := range s.merged {
		shared := cmp.Or(s.repo.MergeBase(ctx, s.base, other), s.base)
		onlyTheirs := without(between(shared, other), union(between(shared, s.base), between(other, s.tip)))
		paths = without(paths, onlyTheirs)
	}
	return paths, err
}

// comparison is a patch between two commits, of some paths or else of all.
type comparison = func(ctx context.Context, from, to string, paths ...string) (string, error)

// compare makes a comparison of the story's own files.
func (s span) compare(ctx context.Context, how comparison) (string, error) {
	if len(s.merged) == 0 {
		return how(ctx, s.base, s.tip)
	}
	paths, err := s.files(ctx)
	if err != nil || len(paths) == 0 {
		return "", err
	}
	return how(ctx, s.base, s.tip, paths...)
}

// putUnderReview records a span as the story's work. Its commits leave out other stories' and merges, but end with its tip.
func (b *Board) putUnderReview(ctx context.Context, s *story.Story, own span) error {
	log, err := own.repo.Log(ctx, own.tip, own.bases())
	if err != nil {
		return err
	}
	stories, err := b.store.All(ctx)
	s.Commits = nil
	for _, commit := range log {
		isOthers := slices.ContainsFunc(stories, func(other story.Story) bool {
			return other.ID != s.ID && slices.Contains(other.Commits, commit.Hash)
		})
		if commit.Hash == own.tip || !commit.Merge && !isOthers {
			s.Commits = append(s.Commits, commit.Hash)
		}
	}
	s.Fork.Commit, s.Fork.Merged = own.base, own.merged
	return err
}

// union returns the paths of both lists, sorted.
func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// without returns the paths of a that b lacks.
func without(a, b []string) []string {
	b = slices.Sorted(slices.Values(b))
	return slices.DeleteFunc(slices.Clone(a), func(path string) bool {
		_, found := slices.BinarySearch(b, path)
		return found
	})
}
