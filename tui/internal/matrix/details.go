package matrix

import (
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
	"github.com/helix-bench/helix-bench/verify"
)

func (s *Screen) drawDetails(c *pane.Canvas, area pane.Rect) {
	g := s.grids.Value
	row, title := g.rows[s.rows.Index], "parity"
	if s.column < len(g.Columns) {
		title = g.Columns[s.column].Label()
	}
	inside := c.Box(area, pane.Box{Title: row.Label() + " · " + title})
	sheet := c.Sheet(inside)
	switch parity, compared := g.ParityOf(row.ID); {
	case s.column < len(g.Columns):
		s.describePlace(c, sheet)
	case compared:
		sheet.Say(c.Dots(parityCell(c, parity, inside.W), c.Muted.Render(pane.Safe(strings.Join(parity.Runtimes, ", "))), c.Muted.Render("enter shows two side by side")))
		wording.Differences(c.Theme, sheet, parity.Comparison)
	default:
		sheet.Say(c.Muted.Render("Parity is worked out once two runtimes have finished a scenario."))
	}
	s.details.Draw(c, inside, sheet.Lines)
}

func (s *Screen) describePlace(c *pane.Canvas, sheet *pane.Sheet) {
	g := s.grids.Value
	key := g.key(s.rows.Index, s.column)
	if _, live := s.desk.Run.AtWork(key); live != nil && s.live() {
		sheet.Say(c.Dots(wording.Live(c, live), c.Muted.Render("enter watches it")))
		return
	}
	cell, rate := g.PreflightOf(key.Runtime), g.Rate(key.Scenario, g.Columns[s.column])
	if rate != nil {
		cell = rate.Gravest
	}
	switch {
	case rate == nil && !g.rows[s.rows.Index].Preflight:
		sheet.Say(c.Muted.Render("This run has no such cell."))
		return
	case s.live() && s.desk.Run.Queued(cell.Key):
		sheet.Say(c.Muted.Render("Waiting for its turn."))
		return
	case rate != nil && rate.Counts.Total() > 1:
		describeTrials(c, sheet, rate)
		return
	}
	sheet.Say(wording.Result(c.Theme, cell))
	wording.Trouble(c.Theme, sheet, cell)
	for _, blocks := range []bool{true, false} {
		for _, result := range cell.Checks {
			if result.Blocks() == blocks {
				sheet.Item(wording.Check(c.Theme, result))
			}
		}
	}
	if slices.Contains(g.Unconfined, key.Runtime) {
		sheet.Gap()
		sheet.Say(c.Muted.Render("Nothing kept this runtime's writes inside the workspace."))
	}
}

func describeTrials(c *pane.Canvas, sheet *pane.Sheet, rate *score.Rate) {
	took := figure.Duration(time.Duration(rate.DurationMS) * time.Millisecond)
	sheet.Say(c.Dots(wording.Status(c.Theme, rate.Gravest.Status, rate.Summary()), rate.Statistics(), took, rate.Usage.String()))
	wording.Trouble(c.Theme, sheet, rate.Gravest)
	criteria := slices.Clone(rate.Criteria)
	slices.SortStableFunc(criteria, func(a, b score.Criterion) int { return (b.Of - b.Passed) - (a.Of - a.Passed) })
	for _, criterion := range criteria {
		result := verify.Result{ID: criterion.ID, Title: criterion.Title, Advisory: criterion.Advisory, Status: verify.Pass}
		if criterion.Passed < criterion.Of {
			result.Status = verify.Fail
		}
		lead, text := wording.Check(c.Theme, result)
		sheet.Item(pane.Fit(criterion.String(), 6)+lead, text)
	}
}
