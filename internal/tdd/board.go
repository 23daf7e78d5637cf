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

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/tdd/store"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

// Slug is the name of a data folder's one board.
const Slug = "main"

// itself names the board in the log, for what it notes unasked.
const itself = "the board"

// Board is the stories of one data folder, seen from one working folder.
type Board struct {
	store        store.Store
	dataDir, dir string
	settings     config.Config
	jail         child.Jail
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

// Edit changes what a person wrote.
func (b *Board) Edit(ctx context.Context, id string, edit func(*story.Draft), who string) (story.Story, error) {
	return b.store.Change(ctx, id, func(s *story.Story) error { return s.Rewrite(edit, who) })
}

// Move puts a story in Icebox, Backlog or Current. Only Finish leads to Done.
func (b *Board) Move(ctx context.Context, id string, lane story.Lane, who string) (story.Story, error) {
	return b.store.Change(ctx, id, func(s *story.Story) error { return s.MoveTo(lane, who) })
}
