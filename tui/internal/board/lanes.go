// Package board is the TDD board: its lanes, and the card on which a person
// approves an agent's tests and reviews its work.
package board

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/helix-bench/helix-bench/internal/artifact/criterion"
	"github.com/helix-bench/helix-bench/internal/artifact/typeset"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/screen"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

// Lanes is the first screen of the tab.
type Lanes struct {
	editor
	stories live[[]story.Story]
	// lanes holds the stories of version laidOut, sorted into lanes.
	lanes   [4][]story.Story
	laidOut int
	lists   [4]pane.List
	lane    int
	// wanted is a story that the cursor goes to as soon as it is on the board.
	wanted  string
	preview pane.Text
	// waiting has, for each story that waits for the person, since when.
	waiting map[string]time.Time
}

// New makes the screen.
func New(host screen.Project) *Lanes {
	s := &Lanes{lane: story.Backlog.Index()}
	s.editor = editor{host: host.Host, who: tdd.Person("workbench")}
	s.Configure(*host.Setup)
	s.saved = func(id string) { s.wanted = id }
	return s
}

// Configure opens the board with a set-up. No task may be under way. A card that is open keeps the settings that it had.
func (s *Lanes) Configure(setup screen.Setup) { s.board = tdd.Open(setup.DataDir, ".", setup.Config) }

func (s *Lanes) selected() (one story.Story, ok bool) {
	if i := s.lists[s.lane].Index; i < len(s.lanes[s.lane]) {
		return s.lanes[s.lane][i], true
	}
	return one, false
}

// Keys implements screen.Screen.
func (s *Lanes) Keys() []keys.Group {
	one, ok := s.selected()
	none := keys.Unless(ok, "this lane is empty; n adds a story")
	return []keys.Group{{Title: "Board", Bindings: []keys.Binding{
		{Keys: "enter", Help: "Open the story's card", Footer: "open", Why: none, Do: s.open},
		{Keys: "n", Help: "Add a story", Footer: "new", Do: s.add},
		{Keys: "e", Help: "Edit the story", Footer: "edit", Why: none, Do: func() { s.edit(one) }},
		{Keys: "m", Help: "Move the story to another lane", Footer: "move", Why: none, Do: func() { s.move(one) }},
		{Keys: "i", Help: "Import HELIX user stories or QA stories", Footer: "import", Do: func() { s.importFrom("", "") }},
		{Keys: "left h shift+tab", Help: "The lane to the left", Do: func() { s.lane = max(s.lane-1, 0) }},
		{Keys: "right l tab", Help: "The lane to the right", Do: func() { s.lane = min(s.lane+1, len(s.lanes)-1) }},
	}}, keys.Move(&s.lists[s.lane])}
}

func (s *Lanes) open() {
	if one, ok := s.selected(); ok {
		s.host.Push(newCard(s.editor, one.ID))
	}
}

// layOut sorts fresh stories into lanes. The cursor stays with its story. It
// begins on one that waits for the person, or else on the first.
func (s *Lanes) layOut() {
	all := s.stories.value
	indexOf := func(id string) int { return slices.IndexFunc(all, func(one story.Story) bool { return one.ID == id }) }
	cursor := indexOf(s.wanted)
	was, selected := s.selected()
	switch {
	case cursor >= 0:
		s.wanted = ""
	case selected:
		cursor = indexOf(was.ID)
	default:
		cursor = max(0, slices.IndexFunc(all, func(one story.Story) bool { return one.Stage.Checkpoint() }))
	}
	s.lanes = [4][]story.Story{}
	s.laidOut = s.stories.version
	for i, one := range all {
		lane := one.Lane.Index()
		if i == cursor {
			s.lane = lane
			s.lists[lane].Index = len(s.lanes[lane])
		}
		s.lanes[lane] = append(s.lanes[lane], one)
	}
}

// Draw implements screen.Screen.
func (s *Lanes) Draw(c *pane.Canvas, area pane.Rect) {
	board := s.board // the read is no task, so Configure does not wait for it
	s.stories.watch(s.host, 400*time.Millisecond, func(ctx context.Context) ([]story.Story, error) { return board.Stories(ctx, "") })
	if s.laidOut != s.stories.version {
		s.layOut()
	}
	whole := pane.Box{Title: "Board", Focused: true}
	switch {
	case s.stories.err != nil:
		c.Empty(c.Box(area, whole), "Cannot read the board", s.stories.err.Error())
	case s.stories.version == 0:
		c.Box(area, whole)
	case len(s.stories.value) == 0:
		c.Empty(c.Box(area, whole), "No stories yet", "Press n to write one, or i to import some. "+
			"You approve an agent's tests here before it may submit any code. "+c.Hints.Show(hint.New("Its MCP server is", "mcp")))
	default:
		below, rest := area.Bottom(pane.Clamp(area.H/3, 0, 14))
		for i := range s.lanes {
			var column pane.Rect
			column, rest = rest.Left(rest.W / (len(s.lanes) - i))
			s.drawLane(c, column, i)
		}
		s.drawPreview(c, below)
	}
}

func (s *Lanes) drawLane(c *pane.Canvas, area pane.Rect, lane int) {
	stories, list := s.lanes[lane], &s.lists[lane]
	focused := lane == s.lane
	list.OnOpen = nil
	if focused {
		list.OnOpen = s.open
	}
	title := fmt.Sprintf("%s %d", story.Lanes()[lane], len(stories))
	inside := c.Box(area, pane.Box{Title: title, Focused: focused, Focus: func() { s.lane = lane }})
	list.Draw(c, inside, len(stories), focused, func(i int) []string {
		lines := typeset.Wrap(pane.Safe(stories[i].Title), max(inside.W-2, 1))
		if len(lines) > 2 {
			lines = []string{lines[0], pane.Clip(lines[1]+" "+lines[2]+"…", inside.W-2)}
		}
		about := c.Muted.Render(stories[i].ID)
		if stories[i].Stage != story.None && inside.W < 28 {
			about = placeLabel(c.Theme, stories[i])
		} else if stories[i].Stage != story.None {
			about = c.Dots(about, placeLabel(c.Theme, stories[i]))
		}
		return append(lines, about, "")
	})
}

// placeLabel is a story's stage, marked if it waits for the person, or else its lane.
func placeLabel(t *theme.Theme, one story.Story) string {
	switch {
	case one.Stage == story.None:
		return one.Place()
	case one.Stage.Checkpoint():
		return t.Warn.Render("● " + one.Place())
	}
	return t.Accent.Render("○ " + one.Place())
}

func (s *Lanes) drawPreview(c *pane.Canvas, area pane.Rect) {
	one, ok := s.selected()
	if !ok {
		c.Empty(c.Box(area, pane.Box{}), "This lane is empty", "← and → go to another.")
		return
	}
	inside := c.Box(area, pane.Box{Title: one.Title, Note: c.Muted.Render(one.ID)})
	sheet := c.Sheet(inside)
	sheet.Field("Next", whoseTurn(c.Theme, one))
	sheet.Field("Epic", pane.Safe(one.Epic))
	sheet.Field("Branch", pane.Safe(string(one.Branch)))
	listCriteria(c, sheet, criterion.Split(one.Criteria[:min(len(one.Criteria), 4000)]), nil)
	s.preview.Draw(c, inside, sheet.Lines)
}

// whoseTurn says who acts next, and how.
func whoseTurn(t *theme.Theme, one story.Story) string {
	switch {
	case one.Lane == story.Done:
		return t.Good.Render("Nothing: it is done.")
	case one.Stage == story.TestsProposed:
		return t.Warn.Render("You: read the tests, then approve them or send them back.")
	case one.Stage == story.Review:
		return t.Warn.Render("You: read the diff, then move it to Done or send it back.")
	case one.Stage == story.None:
		return "Tell your agent: “start story " + one.ID + "”."
	case one.Feedback != "":
		return "The agent answers your note: " + pane.Safe(printable.Clip(string(one.Feedback), 200))
	case one.Stage == story.TDDStart:
		return "The agent writes the tests."
	case one.Stage == story.TestsApproved:
		return "The agent begins. If it has stopped waiting, tell it that the tests are approved."
	}
	return "The agent makes the tests pass."
}
