package board

import (
	"context"
	"errors"
	"fmt"

	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/document"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

// page is what the left pane shows.
type page int

const (
	planPage page = iota
	storyPage
	logPage
	outputPage
)

func (s *card) turnPage() {
	s.focus = onPages
	s.page = s.shownPage() + 1
	hasOutput := s.tests != nil || len(s.reading.value.Colours()) > 0
	if s.page > outputPage || s.page == outputPage && !hasOutput {
		s.page = planPage
	}
}

// shownPage skips the plan while there is none.
func (s *card) shownPage() page {
	if s.page == planPage && s.reading.value.Plan == "" {
		return storyPage
	}
	return s.page
}

func (s *card) drawPage(c *pane.Canvas, area pane.Rect, box pane.Box) {
	now := s.reading.value
	content := document.Content{Version: s.reading.version, Markdown: true}
	switch s.shownPage() {
	case planPage:
		content.Name, content.Text = "Test plan", string(now.Plan)
		if now.Notes != "" && s.showsDiff() {
			content.Name, content.Text = "Notes and plan", "## The agent's notes\n\n"+string(now.Notes)+"\n\n---\n\n"+content.Text
		}
	case storyPage:
		content.Name, content.Text = "Story", "## Acceptance criteria\n\n"+now.Criteria+"\n\n"+now.Context
	case logPage:
		content = document.Content{Name: "Log", Version: s.reading.version, Text: now.LogText()}
	case outputPage:
		content = s.outputContent()
	}
	s.pages.Follow = s.page == outputPage
	s.pages.Show(content)
	s.pages.Draw(c, area, box)
}

// outputContent is what the tests printed when they were run here, or else when the board ran them.
func (s *card) outputContent() document.Content {
	if s.tests != nil && s.tests.revision == s.reading.value.Revision {
		return document.Content{Name: "Test output", Version: s.tests.version, Text: s.tests.output, Empty: "Nothing was printed."}
	}
	content := document.Content{Name: "Recorded output", Version: s.reading.version, Empty: "The board has not run these tests."}
	for _, colour := range s.reading.value.Colours() {
		content.Text += fmt.Sprintf("%s at %s\n%s\n", colour.Name, colour.Run.At, colour.Run.Output)
	}
	return content
}

// showsDiff reports whether the files are those of the diff, and not the proposed tests.
func (s *card) showsDiff() bool {
	return s.reading.value.Stage == story.Review || s.reading.value.Lane == story.Done
}

func (s *card) paths() []string {
	if s.showsDiff() {
		return s.diff.Value.Files
	}
	return s.reading.value.TestPaths
}

func (s *card) step(by int) {
	s.file = (s.file + by + len(s.paths())) % len(s.paths())
	s.focus = onFiles
}

func (s *card) chooseFile() {
	s.host.Ask(&dialog.Picker{Title: "Files", List: pane.List{Index: s.file}, Options: func(*theme.Theme) (options []dialog.Option) {
		for i, path := range s.paths() {
			option := dialog.Option{Label: pane.Safe(path), Pick: func() { s.file, s.focus = i, onFiles }}
			if !s.opened[path] {
				option.Note = "not opened"
			}
			options = append(options, option)
		}
		return options
	}})
}

func (s *card) drawFile(c *pane.Canvas, area pane.Rect, box pane.Box) {
	content, err := s.fileContent()
	switch {
	case err != nil:
		c.Empty(c.Box(area, box), "Cannot show the diff", err.Error())
	case content.Key == "":
		box.Title = content.Name
		c.Empty(c.Box(area, box), content.Empty, "")
	default:
		s.opened[content.Name] = true
		box.Title = fmt.Sprintf("%d/%d %s", s.file+1, len(s.paths()), pane.ClipStart(pane.Safe(content.Name), max(area.W-26, 12)))
		s.files.Show(content)
		s.files.Draw(c, area, box)
	}
}

// fileContent has no Key while there is no file to show. A file's Key changes
// with its content, so that an old text is never shown for a new one.
func (s *card) fileContent() (document.Content, error) {
	if s.showsDiff() {
		return s.changeContent()
	}
	now := s.reading.value
	if len(now.Files) == 0 {
		return document.Content{Name: "Test files", Empty: "No tests have been proposed."}, nil
	}
	s.file = min(s.file, len(now.Files)-1)
	file := now.Files[s.file]
	return document.Content{Name: file.Path, Key: file.Path + now.Tests[s.file].Digest, Text: file.Shown()}, nil
}

func (s *card) changeContent() (document.Content, error) {
	now := s.reading.value
	waiting := document.Content{Name: "Diff"}
	s.diff.Want(s.host.Tasks(), now.Revision, func(ctx context.Context) (tdd.Diff, error) { return s.board.Diff(ctx, now.ID) })
	diff := s.diff.Value
	switch {
	case !s.diff.Holds(now.Revision):
		return waiting, nil
	case s.diff.Err != nil || len(diff.Files) == 0:
		return document.Content{Name: "Diff", Empty: "The commits change nothing."}, s.diff.Err
	}
	s.file = min(s.file, len(diff.Files)-1)
	path := diff.Files[s.file]
	key := diff.Commit + path
	s.change.Want(s.host.Tasks(), key, func(ctx context.Context) (document.Content, error) {
		before, errBefore := diff.File(ctx, diff.Base, path)
		after, errAfter := diff.File(ctx, diff.Commit, path)
		content := document.File(before, after)
		if before.Kind == tree.Special || after.Kind == tree.Special {
			content = document.Content{Before: before.Data, Text: after.Data, Compared: true}
		}
		content.Name, content.Key = path, key
		content.Markdown = false // rendering would hide some of what is under review
		return content, errors.Join(errBefore, errAfter)
	})
	if !s.change.Holds(key) {
		return waiting, nil
	}
	return s.change.Value, s.change.Err
}
