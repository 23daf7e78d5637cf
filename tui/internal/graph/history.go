package graph

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench/history"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

const (
	// maxPoints is the longest history, and maxChanges how many of its newest changes are put in words.
	maxPoints, maxChanges = 30, 3
	shareWidth            = len("30 of 30")
)

type historyKey struct {
	filter     history.Filter
	generation int
}

// describeHistory adds the chosen scenario's turns on the chosen runtime. Controls and rehearsals have none.
func (s *Screen) describeHistory(c *pane.Canvas, sheet *pane.Sheet, width int) {
	if s.chosen.Scenario == s.suite.Preflight {
		return
	}
	sheet.Heading("History")
	if s.session.Source() == agent.FromControl {
		sheet.Note("A control says nothing about the skill. t chooses an agent.")
		return
	}
	filter := history.Filter{Suite: s.suite.Name, Scenario: s.chosen.ID, Runtime: s.session.Choice.Runtime}
	s.history.Want(s.session.Tasks(), historyKey{filter, s.session.Generation()}, func(context.Context) (history.History, error) {
		return history.Of(s.session.Bench.Store, filter, maxPoints), nil
	})
	switch {
	case s.history.Key.filter != filter:
		sheet.Note("…")
	case len(s.history.Value.Points) == 0:
		sheet.Note("None yet." + wording.If(s.session.Source() == agent.FromRehearsal, " A rehearsal adds nothing to it."))
	default:
		drawHistory(c, sheet, s.history.Value, width)
	}
}

// drawHistory shows as many of the newest cells as fit. Every figure is of those alone.
func drawHistory(c *pane.Canvas, sheet *pane.Sheet, h history.History, width int) {
	wasSkipped := func(criterion history.Criterion) bool { return h.Share(criterion.ID).Of == 0 }
	criteria := slices.DeleteFunc(slices.Clone(h.Criteria), wasSkipped)
	idWidth := len(score.Overall)
	for _, criterion := range criteria {
		idWidth = max(idWidth, min(pane.Width(criterion.ID), width/3))
	}
	for len(h.Points) > 1 && idWidth+pane.Width(h.Strip(maxPoints, ""))+shareWidth+3 > width {
		h.Points = h.Points[:len(h.Points)-1]
	}
	row := func(name, id, note string) {
		share := h.Share(id)
		line := c.Muted.Render(pane.Fit(pane.Safe(name), idWidth)) + " " + wording.Strip(c.Theme, h.Strip(maxPoints, id)) + "  " +
			pane.Fit(fmt.Sprintf("%d of %d", share.Passed, share.Of), shareWidth)
		if room := width - pane.Width(line); room > 16 {
			line += " " + c.Muted.Render(pane.Clip(note, room-1))
		}
		sheet.Lines = append(sheet.Lines, line)
	}
	sheet.Note(meanCost(h))
	row(score.Overall, "", "The scenario passes")
	for _, criterion := range criteria {
		row(criterion.ID, criterion.ID, wording.If(criterion.Advisory, "(advisory) ")+pane.Safe(criterion.Title))
	}
	changes := slices.DeleteFunc(slices.Clone(h.Points), func(point history.Point) bool { return len(point.Changed) == 0 })
	for _, point := range slices.Backward(changes[:min(len(changes), maxChanges)]) {
		sheet.Item(c.Accent.Render(history.ChangeMark)+" ", c.Dots(change(point), c.Muted.Render(wording.When(point.Started, c.Now))))
	}
}

// meanCost is "2m14s, 281k tokens, $0.41 a run", or "" when no cell was timed or priced.
func meanCost(h history.History) string {
	var cells []recordings.Cell
	for _, point := range h.Points {
		cells = append(cells, point.Cell)
	}
	// They are all of one scenario and runtime, so they make one rate.
	cost := score.OfCells(recordings.Run{}, nil, slices.Values(cells)).Rates[0].Cost()
	parts := []string{wording.If(cost.DurationMS > 0, figure.Duration(time.Duration(cost.DurationMS)*time.Millisecond))}
	if cost.Tokens != nil {
		parts = append(parts, figure.Tokens(*cost.Tokens))
	}
	if cost.USD != nil {
		parts = append(parts, figure.USD(*cost.USD))
	}
	list := wording.List(parts...)
	return wording.If(list != "", list+" a run")
}

// change names what was new at a point.
func change(point history.Point) string {
	now := map[string]string{"skill": "changed", "model": point.Versions.Model, "program": point.Versions.Runtime}
	if point.Skill != nil {
		now["skill"] = point.Skill.String()
	}
	var parts []string
	for _, what := range point.Changed {
		parts = append(parts, what+": "+pane.Safe(now[what]))
	}
	return strings.Join(parts, ", ")
}
