// Package parity sets two runtimes' work on a scenario side by side.
package parity

import (
	"context"
	"fmt"

	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/document"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/task"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// Screen is the differences above two documents.
type Screen struct {
	session   *session.Session
	recording *recordings.Recording
	info      recordings.ScenarioInfo
	wanted    choice
	sides     task.Query[choice, sides]

	differences pane.Text
	docs        [2]*document.Pane
	// pair is the files in view, and focus the side that a search or a change of view is for.
	pair, focus int
}

// New opens on the two runtimes that differ most.
func New(sess *session.Session, recording *recordings.Recording, info recordings.ScenarioInfo) *Screen {
	docs := [2]*document.Pane{document.New(sess), document.New(sess)}
	return &Screen{session: sess, recording: recording, info: info, docs: docs, focus: 1}
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	pairs := len(s.sides.Value.pairs)
	onePair := keys.Unless(pairs > 1, "neither runtime changed a file")
	oneChoice := keys.Unless(len(s.sides.Value.others) > 1, "only these two have finished")
	return []keys.Group{{Title: "Parity", Bindings: []keys.Binding{
		{Keys: "]", Help: "The next pair of files", Footer: "next file", Why: onePair, Do: func() { s.pair = (s.pair + 1) % pairs }},
		{Keys: "[", Help: "The previous pair of files", Why: onePair, Do: func() { s.pair = (s.pair + pairs - 1) % pairs }},
		{Keys: "tab left right h l", Help: "Focus the other side", Footer: "side", Do: func() { s.focus = 1 - s.focus }},
		{Keys: "t", Help: "Compare other runtimes, or another trial", Footer: "runtimes", Why: oneChoice, Do: s.pick},
	}}, s.docs[s.focus].Keys(), keys.Move(s, keys.Details(&s.differences))}
}

// Move scrolls both sides.
func (s *Screen) Move(steps int) {
	for _, doc := range s.docs {
		doc.Move(steps)
	}
}

// Page implements keys.Mover.
func (s *Screen) Page() int { return s.docs[0].Page() }

func (s *Screen) pick() {
	s.session.Ask(&dialog.Picker{Title: "Compare (the least alike first)", Options: func(t *theme.Theme) (options []dialog.Option) {
		for _, other := range s.sides.Value.others {
			options = append(options, dialog.Option{
				Label: pane.Safe(other.runtimes[0] + " and " + other.runtimes[1]), Note: t.Mutedf("trial %d", other.trial),
				Pick: func() { s.wanted = other },
			})
		}
		return options
	}})
}

// Draw implements screen.Screen.
func (s *Screen) Draw(c *pane.Canvas, area pane.Rect) {
	wanted := s.wanted
	if s.sides.Want(s.session.Tasks(), wanted, func(context.Context) (sides, error) { return read(s.recording, s.info, wanted) }) {
		s.pair = 0
	}
	box := pane.Box{Title: s.info.Label() + " · parity"}
	if !s.sides.Ready || s.sides.Err != nil {
		c.Placeholder(area, box.Title, s.sides.Err, "Press esc to go back, and run the scenario again.")
		return
	}
	both := s.sides.Value
	sheet := c.Sheet(area.Inset(1, 1))
	wording.Differences(sheet, both.comparison)
	box.Note = wording.Status(c.Theme, recordings.StatusOf(both.comparison.Status), score.Parity{Comparison: both.comparison}.Summary())
	box.Foot = c.Mutedf("file %d of %d", s.pair+1, len(both.pairs))
	if s.recording.Plan.Trials > 1 {
		box.Foot = c.Dots(c.Mutedf("trial %d", both.trial), box.Foot)
	}
	left, right := s.differences.DrawAbove(c, area, box, sheet.Lines).Left(area.W / 2)
	for side, area := range []pane.Rect{left, right} {
		name, area := area.Top(1)
		cell := both.cells[side]
		c.Put(name.Inset(2, 0), c.Dots(c.Strong.Render(wording.Runtime(cell.Runtime, cell.Source)), wording.Result(c.Theme, cell)))
		s.docs[side].Show(s.content(side))
		s.docs[side].Draw(c, area, pane.Box{Focused: side == s.focus, Focus: func() { s.focus = side }})
	}
}

// content is one side of the pair. Its diff is from the other side.
func (s *Screen) content(side int) document.Content {
	both := s.sides.Value
	paths, mine, theirs := both.pairs[s.pair], both.works[side], both.works[1-side]
	content := document.Content{Name: "No such file", Empty: both.runtimes[side] + " has no file like it."}
	if paths == [2]string{} {
		content = document.Reply(mine.Reply)
		content.Before = theirs.Reply
		content.Compared = mine.Reply != theirs.Reply
	} else if file, ok := mine.End.Get(paths[side]); ok {
		other, _ := theirs.End.Get(paths[1-side])
		content = document.File(other, file)
	}
	content.Key = fmt.Sprint(both.choice, s.pair)
	return content
}
