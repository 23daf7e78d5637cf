package graph

import (
	"context"
	"fmt"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/internal/bench/history"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// resultsKey is all that the marks depend on. Its Name is the runtime's.
type resultsKey struct {
	session.Key
	source agent.Source
	// skill is the hash of the version in the checkout, or "".
	skill string
}

func (s *Screen) resultsKey() resultsKey {
	key := resultsKey{Key: s.session.Key(s.session.Choice.Runtime), source: s.session.Source()}
	if s.session.Skill != nil {
		key.skill = s.session.Skill.Hash
	}
	return key
}

// readResults gives each scenario's newest result, and prefers one of the version in the checkout. Another
// version's may be newer: after an edit was undone, or when a try ran its baseline last.
func readResults(ctx context.Context, b *bench.Bench, key resultsKey) map[string]recordings.Entry {
	results := b.LastResults(key.Name)
	stale := map[string]bool{}
	for id, entry := range results {
		if made := entry.Cell.Versions.Skill; key.skill != "" && made != "" && made != key.skill {
			stale[id] = true
		}
	}
	if len(stale) == 0 {
		return results
	}
	filter := history.Filter{Suite: b.Suite.Name, Runtime: key.Name, Skill: key.skill, Source: key.source}
	for entry := range history.Cells(b.Store, filter, nil) {
		if ctx.Err() != nil {
			break
		}
		id := entry.Cell.Scenario
		// As in LastResults, a pass hides no other trial of its run.
		hides := results[id].Recording == entry.Recording && results[id].Cell.Status == recordings.Pass
		isResult := entry.Cell.Status != recordings.Skipped && !entry.Cell.Replaced()
		if isResult && (stale[id] || hides) {
			results[id] = entry
			delete(stale, id)
		}
	}
	return results
}

// loaded reports whether any results of the chosen runtime have arrived.
func (s *Screen) loaded() bool { return s.results.Key.Name == s.session.Choice.Runtime }

// last is a scenario's result on the chosen runtime. Without one, it has no Recording.
func (s *Screen) last(id string) recordings.Entry {
	if !s.loaded() {
		return recordings.Entry{}
	}
	return s.results.Value[id]
}

// counts reports whether a cell says something of what is chosen: a rehearsal's only while rehearsing, and a stale one never.
func (s *Screen) counts(cell recordings.Cell) bool {
	isRehearsing := s.session.Source() == agent.FromRehearsal
	return (cell.Source == agent.FromRehearsal) == isRehearsing && !s.session.IsStale(cell)
}

// next suggests the first scenario that has not passed.
func (s *Screen) next() *node {
	for _, n := range s.steps {
		cell := s.last(s.shown(n).ID).Cell
		passed := cell.Status == recordings.Pass || cell.Status == recordings.KnownGap
		if !passed || !s.counts(cell) {
			return n
		}
	}
	return nil
}

// mark is a node's state in one or two characters. A plain tick is a pass of the version in the checkout, and nothing else.
func (s *Screen) mark(c *pane.Canvas, n *scenarios.Scenario) string {
	cell := s.last(n.ID).Cell
	mark := wording.Mark(c.Theme, cell)
	switch {
	case s.session.Run.FirstLive(s.key(n)) != nil:
		return c.Spinner()
	case s.session.Run.Queued[s.key(n)]:
		return c.Muted.Render(wording.Queued)
	case cell.Reason == recordings.NothingApplies:
		return c.Muted.Render(wording.NothingApplies) + wording.If(cell.Unsure, c.Warn.Render(wording.Unsure))
	case n == s.suite.Preflight && cell.Status == recordings.Pass:
		return c.Good.Render(wording.Installed)
	case s.isStale(n):
		return c.Muted.Render(pane.Plain(mark)) + c.Warn.Render(wording.Stale)
	case cell.Source == agent.FromRehearsal:
		return mark + c.Warn.Render(wording.Rehearsed)
	case cell.Unsure:
		return mark + c.Warn.Render(wording.Unsure)
	}
	return mark
}

func (s *Screen) isStale(scenario *scenarios.Scenario) bool {
	return scenario != s.suite.Preflight && s.session.IsStale(s.last(scenario.ID).Cell)
}

// tally counts the marks below it. A table is one, and passes when all its cases do.
func (s *Screen) tally(c *pane.Canvas) string {
	var passed, stale, rehearsed int
	for _, step := range s.steps {
		n := s.shown(step)
		cell := s.last(n.ID).Cell
		switch {
		case s.session.Run.Queued[s.key(n)]:
		case s.isStale(n):
			stale++
		case cell.Source == agent.FromRehearsal:
			rehearsed++
		case cell.Status == recordings.Pass:
			passed++
		}
	}
	others := c.Dots(
		wording.If(stale > 0, c.Warn.Render(fmt.Sprintf("%s %d stale", wording.Stale, stale))),
		wording.If(rehearsed > 0, c.Warn.Render(fmt.Sprintf("%s %d rehearsed", wording.Rehearsed, rehearsed))))
	if !s.loaded() || others != "" && passed == 0 {
		return others
	}
	whose := wording.If(s.session.Source() == agent.FromControl, "control ")
	return c.Dots(c.Mutedf("%s%d of %d pass", whose, passed, len(s.steps)), others)
}
