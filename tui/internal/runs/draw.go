package runs

import (
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// The widths of the list's fixed columns, and the least width that shows the details beside it.
const (
	verdictWidth, whenWidth, cellsWidth = 14, 12, 24
	sideBySide                          = 130
)

// Draw implements screen.Screen.
func (s *Screen) Draw(c *pane.Canvas, area pane.Rect) {
	s.refresh()
	ids := s.ids.Value
	if len(ids) == 0 {
		inside := c.Placeholder(area, "Runs", s.ids.Err, "Fix the data folder, and press ctrl+l.")
		if s.ids.Ready && s.ids.Err == nil {
			c.Empty(inside, "No runs yet", "Press 1 for the graph, and w to walk it. Every run is kept here.")
		}
		return
	}
	details, list := area.SplitDetails(sideBySide)
	box := pane.Box{Title: "Runs", Focused: true, Note: c.Mutedf("%d of %d", s.list.Index+1, len(ids))}
	if s.marked != "" {
		box.Foot = c.Warn.Render("◆ is marked: press c on the run to compare it with")
	}
	inside := c.Box(list, box)
	s.list.DrawRows(c, inside, len(ids), true, func(i int) string { return s.line(c, ids[i], inside.W-2) })
	s.refreshWindow()
	s.details.DrawSheet(c, details, pane.Box{Title: s.id()}, s.describe)
}

func (s *Screen) line(c *pane.Canvas, id string, width int) string {
	sum, read := s.cache[id]
	mark := " "
	if id == s.marked {
		mark = c.Warn.Render("◆")
	}
	switch {
	case !read:
		return mark + c.Faint.Render(pane.Safe(id))
	case sum.err != nil:
		return mark + pane.Fit(wording.Status(c.Theme, recordings.Error, "unreadable"), verdictWidth) + pane.Safe(id)
	}
	verdict := wording.Verdict(c.Theme, sum.card.Verdict())
	if s.running(sum) {
		verdict = c.Spinner() + " running"
	}
	var runtimes []string
	for _, runtime := range sum.card.Run.Plan.Runtimes {
		runtimes = append(runtimes, wording.Runtime(runtime.Name, runtime.Source))
	}
	what := c.Dots(strings.Join(runtimes, ", "), wording.Options(sum.card.Run))
	cells := min(cellsWidth, width/4)
	return mark + pane.Fit(verdict, verdictWidth) + c.Muted.Render(pane.Fit(wording.When(sum.card.Run.Created, c.Now), whenWidth)) +
		pane.Fit(what, width-verdictWidth-whenWidth-cells-3) + "  " + c.Muted.Render(pane.Clip(sum.card.Counts.String(), cells))
}

func (s *Screen) describe(c *pane.Canvas, sheet *pane.Sheet) {
	sum := s.cache[s.id()]
	if sum.err != nil {
		sheet.Error(sum.err)
		sheet.Advice("Restore the file, or delete the run's folder.")
	}
	if sum.recording == nil {
		return
	}
	card, run := sum.card, sum.card.Run
	sheet.Field("Cells", card.Counts.String())
	if sum.resumable > 0 && !s.running(sum) {
		sheet.Field("Left to do", c.Warn.Render(figure.Count(sum.resumable, "cell")+"; r resumes"))
	}
	sheet.Field("Began", run.Created.Local().Format("2006-01-02 15:04"))
	sheet.Field("Options", wording.Options(run))
	sheet.Field("Regrades", pane.Safe(run.Regrades))
	if run.Suite.Name != s.session.Bench.Suite.Name {
		sheet.Field("Suite", pane.Safe(run.Suite.Name))
	}
	if run.Skill != nil {
		sheet.Field("Skill", pane.Safe(run.Skill.String()))
	}
	var differ []string
	for _, parity := range card.Parity {
		if parity.Fails() {
			differ = append(differ, parity.Scenario)
		}
	}
	if len(differ) > 0 {
		sheet.Field("Parity", wording.Status(c.Theme, recordings.Fail, "runtimes differ on "+strings.Join(differ, ", ")))
	} else if len(card.Parity) > 0 {
		sheet.Field("Parity", wording.Status(c.Theme, recordings.Pass, "runtimes agree"))
	}
	for _, column := range card.Columns {
		describeColumn(c, sheet, card, column)
	}
}

func describeColumn(c *pane.Canvas, sheet *pane.Sheet, card score.Card, column score.Column) {
	var marks []string
	var usage *outcome.Usage
	for _, rate := range card.Rates {
		if rate.Column == column {
			marks = append(marks, c.Mark(rate.Gravest.Status)+pane.Safe(rate.Scenario))
			usage = outcome.Sum(usage, rate.Usage)
		}
	}
	sheet.Gap()
	sheet.Say(c.Dots(c.Strong.Render(pane.Safe(column.Label())), usage.String()))
	sheet.Say(strings.Join(marks, "  "))
}
