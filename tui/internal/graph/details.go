package graph

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
	"github.com/helix-bench/helix-bench/verify"
)

func (s *Screen) drawDetails(c *pane.Canvas, area pane.Rect) {
	n := s.chosen
	if len(s.matching()) == 0 {
		c.Empty(c.Box(area, pane.Box{}), "No scenario matches the filter", "Press / and then esc to see them all.")
		return
	}
	inside := c.Box(area, pane.Box{Title: n.Label()})
	sheet := c.Sheet(inside)
	sheet.Say(pane.Safe(n.Summary))
	sheet.Gap()
	if n.Start.About != "" {
		sheet.Field("Starts from", pane.Safe(n.Start.About)+c.Muted.Render(", "+figure.Count(n.Start.Tree.Len(), "file")))
	}
	if n.Chain != "" {
		sheet.Field("In a chain", "after "+s.node(n.Chain).label())
	}
	sheet.Field("Modes", pane.Safe(strings.Join(n.Modes, ", ")))
	entry, ran := s.last(n.ID)
	s.describeRun(c, sheet, entry, ran)
	sheet.Heading("Criteria")
	for _, check := range n.Checks {
		result := verify.Result{ID: check.ID, Title: check.Title, Advisory: check.Advisory}
		if i := slices.IndexFunc(entry.Cell.Checks, func(r verify.Result) bool { return r.ID == check.ID }); i >= 0 {
			result = entry.Cell.Checks[i]
		}
		sheet.Item(wording.Check(c.Theme, result))
	}
	if n.Request != "" {
		sheet.Heading("Prompt")
		sheet.Quote(printable.Text(strings.TrimSpace(n.Prompt())))
	}
	s.details.Draw(c, inside, sheet.Lines)
}

func (s *Screen) describeRun(c *pane.Canvas, sheet *pane.Sheet, entry recordings.Entry, ran bool) {
	if _, live := s.desk.Run.AtWork(s.key(s.chosen)); live != nil {
		sheet.Field("Now", wording.Live(c, live))
	}
	switch {
	case ran:
		sheet.Field("Last run", wording.Result(c.Theme, entry.Cell))
		sheet.Field("", c.Muted.Render(session.Label(entry.Cell.Runtime, entry.Cell.Source)+", "+wording.When(entry.Recording.Created, c.Now)))
		wording.Trouble(c.Theme, sheet, entry.Cell)
	case s.read():
		sheet.Field("Last run", c.Muted.Render("none; r runs it"))
	}
}
