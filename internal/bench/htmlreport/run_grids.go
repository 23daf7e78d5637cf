package htmlreport

import (
	"slices"

	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
)

func columnLabels(card score.Card) (labels []string) {
	for _, column := range card.Columns {
		labels = append(labels, column.Label())
	}
	return labels
}

func (r *Report) runGrid(card score.Card) grid {
	g := grid{Columns: columnLabels(card)}
	if len(card.Parity) > 0 {
		g.Columns = append(g.Columns, "Parity")
	}
	for _, info := range score.Fold(card.Rows()) {
		g.Rows = append(g.Rows, r.runRow(card, info, len(g.Columns)))
	}
	return g
}

func (r *Report) runRow(card score.Card, info score.Row, columns int) row {
	next := row{Label: info.Label(), Places: make([]place, columns)}
	for i, column := range card.Columns {
		rate := card.RateOfRow(info, column)
		switch {
		case rate != nil && info.IsTable():
			next.Places[i] = place{Status: rate.Worst.Status, Text: rate.Summary()}
		case rate != nil:
			next.Places[i] = r.placeOf(squareOf(rate.Worst.Key), rate.Worst.Status, rate.Summary())
			next.Places[i].isUnsure = rate.Worst.Unsure
		case info.Preflight && column.Arm == recordings.WithSkill:
			next.Places[i] = r.preflightPlace(card.PreflightOf(column.Runtime))
		}
	}
	if parity, ok := card.ParityOfRow(info); ok {
		next.Places[len(card.Columns)] = place{Status: recordings.StatusOf(parity.Status), Text: parity.Summary}
	}
	for _, one := range info.Cases {
		next.Cases = append(next.Cases, r.runRow(card, score.Row{ScenarioInfo: one}, columns))
	}
	next.Cases = worstFirst(next.Cases)
	return next
}

// triggersGrid has a row for each table of trigger cases, and one for all of them unless one table holds them all.
func triggersGrid(card score.Card) (g grid) {
	set := func(label string, column int, counts score.TriggerCounts) {
		at := slices.IndexFunc(g.Rows, func(next row) bool { return next.Label == label })
		if at < 0 {
			at = len(g.Rows)
			g.Rows = append(g.Rows, row{Label: label, Places: make([]place, len(card.Triggers))})
		}
		text := "precision " + counts.PrecisionShare().Percent() + "\nrecall " + counts.RecallShare().Percent()
		g.Rows[at].Places[column] = place{Text: text, Note: counts.Basis()}
	}
	for i, all := range card.Triggers {
		g.Columns = append(g.Columns, all.Label())
		for _, table := range all.Tables {
			set(table.Table+" "+table.Title, i, table.TriggerCounts)
		}
		if len(all.Tables) != 1 || all.Tables[0].Total() < all.Total() {
			set("All", i, all.TriggerCounts)
		}
	}
	return g
}

func (r *Report) preflightPlace(cell recordings.Cell) place {
	text := cell.Verdict()
	if cell.Reason == recordings.NothingApplies {
		text = "does not apply"
	}
	if count := len(cell.Warnings); count > 0 {
		text += ", △ " + figure.Count(count, "warning")
	}
	return r.placeOf(squareOf(cell.Key), cell.Status, text)
}

func (r *Report) ratesGrid(card score.Card) grid {
	if card.Run.Plan.Trials < 2 {
		return grid{}
	}
	g := grid{Columns: columnLabels(card)}
	for _, info := range card.Scenarios {
		next := r.newRow(info.ID, len(g.Columns))
		for i, column := range card.Columns {
			if rate := card.Rate(info.ID, column); rate != nil {
				next.Places[i].Text = rate.Statistics()
			}
		}
		g.Rows = append(g.Rows, next)
	}
	return g
}

func (r *Report) runHistory(card score.Card) grid {
	var scenarios, runtimes []string
	for _, info := range card.Scenarios {
		scenarios = append(scenarios, info.ID)
	}
	for _, column := range card.Columns {
		if hasHistory(column) {
			runtimes = append(runtimes, column.Runtime)
		}
	}
	return r.historyGrid(scenarios, runtimes)
}
