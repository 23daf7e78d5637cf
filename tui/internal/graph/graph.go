// Package graph is the home screen: the suite's scenarios, with their last results.
package graph

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/checklist"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/scenario"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/task"
)

// Screen is the graph beside the details of one scenario.
type Screen struct {
	session *session.Session
	drawing *drawing
	chosen  *node
	filter  string
	details pane.Text
	results task.Query[session.Key, map[string]recordings.Entry]
	// following keeps the cursor on the scenario that is running, until the user moves it.
	following bool
}

// New lays out the suite.
func New(sess *session.Session) *Screen {
	s := &Screen{session: sess, drawing: newDrawing(layOut(sess.Bench.Suite))}
	s.chosen = s.node(sess.Bench.Suite.Scenarios[0].ID)
	return s
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	none := keys.Unless(len(s.matching()) > 0, "no scenario matches the filter; / changes it")
	busy := cmp.Or(none, s.session.Busy())
	allPassed := keys.Unless(s.next() != nil, "every scenario has passed on this runtime; t chooses another")
	toNext := func() {
		s.filter = ""
		s.choose(s.next())
	}
	return []keys.Group{{Title: "Graph", Bindings: []keys.Binding{
		{Keys: "enter", Help: "Open the scenario, with its last result", Footer: "open", Why: none, Do: s.open},
		{Keys: "r", Help: "Run the scenario, and watch it", Footer: "run", Why: busy, Do: s.run},
		{Keys: "w", Help: "Walk the graph: run all that the filter matches", Footer: "walk the graph", Why: busy, Do: s.walk},
		s.session.CancelKey(),
		s.session.RuntimeKey(),
		{Keys: "/", Help: "Filter by name, summary or last status", Footer: "filter", Do: s.askFilter},
		{Keys: "n", Help: "Go to the suggested scenario", Footer: "next", Why: allPassed, Do: toNext},
	}}, keys.Move(s, keys.Columns(s.moveColumn), keys.Details(&s.details))}
}

func (s *Screen) node(id string) *node {
	return s.drawing.nodes[slices.IndexFunc(s.drawing.nodes, func(n *node) bool { return n.ID == id })]
}

// loaded reports whether any results of the chosen runtime have arrived.
func (s *Screen) loaded() bool { return s.results.Key.Name == s.session.Choice.Runtime }

// last is a scenario's newest result on the chosen runtime. Without one, it has no Recording.
func (s *Screen) last(id string) recordings.Entry {
	if !s.loaded() {
		return recordings.Entry{}
	}
	return s.results.Value[id]
}

// next suggests the first scenario that has not passed. A rehearsed pass counts only while rehearsing.
func (s *Screen) next() *node {
	for _, scenario := range s.session.Bench.Suite.Scenarios {
		cell := s.last(scenario.ID).Cell
		passed := cell.Status == recordings.Pass || cell.Status == recordings.KnownGap
		counts := cell.Source != agent.FromRehearsal || s.session.Source() == agent.FromRehearsal
		if !passed || !counts {
			return s.node(scenario.ID)
		}
	}
	return nil
}

func (s *Screen) matches(n *node) bool {
	text := strings.Join([]string{n.Label(), n.Name, n.Summary, string(s.last(n.ID).Cell.Status)}, "\n")
	return strings.Contains(strings.ToLower(text), s.filter)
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
	s.session.Ask(&dialog.Input{Prompt: "Filter ", Change: set, Cancel: func() { set("") }})
}

func (s *Screen) choose(n *node) { s.chosen, s.following = n, false }

// Move goes down a column, and on to the top of the next.
func (s *Screen) Move(steps int) {
	if nodes := s.matching(); len(nodes) > 0 {
		s.choose(nodes[pane.Clamp(slices.Index(nodes, s.chosen)+steps, 0, len(nodes)-1)])
	}
}

// Page implements keys.Mover.
func (s *Screen) Page() int { return 8 }

// moveColumn goes to the nearest node of the nearest column on one side.
func (s *Screen) moveColumn(side int) {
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
	return recordings.Key{Scenario: n.ID, Runtime: s.session.Choice.Runtime, Trial: 1, Arm: recordings.WithSkill}
}

// open shows the scenario live if it is running, and otherwise its last result.
func (s *Screen) open() {
	run, key := s.session.Run, s.key(s.chosen)
	showLast := func(entry recordings.Entry) { s.show(entry.Recording, cmp.Or(entry.Cell.Key, key)) }
	live := run.FirstLive(key)
	switch {
	case live != nil:
		s.show(run.Recording, live.Key)
	case run.Queued[key]:
		s.show(run.Recording, key)
	case s.results.Holds(s.session.Key(key.Runtime)):
		showLast(s.last(key.Scenario))
	default:
		// The results in view are out of date.
		s.session.Tasks().Go(func(context.Context) func() {
			entry := s.session.Bench.LastResults(key.Runtime)[key.Scenario]
			return func() { showLast(entry) }
		})
	}
}

// show opens a scenario, as a checklist if the runtime is manual.
func (s *Screen) show(recording *recordings.Recording, key recordings.Key) {
	choice := s.session.Choice
	choice.Runtime = key.Runtime
	if s.session.Runtime(key.Runtime).Source == agent.FromPerson {
		s.session.Push(checklist.New(s.session, recording, key))
	} else {
		s.session.Push(scenario.New(s.session, recording, key, choice))
	}
}

func (s *Screen) run() {
	key := s.key(s.chosen)
	s.session.Start(s.session.Choice.Request(key.Scenario), func(recording *recordings.Recording) { s.show(recording, key) })
}

func (s *Screen) walk() {
	request := s.session.Choice.Request()
	request.Jobs = 1
	for _, n := range s.matching() {
		request.Scenarios = append(request.Scenarios, n.ID)
	}
	s.session.Start(request, func(*recordings.Recording) { s.following = true })
}

// rehearsedMark follows the mark of a result that no real model gave.
const rehearsedMark = "*"
