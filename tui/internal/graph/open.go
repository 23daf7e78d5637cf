package graph

import (
	"cmp"
	"context"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/checklist"
	"github.com/helix-bench/helix-bench/tui/internal/scenario"
)

// open shows the scenario live if it is running, and otherwise its last result.
func (s *Screen) open() {
	run, key := s.session.Run, s.key(s.chosen)
	if live := run.FirstLive(key); live != nil {
		s.show(run.Recording, live.Key)
		return
	}
	if run.Queued(key) {
		s.show(run.Recording, key)
		return
	}
	showLast := func(results map[string]recordings.Entry) {
		entry := results[key.Scenario]
		s.show(entry.Recording, cmp.Or(entry.Cell.Key, key))
	}
	if s.results.Holds(s.session.Key(key.Runtime)) {
		showLast(s.results.Value)
		return
	}
	// The results in view are out of date.
	s.session.Tasks().Go(func(context.Context) func() {
		results := s.session.Bench.LastResults(key.Runtime)
		return func() { showLast(results) }
	})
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
