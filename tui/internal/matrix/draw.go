package matrix

import (
	"fmt"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

const (
	// The least and the most width of a column, with its gap.
	narrowest, widest = 13, 26
	// headRows and footRows frame the scenarios.
	headRows, footRows = 2, 2
	detailRows         = 6
)

// Draw implements screen.Screen.
func (s *Screen) Draw(c *pane.Canvas, area pane.Rect) {
	s.refresh()
	g := s.grids.Value
	if len(g.rows) == 0 || len(g.Columns) == 0 {
		inside := c.Box(area, pane.Box{Title: "Matrix", Focused: true})
		switch {
		case s.grids.Err != nil:
			c.Empty(inside, s.grids.Err.Error(), "Press [ for an older run, or s to start a sweep.")
		case s.grids.Ready:
			c.Empty(inside, "No sweep to show yet", "Press s to run scenarios on several runtimes at once. The controls, reference and flawed, cost nothing.")
		}
		return
	}
	// The 3 rows are the border and a rule.
	top, rest := area.Top(min(len(g.rows)+headRows+footRows+3, max(area.H-detailRows, area.H*2/3)))
	s.drawGrid(c, top)
	s.drawDetails(c, rest)
}

func (s *Screen) live() bool { return s.desk.Run.Active() && s.desk.Run.Is(s.grids.Value.Run.ID) }

func (s *Screen) drawGrid(c *pane.Canvas, area pane.Rect) {
	g, labels := s.grids.Value, narrowest
	for _, row := range g.rows {
		labels = max(labels, min(pane.Width(pane.Safe(row.Label()))+2, widest))
	}
	room := area.W - 4 - labels
	shown := pane.Clamp(room/narrowest, 1, g.width())
	width := pane.Clamp(room/shown, narrowest, widest)
	s.left = pane.Clamp(pane.Clamp(s.left, s.column-shown+1, s.column), 0, g.width()-shown)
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
		line("", func(column int) string { return " " + c.Strong.Render(g.heading(column)) }),
		line("", func(column int) string { return " " + c.Muted.Render(g.subheading(column)) }))
	s.rows.Draw(c, body, len(g.rows), false, func(row int) []string {
		return []string{line(pane.Safe(g.rows[row].Label()), func(column int) string {
			if row == s.rows.Index && column == s.column {
				return c.Cursor(s.cell(c, row, column, width-3), width-1, true)
			}
			return " " + s.cell(c, row, column, width-3)
		})}
	})
	c.Put(foot.Inset(1, 0),
		line(c.Muted.Render("Passed"), func(column int) string { return " " + c.Strong.Render(g.passed(column)) }),
		line(c.Muted.Render("Spent"), func(column int) string { return " " + c.Muted.Render(g.spent(column, width-2)) }))
	from, to := s.rows.InView()
	for row := from; row < to; row++ {
		for i := range shown {
			again := row == s.rows.Index && s.left+i == s.column
			c.OnClick(pane.Rect{X: body.X + 1 + labels + i*width, Y: body.Y + row - from, W: width, H: 1}, func() {
				if s.column = s.left + i; again && s.whyNotOpen() == "" {
					s.open()
				}
			})
		}
	}
}

func (s *Screen) box(c *pane.Canvas, shown int) pane.Box {
	g := s.grids.Value
	box := pane.Box{Title: "Run " + g.Run.ID, Focused: true, Note: c.Dots(wording.Verdict(c.Theme, g.Verdict()), g.Counts.String())}
	if s.live() {
		box.Note = c.Spinner() + " running"
	}
	var more string
	if shown < g.width() {
		more = c.Accent.Render(fmt.Sprintf("← columns %d–%d of %d →", s.left+1, s.left+shown, g.width()))
	}
	box.Foot = c.Dots(wording.Options(g.Run), wording.When(g.Run.Created, c.Now), more)
	return box
}

func (g grid) heading(column int) string {
	if column == len(g.Columns) {
		return "Parity"
	}
	return pane.Safe(g.Columns[column].Runtime)
}

func (g grid) subheading(column int) string {
	var words []string
	if column < len(g.Columns) && g.Columns[column].Arm == recordings.WithoutSkill {
		words = append(words, "no skill")
	}
	if column < len(g.Columns) && g.Columns[column].Source != agent.FromAgent {
		words = append(words, pane.Safe(string(g.Columns[column].Source)))
	}
	return strings.Join(words, ", ")
}

func (s *Screen) cell(c *pane.Canvas, row, column, width int) string {
	g := s.grids.Value
	info := g.rows[row]
	if column == len(g.Columns) {
		if parity, ok := g.ParityOf(info.ID); ok {
			return parityCell(c, parity, width)
		}
		return ""
	}
	key, rate := g.key(row, column), g.Rate(info.ID, g.Columns[column])
	if _, live := s.desk.Run.AtWork(key); live != nil && s.live() {
		return c.Spinner() + " " + string(live.Phase)
	}
	switch {
	case info.Preflight:
		preflight := g.PreflightOf(key.Runtime)
		if preflight.Reason == recordings.NothingApplies {
			return c.Muted.Render("– n/a")
		}
		return wording.Status(c.Theme, preflight.Status, preflight.Verdict())
	case rate == nil:
		return ""
	case s.live() && rate.Graded == 0 && s.desk.Run.Queued(rate.Gravest.Key):
		return c.Muted.Render("· queued")
	case s.live() && !rate.Gravest.Ran():
		return c.Muted.Render("· " + score.Share{Passed: rate.Passed, Of: rate.Graded}.String() + " so far")
	}
	return wording.Status(c.Theme, rate.Gravest.Status, rate.Summary())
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

// passed counts a column's passes among its graded cells, or the scenarios on which runtimes agree.
func (g grid) passed(column int) string {
	var share score.Share
	for _, rate := range g.Rates {
		if column < len(g.Columns) && rate.Column == g.Columns[column] {
			share.Passed, share.Of = share.Passed+rate.Passed, share.Of+rate.Graded
		}
	}
	for _, parity := range g.Parity {
		if column == len(g.Columns) {
			if share.Of++; !parity.Fails() {
				share.Passed++
			}
		}
	}
	if share.Of == 0 {
		return "–"
	}
	return fmt.Sprintf("%s %d%%", share, 100*share.Passed/share.Of)
}

// spent gives the cost alone where the tokens do not fit beside it.
func (g grid) spent(column, width int) string {
	var usage *outcome.Usage
	for _, rate := range g.Rates {
		if column < len(g.Columns) && rate.Column == g.Columns[column] {
			usage = outcome.Sum(usage, rate.Usage)
		}
	}
	switch text := usage.String(); {
	case usage == nil:
		return "–"
	case len(text) > width && usage.CostUSD != nil:
		return figure.USD(usage.Cost())
	default:
		return text
	}
}
