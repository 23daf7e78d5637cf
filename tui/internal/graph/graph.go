// Package graph is the home screen: the suite's scenarios, with their last results.
package graph

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/task"
)

// Screen is the graph beside the details of one scenario.
type Screen struct {
	desk    *session.Desk
	drawing *drawing
	chosen  *node
	filter  string
	details pane.Text
	results task.Query[resultsKey, map[string]recordings.Entry]
	// following keeps the cursor on the scenario that is running, until the user moves it.
	following bool
}

type resultsKey struct {
	runtime  string
	revision int
}

// New lays out the desk's suite.
func New(d *session.Desk) *Screen {
	s := &Screen{desk: d, drawing: newDrawing(layOut(d.Bench.Suite))}
	s.chosen = s.node(d.Bench.Suite.Scenarios[0].ID)
	return s
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	none := keys.Unless(len(s.matching()) > 0, "no scenario matches the filter; / changes it")
	idle := cmp.Or(none, s.desk.Busy())
	move := keys.Move(s)
	move.Bindings = append(move.Bindings,
		keys.Binding{Keys: "left h", Help: "To the column on the left", Do: func() { s.cross(-1) }},
		keys.Binding{Keys: "right l", Help: "To the column on the right", Do: func() { s.cross(1) }},
	)
	move.Bindings = append(move.Bindings, keys.Details(&s.details)...)
	return []keys.Group{{Title: "Graph", Bindings: []keys.Binding{
		{Keys: "enter", Help: "Open the scenario, with its last result", Footer: "open", Why: none, Do: s.open},
		{Keys: "r", Help: "Run the scenario, and watch it", Footer: "run", Why: idle, Do: s.run},
		{Keys: "w", Help: "Walk the graph: run all that the filter matches", Footer: "walk the graph", Why: idle, Do: s.walk},
		s.desk.CancelKey(),
		s.desk.RuntimeKey(),
		{Keys: "/", Help: "Filter by name, summary or last status", Footer: "filter", Do: s.askFilter},
		{
			Keys: "n", Help: "Go to the suggested scenario", Footer: "next", Do: s.toNext,
			Why: keys.Unless(s.next() != nil, "every scenario has passed on this runtime; t chooses another"),
		},
	}}, move}
}

func (s *Screen) node(id string) *node {
	return s.drawing.nodes[slices.IndexFunc(s.drawing.nodes, func(n *node) bool { return n.ID == id })]
}

func (s *Screen) wanted() resultsKey { return resultsKey{s.desk.Runtime, s.desk.Revision} }

// read reports whether any results of the chosen runtime are in.
func (s *Screen) read() bool { return s.results.Key.runtime == s.desk.Runtime }

func (s *Screen) refresh() {
	key, bench := s.wanted(), s.desk.Bench
	s.results.Want(s.desk.Tasks(), key, func(context.Context) (map[string]recordings.Entry, error) {
		return bench.LastResults(key.runtime), nil
	})
	if run := s.desk.Run; s.following && run.Live(run.Newest) != nil && run.Newest.Scenario != "" {
		s.chosen = s.node(run.Newest.Scenario)
	}
	s.following = s.following && s.desk.Run.Active()
}

// last is a scenario's newest result on the chosen runtime.
func (s *Screen) last(id string) (recordings.Entry, bool) {
	entry, ok := s.results.Value[id]
	return entry, ok && s.read()
}

// next suggests the first scenario that has not passed. A rehearsed pass counts only while rehearsing.
func (s *Screen) next() *node {
	for _, scenario := range s.desk.Bench.Suite.Scenarios {
		entry, _ := s.last(scenario.ID)
		settled := entry.Cell.Status == recordings.Pass || entry.Cell.Status == recordings.KnownGap
		if !settled || entry.Cell.Source == agent.FromRehearsal && s.desk.Source() != agent.FromRehearsal {
			return s.node(scenario.ID)
		}
	}
	return nil
}

func (s *Screen) toNext() {
	s.filter = ""
	s.choose(s.next())
}

func (s *Screen) matches(n *node) bool {
	entry, _ := s.last(n.ID)
	return strings.Contains(strings.ToLower(strings.Join([]string{n.Label(), n.Name, n.Summary, string(entry.Cell.Status)}, "\n")), s.filter)
}

func (s *Screen) matching() []*node {
	return slices.DeleteFunc(slices.Clone(s.drawing.nodes), func(n *node) bool { return !s.matches(n) })
}

func (s *Screen) askFilter() {
	set := func(text string) {
		s.filter = strings.ToLower(strings.TrimSpace(text))
		s.Move(0)
	}
	set("")
	s.desk.Ask(&dialog.Input{Prompt: "Filter ", Change: set, Cancel: func() { set("") }})
}

func (s *Screen) choose(n *node) { s.chosen, s.following, s.details.Top = n, false, 0 }

// Move goes down a column, and on to the top of the next.
func (s *Screen) Move(steps int) {
	if nodes := s.matching(); len(nodes) > 0 {
		s.choose(nodes[pane.Clamp(slices.Index(nodes, s.chosen)+steps, 0, len(nodes)-1)])
	}
}

// Page implements keys.Mover.
func (s *Screen) Page() int { return 8 }

// cross goes to the nearest node of the nearest column on one side.
func (s *Screen) cross(side int) {
	distance := func(n *node) int {
		return (n.column-s.chosen.column)*side*s.drawing.height + max(n.row-s.chosen.row, s.chosen.row-n.row)
	}
	there := slices.DeleteFunc(s.matching(), func(n *node) bool { return (n.column-s.chosen.column)*side <= 0 })
	if len(there) > 0 {
		s.choose(slices.MinFunc(there, func(a, b *node) int { return distance(a) - distance(b) }))
	}
}

// key names the scenario's first trial on the chosen runtime.
func (s *Screen) key(n *node) recordings.Key {
	return recordings.Key{Scenario: n.ID, Runtime: s.desk.Runtime, Trial: 1, Arm: recordings.WithSkill}
}
