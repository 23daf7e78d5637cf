package tdd

import (
	"context"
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
	// Carried are the other stories whose commits would be merged with these.
	Carried []Carried `json:"carried_stories,omitempty"`

	repo gitrepo.Checkout
}

// Diff returns the changes from the fork to the submitted commit, or before review to the tip of the branch.
func (b *Board) Diff(ctx context.Context, id string) (Diff, error) {
	card, err := b.Card(ctx, id)
	if err != nil {
		return Diff{}, err
	}
	s := &card.Story
	if s.Branch == "" {
		return Diff{}, story.Refuse(story.Conflict, "story %s has not been started, so it has no diff", s.ID)
	}
	own := b.branchOf(ctx, s).span
	if s.Stage == story.Review || s.Lane == story.Done {
		own = submittedSpan(own.repo, s)
	}
	if own.repo == "" || own.repo.Commit(ctx, own.tip) == "" {
		return Diff{}, story.Refuse(story.Conflict, "the commits of %s are neither here nor in %s", s.Branch, s.Fork.Repository)
	}
	diff := Diff{Base: own.base, Commit: own.tip, Carried: card.Carried, repo: own.repo}
	if diff.Files, err = own.files(ctx); err == nil {
		diff.Patch, err = own.compare(ctx, own.repo.Patch)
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
