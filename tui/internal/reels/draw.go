package reels

import (
	"errors"
	"fmt"

	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tapes"
	"github.com/helix-bench/helix-bench/tui/internal/document"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
)

// The width of the list, and that from which the tape stands beside the beats.
const (
	listWidth  = 24
	sideBySide = 150
)

// Draw implements screen.Screen.
func (s *Screen) Draw(c *pane.Canvas, area pane.Rect) {
	s.refresh()
	all := s.tapes()
	if len(all) == 0 {
		if inside := c.Box(area, pane.Box{Title: "Reels", Focused: true}); s.set.Err != nil {
			c.Empty(inside, pane.Safe(s.set.Err.Error()), "Press s to choose what the reels replay.")
		}
		return
	}
	left, rest := area.Left(listWidth)
	inside := c.Box(left, pane.Box{Title: "Reels", Note: c.Muted.Render(string(s.set.Key.format)), Focused: !s.onTape, Focus: func() { s.onTape = false }})
	s.list.Draw(c, inside, len(all), !s.onTape, func(i int) []string { return []string{s.mark(c, all[i]) + " " + pane.Safe(all[i].Name)} })
	switch tape := all[s.list.Index]; {
	case area.W >= sideBySide:
		beats, text := rest.Left(rest.W / 2)
		s.drawBeats(c, beats, tape)
		s.drawTape(c, text, tape)
	case s.onTape:
		s.drawTape(c, rest, tape)
	default:
		s.drawBeats(c, rest, tape)
	}
}

func (s *Screen) mark(c *pane.Canvas, tape tapes.Tape) string {
	switch at := s.shotOf(tape); {
	case at == nil:
		return c.Mark(recordings.Skipped)
	case at.phase == queued:
		return c.Mark(recordings.Awaiting)
	case at.phase == filming:
		return c.Spinner()
	case at.err != nil:
		return c.Mark(recordings.Fail)
	}
	return c.Mark(recordings.Pass)
}

func (s *Screen) drawTape(c *pane.Canvas, area pane.Rect, tape tapes.Tape) {
	s.doc.Show(document.Content{Name: tape.File(), Version: s.version, Text: tape.Text})
	s.doc.Draw(c, area, pane.Box{Focused: s.onTape, Focus: func() { s.onTape = true }})
}

func (s *Screen) drawBeats(c *pane.Canvas, area pane.Rect, tape tapes.Tape) {
	inside := c.Box(area, pane.Box{Title: pane.Safe(tape.Title), Note: c.Muted.Render(figure.Count(len(tape.Beats), "beat"))})
	sheet, at, note := c.Sheet(inside), s.shotOf(tape), ""
	state(c, sheet, at, len(tape.Beats))
	for _, warning := range s.set.Value.Warnings {
		item(sheet, c.Mark(recordings.Error), pane.Safe(warning))
	}
	for i, beat := range tape.Beats {
		if beat.Note != note {
			sheet.Gap()
			sheet.Say(c.Warn.Render(pane.Safe(beat.Note)))
			sheet.Gap()
			note = beat.Note
		}
		lead := c.Accent.Render(fmt.Sprint(i + 1))
		if at != nil && i < at.filmed {
			lead = c.Mark(recordings.Pass)
		}
		item(sheet, lead, c.Strong.Render(pane.Safe(beat.Caption)))
		for _, command := range beat.Commands {
			item(sheet, c.Faint.Render("  $"), c.Muted.Render(pane.Safe(command)))
		}
	}
	s.details.Draw(c, inside, sheet.Lines)
}

// state says how far the rendering of a reel has come.
func state(c *pane.Canvas, sheet *pane.Sheet, at *shot, beats int) {
	switch {
	case at == nil:
	case at.phase == queued:
		item(sheet, c.Mark(recordings.Awaiting), "Waiting for its turn")
	case at.phase == filming && at.filmed < beats:
		item(sheet, c.Spinner(), fmt.Sprintf("Filming beat %d of %d", at.filmed+1, beats))
	case at.phase == filming:
		item(sheet, c.Spinner(), "Encoding")
	case at.err != nil:
		item(sheet, c.Mark(recordings.Fail), pane.Safe(at.err.Error()))
		if failed, ok := errors.AsType[*tapes.FilmError](at.err); ok && failed.Screen != "" {
			sheet.Quote(printable.Text(failed.Screen))
		}
	default:
		item(sheet, c.Mark(recordings.Pass), fmt.Sprintf("Rendered: %s, with %s", figure.Bytes(at.reel.Bytes), figure.Count(len(at.reel.Stills), "still")))
		item(sheet, " ", pane.Safe(at.reel.Video))
	}
}

func item(sheet *pane.Sheet, mark, text string) { sheet.Item(mark+" ", text) }
