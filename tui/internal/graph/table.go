package graph

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// layOutSuite draws the suite with its open tables, and puts the cursor on a scenario or else on the first.
func (s *Screen) layOutSuite(chosen string) {
	folded, cases := s.suite.Folded(s.tables.Open...)
	nodes := layOut(folded, cases)
	s.nodes, s.steps = map[string]*node{}, nil
	for _, n := range nodes {
		s.nodes[n.ID] = n
		if n.isTable() {
			n.sign = s.tables.Sign(n.ID, len(n.cases))
		}
		// A folded case is found at its table.
		for _, scenario := range n.cases {
			s.nodes[scenario.ID] = cmp.Or(s.nodes[scenario.ID], n)
		}
	}
	for _, scenario := range folded.Scenarios {
		if scenario.Table.ID == "" {
			s.steps = append(s.steps, s.nodes[scenario.ID])
		}
	}
	s.drawing = newDrawing(nodes)
	s.chosen = cmp.Or(s.nodes[chosen], s.steps[0])
}

func (n *node) isTable() bool { return len(n.cases) > 0 }

// table is the id of the table that the node is or belongs to, or "".
func (n *node) table() string {
	if n.isTable() {
		return n.ID
	}
	return n.Table.ID
}

// scenarios are those that the node stands for.
func (n *node) scenarios() []*scenarios.Scenario {
	if n.isTable() {
		return n.cases
	}
	return []*scenarios.Scenario{n.Scenario}
}

func (s *Screen) toggleTable() {
	table := s.chosen.table()
	s.tables.Set(table, !s.tables.IsOpen(table))
	s.layOutSuite(table)
}

// shown is the scenario whose state a node shows. For a table it is the case that most needs attention.
func (s *Screen) shown(n *node) *scenarios.Scenario {
	worst, most := n.Scenario, -1
	for _, scenario := range n.cases {
		if need := s.attention(scenario); need > most {
			worst, most = scenario, need
		}
	}
	return worst
}

func (s *Screen) attention(scenario *scenarios.Scenario) int {
	// No result ranks with a skipped cell, so above any pass. Work under way ranks above all results.
	const queued, running = 100, 101
	cell, key := s.last(scenario.ID).Cell, s.key(scenario)
	switch {
	case s.session.Run.FirstLive(key) != nil:
		return running
	case s.session.Run.Queued[key]:
		return queued
	case cell.Status == "" || !s.counts(cell):
		cell = recordings.Cell{Status: recordings.Skipped}
	}
	return score.Severity(cell)
}

// describeTable sums up the cases' last results, and names those that did not pass.
func (s *Screen) describeTable(sheet *pane.Sheet) {
	n := s.chosen
	var cells []recordings.Cell
	for _, scenario := range n.cases {
		if cell := s.last(scenario.ID).Cell; cell.Status != "" && s.counts(cell) {
			cells = append(cells, cell)
		}
	}
	card := score.OfCells(recordings.Run{Suite: s.info}, nil, slices.Values(cells))
	if lacking := len(n.cases) - len(cells); lacking > 0 && s.loaded() {
		sheet.Note(fmt.Sprintf("No result for %d of its %s; r runs them all.", lacking, figure.Count(len(n.cases), "case")))
	}
	for _, row := range score.Fold(card.Scenarios) {
		for _, column := range card.Columns {
			wording.Table(sheet, card, row, column)
		}
	}
	sheet.Gap()
	sheet.Say(pane.Safe(n.Summary))
	sheet.Advice("enter opens or folds its " + figure.Count(len(n.cases), "case"))
}
