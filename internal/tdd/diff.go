package tdd

import (
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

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

// Change is one file of a diff, in full.
type Change struct {
	Before, After string
	Deleted       bool
}

// File returns a file as it was and as it is. A link or submodule is described in its place.
func (d Diff) File(ctx context.Context, path string) (Change, error) {
	before, _, errBefore := d.at(ctx, d.Base, path)
	after, kept, errAfter := d.at(ctx, d.Commit, path)
	return Change{Before: before, After: after, Deleted: !kept}, errors.Join(errBefore, errAfter)
}

func (d Diff) at(ctx context.Context, commit, path string) (data string, exists bool, err error) {
	objects, err := d.repo.Objects(ctx, commit, []string{path})
	file, exists := objects.Get(path)
	switch {
	case !exists:
		return "", false, err
	case file.Kind == tree.Special:
		return "(a folder or submodule, " + file.Data + ")\n", true, nil
	}
	data, err = d.repo.Blob(ctx, file.Data)
	if file.Kind == tree.Link {
		data = "(a link to " + data + ")\n"
	}
	return data, true, err
}
