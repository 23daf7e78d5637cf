package graph

import (
	"context"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/checklist"
	"github.com/helix-bench/helix-bench/tui/internal/scenario"
	"github.com/helix-bench/helix-bench/tui/internal/session"
)

// open shows the scenario at work if it is, and otherwise its last result.
func (s *Screen) open() {
	run, key, choice := s.desk.Run, s.key(s.chosen), s.desk.Choice
	if atWork, live := run.AtWork(key); live != nil {
		key = atWork
	}
	if run.Live(key) != nil || run.Queued(key) {
		s.show(run.Recording, key, choice)
		return
	}
	showLast := func(results map[string]recordings.Entry) {
		entry, ran := results[key.Scenario]
		if ran {
			key = entry.Cell.Key
		}
		s.show(entry.Recording, key, choice)
	}
	if s.results.Holds(s.wanted()) {
		showLast(s.results.Value)
		return
	}
	// What the graph shows is about to be replaced.
	bench := s.desk.Bench
	s.desk.Tasks().Go(func(context.Context) func() {
		results := bench.LastResults(choice.Runtime)
		return func() { showLast(results) }
	})
}

// show opens a manual runtime's scenario as its checklist.
func (s *Screen) show(recording *recordings.Recording, key recordings.Key, choice session.Choice) {
	if s.desk.Source() == agent.FromPerson {
		s.desk.Push(checklist.New(s.desk, recording, key))
	} else {
		s.desk.Push(scenario.New(s.desk, recording, key, choice))
	}
}

func (s *Screen) run() {
	key, choice := s.key(s.chosen), s.desk.Choice
	s.desk.Start(choice.Request(key.Scenario), func(run *session.Run) { s.show(run.Recording, key, choice) })
}

func (s *Screen) walk() {
	var ids []string
	for _, n := range s.matching() {
		ids = append(ids, n.ID)
	}
	request := s.desk.Request(ids...)
	request.Jobs = 1
	s.desk.Start(request, func(*session.Run) { s.following = true })
}
