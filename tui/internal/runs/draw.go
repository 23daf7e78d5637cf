package runs

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// Draw implements screen.Screen.
func (s *Screen) Draw(c *pane.Canvas, area pane.Rect) {
	key := listKey{s.filter, s.session.Generation()}
	load := func(context.Context) ([]string, error) { return list(s.session.Bench.Store, key.filter) }
	if s.ids.Want(s.session.Tasks(), key, load) {
		s.list.Index = max(0, slices.Index(s.ids.Value, s.chosen))
	}
	const maxCached = 300
	if len(s.cache) > maxCached {
		clear(s.cache)
	}
	maps.Copy(s.cache, s.window.Value)
	ids := s.ids.Value
	if len(ids) == 0 {
		inside := c.Placeholder(area, "Runs", s.ids.Err, "Fix the data folder, and press ctrl+l.")
		switch {
		case !s.ids.Ready || s.ids.Err != nil:
		case s.ids.Key.filter != (score.Filter{}):
			c.Empty(inside, "No run is left: "+s.filterNote(), "/ and then esc clears the filter, and h shows what it hid.")
		default:
			c.Empty(inside, "No runs yet", "Press 1 for the graph, and w to walk it. Every run is kept here.")
		}
		return
	}
	details, list := area.SplitDetails(130)
	box := pane.Box{Title: "Runs", Focused: true}
	box.Note = c.Dots(wording.If(s.filterNote() != "", c.Warn.Render(s.filterNote())), c.Mutedf("%d of %d", s.list.Index+1, len(ids)))
	box.Foot = wording.If(s.marked != "", c.Warn.Render("◆ is marked: press c on the run to compare it with"))
	inside := c.Box(list, box)
	s.list.Draw(c, inside, len(ids), true, func(i int) []string { return s.lines(c, ids[i], inside.W-2) })
	s.readInView()
	s.details.DrawSheet(c, details, pane.Box{Title: s.id()}, s.describe)
}

func (s *Screen) filterNote() string {
	text := wording.If(s.filter.Text != "", "“"+pane.Clip(pane.Safe(s.filter.Text), 16)+"”")
	return wording.List(text, wording.If(s.filter.Real, "no controls or rehearsals"))
}

const verdictWidth, whenWidth, cellsWidth = 14, 12, 24

// lines is a run in the list. Its version and label, if it has either, stand on a second line.
func (s *Screen) lines(c *pane.Canvas, id string, width int) []string {
	lines := []string{s.line(c, id, width)}
	run := s.cache[id].recording
	if run == nil {
		return lines
	}
	label := wording.If(run.Label != "", c.Accent.Render(pane.Safe(run.Label)))
	if about := c.Dots(s.version(c, run.Run), label); about != "" {
		lines = append(lines, pane.Spaces(3)+about)
	}
	return lines
}

// version names a run's skill, and says so if the checkout has another.
func (s *Screen) version(c *pane.Canvas, run recordings.Run) string {
	if run.Skill == nil {
		return ""
	}
	isStale := s.session.Skill != nil && s.session.Skill.Hash != run.Skill.Hash
	return pane.Safe(run.Skill.String()) + wording.If(isStale, c.Warn.Render(" "+wording.Stale+" stale"))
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
	result := wording.Verdict(c.Theme, sum.card.Verdict())
	isRehearsal := slices.ContainsFunc(sum.card.Columns, func(column score.Column) bool { return column.Source == agent.FromRehearsal })
	if s.running(sum) {
		result = c.Spinner() + " running"
	} else if sum.card.Verdict() == verdict.Passed && isRehearsal {
		result = c.Accent.Render(wording.Played + " rehearsed")
	}
	var runtimes []string
	for _, runtime := range sum.card.Run.Plan.Runtimes {
		runtimes = append(runtimes, wording.Runtime(runtime.Name, runtime.Source))
	}
	what := c.Dots(strings.Join(runtimes, ", "), wording.Options(sum.card.Run))
	cells := min(cellsWidth, width/4)
	return mark + pane.Fit(result, verdictWidth) + c.Muted.Render(pane.Fit(wording.When(sum.card.Run.Created, c.Now), whenWidth)) +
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
	sheet.Field("Label", pane.Safe(run.Label))
	sheet.Field("Skill", s.version(c, run))
	sheet.Field("Cells", card.Counts.String())
	if card.Unsure > 0 {
		sheet.Field("Unsure", c.Warn.Render(figure.Count(card.Unsure, "cell")+"; rule on them, or u asks a model"))
	}
	if sum.resumable > 0 && !s.running(sum) {
		sheet.Field("Left to do", c.Warn.Render(figure.Count(sum.resumable, "cell")+"; r resumes"))
	}
	sheet.Field("Began", run.Created.Local().Format("2006-01-02 15:04"))
	sheet.Field("Options", wording.Options(run))
	sheet.Field("Regrades", pane.Safe(run.Regrades))
	sheet.Field("Suite", wording.If(run.Suite.Name != s.session.Bench.Suite.Name, pane.Safe(run.Suite.Name)))
	var differ []string
	rows := score.Fold(card.Scenarios)
	for _, row := range rows {
		if parity, _ := card.ParityOfRow(row); len(parity.Differing) > 0 {
			differ = append(differ, row.ID)
		}
	}
	if len(differ) > 0 {
		sheet.Field("Parity", wording.Status(c.Theme, recordings.Fail, "runtimes differ on "+strings.Join(differ, ", ")))
	} else if len(card.Parity) > 0 {
		sheet.Field("Parity", wording.Status(c.Theme, recordings.Pass, "runtimes agree"))
	}
	for _, column := range card.Columns {
		var marks []string
		var usage *outcome.Usage
		for _, row := range rows {
			if rate := card.RateOfRow(row, column); rate != nil {
				unsure := wording.If(rate.Worst.Unsure, wording.Unsure)
				marks = append(marks, wording.Mark(c.Theme, rate.Worst)+pane.Safe(rate.Scenario)+unsure)
				usage = outcome.Sum(usage, rate.Usage)
			}
		}
		sheet.Gap()
		sheet.Say(c.Dots(c.Strong.Render(pane.Safe(column.Label())), usage.String()))
		sheet.Say(strings.Join(marks, "  "))
		for _, all := range card.Triggers {
			if all.Column == column {
				wording.Triggers(sheet, all.TriggerCounts)
			}
		}
	}
}
