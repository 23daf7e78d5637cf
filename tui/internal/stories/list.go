package stories

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/project/gherkin"
	"github.com/helix-bench/helix-bench/internal/qa"
	"github.com/helix-bench/helix-bench/internal/qa/fix"
	"github.com/helix-bench/helix-bench/internal/qa/qareport"
	"github.com/helix-bench/helix-bench/internal/qa/worker"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
)

func mark(c *pane.Canvas, status worker.Status) string {
	switch status {
	case worker.Pass:
		return c.Good.Render(qareport.Mark(status))
	case worker.Fail, worker.Error:
		return c.Bad.Render(qareport.Mark(status))
	case worker.Undefined:
		return c.Warn.Render(qareport.Mark(status))
	case worker.Running:
		return c.Spinner()
	}
	return c.Muted.Render(qareport.Mark(status))
}

func ledgerMark(c *pane.Canvas, ledger fix.Ledger) string {
	return mark(c, cmp.Or(map[fix.Status]worker.Status{fix.Fixed: worker.Pass, fix.Working: worker.Running}[ledger.Status], worker.Fail))
}

func (s *Screen) line(c *pane.Canvas, at row) string {
	switch {
	case at.scenario != nil:
		return " " + mark(c, at.scenario.Status) + " " + pane.Safe(at.scenario.Name)
	case at.story != nil && len(at.story.Scenarios) == 0:
		return c.Strong.Render(name(at.story)) + c.Bad.Render(" refused")
	case at.story != nil:
		return c.Strong.Render(name(at.story))
	case at.ledger != nil:
		return " " + ledgerMark(c, *at.ledger) + " " + pane.Safe(at.ledger.Issue) + " " +
			c.Dots(string(at.ledger.Status), c.Muted.Render(figure.Count(at.ledger.Rounds, "round")))
	case s.run != nil:
		return c.Strong.Render("This run")
	}
	return c.Dots(c.Strong.Render("Last run"), c.Muted.Render(figure.Count(len(s.report.Issues), "issue")))
}

func name(reading *qa.Reading) string {
	return pane.Safe(strings.TrimSuffix(strings.TrimPrefix(reading.Path, gherkin.Folder+"/"), ".md"))
}

func (s *Screen) tally(c *pane.Canvas) string {
	var parts []string
	for _, status := range worker.FinalStatuses() {
		others := func(r row) bool { return r.scenario == nil || r.scenario.Status != status }
		if n := len(slices.DeleteFunc(slices.Clone(s.rows), others)); n > 0 {
			parts = append(parts, fmt.Sprint(mark(c, status), " ", n))
		}
	}
	return strings.Join(parts, "  ")
}
