package tdd

import (
	"context"

	"github.com/helix-bench/helix-bench/internal/tdd/intake"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

// Imported is one story of an import.
type Imported struct {
	story.Story
	Result Result `json:"result"`
	// File is what it was read from.
	File string `json:"-"`
}

// Result is what an import did with a story.
type Result string

// The results. Kept means that a story differs from its file, and was not updated.
const (
	Added     Result = "added"
	Unchanged Result = "unchanged"
	Updated   Result = "updated"
	Kept      Result = "kept"
)

// Intake is how stories are to be imported.
type Intake struct {
	// Lane is where new stories begin. Those of an export keep their own.
	Lane story.Lane
	// Update rewrites a story that was imported before, and differs from its file.
	Update bool
	Who    string
	// Confirm finds a reviewer, for an export that holds decisions.
	Confirm func() (Reviewer, error)
}

// ImportPaths adds the stories of files and folders, or restores one export.
func (b *Board) ImportPaths(ctx context.Context, paths []string, how Intake) ([]Imported, error) {
	for _, path := range paths {
		export, isExport, err := readExport(path)
		switch {
		case err != nil:
			return nil, err
		case isExport && len(paths) > 1:
			return nil, story.Refuse(story.Invalid, "%s is an export; import it by itself", path)
		case isExport:
			return b.restore(ctx, path, export, how)
		}
	}
	drafts, err := intake.Read(paths)
	if err != nil {
		return nil, err
	}
	return b.Import(ctx, drafts, how.Lane, how.Update, how.Who)
}

// Import adds drafts, all or none. A story that was imported before is rewritten only if update is set.
func (b *Board) Import(ctx context.Context, drafts []story.Draft, lane story.Lane, update bool, who string) ([]Imported, error) {
	fresh := make([]story.Story, len(drafts))
	for i, draft := range drafts {
		var err error
		if fresh[i], err = story.New(draft, lane, who); err != nil {
			return nil, story.Refuse(story.Invalid, "%s: %s", draft.Source.Path, err)
		}
	}
	stored, err := b.store.Add(ctx, fresh...)
	if err != nil {
		return nil, err
	}
	imported := make([]Imported, len(stored))
	for i, s := range stored {
		result := Kept
		switch {
		case s.ID == fresh[i].ID:
			result = Added
		case s.Draft == fresh[i].Draft:
			result = Unchanged
		case update && s.Lane != story.Done:
			result = Updated
			if s, err = b.Edit(ctx, s.ID, func(d *story.Draft) { *d = fresh[i].Draft }, who); err != nil {
				return nil, err
			}
		}
		imported[i] = Imported{Story: s, Result: result, File: drafts[i].Source.Path}
	}
	return imported, nil
}
