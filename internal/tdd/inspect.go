package tdd

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

// inspect returns a card with the fields that come from git and the working tree. It
// notes on the story what must not be forgotten, and has a story in review follow a rebase.
func (b *Board) inspect(ctx context.Context, s *story.Story) (Card, error) {
	card := Card{settings: b.settings.TDD}
	var err error
	if s.Stage != story.None {
		err = b.inspectBranch(ctx, s, &card)
	}
	card.Story = *s
	return card, err
}

func (b *Board) inspectBranch(ctx context.Context, s *story.Story, card *Card) (err error) {
	work := b.branchOf(ctx, s)
	card.BranchMissing = work.tip == ""
	if card.BranchMissing {
		return nil
	}
	if work.checkedOut {
		card.Worktree = story.Optional(work.repo)
	}
	if card.Carried, err = b.carried(ctx, s, work); err != nil || s.Stage == story.TDDStart {
		return err
	}
	changed, err := work.changed(ctx)
	if err != nil {
		return err
	}
	source, otherTests := partition(changed, s.TestPaths, b.testGlobs(work.repo))
	card.OtherTests = otherTests
	if work.checkedOut {
		card.Drift = driftOnDisk(work.repo, s)
		card.OldTests = without(s.TestPaths, changed)
	}
	if s.Stage == story.TestsProposed {
		noteEarly(s, source)
	}
	if s.Stage != story.Review {
		return nil
	}
	if card.driftAtTip, err = driftInCommit(ctx, work.repo, work.tip, s); err != nil {
		return err
	}
	if len(card.driftAtTip) == 0 && work.hasMoved(ctx, s) {
		if err := b.follow(ctx, s, work); err != nil {
			return err
		}
	}
	if work.tip != s.Submitted() {
		card.laterCommit = work.tip
	}
	card.Unsubmitted, err = work.unsubmitted(ctx, s)
	return err
}

// noteEarly adds to the source that was changed before approval. Undoing or hiding a change does not take it off.
func noteEarly(s *story.Story, source []string) {
	if fresh := without(source, s.EarlySource); len(fresh) > 0 {
		s.EarlySource = union(s.EarlySource, fresh)
		s.Note(story.Early, itself, "source changed before approval: "+strings.Join(fresh, ", "))
	}
}

// follow puts the tip of a branch under review in place of the submitted commit, if both make the very same edits.
func (b *Board) follow(ctx context.Context, s *story.Story, work *branch) error {
	// Edits that cannot be read, since they are too large or their commit is gone, come back empty.
	then, _ := submittedSpan(work.repo, s).compare(ctx, work.repo.Edits)
	now, _ := work.compare(ctx, work.repo.Edits)
	if now == "" || now != then {
		return nil
	}
	note := work.tip + " makes the same edits as " + ShortHash(s.Submitted())
	if err := b.putUnderReview(ctx, s, work.span); err != nil {
		return err
	}
	return s.Apply(story.Follow, itself, note)
}

// unsubmitted lists the story's files that differ from the submitted commit, in later commits or in the working tree.
func (w *branch) unsubmitted(ctx context.Context, s *story.Story) ([]string, error) {
	uncommitted, err := w.uncommitted(ctx)
	if err != nil || w.tip == s.Submitted() {
		return uncommitted, err
	}
	now, err := w.files(ctx)
	if err != nil || w.repo.Commit(ctx, s.Submitted()) == "" {
		return union(uncommitted, now), err
	}
	then, err := submittedSpan(w.repo, s).files(ctx)
	if err != nil {
		return nil, err
	}
	differing, err := w.repo.Between(ctx, s.Submitted(), w.tip)
	others := without(differing, union(now, then))
	return union(uncommitted, without(differing, others)), err
}

// Carried is another story, some of whose commits a branch holds.
type Carried struct {
	ID    string             `json:"id"`
	Title string             `json:"title"`
	Place string             `json:"place"`
	Files story.List[string] `json:"files"`
}

func (c Carried) String() string {
	return fmt.Sprintf("%s %q, which is in %s: %s", c.ID, printable.Clip(c.Title, 60), c.Place, list(c.Files))
}

// carried finds the other stories whose commits would reach the trunk with this one's, and notes each in the log.
func (b *Board) carried(ctx context.Context, s *story.Story, work *branch) (found []Carried, err error) {
	others, err := b.store.All(ctx)
	others = slices.DeleteFunc(others, func(other story.Story) bool {
		// One in Done was reviewed. It matters only to a story that began on its branch.
		return other.ID == s.ID || other.Branch == "" || other.Lane == story.Done && string(other.Branch) != s.Fork.Parent
	})
	if err != nil || len(others) == 0 {
		return nil, err
	}
	trunks := work.tipsOf(usualTrunks()...)
	if len(trunks) == 0 {
		trunks = work.tipsOf(s.Fork.Trunk)
	}
	if len(trunks) == 0 {
		trunks = work.bases()
	}
	unmerged, err := work.repo.Log(ctx, work.tip, trunks)
	if err != nil {
		return nil, err
	}
	for _, other := range others {
		if files, carries := work.filesFrom(ctx, &other, s, unmerged); carries {
			found = append(found, Carried{other.ID, other.Title, other.Place(), files})
			s.Note(story.Carry, itself, "the branch holds commits of story "+other.ID)
		}
	}
	return found, nil
}

// filesFrom returns the files of the commits, among the unmerged ones of s, that were made for another story.
func (w *branch) filesFrom(ctx context.Context, other, s *story.Story, unmerged []gitrepo.Entry) (files []string, carries bool) {
	isParent := string(other.Branch) == s.Fork.Parent
	isChild := other.Fork.Parent == w.name
	var touched []string
	for _, commit := range unmerged {
		touched = union(touched, slices.Collect(maps.Keys(commit.Blobs)))
		// The same test in another commit shows a rebase or a cherry-pick.
		hasItsTest := slices.ContainsFunc(other.Tests, func(test story.Test) bool {
			return commit.Blobs[test.Path] == test.Blob && !slices.Contains(s.Tests, test)
		})
		isItsTip := commit.Hash == w.refs["refs/heads/"+string(other.Branch)] && !isChild
		isItsEnd := isItsTip || isParent && commit.Hash == s.Fork.Commit
		switch {
		case isItsEnd && !w.repo.Reaches(ctx, other.Fork.Commit, commit.Hash):
			changed, _ := w.repo.Between(ctx, other.Fork.Commit, commit.Hash) // the story is named even without its files
			fromTrunk := without(changed, touched)
			files, carries = union(files, without(changed, fromTrunk)), true
		case hasItsTest, slices.Contains(other.Commits, commit.Hash) && !slices.Contains(s.Commits, commit.Hash):
			files, carries = union(files, slices.Collect(maps.Keys(commit.Blobs))), true
		}
	}
	return files, carries
}
