package graph

import (
	"fmt"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
)

const (
	// detailsWidth is the least that the details need beside the graph; with less, they go below it.
	detailsWidth = 34
	// rehearsedMark follows the mark of a result that no real model gave.
	rehearsedMark = "*"
)

// Draw implements screen.Screen.
func (s *Screen) Draw(c *pane.Canvas, area pane.Rect) {
	s.refresh()
	width, height := s.drawing.width+2, s.drawing.height+2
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
	inside := c.Box(runtimes, pane.Box{Title: "Runtimes", Note: c.Key.Render("t") + c.Muted.Render(" choose"), Focus: s.desk.RuntimeKey().Do})
	c.Put(inside.Inset(1, 0), s.runtimeLines(c, inside.W-2, inside.H)...)
	s.drawDetails(c, details)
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
	entry, _ := s.last(n.ID)
	mark := c.Mark(entry.Cell.Status) + " "
	if entry.Cell.Source == agent.FromRehearsal {
		mark = c.Mark(entry.Cell.Status) + c.Warn.Render(rehearsedMark)
	}
	if entry.Cell.Reason == recordings.NothingApplies {
		mark = c.Muted.Render("– ")
	}
	if _, live := s.desk.Run.AtWork(s.key(n)); live != nil {
		mark = c.Spinner() + " "
	} else if s.desk.Run.Queued(s.key(n)) {
		mark = c.Muted.Render("· ")
	}
	switch {
	case !s.matches(n):
		return " " + c.Faint.Render("  "+n.label())
	case n == s.chosen:
		return c.Cursor(mark+c.Strong.Render(n.label()), width, true)
	}
	return " " + mark + n.label()
}

// tally counts the passes, and explains the mark of a rehearsal where there is one.
func (s *Screen) tally(c *pane.Canvas) string {
	counts, legend, all := score.Counts{}, "", s.desk.Bench.Suite.Scenarios
	for _, scenario := range all {
		entry, _ := s.last(scenario.ID)
		if entry.Cell.Source == agent.FromRehearsal {
			legend = c.Warn.Render(rehearsedMark + " rehearsed")
		} else {
			counts[entry.Cell.Status]++
		}
	}
	if !s.read() || legend != "" && counts[recordings.Pass] == 0 {
		return legend
	}
	return c.Dots(c.Muted.Render(fmt.Sprintf("%d of %d pass", counts[recordings.Pass], len(all))), legend)
}

func (s *Screen) suggestion(c *pane.Canvas) string {
	switch next := s.next(); {
	case s.filter != "":
		return c.Warn.Render(fmt.Sprintf("“%s” matches %d", pane.Clip(pane.Safe(s.filter), 12), len(s.matching())))
	case s.desk.Run.Active() || !s.read():
		return ""
	case next != nil:
		return c.Muted.Render("next: ") + c.Accent.Render(next.label())
	}
	return c.Muted.Render("next: another runtime")
}

// runtimeLines says which runtimes can run: one a line with what each lacks, or all in a few lines.
func (s *Screen) runtimeLines(c *pane.Canvas, width, height int) []string {
	var long, ready, lacking []string
	names := 0
	for _, r := range s.desk.Runtimes {
		names = max(names, min(pane.Width(r.Name), width/2))
	}
	for _, r := range s.desk.Runtimes {
		name := pane.Safe(r.Name)
		long = append(long, r.Mark(c.Theme)+" "+pane.Fit(name, names)+"  "+c.Muted.Render(r.State()))
		if r.Lacks != nil {
			lacking = append(lacking, name)
		} else if r.Source == agent.FromAgent || r.Source == agent.FromRehearsal {
			ready = append(ready, name)
		}
	}
	if len(long) <= height {
		return long
	}
	short := pane.Hang(c.Good.Render("● "), strings.Join(append(ready, "the controls"), ", "), width)
	if len(lacking) > 0 {
		short = append(short, pane.Hang(c.Mark(recordings.Blocked)+" ", c.Muted.Render("not installed: ")+strings.Join(lacking, ", "), width)...)
	}
	return short
}
