// Package tdd is a board on which an agent cannot reach review until a person
// has approved its tests. The MCP tools, the HTTP routes, the commands and
// the workbench all act through a Board.
package tdd

import (
	"cmp"
	"context"
	"os"
	"os/user"
	"path/filepath"
	"slices"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/tdd/store"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

// Slug is the name of a data folder's one board.
const Slug = "main"

// Board is the stories of one data folder, seen from one working folder.
type Board struct {
	store        store.Store
	dataDir, dir string
	settings     config.Config
}

// Open returns the board of dataDir, for someone who works in dir. The settings say
// which files are tests, and how to run them. It creates nothing.
func Open(dataDir, dir string, settings config.Config) *Board {
	if full, err := filepath.Abs(dir); err == nil {
		dir = full
	}
	return &Board{store: store.In(dataDir), dataDir: dataDir, dir: dir, settings: settings}
}

// Person names the user in the log, with the means by which they acted, such as "terminal".
func Person(means string) string {
	name := os.Getenv("USER")
	if account, err := user.Current(); name == "" && err == nil {
		name = account.Username
	}
	return cmp.Or(name, "user") + " (" + means + ")"
}

// Stories returns the stories of a lane, or of all when lane is empty, lane by lane and oldest first.
func (b *Board) Stories(ctx context.Context, lane story.Lane) ([]story.Story, error) {
	stories, err := b.store.All(ctx)
	slices.SortStableFunc(stories, func(a, b story.Story) int { return a.Lane.Index() - b.Lane.Index() })
	return slices.DeleteFunc(stories, func(s story.Story) bool { return lane != "" && s.Lane != lane }), err
}

// Listing is the JSON form of a list of stories.
type Listing struct {
	Schema  int                     `json:"schema"`
	Board   string                  `json:"board"`
	Stories story.List[story.Story] `json:"stories"`
}

// List is Stories in its JSON form, for a lane whose name a user gave.
func (b *Board) List(ctx context.Context, laneName string) (Listing, error) {
	lane, err := story.ParseLane(laneName)
	if err != nil && laneName != "" {
		return Listing{}, err
	}
	stories, err := b.Stories(ctx, lane)
	return Listing{Schema: 1, Board: Slug, Stories: stories}, err
}

// Story returns one story.
func (b *Board) Story(ctx context.Context, id string) (story.Story, error) {
	return b.store.Get(ctx, id)
}

// Add puts a new story in a lane.
func (b *Board) Add(ctx context.Context, draft story.Draft, lane story.Lane, who string) (story.Story, error) {
	s, err := story.New(draft, lane, who)
	if err == nil {
		_, err = b.store.Add(ctx, s)
	}
	return s, err
}

// Imported is one story of an import.
type Imported struct {
	story.Story
	Result Result `json:"result"`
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
		imported[i] = Imported{Story: s, Result: result}
	}
	return imported, nil
}

// Edit changes what a person wrote.
func (b *Board) Edit(ctx context.Context, id string, edit func(*story.Draft), who string) (story.Story, error) {
	return b.store.Change(ctx, id, func(s *story.Story) error { return s.Rewrite(edit, who) })
}

// Move puts a story in Icebox, Backlog or Current. Only Finish leads to Done.
func (b *Board) Move(ctx context.Context, id string, lane story.Lane, who string) (story.Story, error) {
	return b.store.Change(ctx, id, func(s *story.Story) error { return s.MoveTo(lane, who) })
}
