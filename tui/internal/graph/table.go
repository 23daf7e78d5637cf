package graph

import (
	"cmp"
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
	// The severity of any cell is below running, and that of a pass below noResult.
	const noResult, queued, running = 2, 100, 101
	cell, key := s.last(scenario.ID).Cell, s.key(scenario)
	switch {
	case s.session.Run.FirstLive(key) != nil:
		return running
	case s.session.Run.Queued[key]:
		return queued
	case cell.Status == "" || !s.counts(cell):
		return noResult
	}
	return 2 * score.Severity(cell)
}

// describeTable sums up the cases' last results, and names those that did not pass.
func (s *Screen) describeTable(c *pane.Canvas, sheet *pane.Sheet) {
	n := s.chosen
	sheet.Field("Table", figure.Count(len(n.cases), "case")+c.Muted.Render("; enter "+wording.If(s.tables.IsOpen(n.ID), "folds it")+
		wording.If(!s.tables.IsOpen(n.ID), "lists them")))
	var cells []recordings.Cell
	for _, scenario := range n.cases {
		if cell := s.last(scenario.ID).Cell; cell.Status != "" && s.counts(cell) {
			cells = append(cells, cell)
		}
	}
	card := score.OfCells(recordings.Run{Suite: s.info}, nil, slices.Values(cells))
	sheet.Field("No result", wording.If(s.loaded() && len(cells) < len(n.cases), figure.Count(len(n.cases)-len(cells), "case")+"; r runs the table"))
	for _, row := range score.Fold(card.Scenarios) {
		for _, column := range card.Columns {
			sheet.Gap()
			wording.Table(sheet, card, row, column)
		}
	}
}
