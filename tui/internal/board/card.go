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

// reading is a card, with what is slow to make of it.
type reading struct {
	tdd.Card
	criteria []string
}

// card shows one story: what to weigh at the top and, below it, the plan
// beside the test files or the diff.
type card struct {
	editor
	id      string
	reading live[reading]
	// judged is the revision that was last shown at a checkpoint, with its stage.
	// replaced is set when another has come in its place, until the person is told.
	judged   int
	judgedAt story.Stage
	replaced bool

	focus   focus
	zoomed  bool
	summary pane.Text
	pages   *document.Pane
	page    page
	files   *document.Pane
	file    int
	opened  map[string]bool
	diff    task.Query[int, tdd.Diff]
	change  task.Query[[2]string, tdd.Change]
	trial   *trial
}

func newCard(e editor, id string) *card {
	return &card{editor: e, id: id, pages: document.New(e.desk), files: document.New(e.desk), opened: map[string]bool{}}
}

// Card is a card without a story, for the manual's table of keys.
func (s *Lanes) Card() screen.Screen { return newCard(s.editor, "") }

// Keys implements screen.Screen.
func (s *card) Keys() []keys.Group {
	one, few := s.reading.value.Story, keys.Unless(len(s.paths()) > 1, "there is no other file")
	unread := keys.Unless(s.reading.version > 0, "the story has not been read")
	doc := s.files
	if s.focus == onPages {
		doc = s.pages
	}
	var mover keys.Mover = doc
	if s.focus == onSummary {
		mover = &s.summary
	}
	return []keys.Group{{Title: "Story card", Bindings: append(s.decisions(),
		keys.Binding{Keys: "right l", Help: "The next file", Footer: "next file", Why: few, Do: func() { s.step(1) }},
		keys.Binding{Keys: "left h", Help: "The previous file", Why: few, Do: func() { s.step(-1) }},
		keys.Binding{Keys: "f", Help: "Choose a file", Why: few, Do: s.chooseFile},
		keys.Binding{Keys: "tab", Help: "The next pane", Footer: "pane", Do: func() { s.focus = (s.focus + 1) % panes }},
		keys.Binding{Keys: "shift+tab", Help: "The previous pane", Do: func() { s.focus = (s.focus + panes - 1) % panes }},
		keys.Binding{Keys: "s", Help: "Switch between the plan, the story, its log and the tests' output", Footer: "story", Do: s.turnPage},
		keys.Binding{Keys: "z", Help: "Let the pane fill the screen, or not", Footer: "zoom", Do: func() { s.zoomed = !s.zoomed }},
		keys.Binding{Keys: "e", Help: "Edit the story", Footer: "edit", Why: unread, Do: func() { s.edit(one) }},
		keys.Binding{Keys: "m", Help: "Move the story to another lane", Why: unread, Do: func() { s.move(one) }},
	)}, doc.Keys(), keys.Move(mover)}
}

// follow keeps up with the board.
func (s *card) follow() {
	board, id := s.board, s.id
	s.reading.watch(s.desk, time.Second, func(ctx context.Context) (reading, error) {
		card, err := board.Card(ctx, id)
		return reading{card, criterion.Split(card.Criteria)}, err
	})
	if now := s.reading.value; now.Stage.Checkpoint() && now.Revision != s.judged {
		s.replaced = now.Stage == s.judgedAt
		s.judged, s.judgedAt, s.file, s.page = now.Revision, now.Stage, 0, planPage
		clear(s.opened)
	} else if !now.Stage.Checkpoint() {
		s.replaced, s.judgedAt = false, story.None
	}
}

// Draw implements screen.Screen.
func (s *card) Draw(c *pane.Canvas, area pane.Rect) {
	if s.follow(); s.reading.err != nil || s.reading.version == 0 {
		if inside := c.Box(area, pane.Box{Title: s.id}); s.reading.err != nil {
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
	for which, draw := range []func(pane.Rect, pane.Box){
		onFiles: func(place pane.Rect, box pane.Box) { s.drawFile(c, place, box) },
		onPages: func(place pane.Rect, box pane.Box) { s.drawPage(c, place, box) },
		onSummary: func(place pane.Rect, box pane.Box) {
			now := s.reading.value
			box.Title, box.Note = now.Title, c.Dots(c.Muted.Render(now.ID), stageOrLane(c, now.Story))
			s.summary.Draw(c, c.Box(place, box), lines)
		},
	} {
		if places[which].W > 0 {
			draw(places[which], pane.Box{Focused: s.focus == focus(which), Focus: func() { s.focus = focus(which) }})
		}
	}
}

func stageOrLane(c *pane.Canvas, one story.Story) string {
	if one.Stage == story.None {
		return string(one.Lane)
	}
	return stageLabel(c.Theme, one.Stage)
}

// mostListed bounds the lists of the summary, which is built at every frame.
const mostListed = 50

// summaryLines puts what should give the person pause first.
func (s *card) summaryLines(c *pane.Canvas, inside pane.Rect) []string {
	now, sheet := s.reading.value, c.Sheet(inside)
	if s.replaced {
		sheet.Item(c.Bad.Render("! "), c.Bad.Render("This changed while the card was open. Read it again."))
	}
	if s.trial != nil && s.trial.revision == now.Revision {
		s.trial.summarise(c, sheet)
	}
	for _, warning := range now.Warnings() {
		sheet.Item(c.Warn.Render("! "), c.Warn.Render(warning.Title+": ")+pane.Safe(warning.Brief()))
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

// listCriteria warns of those that the plan does not mention.
func listCriteria(c *pane.Canvas, sheet *pane.Sheet, all, unmentioned []string) {
	label := "Criteria"
	for _, item := range all[:min(len(all), mostListed)] {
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
		if binding.Why != "" && (binding.Keys != "a" || stage != story.TestsProposed) {
			continue
		} else if binding.Why != "" {
			label, binding.Do = c.Muted.Render("   "+binding.Help+" (not now)   "), func() { s.desk.Say("Not now: " + binding.Why) }
		}
		var place pane.Rect
		place, area = area.Left(pane.Width(label))
		c.Put(place, label)
		c.OnClick(place, binding.Do)
	}
}
