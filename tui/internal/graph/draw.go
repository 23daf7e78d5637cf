package graph

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/artifact/typeset"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// Draw implements screen.Screen.
func (s *Screen) Draw(c *pane.Canvas, area pane.Rect) {
	s.followSuite()
	key := s.resultsKey()
	s.results.Want(s.session.Tasks(), key, func(ctx context.Context) (map[string]recordings.Entry, error) {
		return readResults(ctx, s.session.Bench, key), nil
	})
	run := s.session.Run
	s.following = s.following && run.Active()
	if s.following && run.Live[run.Newest] != nil && run.Newest.Scenario != "" {
		s.chosen = cmp.Or(s.nodes[run.Newest.Scenario], s.chosen)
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
		describe := func(c *pane.Canvas, sheet *pane.Sheet) { s.describe(c, sheet, details.W-4) }
		s.details.DrawSheet(c, details, pane.Box{Title: s.chosen.Label()}, describe)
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
	if !s.matches(n) {
		return "   " + c.Faint.Render(n.label())
	}
	mark := s.mark(c, s.shown(n))
	if n == s.chosen {
		return c.Cursor(pane.Fit(mark, 2)+c.Strong.Render(n.label()), width, true)
	}
	return " " + pane.Fit(mark, 2) + n.label()
}

func (s *Screen) suggestion(c *pane.Canvas) string {
	next := s.next()
	switch {
	case s.filter != "":
		return c.Warn.Render(fmt.Sprintf("“%s” matches %d", pane.Clip(pane.Safe(s.filter), 12), len(s.matching())))
	case s.session.Run.Active() || !s.loaded():
		return ""
	case next != nil && s.isStale(s.shown(next)) && s.session.Skill.Dirty && s.whyNoTry() == "":
		return c.Muted.Render("next: ") + c.Key.Render("e") + c.Accent.Render(" tries the edit")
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
	short := typeset.Hang(c.Good.Render(wording.Installed+" "), strings.Join(append(ready, "the controls"), ", "), width)
	if len(missing) > 0 {
		text := c.Muted.Render("not installed: ") + strings.Join(missing, ", ")
		short = append(short, typeset.Hang(c.Mark(recordings.Blocked)+" ", text, width)...)
	}
	return short
}
