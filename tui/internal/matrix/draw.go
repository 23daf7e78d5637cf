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
	minWidth, maxWidth = 13, 26
	// headRows and footRows frame the scenarios.
	headRows, footRows = 2, 2
	detailRows         = 6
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
	top, rest := area.Top(min(len(g.rows)+headRows+footRows+3, max(area.H-detailRows, area.H*2/3)))
	s.drawGrid(c, top)
	if label := g.rows[s.rows.Index].Label(); g.isParity(s.column) {
		s.details.DrawSheet(c, rest, pane.Box{Title: label + " · parity"}, s.describeParity)
	} else {
		s.details.DrawSheet(c, rest, pane.Box{Title: label + " · " + g.Columns[s.column].Label()}, s.describeCell)
	}
}

// Runtime names the one under the cursor, for the header.
func (s *Screen) Runtime() string {
	if s.grid.empty() || s.grid.isParity(s.column) {
		return ""
	}
	column := s.grid.Columns[s.column]
	return wording.Runtime(column.Runtime, column.Source)
}

// run is the sweep that is filling the grid, if any.
func (s *Screen) run() *session.Run { return s.session.Run.For(s.grid.recording) }

func (s *Screen) drawGrid(c *pane.Canvas, area pane.Rect) {
	g := s.grid
	labels := minWidth
	for _, row := range g.rows {
		labels = max(labels, min(pane.Width(pane.Safe(row.Label()))+2, maxWidth))
	}
	room := area.W - 4 - labels
	shown := pane.Clamp(room/minWidth, 1, len(g.totals))
	width := pane.Clamp(room/shown, minWidth, maxWidth)
	s.left = pane.Clamp(pane.Clamp(s.left, s.column-shown+1, s.column), 0, len(g.totals)-shown)
	line := func(label string, cell func(column int) string) string {
		var text strings.Builder
		text.WriteString(pane.Fit(label, labels-1) + " ")
		for column := s.left; column < s.left+shown; column++ {
			text.WriteString(pane.Fit(cell(column), width-1) + " ")
		}
		return text.String()
	}
	head, rest := c.Box(area, s.box(c, shown)).Top(headRows)
	foot, body := rest.Bottom(footRows)
	if body.H > len(g.rows) {
		c.Put(body.Inset(1, 0).Row(body.H-1), c.Faint.Render(strings.Repeat("─", labels+shown*width)))
	}
	c.Put(head.Inset(1, 0),
		line("", func(column int) string { return " " + c.Strong.Render(g.totals[column].heading) }),
		line("", func(column int) string { return " " + c.Muted.Render(g.totals[column].subheading) }))
	s.rows.DrawRows(c, body, len(g.rows), false, func(row int) string {
		return line(pane.Safe(g.rows[row].Label()), func(column int) string {
			if row == s.rows.Index && column == s.column {
				return c.Cursor(s.cell(c, row, column, width-3), width-1, true)
			}
			return " " + s.cell(c, row, column, width-3)
		})
	})
	c.Put(foot.Inset(1, 0),
		line(c.Muted.Render("Passed"), func(column int) string { return " " + c.Strong.Render(g.totals[column].passed()) }),
		line(c.Muted.Render("Spent"), func(column int) string { return " " + c.Muted.Render(g.totals[column].spent(width-2)) }))
	from, to := s.rows.InView()
	for row := from; row < to; row++ {
		for i := range shown {
			wasSelected := row == s.rows.Index && s.left+i == s.column
			c.OnClick(pane.Rect{X: body.X + 1 + labels + i*width, Y: body.Y + row - from, W: width, H: 1}, func() {
				s.column = s.left + i
				if wasSelected && s.whyNotOpen() == "" {
					s.open()
				}
			})
		}
	}
}

func (s *Screen) box(c *pane.Canvas, shown int) pane.Box {
	g := s.grid
	box := pane.Box{Title: "Run " + g.Run.ID, Focused: true, Note: c.Dots(wording.Verdict(c.Theme, g.Verdict()), g.Counts.String())}
	if g.Run.Plan.Rehearse && g.Verdict() == verdict.Passed {
		box.Note = c.Accent.Render(wording.Played + " rehearsed")
	}
	if s.run().Active() {
		box.Note = c.Spinner() + " running"
	}
	more := c.Accent.Render(fmt.Sprintf("← columns %d–%d of %d →", s.left+1, s.left+shown, len(g.totals)))
	version := ""
	if tested := g.Run.Skill; tested != nil {
		isStale := s.session.Skill != nil && s.session.Skill.Hash != tested.Hash
		version = pane.Safe(tested.String()) + wording.If(isStale, c.Warn.Render(" "+wording.Stale+" stale"))
	}
	box.Foot = c.Dots(version, wording.Options(g.Run), wording.When(g.Run.Created, c.Now), wording.If(shown < len(g.totals), more))
	return box
}

func (s *Screen) cell(c *pane.Canvas, row, column, width int) string {
	g, run := s.grid, s.run()
	info := g.rows[row]
	if g.isParity(column) {
		if parity, ok := g.ParityOf(info.ID); ok {
			return parityCell(c, parity, width)
		}
		return ""
	}
	key := g.key(row, column)
	live := run.FirstLive(key)
	rate := g.Rate(info.ID, g.Columns[column])
	switch {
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
	if rate.Source == agent.FromRehearsal && rate.Worst.Status == recordings.Pass {
		return c.Accent.Render(wording.Played + " " + strings.Replace(rate.Summary(), "pass", "rehearsed", 1))
	}
	whole := wording.Status(c.Theme, rate.Worst.Status, rate.Summary())
	if pane.Width(whole) > width && rate.Standings["unsure"]+rate.Standings["not seen"] > 0 {
		// The doubt must not be what is cut off.
		word, _, _ := strings.Cut(rate.Summary(), " ")
		return wording.Status(c.Theme, rate.Worst.Status, word) + c.Warn.Render(wording.Unsure)
	}
	return whole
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
func parityCell(c *pane.Canvas, parity score.Parity, width int) string {
	status, summary := recordings.StatusOf(parity.Status), parity.Summary()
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
	parity, compared := s.grid.ParityOf(s.grid.rows[s.rows.Index].ID)
	if !compared {
		sheet.Note("Parity needs two runtimes that finished this scenario.")
		return
	}
	runtimes := pane.Safe(strings.Join(parity.Runtimes, ", "))
	sheet.Say(c.Dots(parityCell(c, parity, c.Area.W), c.Mutedf("%s · enter shows two side by side", runtimes)))
	sheet.Warn(parity.Notes...)
	wording.Differences(sheet, parity.Comparison)
}

func (s *Screen) describeCell(c *pane.Canvas, sheet *pane.Sheet) {
	g := s.grid
	key := g.key(s.rows.Index, s.column)
	live := s.run().FirstLive(key)
	rate := g.Rate(key.Scenario, g.Columns[s.column])
	cell := g.PreflightOf(key.Runtime)
	if rate != nil {
		cell = rate.Worst
	}
	switch {
	case live != nil:
		sheet.Say(c.Dots(live.Status(c), c.Muted.Render("enter watches it")))
	case rate == nil && !g.rows[s.rows.Index].Preflight:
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
