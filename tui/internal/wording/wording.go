// Package wording words results in the same way on every screen. All that it returns is safe to draw.
package wording

import (
	"fmt"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
	"github.com/helix-bench/helix-bench/verify"
	"github.com/helix-bench/helix-bench/verify/parity"
)

// Check is a criterion's mark, id and title, as a lead and the text that hangs from it.
func Check(t *theme.Theme, result verify.Result) (lead, text string) {
	mark, text := t.Mark(recordings.StatusOf(result.Status)), pane.Safe(result.Title)
	var notes []string
	if result.Status == verify.Skip {
		mark, notes = t.Muted.Render("–"), append(notes, "skipped")
	}
	if result.Advisory {
		if notes = append(notes, "advisory"); result.Status == verify.Fail {
			mark = t.Warn.Render("△")
		}
	}
	if n := len(result.Deviations); n > 0 {
		notes = append(notes, figure.Count(n, "deviation"))
	}
	if len(notes) > 0 {
		style := t.Muted
		if len(result.Deviations) > 0 {
			style = t.Warn
		}
		text += style.Render(" (" + strings.Join(notes, ", ") + ")")
	}
	// A long id would leave little room beside it.
	id := t.Muted.Render(pane.Safe(result.ID)) + " "
	if len(result.ID) > 4 {
		return mark + " ", id + text
	}
	return mark + " " + id, text
}

// Score is "5 of 6", or empty when nothing was checked.
func Score(results verify.Results) string {
	if passed, of := results.Score(); of > 0 {
		return fmt.Sprintf("%d of %d", passed, of)
	}
	return ""
}

// Status is a mark with its words.
func Status(t *theme.Theme, status recordings.Status, words string) string {
	return t.Status(status).Render(status.Mark() + " " + pane.Safe(words))
}

// Result is "✗ fail · 5 of 6 · 2m14s · 281k tokens".
func Result(t *theme.Theme, cell recordings.Cell) string {
	if cell.Reason == recordings.NothingApplies {
		return t.Muted.Render("– nothing applies")
	}
	var took string
	if cell.HasWork() {
		took = figure.Duration(cell.Duration())
	}
	return t.Dots(Status(t, cell.Status, cell.Verdict()), Score(cell.Checks), WarningCount(t, cell), took, cell.Usage.String())
}

// WarningCount is "△ 2 warnings", or empty.
func WarningCount(t *theme.Theme, cell recordings.Cell) string {
	if len(cell.Warnings) == 0 {
		return ""
	}
	return t.Warn.Render("△ " + figure.Count(len(cell.Warnings), "warning"))
}

// Verdict is what a whole run comes to.
func Verdict(t *theme.Theme, result verdict.Verdict) string {
	if result == verdict.Incomplete {
		return Status(t, recordings.Awaiting, string(result))
	}
	return Status(t, recordings.Status(result), string(result))
}

// Live is a cell's phase, with its time and tokens so far.
func Live(c *pane.Canvas, live *session.Live) string {
	return c.Dots(c.Spinner()+" "+string(live.Phase), Spent(live, c.Now))
}

// Spent is the time and tokens that a cell has used so far.
func Spent(live *session.Live, now time.Time) string {
	text := now.Sub(live.Began).Truncate(time.Second).String()
	if live.Tokens > 0 {
		text += ", " + figure.Tokens(live.Tokens)
	}
	return text
}

// Trouble adds what went wrong with a cell other than its checks, and what to do about it.
func Trouble(t *theme.Theme, sheet *pane.Sheet, cell recordings.Cell) {
	next := advice(cell)
	if cell.Detail != "" || next != "" || len(cell.Warnings) > 0 {
		sheet.Gap()
	}
	if cell.Detail != "" {
		sheet.Item(t.Mark(cell.Status)+" ", t.Status(cell.Status).Render(pane.Safe(cell.Detail)))
	}
	sheet.Item(t.Accent.Render("→ "), next)
	sheet.Warn(cell.Warnings...)
}

// When is a past time, as briefly as its distance allows.
func When(then, now time.Time) string {
	switch age := now.Sub(then); {
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return fmt.Sprintf("%d min ago", int(age.Minutes()))
	case age < 24*time.Hour:
		return fmt.Sprintf("%d h ago", int(age.Hours()))
	}
	return then.Local().Format("2006-01-02")
}

// Options lists how a run departs from the plainest one.
func Options(run recordings.Run) string {
	var words []string
	add := func(applies bool, word string) {
		if applies {
			words = append(words, word)
		}
	}
	plan := run.Plan
	add(plan.Trials > 1, figure.Count(plan.Trials, "trial"))
	add(plan.Strict, "strict")
	add(plan.Chain, "chained")
	add(plan.WithoutSkill, "also without the skill")
	add(run.Shard.Of > 0, "shard "+run.Shard.String())
	add(run.Regrades != "", "regraded")
	add(len(run.Merges) > 0, "merged")
	return strings.Join(words, ", ")
}

// Differences adds what runtimes disagree on, or says that they agree.
func Differences(t *theme.Theme, sheet *pane.Sheet, comparison parity.Comparison) {
	const most = 60
	list := func(mark string, lines []string) {
		for _, line := range lines[:min(len(lines), most)] {
			sheet.Item(mark+" ", pane.Safe(line))
		}
		if len(lines) > most {
			sheet.Say(t.Muted.Render(fmt.Sprintf("… %d more; `helix-bench report` lists them all", len(lines)-most)))
		}
	}
	if len(comparison.Differences) == 0 {
		sheet.Item(t.Mark(recordings.Pass)+" ", "They agree on all that must be equal.")
	}
	list(t.Bad.Render("≠"), comparison.Differences)
	list(t.Warn.Render("≈"), comparison.Deviations)
}
