package wording

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

// Rate is a rate's summary after its mark. A rehearsal's is never a pass.
func Rate(t *theme.Theme, rate *score.Rate) string {
	if rate.Source == agent.FromRehearsal && rate.Worst.Status == recordings.Pass {
		return t.Accent.Render(Played + " " + strings.Replace(rate.Summary(), "pass", "rehearsed", 1))
	}
	return Status(t, rate.Worst.Status, rate.Summary())
}

// Triggers adds precision and recall, with what they rest on.
func Triggers(sheet *pane.Sheet, counts score.TriggerCounts) {
	sheet.Say(sheet.Theme.Dots(counts.Summary(), sheet.Theme.Muted.Render(counts.Basis())))
}

// Table adds what a column has of a table: its sum, any precision and recall, and the cases that failed or are in doubt.
func Table(sheet *pane.Sheet, card score.Card, table score.Row, column score.Column) {
	t, sum := sheet.Theme, card.RateOfRow(table, column)
	if sum == nil {
		return
	}
	sheet.Say(t.Dots(Rate(t, sum), sum.Usage.String()))
	for _, all := range card.Triggers {
		i := slices.IndexFunc(all.Tables, func(one score.TableTriggering) bool { return one.Table == table.ID })
		if all.Column == column && i >= 0 {
			Triggers(sheet, all.Tables[i].TriggerCounts)
		}
	}
	const most = 40
	count := 0
	for _, info := range table.Cases {
		rate := card.Rate(info.ID, column)
		if rate == nil || !NeedsALook(rate.Worst) {
			continue
		}
		count++
		if count <= most {
			sheet.Item(Mark(t, rate.Worst)+If(rate.Worst.Unsure, t.Warn.Render(Unsure))+" ", pane.Safe(info.Label()))
		}
	}
	if count > most {
		sheet.Say(t.Mutedf("… %d more", count-most))
	}
}

// NeedsALook reports whether a cell failed, ended in an error, or passed on a guess.
func NeedsALook(cell recordings.Cell) bool {
	return cell.Status == recordings.Fail || cell.Status == recordings.Error || cell.Status == recordings.Pass && cell.Unsure
}
