package reels

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tapes"
	"github.com/helix-bench/helix-bench/tui/internal/document"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
)

// The width of the list, and the least width that shows the tape beside the beats.
const (
	listWidth  = 24
	sideBySide = 150
)

// Draw implements screen.Screen.
func (s *Screen) Draw(c *pane.Canvas, area pane.Rect) {
	s.refresh()
	all := s.tapes()
	if len(all) == 0 {
		c.Placeholder(area, "Reels", s.set.Err, "Press s to choose what the reels replay.")
		return
	}
	left, rest := area.Left(listWidth)
	box := pane.Box{Title: "Reels", Note: c.Muted.Render(string(s.set.Key.format)), Focused: !s.onTape, Focus: func() { s.onTape = false }}
	s.list.DrawRows(c, c.Box(left, box), len(all), !s.onTape, func(i int) string {
		mark, _ := s.status(c, all[i])
		return mark + " " + pane.Safe(all[i].Name)
	})
	beats, text := rest, pane.Rect{}
	if area.W >= sideBySide {
		beats, text = rest.Left(rest.W / 2)
	} else if s.onTape {
		beats, text = text, beats
	}
	tape := s.tape()
	s.details.DrawSheet(c, beats, pane.Box{Title: tape.Title, Note: c.Muted.Render(figure.Count(len(tape.Beats), "beat"))}, s.describe)
	s.doc.Show(document.Content{Name: tape.File(), Version: s.set.Version, Text: tape.Text})
	s.doc.Draw(c, text, pane.Box{Focused: s.onTape, Focus: func() { s.onTape = true }})
}

func (s *Screen) progressOf(tape tapes.Tape) *progress {
	return s.renders[renderKey{s.set.Key.source, tape.Video}]
}

// status says how far the rendering of a reel has come.
func (s *Screen) status(c *pane.Canvas, tape tapes.Tape) (mark, text string) {
	p := s.progressOf(tape)
	switch {
	case p == nil:
		return c.Mark(recordings.Skipped), ""
	case !p.started:
		return c.Mark(recordings.Awaiting), "Waiting for its turn"
	case !p.ended && p.filmed < len(tape.Beats):
		return c.Spinner(), fmt.Sprintf("Filming beat %d of %d", p.filmed+1, len(tape.Beats))
	case !p.ended:
		return c.Spinner(), "Encoding"
	case p.err != nil:
		return c.Mark(recordings.Fail), pane.Safe(p.err.Error())
	}
	stills := figure.Count(len(p.reel.Stills), "still")
	return c.Mark(recordings.Pass), fmt.Sprintf("Rendered: %s, with %s\n%s", figure.Bytes(p.reel.Bytes), stills, pane.Safe(p.reel.Video))
}

func (s *Screen) describe(c *pane.Canvas, sheet *pane.Sheet) {
	tape := s.tape()
	mark, status := s.status(c, tape)
	sheet.Item(mark+" ", status)
	p := cmp.Or(s.progressOf(tape), &progress{})
	if failed, ok := errors.AsType[*tapes.FilmError](p.err); ok && failed.Screen != "" {
		sheet.Quote(printable.Text(failed.Screen))
	}
	sheet.Warn(s.set.Value.Warnings...)
	note := ""
	for i, beat := range tape.Beats {
		if beat.Note != note {
			note = beat.Note
			sheet.Gap()
			sheet.Say(c.Warn.Render(pane.Safe(note)))
			sheet.Gap()
		}
		mark := c.Accent.Render(fmt.Sprint(i + 1))
		if i < p.filmed {
			mark = c.Mark(recordings.Pass)
		}
		sheet.Item(mark+" ", c.Strong.Render(pane.Safe(beat.Caption)))
		for _, command := range beat.Commands {
			sheet.Item(c.Faint.Render("  $ "), c.Muted.Render(pane.Safe(command)))
		}
	}
}
