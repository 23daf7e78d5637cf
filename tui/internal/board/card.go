package board

import (
	"context"
	"slices"
	"time"

	"github.com/helix-bench/helix-bench/internal/artifact/criterion"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/tdd"
	"github.com/helix-bench/helix-bench/internal/tdd/story"
	"github.com/helix-bench/helix-bench/tui/internal/document"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/screen"
	"github.com/helix-bench/helix-bench/tui/internal/task"
)

// focus is one of the card's three panes.
type focus int

const (
	onFiles focus = iota
	onSummary
	onPages
	panes
)

// parsedCard is a card with its criteria split, which is too slow to do in each frame.
type parsedCard struct {
	tdd.Card
	criteria []string
}

// card shows one story: warnings and facts at the top and, below it, the plan
// beside the test files or the diff.
type card struct {
	editor
	id      string
	reading live[parsedCard]
	// shownRevision and shownStage are those last shown at a checkpoint. replaced is
	// set when another revision has taken that one's place, until the person is told.
	shownRevision int
	shownStage    story.Stage
	replaced      bool

	focus   focus
	zoomed  bool
	summary pane.Text
	pages   *document.Pane
	page    page
	files   *document.Pane
	file    int
	opened  map[string]bool
	diff    task.Query[int, tdd.Diff]
	change  task.Query[string, document.Content]
	tests   *testRun
}

func newCard(e editor, id string) *card {
	return &card{editor: e, id: id, pages: document.New(e.host), files: document.New(e.host), opened: map[string]bool{}}
}

// Card is a card without a story, for the manual's table of keys.
func (s *Lanes) Card() screen.Screen { return newCard(s.editor, "") }

// Keys implements screen.Screen.
func (s *card) Keys() []keys.Group {
	one := s.reading.value.Story
	few := keys.Unless(len(s.paths()) > 1, "there is no other file")
	unread := keys.Unless(s.reading.version > 0, "the story has not been read")
	doc := s.files
	if s.focus == onPages {
		doc = s.pages
	}
	var mover keys.Mover = doc
	if s.focus == onSummary {
		mover = &s.summary
	}
	return []keys.Group{{Title: "Story card", Bindings: append(s.decisions(), []keys.Binding{
		{Keys: "right l", Help: "The next file", Footer: "next file", Why: few, Do: func() { s.step(1) }},
		{Keys: "left h", Help: "The previous file", Why: few, Do: func() { s.step(-1) }},
		{Keys: "f", Help: "Choose a file", Why: few, Do: s.chooseFile},
		{Keys: "tab", Help: "The next pane", Footer: "pane", Do: func() { s.focus = (s.focus + 1) % panes }},
		{Keys: "shift+tab", Help: "The previous pane", Do: func() { s.focus = (s.focus + panes - 1) % panes }},
		{Keys: "s", Help: "Switch between the plan, the story, its log and the tests' output", Footer: "story", Do: s.turnPage},
		{Keys: "z", Help: "Let the pane fill the screen, or not", Footer: "zoom", Do: func() { s.zoomed = !s.zoomed }},
		{Keys: "e", Help: "Edit the story", Footer: "edit", Why: unread, Do: func() { s.edit(one) }},
		{Keys: "m", Help: "Move the story to another lane", Why: unread, Do: func() { s.move(one) }},
	}...)}, doc.Keys(), keys.Move(mover)}
}

// refresh reads the card again, and starts over when a new revision reaches a checkpoint.
func (s *card) refresh() {
	s.reading.watch(s.host, time.Second, func(ctx context.Context) (parsedCard, error) {
		card, err := s.board.Card(ctx, s.id)
		return parsedCard{card, criterion.Split(card.Criteria)}, err
	})
	now := s.reading.value
	switch {
	case !now.Stage.Checkpoint():
		s.replaced = false
		s.shownStage = story.None
	case now.Revision != s.shownRevision:
		s.replaced = now.Stage == s.shownStage
		s.shownRevision, s.shownStage = now.Revision, now.Stage
		s.file, s.page = 0, planPage
		clear(s.opened)
	}
}

// Draw implements screen.Screen.
func (s *card) Draw(c *pane.Canvas, area pane.Rect) {
	s.refresh()
	if s.reading.err != nil || s.reading.version == 0 {
		inside := c.Box(area, pane.Box{Title: s.id})
		if s.reading.err != nil {
			c.Empty(inside, "Cannot read the story", s.reading.err.Error())
		}
		return
	}
	buttons, area := area.Bottom(1)
	s.drawButtons(c, buttons.Inset(1, 0))
	lines := s.summaryLines(c, area.Inset(1, 1))
	var places [panes]pane.Rect
	if s.zoomed {
		places[s.focus] = area
	} else {
		places[onSummary], area = area.Top(min(len(lines)+2, area.H*2/5))
		places[onPages], places[onFiles] = area.Left(area.W * 9 / 20)
	}
	for which, place := range places {
		box := pane.Box{Focused: s.focus == focus(which), Focus: func() { s.focus = focus(which) }}
		switch {
		case place.W <= 0:
		case focus(which) == onFiles:
			s.drawFile(c, place, box)
		case focus(which) == onPages:
			s.drawPage(c, place, box)
		default:
			now := s.reading.value
			box.Title = now.Title
			box.Note = c.Dots(c.Muted.Render(now.ID), placeLabel(c.Theme, now.Story))
			s.summary.Draw(c, c.Box(place, box), lines)
		}
	}
}

// maxListed bounds the lists of the summary, which is built at every frame.
const maxListed = 50

// summaryLines puts the results and the warnings first.
func (s *card) summaryLines(c *pane.Canvas, inside pane.Rect) []string {
	now := s.reading.value
	sheet := c.Sheet(inside)
	if s.replaced {
		sheet.Item(c.Bad.Render("! "), c.Bad.Render("This changed while the card was open. Read it again."))
	}
	if s.tests != nil && s.tests.revision == now.Revision {
		s.tests.summarise(c, sheet)
	}
	for _, colour := range now.Colours() {
		style := c.Warn
		if colour.Sound {
			style = c.Good
		}
		sheet.Item(style.Render(colour.Mark()+" "), style.Render(colour.Name)+" "+pane.Safe(printable.Clip(colour.Text(), 300)))
	}
	for _, warning := range now.Warnings() {
		sheet.Item(c.Warn.Render("! "), c.Warn.Render(warning.Title+": ")+pane.Safe(warning.Brief(600)))
	}
	if !now.Stage.Checkpoint() {
		sheet.Field("Next", whoseTurn(c.Theme, now.Story))
	}
	listCriteria(c, sheet, now.criteria, now.Unmentioned)
	for _, fact := range now.Facts() {
		if !slices.Contains([]string{"Lane", "Stage", "Revision"}, fact.Name) {
			sheet.Field(fact.Name, pane.Safe(fact.Value))
		}
	}
	return sheet.Lines
}

// listCriteria marks the criteria that the plan does not mention.
func listCriteria(c *pane.Canvas, sheet *pane.Sheet, all, unmentioned []string) {
	label := "Criteria"
	for _, item := range all[:min(len(all), maxListed)] {
		mark := "• "
		if slices.Contains(unmentioned, item) {
			mark = c.Warn.Render("! ")
		}
		sheet.Point(label, mark, pane.Safe(printable.Clip(item, 400)))
		label = ""
	}
}

// drawButtons shows the decisions that the stage calls for.
func (s *card) drawButtons(c *pane.Canvas, area pane.Rect) {
	stage := s.reading.value.Stage
	for _, binding := range s.decisions() {
		label := c.Tab.Render(" "+binding.Keys+" ") + " " + binding.Help + "   "
		if binding.Why != "" {
			// A blocked approval stays in view, so that the person can ask why.
			if binding.Keys != "a" || stage != story.TestsProposed {
				continue
			}
			label = c.Muted.Render("   " + binding.Help + " (not now)   ")
			binding.Do = func() { s.host.Say("Not now: " + binding.Why) }
		}
		var place pane.Rect
		place, area = area.Left(pane.Width(label))
		c.Put(place, label)
		c.OnClick(place, binding.Do)
	}
}
