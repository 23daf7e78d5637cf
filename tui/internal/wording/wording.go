// Package wording describes results in the same way on every screen. All that it returns is safe to draw.
package wording

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench/history"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/verdict"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
	"github.com/helix-bench/helix-bench/verify"
	"github.com/helix-bench/helix-bench/verify/parity"
)

// Marks of states that the table of statuses has no entry for.
const (
	NothingApplies = "–"
	// Unsure follows the mark of a status that is a guess.
	Unsure = "?"
	Queued = "·"
	// Stale follows the mark of a result from another version of the skill.
	Stale = "↻"
	// Rehearsed follows the mark of a result that no real model gave.
	Rehearsed = "*"
	// Played is a pass in a rehearsal, which must not be taken for one by the agent.
	Played    = "◇"
	Installed = "●"
)

// Mark is a cell's status as one character.
func Mark(t *theme.Theme, cell recordings.Cell) string {
	if cell.Status == recordings.Pass && cell.Source == agent.FromRehearsal {
		return t.Accent.Render(Played)
	}
	return t.Mark(cell.Status)
}

// Strip colours a row of marks, such as "✓✓✗│✗".
func Strip(t *theme.Theme, marks string) string {
	pairs := []string{history.ChangeMark, t.Accent.Render(history.ChangeMark), recordings.Skipped.Mark(), t.Muted.Render(NothingApplies)}
	for _, status := range []recordings.Status{recordings.Pass, recordings.Fail, recordings.Error, recordings.KnownGap} {
		pairs = append(pairs, status.Mark(), t.Mark(status))
	}
	return strings.NewReplacer(pairs...).Replace(marks)
}

// Runtime names a runtime, and says so when its work is not an agent's own.
func Runtime(name string, source agent.Source) string {
	return pane.Safe(score.Column{Runtime: name, Source: source, Arm: recordings.WithSkill}.Label())
}

// If returns a part of a description that applies, or else "", which List and Theme.Dots leave out.
func If(applies bool, part string) string {
	if !applies {
		return ""
	}
	return part
}

// List joins the parts that are not empty with commas.
func List(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

// Check describes a criterion's result, as the two arguments of Sheet.Item.
func Check(t *theme.Theme, result verify.Result) (prefix, text string) {
	mark := t.Mark(recordings.StatusOf(result.Status))
	switch {
	case result.Status == verify.Skip && result.Unsure:
		mark = t.Warn.Render(Unsure)
	case result.Status == verify.Skip:
		mark = t.Muted.Render(NothingApplies)
	case result.Advisory && result.Status == verify.Fail:
		mark = t.Warn.Render("△")
	case result.Advisory && result.Status == verify.Pass:
		mark = t.Muted.Render("+") // a Score counts the ticks, and no advisory check
	}
	noteStyle, deviations := t.Muted, ""
	if n := len(result.Deviations); n > 0 {
		noteStyle, deviations = t.Warn, figure.Count(n, "deviation")
	}
	if result.Unsure {
		noteStyle = t.Warn
	}
	turn, isSkipped := If(result.Turn > 0, fmt.Sprintf("turn %d", result.Turn)), result.Status == verify.Skip && !result.Unsure
	notes := List(turn, result.Standing(), If(isSkipped, "skipped"), If(result.Advisory, "advisory"), deviations)
	text = pane.Safe(result.Title) + If(notes != "", noteStyle.Render(" ("+notes+")"))
	// A long id would leave little room beside it.
	id := t.Muted.Render(pane.Safe(result.ID)) + " "
	if len(result.ID) > 4 {
		return mark + " ", id + text
	}
	return mark + " " + id, text
}

// Criteria adds a scenario's criteria, with the results of those that have one.
func Criteria(sheet *pane.Sheet, scenario *scenarios.Scenario, results verify.Results) {
	for _, check := range scenario.Checks {
		result := verify.Result{ID: check.ID, Title: check.Title, Advisory: check.Advisory, Turn: check.Turn}
		if i := slices.IndexFunc(results, func(r verify.Result) bool { return r.ID == check.ID }); i >= 0 {
			result = results[i]
		}
		sheet.Item(Check(sheet.Theme, result))
	}
}

// Score is "5 of 6", or empty when nothing was checked.
func Score(results verify.Results) string {
	passed, of := results.Score()
	return If(of > 0, fmt.Sprintf("%d of %d", passed, of))
}

// Status is a status's mark followed by a text, in the status's colour.
func Status(t *theme.Theme, status recordings.Status, text string) string {
	return t.Status(status).Render(status.Mark() + " " + pane.Safe(text))
}

// Result is "✗ fail · 5 of 6 · △ 1 warning · 2m14s · 281k tokens".
func Result(t *theme.Theme, cell recordings.Cell) string {
	if cell.Reason == recordings.NothingApplies && !cell.Unsure {
		return t.Muted.Render(NothingApplies + " nothing applies")
	}
	status := Status(t, cell.Status, cell.Verdict())
	if cell.Status == recordings.Pass && cell.Source == agent.FromRehearsal {
		status = t.Accent.Render(Played + " rehearsed")
	}
	return t.Dots(status, Figures(t, cell))
}

// Figures is a Result without its status.
func Figures(t *theme.Theme, cell recordings.Cell) string {
	warnings := If(len(cell.Warnings) > 0, t.Warn.Render("△ "+figure.Count(len(cell.Warnings), "warning")))
	took := If(cell.HasWork(), figure.Duration(cell.Duration()))
	return t.Dots(Score(cell.Checks), warnings, took, cell.Usage.String())
}

// Verdict is the result of a whole run.
func Verdict(t *theme.Theme, result verdict.Verdict) string {
	if result == verdict.Incomplete {
		return Status(t, recordings.Awaiting, string(result))
	}
	return Status(t, recordings.Status(result), string(result))
}

// Problems adds what went wrong with a cell other than its checks, what to do about it, and its warnings.
func Problems(sheet *pane.Sheet, cell recordings.Cell) {
	t, next := sheet.Theme, advice(cell)
	if cell.Detail != "" || next != "" || len(cell.Warnings) > 0 {
		sheet.Gap()
	}
	if cell.Detail != "" {
		sheet.Item(t.Mark(cell.Status)+" ", t.Status(cell.Status).Render(pane.Safe(cell.Detail)))
	}
	sheet.Advice(next)
	sheet.Warn(cell.Warnings...)
}

// When is a past time: its age or, after a day, its date.
func When(then, now time.Time) string {
	age := now.Sub(then)
	switch {
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return fmt.Sprintf("%d min ago", int(age.Minutes()))
	case age < 24*time.Hour:
		return fmt.Sprintf("%d h ago", int(age.Hours()))
	}
	return then.Local().Format("2006-01-02")
}

// Options lists a run's settings that are not the default.
func Options(run recordings.Run) string {
	return List(
		If(run.Plan.Trials > 1, figure.Count(run.Plan.Trials, "trial")),
		If(run.Plan.Strict, "strict"),
		If(run.Plan.Chain, "chained"),
		If(run.Plan.WithoutSkill, "also without the skill"),
		If(run.Shard.Of > 0, "shard "+run.Shard.String()),
		If(run.Regrades != "", "regraded"),
		If(len(run.Merges) > 0, "merged"))
}

// Differences adds what runtimes disagree on, or says that they agree.
func Differences(sheet *pane.Sheet, comparison parity.Comparison) {
	const most = 60
	t := sheet.Theme
	list := func(mark string, lines []string) {
		for _, line := range lines[:min(len(lines), most)] {
			sheet.Item(mark+" ", pane.Safe(line))
		}
		if len(lines) > most {
			sheet.Say(t.Mutedf("… %d more; the JSON report lists them all", len(lines)-most))
		}
	}
	if len(comparison.Differences) == 0 {
		sheet.Mark(recordings.Pass, "They agree on all that must be equal.")
	}
	list(t.Bad.Render("≠"), comparison.Differences)
	list(t.Warn.Render("≈"), comparison.Deviations)
}

func advice(cell recordings.Cell) string {
	switch cell.Cause {
	case outcome.NotInstalled:
		return "Install what is missing, and run it again."
	case outcome.Auth:
		return "Log in with the runtime's own program, and run it again."
	case outcome.RateLimit, outcome.Provider:
		return "Wait a while, and run it again."
	case outcome.Timeout:
		return "Run it again, or give it longer in a sweep from the Matrix tab."
	case outcome.Interrupted:
		return "Run it again when you are ready."
	case outcome.Permission, outcome.Crash, outcome.Limit:
		return "Read the transcript and the raw output, fix the cause, and run it again."
	}
	if cell.Status == recordings.Awaiting {
		return "Follow the runtime's procedure, and hand in the result."
	}
	return If(cell.Resumable(), "Resume the run from the Runs tab.")
}

// File is a file's name in a list, between the letter of its change and any change of its kind. Without an Op it is unchanged.
func File(t *theme.Theme, change tree.Change) string {
	name := pane.Safe(path.Base(change.Path))
	before, after := change.Before.Kind, change.After.Kind
	switch {
	case after == tree.Unread:
		return t.Warn.Render("? ") + name + t.Warn.Render(" unread")
	case before != tree.Executable && after == tree.Executable:
		name += t.Muted.Render(" +x")
	case before == tree.Executable && after == tree.Regular:
		name += t.Muted.Render(" -x")
	}
	switch change.Op {
	case tree.Added:
		return t.Good.Render("A ") + name
	case tree.Modified:
		return t.Warn.Render("M ") + name
	case tree.Deleted:
		return t.Bad.Render("D ") + name
	}
	return t.Muted.Render("  " + name)
}

// Message is an entry in a list of files that is not a file, such as the reply.
func Message(t *theme.Theme, title string) string { return t.Accent.Render("≡ ") + title }
