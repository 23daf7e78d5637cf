package matrix

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
	"github.com/helix-bench/helix-bench/verify"
)

const (
	// The least and the most width of a column, with its gap.
	minWidth, maxWidth   = 13, 26
	footRows, detailRows = 2, 6
)

// Draw implements screen.Screen.
func (s *Screen) Draw(c *pane.Canvas, area pane.Rect) {
	s.refresh()
	g := s.grid
	if g.empty() {
		inside := c.Placeholder(area, "Matrix", s.grids.Err, "Press [ for an older run, or s to start a sweep.")
		if s.grids.Ready && s.grids.Err == nil {
			c.Empty(inside, "No sweep to show yet", "Press s to run scenarios on several runtimes. The controls are free.")
		}
		return
	}
	// The 3 rows are the border and a rule.
	top, rest := area.Top(min(len(g.rows)+pane.HeadingRows+footRows+3, max(area.H-detailRows, area.H*2/3)))
	s.drawGrid(c, top)
	if label := g.rows[s.cursor.Rows.Index].Label(); g.isParity(s.cursor.Column) {
		s.details.DrawSheet(c, rest, pane.Box{Title: label + " · parity"}, s.describeParity)
	} else {
		s.details.DrawSheet(c, rest, pane.Box{Title: label + " · " + g.Columns[s.cursor.Column].Label()}, s.describeCell)
	}
}

// Runtime names the one under the cursor, for the header.
func (s *Screen) Runtime() string {
	if s.grid.empty() || s.grid.isParity(s.cursor.Column) {
		return ""
	}
	column := s.grid.Columns[s.cursor.Column]
	return wording.Runtime(column.Runtime, column.Source)
}

// run is the sweep that is filling the grid, if any.
func (s *Screen) run() *session.Run { return s.session.Run.For(s.grid.recording) }

func (s *Screen) drawGrid(c *pane.Canvas, area pane.Rect) {
	g := s.grid
	table := pane.Table{MinWidth: minWidth, MaxWidth: maxWidth, KeptLabel: maxWidth - 2}
	s.tables.SetLabels(&table, g.rows)
	for _, total := range g.totals {
		table.Headings, table.Subheadings = append(table.Headings, total.heading), append(table.Subheadings, total.subheading)
	}
	table.Cell = func(row, column, width int) string { return s.cell(c, row, column, width-1) }
	table.Foot = []pane.FootRow{
		{Label: c.Muted.Render("Passed"), Cell: func(column, _ int) string { return c.Strong.Render(g.totals[column].passed()) }},
		{Label: c.Muted.Render("Spent"), Cell: func(column, width int) string { return c.Muted.Render(g.totals[column].spent(width - 1)) }},
	}
	s.cursor.Draw(c, area.Inset(1, 1), table)
	c.Box(area, s.box(c))
}

func (s *Screen) box(c *pane.Canvas) pane.Box {
	g := s.grid
	from, to := s.cursor.InView()
	box := pane.Box{Title: "Run " + g.Run.ID, Focused: true, Note: c.Dots(wording.Verdict(c.Theme, g.Verdict()), g.Counts.String())}
	if g.Run.Plan.Rehearse && g.Verdict() == verdict.Passed {
		box.Note = c.Accent.Render(wording.Played + " rehearsed")
	}
	if s.run().Active() {
		box.Note = c.Spinner() + " running"
	}
	more := c.Accent.Render(fmt.Sprintf("← columns %d–%d of %d →", from+1, to, len(g.totals)))
	version := ""
	if tested := g.Run.Skill; tested != nil {
		isStale := s.session.Skill != nil && s.session.Skill.Hash != tested.Hash
		version = pane.Safe(tested.String()) + wording.If(isStale, c.Warn.Render(" "+wording.Stale+" stale"))
	}
	box.Foot = c.Dots(version, wording.Options(g.Run), wording.When(g.Run.Created, c.Now), wording.If(to-from < len(g.totals), more))
	return box
}

func (s *Screen) cell(c *pane.Canvas, row, column, width int) string {
	g, run := s.grid, s.run()
	info := g.rows[row]
	if g.isParity(column) {
		if parity, ok := g.ParityOfRow(info); ok {
			return parityCell(c, parity, width)
		}
		return ""
	}
	key := g.key(row, column)
	live := run.FirstLive(key)
	rate := g.RateOfRow(info, g.Columns[column])
	switch {
	case info.IsTable() && rate != nil && run.Active() && s.isFilling(info, key):
		return c.Spinner() + c.Mutedf(" %d/%d so far", rate.Passed, rate.Graded)
	case live != nil:
		return c.Spinner() + " " + string(live.Phase)
	case info.Preflight:
		return preflightCell(c, g.PreflightOf(key.Runtime), width)
	case rate == nil:
		return ""
	case rate.Graded == 0 && run.Queued[rate.Worst.Key]:
		return c.Muted.Render(wording.Queued + " queued")
	case run.Active() && !rate.Worst.Ran():
		return c.Mutedf("%s %d/%d so far", wording.Queued, rate.Passed, rate.Graded)
	}
	whole := wording.Rate(c.Theme, rate)
	hasDoubt := rate.Standings["unsure"]+rate.Standings[verify.NotSeen] > 0
	word, _, _ := strings.Cut(rate.Summary(), " ")
	switch {
	case pane.Width(whole) <= width, rate.Source == agent.FromRehearsal && rate.Worst.Status == recordings.Pass:
	case hasDoubt && rate.Graded == 0:
		return wording.Status(c.Theme, rate.Worst.Status, verify.NotSeen)
	case hasDoubt:
		// The doubt must not be what is cut off.
		return wording.Status(c.Theme, rate.Worst.Status, word) + c.Warn.Render(wording.Unsure)
	case info.IsTable() && rate.Graded > 0:
		return wording.Status(c.Theme, rate.Worst.Status, word)
	}
	return whole
}

// isFilling reports whether a case of a table is running or queued, in the key's column.
func (s *Screen) isFilling(table score.Row, key recordings.Key) bool {
	run := s.run()
	return slices.ContainsFunc(table.Cases, func(info recordings.ScenarioInfo) bool {
		key.Scenario = info.ID
		return run.Queued[key] || run.FirstLive(key) != nil
	})
}

// preflightCell cuts the verdict short rather than the sign of a warning.
func preflightCell(c *pane.Canvas, cell recordings.Cell, width int) string {
	text := wording.Status(c.Theme, cell.Status, cell.Verdict())
	if cell.Reason == recordings.NothingApplies {
		text = c.Muted.Render(wording.NothingApplies + " n/a")
	}
	if len(cell.Warnings) == 0 {
		return text
	}
	warning := c.Warn.Render(" △ " + figure.Count(len(cell.Warnings), "warning"))
	if pane.Width(text+warning) > width {
		warning = c.Warn.Render(" △")
	}
	return pane.Clip(text, width-pane.Width(warning)) + warning
}

// parityCell leaves out a score that does not fit, since a part of it would read as another number.
func parityCell(c *pane.Canvas, parity score.RowParity, width int) string {
	status, summary := recordings.StatusOf(parity.Status), parity.Summary
	if whole := wording.Status(c.Theme, status, summary); pane.Width(whole) <= width {
		return whole
	}
	word, _, _ := strings.Cut(summary, " ")
	return wording.Status(c.Theme, status, word)
}

func (t total) passed() string {
	if t.Of == 0 {
		return "–"
	}
	return fmt.Sprintf("%s %d%%", t.Share, 100*t.Passed/t.Of)
}

// spent is the usage, or only its cost if the tokens do not fit.
func (t total) spent(width int) string {
	if len(t.usage.String()) > width && t.usage.CostUSD != nil {
		return figure.USD(t.usage.Cost())
	}
	return cmp.Or(t.usage.String(), "–")
}

func (s *Screen) describeParity(c *pane.Canvas, sheet *pane.Sheet) {
	row := s.row()
	sum, compared := s.grid.ParityOfRow(row)
	if !compared {
		sheet.Note("Parity needs two runtimes that finished this scenario.")
		return
	}
	if row.IsTable() {
		sheet.Say(c.Dots(parityCell(c, sum, c.Area.W), wording.If(len(sum.Differing) > 0, c.Muted.Render("f goes to the next case that differs"))))
		return
	}
	parity, _ := s.grid.ParityOf(row.ID)
	runtimes := pane.Safe(strings.Join(parity.Runtimes, ", "))
	sheet.Say(c.Dots(parityCell(c, sum, c.Area.W), c.Mutedf("%s · enter shows two side by side", runtimes)))
	sheet.Warn(parity.Notes...)
	wording.Differences(sheet, parity.Comparison)
}

func (s *Screen) describeCell(c *pane.Canvas, sheet *pane.Sheet) {
	g := s.grid
	if row := s.row(); row.IsTable() {
		wording.Table(sheet, g.Card, row, g.Columns[s.cursor.Column])
		return
	}
	key := g.key(s.cursor.Rows.Index, s.cursor.Column)
	live := s.run().FirstLive(key)
	rate := g.Rate(key.Scenario, g.Columns[s.cursor.Column])
	cell := g.PreflightOf(key.Runtime)
	if rate != nil {
		cell = rate.Worst
	}
	switch {
	case live != nil:
		sheet.Say(c.Dots(live.Status(c), c.Muted.Render("enter watches it")))
	case rate == nil && !g.rows[s.cursor.Rows.Index].Preflight:
		sheet.Note("This run has no such cell.")
	case s.run().Queued[cell.Key]:
		sheet.Note("Waiting for its turn.")
	case rate != nil && rate.Counts.Total() > 1:
		describeTrials(c, sheet, rate)
	default:
		sheet.Say(wording.Result(c.Theme, cell))
		wording.Problems(sheet, cell)
		if account := cell.Account(); account != "" {
			sheet.Note("A paid run: " + pane.Safe(account) + ".")
		}
		for _, pressing := range []bool{true, false} {
			for _, result := range cell.Checks {
				if (result.Blocks() || result.NeedsSettling()) == pressing {
					sheet.Item(wording.Check(c.Theme, result))
				}
			}
		}
		if cell.Image != nil {
			sheet.Gap()
			sheet.Note("It ran in the image " + pane.Safe(cell.Image.String()) + ".")
		}
		if slices.Contains(g.Unconfined, key.Runtime) {
			sheet.Gap()
			sheet.Note("Nothing kept this runtime's writes inside the workspace.")
		}
	}
}

func describeTrials(c *pane.Canvas, sheet *pane.Sheet, rate *score.Rate) {
	took := figure.Duration(time.Duration(rate.DurationMS) * time.Millisecond)
	sheet.Say(c.Dots(wording.Status(c.Theme, rate.Worst.Status, rate.Summary()), rate.Statistics(), took, rate.Usage.String()))
	wording.Problems(sheet, rate.Worst)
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
