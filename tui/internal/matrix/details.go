package matrix

import (
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
	"github.com/helix-bench/helix-bench/verify"
)

func (s *Screen) describeParity(c *pane.Canvas, sheet *pane.Sheet) {
	parity, compared := s.grid.ParityOf(s.grid.rows[s.rows.Index].ID)
	if !compared {
		sheet.Note("Parity needs two runtimes that finished this scenario.")
		return
	}
	runtimes := pane.Safe(strings.Join(parity.Runtimes, ", "))
	sheet.Say(c.Dots(parityCell(c, parity, c.Area.W), c.Mutedf("%s · enter shows two side by side", runtimes)))
	wording.Differences(sheet, parity.Comparison)
}

func (s *Screen) describeCell(c *pane.Canvas, sheet *pane.Sheet) {
	g := s.grid
	key := g.key(s.rows.Index, s.column)
	live := s.run().FirstLive(key)
	rate := g.Rate(key.Scenario, g.Columns[s.column])
	cell := g.PreflightOf(key.Runtime)
	if rate != nil {
		cell = rate.Gravest
	}
	switch {
	case live != nil:
		sheet.Say(c.Dots(live.Status(c), c.Muted.Render("enter watches it")))
	case rate == nil && !g.rows[s.rows.Index].Preflight:
		sheet.Note("This run has no such cell.")
	case s.run().Queued(cell.Key):
		sheet.Note("Waiting for its turn.")
	case rate != nil && rate.Counts.Total() > 1:
		describeTrials(c, sheet, rate)
	default:
		describeResult(c, sheet, cell)
		if slices.Contains(g.Unconfined, key.Runtime) {
			sheet.Gap()
			sheet.Note("Nothing kept this runtime's writes inside the workspace.")
		}
	}
}

// describeResult lists the checks that block first.
func describeResult(c *pane.Canvas, sheet *pane.Sheet, cell recordings.Cell) {
	sheet.Say(wording.Result(c.Theme, cell))
	wording.Problems(sheet, cell)
	for _, blocks := range []bool{true, false} {
		for _, result := range cell.Checks {
			if result.Blocks() == blocks {
				sheet.Item(wording.Check(c.Theme, result))
			}
		}
	}
}

func describeTrials(c *pane.Canvas, sheet *pane.Sheet, rate *score.Rate) {
	took := figure.Duration(time.Duration(rate.DurationMS) * time.Millisecond)
	sheet.Say(c.Dots(wording.Status(c.Theme, rate.Gravest.Status, rate.Summary()), rate.Statistics(), took, rate.Usage.String()))
	wording.Problems(sheet, rate.Gravest)
	criteria := slices.Clone(rate.Criteria)
	slices.SortStableFunc(criteria, func(a, b score.Criterion) int { return (b.Of - b.Passed) - (a.Of - a.Passed) })
	for _, criterion := range criteria {
		result := verify.Result{ID: criterion.ID, Title: criterion.Title, Advisory: criterion.Advisory, Status: verify.Pass}
		if criterion.Passed < criterion.Of {
			result.Status = verify.Fail
		}
		prefix, text := wording.Check(c.Theme, result)
		sheet.Item(pane.Fit(criterion.String(), 6)+prefix, text)
	}
}
