package graph

import (
	"context"
	"fmt"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// Draw implements screen.Screen.
func (s *Screen) Draw(c *pane.Canvas, area pane.Rect) {
	key := s.session.Key(s.session.Choice.Runtime)
	load := func(context.Context) (map[string]recordings.Entry, error) {
		return s.session.Bench.LastResults(key.Name), nil
	}
	s.results.Want(s.session.Tasks(), key, load)
	run := s.session.Run
	s.following = s.following && run.Active()
	if s.following && run.Live[run.Newest] != nil && run.Newest.Scenario != "" {
		s.chosen = s.node(run.Newest.Scenario)
	}
	width, height := s.drawing.width+2, s.drawing.height+2
	const detailsWidth = 34 // the least beside the graph; with less, they go below it
	var graph, runtimes, details pane.Rect
	if area.W-width >= detailsWidth || area.W >= 120 {
		graph, details = area.Left(pane.Clamp(width, area.W*3/10, area.W*3/5))
		if spare := graph.H - height; spare >= 4 {
			runtimes, graph = graph.Bottom(min(spare, len(s.runtimeLines(c, graph.W-4, spare-2))+2))
		}
	} else {
		graph, details = area.Top(min(height, area.H*2/3))
	}
	s.drawGraph(c, graph)
	note := c.Key.Render("t") + c.Muted.Render(" choose")
	inside := c.Box(runtimes, pane.Box{Title: "Runtimes", Note: note, Focus: s.session.RuntimeKey().Do})
	c.Put(inside.Inset(1, 0), s.runtimeLines(c, inside.W-2, inside.H)...)
	if len(s.matching()) == 0 {
		c.Empty(c.Box(details, pane.Box{}), "No scenario matches the filter", "Press / and then esc to see them all.")
	} else {
		s.details.DrawSheet(c, details, pane.Box{Title: s.chosen.Label()}, s.describe)
	}
}

func (s *Screen) drawGraph(c *pane.Canvas, area pane.Rect) {
	inside := c.Box(area, pane.Box{Title: "Scenarios", Note: s.tally(c), Foot: s.suggestion(c), Focused: true})
	if inside.H >= s.drawing.height+2 {
		_, inside = inside.Top(1)
	}
	c.OnWheel(inside, s.Move)
	s.drawing.draw(c, inside, s.chosen, func(n *node, width int) string { return s.nodeText(c, n, width) }, func(n *node) {
		if n == s.chosen {
			s.open()
		} else if s.matches(n) {
			s.choose(n)
		}
	})
}

func (s *Screen) nodeText(c *pane.Canvas, n *node, width int) string {
	cell := s.last(n.ID).Cell
	mark := c.Mark(cell.Status)
	switch {
	case !s.matches(n):
		return "   " + c.Faint.Render(n.label())
	case s.session.Run.FirstLive(s.key(n)) != nil:
		mark = c.Spinner()
	case s.session.Run.Queued[s.key(n)]:
		mark = c.Muted.Render(wording.Queued)
	case cell.Reason == recordings.NothingApplies:
		mark = c.Muted.Render(wording.NothingApplies)
	case cell.Source == agent.FromRehearsal:
		mark += c.Warn.Render(rehearsedMark)
	case cell.Unsure:
		mark += c.Warn.Render(wording.Unsure)
	}
	if n == s.chosen {
		return c.Cursor(pane.Fit(mark, 2)+c.Strong.Render(n.label()), width, true)
	}
	return " " + pane.Fit(mark, 2) + n.label()
}

// tally counts the passes, and explains the mark of a rehearsal where there is one.
func (s *Screen) tally(c *pane.Canvas) (legend string) {
	all := s.session.Bench.Suite.Scenarios
	passed := 0
	for _, scenario := range all {
		if cell := s.last(scenario.ID).Cell; cell.Source == agent.FromRehearsal {
			legend = c.Warn.Render(rehearsedMark + " rehearsed")
		} else if cell.Status == recordings.Pass {
			passed++
		}
	}
	if !s.loaded() || legend != "" && passed == 0 {
		return legend
	}
	return c.Dots(c.Mutedf("%d of %d pass", passed, len(all)), legend)
}

func (s *Screen) suggestion(c *pane.Canvas) string {
	next := s.next()
	switch {
	case s.filter != "":
		return c.Warn.Render(fmt.Sprintf("“%s” matches %d", pane.Clip(pane.Safe(s.filter), 12), len(s.matching())))
	case s.session.Run.Active() || !s.loaded():
		return ""
	case next != nil:
		return c.Muted.Render("next: ") + c.Accent.Render(next.label())
	}
	return c.Muted.Render("next: another runtime")
}

// runtimeLines says which runtimes can run: one to a line if there is room, and otherwise in a summary.
func (s *Screen) runtimeLines(c *pane.Canvas, width, height int) []string {
	var long, ready, missing []string
	names := 0
	for _, r := range s.session.Runtimes {
		names = max(names, min(pane.Width(r.Name), width/2))
	}
	for _, r := range s.session.Runtimes {
		name := pane.Safe(r.Name)
		long = append(long, r.Mark(c.Theme)+" "+pane.Fit(name, names)+"  "+c.Muted.Render(r.State()))
		if r.Err != nil {
			missing = append(missing, name)
		} else if r.Source == agent.FromAgent || r.Source == agent.FromRehearsal {
			ready = append(ready, name)
		}
	}
	if len(long) <= height {
		return long
	}
	short := pane.Hang(c.Good.Render("● "), strings.Join(append(ready, "the controls"), ", "), width)
	if len(missing) > 0 {
		text := c.Muted.Render("not installed: ") + strings.Join(missing, ", ")
		short = append(short, pane.Hang(c.Mark(recordings.Blocked)+" ", text, width)...)
	}
	return short
}

func (s *Screen) describe(c *pane.Canvas, sheet *pane.Sheet) {
	n := s.chosen
	sheet.Say(pane.Safe(n.Summary))
	sheet.Gap()
	if n.Start.About != "" {
		sheet.Field("Starts from", pane.Safe(n.Start.About)+c.Muted.Render(", "+figure.Count(n.Start.Tree.Len(), "file")))
	}
	if n.Chain != "" {
		sheet.Field("In a chain", "after "+s.node(n.Chain).label())
	}
	sheet.Field("Modes", pane.Safe(strings.Join(n.Modes, ", ")))
	if live := s.session.Run.FirstLive(s.key(n)); live != nil {
		sheet.Field("Now", live.Status(c))
	}
	last := s.last(n.ID)
	if last.Recording != nil {
		sheet.Field("Last run", wording.Result(c.Theme, last.Cell))
		runtime := wording.Runtime(last.Cell.Runtime, last.Cell.Source)
		sheet.Field("", c.Mutedf("%s, %s", runtime, wording.When(last.Recording.Created, c.Now)))
		wording.Problems(sheet, last.Cell)
	} else if s.loaded() {
		sheet.Field("Last run", c.Muted.Render("none; r runs it"))
	}
	sheet.Heading("Criteria")
	wording.Criteria(sheet, n.Scenario, last.Cell.Checks)
	if n.Request != "" {
		sheet.Heading("Prompt")
		sheet.Quote(printable.Text(strings.TrimSpace(n.Prompt())))
	}
}
