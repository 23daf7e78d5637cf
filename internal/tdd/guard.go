package tdd

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/config"
	"github.com/helix-bench/helix-bench/internal/project/stack"
	"github.com/helix-bench/helix-bench/internal/system/gitrepo"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

// Guard refuses a write to anything but tests, while the tests of the story at hand are not approved, and logs that.
// After the approval it refuses only the settings, which say how those tests are run.
// The path is absolute and holds no link. It is empty for a write whose target cannot be told.
func (b *Board) Guard(ctx context.Context, path string) error {
	dir, err := filepath.EvalSymlinks(b.dir)
	if err != nil {
		return err
	}
	top, inRepository := gitrepo.Top(dir)
	isSettings := strings.EqualFold(filepath.Base(path), config.FileName)
	isGuarded := func(s story.Story) bool { return isUnapproved(s) || isSettings && s.Stage.Approved() }
	stories, err := b.store.All(ctx)
	if err != nil || !inRepository || !slices.ContainsFunc(stories, isGuarded) {
		return err
	}
	here := gitrepo.Checkout(top)
	worktrees := here.Worktrees(ctx)
	if len(worktrees) == 0 {
		return fmt.Errorf("git cannot read the repository at %s", top)
	}
	target, name := here, ""
	if path != "" {
		target, name = worktreeOf(append(worktrees, here), path)
	}
	if target == "" {
		return nil
	}
	s, found := storyAtHand(ctx, stories, target, here)
	if !found || !isGuarded(s) || b.isEditable(ctx, &s, target, name) {
		return nil
	}
	what := "a change to " + name
	if name == "" {
		what = "a command whose text does not show which files it changes"
	}
	_, err = b.store.Change(ctx, s.ID, func(s *story.Story) error {
		s.Note(story.Guard, itself, "refused "+what)
		_, err := b.inspect(ctx, s)
		return err
	})
	if s.Stage.Approved() {
		return cmp.Or(err, story.Refuse(story.Conflict,
			"Refused %s. It says how the approved tests of story %s are run, so only a person may change it.", what, s.ID))
	}
	return cmp.Or(err, story.Refuse(story.Conflict,
		"Refused %s. The tests of story %s are not approved yet, and until they are, only tests may be changed. %s Tests are %s.",
		what, s.ID, s.NextStep(), b.describeTests(target)))
}

// describeTests lists the patterns that a project has set. The default ones are too many to read.
func (b *Board) describeTests(repo gitrepo.Checkout) string {
	if len(b.settings.QA.Tests) > 0 {
		return strings.Join(b.testGlobs(repo), ", ")
	}
	return "the files in a test or tests folder, and those with names such as *_test.*, test_*.*, *.test.* and *.spec.*"
}

// isUnapproved is also true of a story that was moved off its stages, and kept its branch.
func isUnapproved(s story.Story) bool {
	return s.Branch != "" && s.Lane != story.Done && !s.Stage.Approved()
}

// worktreeOf returns the innermost worktree that holds a path, or "", and the path's name in it.
func worktreeOf(worktrees []gitrepo.Checkout, path string) (found gitrepo.Checkout, name string) {
	for _, worktree := range worktrees {
		relative, err := filepath.Rel(string(worktree), path)
		if err == nil && filepath.IsLocal(relative) && len(worktree) > len(found) {
			found, name = worktree, filepath.ToSlash(relative)
		}
	}
	return found, name
}

// storyAtHand returns the story whose branch is checked out where the write goes, or else where the agent is.
// Failing that, it returns one that awaits approval and is checked out nowhere, since leaving its branch must not lift the guard.
func storyAtHand(ctx context.Context, stories []story.Story, target, here gitrepo.Checkout) (story.Story, bool) {
	for _, worktree := range slices.Compact([]gitrepo.Checkout{target, here}) {
		if s, ok := onBranch(stories, worktree.Branch(ctx)); ok && s.Lane != story.Done {
			return s, true
		}
	}
	for _, s := range stories {
		if !isUnapproved(s) || s.Stage == story.None || here.Tip(ctx, string(s.Branch)) == "" {
			continue
		}
		if _, checkedOut := here.Holding(ctx, string(s.Branch)); !checkedOut {
			return s, true
		}
	}
	return story.Story{}, false
}

// isEditable accepts tests, what the configuration adds, and what no commit would hold, except for the board and the agents' settings.
func (b *Board) isEditable(ctx context.Context, s *story.Story, repo gitrepo.Checkout, name string) bool {
	settings := tree.Globs{"**/.git", ".helix-bench", "**/helix-bench.yaml", ".{claude,codex,grok,opencode}", ".github/{hooks,copilot}"}
	if name == "" || name == "." || settings.Covers(strings.ToLower(name)) {
		return false
	}
	isListed := b.testGlobs(repo).Match(name) || slices.Contains(s.TestPaths, name) || b.settings.TDD.Editable.Match(name)
	return isListed || stack.Litter().Covers(name) || repo.Ignores(ctx, name)
}
