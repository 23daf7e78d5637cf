// Package graph is the home screen: the suite's scenarios, with their last results.
package graph

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench/history"
	"github.com/helix-bench/helix-bench/internal/bench/try"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/tui/internal/comparison"
	"github.com/helix-bench/helix-bench/tui/internal/coverage"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/fold"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/scenario"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/sitting"
	"github.com/helix-bench/helix-bench/tui/internal/task"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// Screen is the graph beside the details of one scenario.
type Screen struct {
	session *session.Session
	suite   *scenarios.Suite
	// info is the suite as a run records it.
	info    recordings.SuiteInfo
	tables  fold.Tables
	drawing *drawing
	// nodes are by id, and steps are those of the suite's scenarios and tables, in its order.
	nodes   map[string]*node
	steps   []*node
	chosen  *node
	filter  string
	details pane.Text
	results task.Query[resultsKey, map[string]recordings.Entry]
	history task.Query[historyKey, history.History]
	// following keeps the cursor on the scenario that is running, until the user moves it.
	following bool
	// lastTry is nil until one has begun.
	lastTry *comparison.Screen
}

// New lays out the suite.
func New(sess *session.Session) *Screen {
	s := &Screen{session: sess}
	s.followSuite()
	return s
}

// followSuite lays the suite out if a reload has replaced it. The cursor stays on its scenario, if that is still there.
func (s *Screen) followSuite() {
	suite := s.session.Bench.Suite
	if suite == s.suite {
		return
	}
	chosen := ""
	if s.chosen != nil {
		chosen = s.chosen.ID
	}
	s.suite, s.info = suite, s.session.Bench.SuiteInfo()
	s.layOutSuite(chosen)
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	none := keys.Unless(len(s.matching()) > 0, "no scenario matches the filter; / changes it")
	busy := cmp.Or(none, s.session.Busy())
	noTry := cmp.Or(s.whyNoTry(), s.session.Busy())
	notTried := keys.Unless(s.lastTry != nil, "nothing has been tried since the workbench started")
	allPassed := keys.Unless(s.next() != nil, "every scenario has passed on this runtime; t chooses another")
	viewTry := func() { s.session.Push(s.lastTry) }
	showCoverage := func() { s.session.Push(coverage.New(s.session, nil)) }
	toNext := func() {
		s.filter = ""
		s.choose(s.next())
	}
	return []keys.Group{{Title: "Graph", Bindings: []keys.Binding{
		{Keys: "enter", Help: "Open the scenario, with its last result; or open or fold a table", Footer: "open", Why: none, Do: s.open},
		s.tables.Key(s.chosen.table(), s.toggleTable),
		{Keys: "r", Help: "Run the scenario, and watch it", Footer: "run", Why: busy, Do: s.run},
		{Keys: "w", Help: "Walk the graph: run all that the filter matches", Footer: "walk", Why: busy, Do: s.walk},
		s.session.CancelKey(),
		s.session.RuntimeKey(),
		{Keys: "e", Help: "Try the skill's edits against HEAD, on all scenarios", Footer: "try edit", Why: noTry, Do: func() { s.try() }},
		{Keys: "E", Help: "Try them on this scenario alone", Why: cmp.Or(none, noTry), Do: func() { s.try(s.chosen.ID) }},
		{Keys: "v", Help: "View the last try, or the one under way", Footer: "view try", Why: notTried, Do: viewTry},
		{Keys: "C", Help: "Coverage: the skill's modes and sections that no scenario aims at", Do: showCoverage},
		s.session.SaveSkillKey(),
		{Keys: "/", Help: "Filter by name, summary or last status", Footer: "filter", Do: s.askFilter},
		{Keys: "n", Help: "Go to the suggested scenario", Footer: "next", Why: allPassed, Do: toNext},
	}}, keys.Move(s, keys.Columns(s.moveColumn), keys.Details(&s.details))}
}

// matches is true of a table if any of its cases matches.
func (s *Screen) matches(n *node) bool {
	return s.filter == "" || slices.ContainsFunc(n.scenarios(), s.isWanted)
}

func (s *Screen) isWanted(scenario *scenarios.Scenario) bool {
	status := string(s.last(scenario.ID).Cell.Status) + wording.If(s.isStale(scenario), " stale")
	text := strings.Join([]string{scenario.Label(), scenario.Name, scenario.Table.Title, scenario.Summary, status}, "\n")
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
func (s *Screen) key(scenario *scenarios.Scenario) recordings.Key {
	return recordings.Key{Scenario: scenario.ID, Runtime: s.session.Choice.Runtime, Trial: 1, Arm: recordings.WithSkill}
}

// open shows the scenario live if it is running, and otherwise its last result.
func (s *Screen) open() {
	if s.chosen.isTable() {
		s.toggleTable()
		return
	}
	run, key := s.session.Run, s.key(s.chosen.Scenario)
	showLast := func(entry recordings.Entry) { s.show(entry.Recording, cmp.Or(entry.Cell.Key, key)) }
	live := run.FirstLive(key)
	switch {
	case live != nil:
		s.show(run.Recording, live.Key)
	case run.Queued[key]:
		s.show(run.Recording, key)
	case s.results.Holds(s.resultsKey()):
		showLast(s.last(key.Scenario))
	default:
		// The results in view are out of date.
		wanted := s.resultsKey()
		s.session.Tasks().Go(func(ctx context.Context) func() {
			entry := readResults(ctx, s.session.Bench, wanted)[key.Scenario]
			return func() { showLast(entry) }
		})
	}
}

// show opens a scenario, as a sitting if the runtime is manual.
func (s *Screen) show(recording *recordings.Recording, key recordings.Key) {
	choice := s.session.Choice
	choice.Runtime = key.Runtime
	if s.session.Runtime(key.Runtime).Source == agent.FromPerson {
		s.session.Push(sitting.New(s.session, nil, key))
	} else {
		s.session.Push(scenario.New(s.session, recording, key, choice))
	}
}

func (s *Screen) run() {
	key, isTable := s.key(s.chosen.Scenario), s.chosen.isTable()
	s.session.Start(s.session.Choice.Request(key.Scenario), func(recording *recordings.Recording) {
		if !isTable {
			s.show(recording, key)
		}
	})
}

func (s *Screen) walk() {
	request := s.session.Choice.Request()
	request.Jobs = 1
	for _, scenario := range s.suite.All() {
		if s.isWanted(scenario) {
			request.Scenarios = append(request.Scenarios, scenario.ID)
		}
	}
	s.session.Start(request, func(*recordings.Recording) { s.following = true })
}

// try holds the skill against HEAD on some scenarios, or on all.
func (s *Screen) try(scenarios ...string) {
	choice := s.session.Choice
	request := try.Request{Scenarios: scenarios, Runtime: choice.Runtime, Rehearse: choice.Rehearse}
	comparison.Try(s.session, request, func(screen *comparison.Screen) {
		s.lastTry = screen
		s.session.Push(screen)
	})
}

// whyNoTry says why the chosen runtime cannot try an edit, or is empty.
func (s *Screen) whyNoTry() string {
	source := s.session.Source()
	readsSkill := source == agent.FromAgent || source == agent.FromRehearsal
	return keys.Unless(readsSkill, "a try needs an agent that reads the skill; t chooses one")
}
