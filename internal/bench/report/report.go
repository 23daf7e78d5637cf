// Package report writes a run as text, markdown, JUnit or JSON. It reads
// recordings, and decides no verdict.
package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/recordings"
)

// Report is a recording with its summary.
type Report struct {
	Recording *recordings.Recording
	Card      score.Card
	// notable holds the cells that are shown in whichever trial: those with warnings, doubts, rulings or judgements.
	notable []recordings.Key
}

// Of reads a recording.
func Of(recording *recordings.Recording) Report {
	r := Report{Recording: recording}
	r.Card = score.OfCells(recording.Run, recording.Preflight(), func(yield func(recordings.Cell) bool) {
		for cell := range recording.Cells() {
			if len(cell.Warnings) > 0 || cell.Standing() != "" {
				r.notable = append(r.notable, cell.Key)
			}
			if !yield(cell) {
				return
			}
		}
	})
	return r
}

// Outline is what the run's report says.
func (r Report) Outline() Outline {
	card := r.Card
	o := Outline{
		Title: "Run " + card.Run.ID, Facts: runFacts(card.Run), Tables: []grid{matrix(card)},
		Findings: slices.Concat(r.cellFindings(), parityFindings(card), unaidedFindings(card)),
		Notes:    runNotes(card), Hints: runHints(card), Verdict: runVerdict(card), command: hint.New("", "report %s", card.Run.ID),
	}
	if len(card.Triggers) > 0 {
		o.Tables = append(o.Tables, triggers(card))
	}
	if rows := statistics(card); card.Run.Plan.Trials > 1 && len(rows) > 1 {
		o.Tables = append(o.Tables, rows)
	}
	decisions, err := r.Recording.Decisions()
	if err != nil {
		o.Notes = append(o.Notes, "The sign-offs and waivers cannot be read: "+err.Error())
		decisions = recordings.Decisions{}
	}
	if entries := r.decisionEntries(decisions); len(entries) > 0 {
		o.Findings = append(o.Findings, entry{Text: "Submissions, sign-offs and waivers", Below: entries})
	}
	return o
}

func matrix(card score.Card) grid {
	columns := card.Columns
	header := []string{"Scenario"}
	for _, column := range columns {
		header = append(header, column.Label())
	}
	if len(card.Parity) > 0 {
		header = append(header, "Parity")
	}
	rows := grid{textRow(header...)}
	for _, info := range score.Fold(card.Rows()) {
		row := make([]entry, len(header))
		row[0].Text = info.Label()
		for i, column := range columns {
			row[i+1] = matrixEntry(card, info, column)
		}
		if parity, ok := card.ParityOfRow(info); ok {
			row[len(row)-1] = entry{Status: recordings.StatusOf(parity.Status), Text: parity.Summary}
		}
		rows = append(rows, row)
	}
	return rows
}

func matrixEntry(card score.Card, info score.Row, column score.Column) entry {
	if rate := card.RateOfRow(info, column); rate != nil {
		return rateEntry(rate)
	}
	if !info.Preflight || column.Arm != recordings.WithSkill {
		return entry{}
	}
	preflight := card.PreflightOf(column.Runtime)
	text := preflight.Verdict()
	if preflight.Reason == recordings.NothingApplies {
		text = "does not apply"
	}
	if count := len(preflight.Warnings); count > 0 {
		text += ", △ " + figure.Count(count, "warning")
	}
	return entry{Status: preflight.Status, Text: text}
}

func rateEntry(rate *score.Rate) entry {
	return entry{Status: rate.Worst.Status, Text: rate.Summary()}
}

// statistics leaves out the cases of a table, unless they are flaky.
func statistics(card score.Card) grid {
	rows := grid{textRow("Scenario", "Runtime", "Passed", "Rate (95% Wilson), pass^k")}
	for _, rate := range card.Rates {
		info, _ := card.Run.Suite.Scenario(rate.Scenario)
		if info.Table != "" && !rate.Flaky {
			continue
		}
		row := textRow(info.Label(), rate.Label())
		rows = append(rows, append(row, rateEntry(rate), entry{Text: rate.Statistics()}))
	}
	return rows
}

// cellFindings shows the worst trial of each scenario and column, and then the other notable cells.
// A reason for which a runtime's cells did not run is given once.
func (r Report) cellFindings() []entry {
	var cells []recordings.Cell
	shown := map[recordings.Key]bool{}
	show := func(cell recordings.Cell) {
		finding := cellEntry(r.Card.Run, cell)
		saysMore := len(finding.Below) > 0 || finding.Text != cellHeading(r.Card.Run, cell).Text
		if !shown[cell.Key] && saysMore {
			cells = append(cells, cell)
			shown[cell.Key] = true
		}
	}
	for _, cell := range r.Card.Preflight {
		if cell.Status == recordings.Fail || len(cell.Warnings) > 0 {
			show(cell)
		}
	}
	reasons := map[string]bool{}
	for _, rate := range r.Card.Rates {
		cell := rate.Worst
		if !cell.HasWork() && cell.Status != recordings.Error {
			reason := cell.Runtime + cell.Verdict() + cell.Detail
			if reasons[reason] || cell.Detail == r.Card.PreflightOf(cell.Runtime).Detail {
				continue
			}
			reasons[reason] = true
		}
		show(cell)
	}
	for _, key := range r.notable {
		show(r.Recording.Cell(key))
	}
	findings := foldedFindings(r.Card, cells)
	// Those that need attention come first.
	slices.SortStableFunc(findings, func(a, b entry) int { return min(len(b.Below), 1) - min(len(a.Below), 1) })
	return findings
}

// parityFindings gives one line to runtimes that agree.
func parityFindings(card score.Card) (findings []entry) {
	for _, row := range score.Fold(card.Scenarios) {
		if sum, _ := card.ParityOfRow(row); row.IsTable() && len(sum.Differing) > 0 {
			findings = append(findings, tableParityFinding(row, sum))
		}
		parity, compared := card.ParityOf(row.ID)
		if !compared || row.IsTable() {
			continue
		}
		finding := entry{Status: recordings.StatusOf(parity.Status)}
		finding.Text = fmt.Sprintf("Parity of %s: %s", scenarioLabel(card.Run, parity.Scenario), parity.Summary())
		tolerated := len(parity.Differences) + len(parity.Deviations)
		switch {
		case parity.Fails():
			finding.Below = bounded(slices.Concat(parity.Notes, parity.Differences, prefixed("deviation: ", parity.Deviations)))
		case tolerated > 0:
			finding.Text += " · " + figure.Count(tolerated, "deviation")
		default:
			continue
		}
		findings = append(findings, finding)
	}
	return findings
}

func unaidedFindings(card score.Card) []entry {
	finding := entry{Text: "What passes without the skill, and so says nothing about it"}
	for _, row := range score.Fold(card.Scenarios) {
		for _, column := range card.Columns {
			if rate := card.RateOfRow(row, column); row.IsTable() && column.Arm == recordings.WithoutSkill && rate != nil && rate.Passed > 0 {
				finding.add(fmt.Sprintf("%s on %s: %s", row.Label(), column.Runtime, rate.Summary()))
			}
		}
	}
	for _, unaided := range card.Unaided() {
		failsRun := unaided.Passed > 0 && unaided.NeedsSkill
		if info, _ := card.Run.Suite.Scenario(unaided.Scenario); info.Table != "" && !failsRun {
			continue
		}
		counted := func(name string, share score.Share) string {
			if share.Of > 1 {
				return name + " (" + share.String() + ")"
			}
			return name
		}
		var names []string
		if unaided.Passed > 0 {
			names = append(names, counted("the whole scenario", unaided.Share))
		}
		for _, criterion := range unaided.Criteria {
			names = append(names, counted(criterion.ID, criterion.Share))
		}
		line := fmt.Sprintf("%s on %s: %s", scenarioLabel(card.Run, unaided.Scenario), unaided.Runtime, strings.Join(names, ", "))
		if failsRun {
			line += "; that fails the run, since it has needs_skill"
		}
		finding.add(line)
	}
	if len(finding.Below) == 0 {
		return nil
	}
	return []entry{finding}
}

func unsureCount(cells int) string {
	if cells == 0 {
		return ""
	}
	return fmt.Sprintf("%d unsure", cells)
}

func hasSource(card score.Card, source agent.Source) bool {
	return slices.ContainsFunc(card.Columns, func(c score.Column) bool { return c.Source == source })
}

func runNotes(card score.Card) (notes []string) {
	add := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	if hasSource(card, agent.FromControl) {
		add("A control plays prepared answers. Its results test the checks, not the skill.")
	}
	if hasSource(card, agent.FromRehearsal) {
		add("A rehearsal runs the real program against a scripted model. It tests the set-up, not the skill, and its tokens are not real.")
	}
	for _, runtime := range card.Run.Plan.RuntimeNames() {
		if account := card.PreflightOf(runtime).Account(); account != "" {
			add("A paid run of %s: %s.", runtime, account)
		}
		for _, image := range card.Images[runtime] {
			add("%s ran with %s in the image %s.", runtime, image.Engine, image)
		}
	}
	if len(card.Unconfined) > 0 {
		add("Writes were not confined to the workspace for %s.", strings.Join(card.Unconfined, ", "))
	}
	if card.JudgeUsage != nil {
		add("The total includes what the judge used: %s.", card.JudgeUsage)
	}
	for _, gap := range card.GapsNotSeen() {
		add("The known gap %s did not occur in scenario %s on %s; it may be time to lift it.", gap.Tag, gap.Scenario, gap.Runtime)
	}
	return notes
}

func runHints(card score.Card) (hints []hint.Hint) {
	run := card.Run.ID
	if card.Unsure > 0 {
		command := "rule %s SCENARIO CHECK --pass|--fail --note TEXT"
		if len(card.Run.Plan.Runtimes) > 1 {
			command += " --runtime NAME"
		}
		hints = append(hints, hint.New("To settle an unsure check", command, run))
	}
	if slices.ContainsFunc(card.Rates, func(r *score.Rate) bool { return r.Worst.Resumable() }) {
		hints = append(hints, hint.New("To finish this run", "run --resume %s", run))
	}
	if i := slices.IndexFunc(card.Rates, func(r *score.Rate) bool { return r.Counts[recordings.Awaiting] > 0 }); i >= 0 {
		hints = append(hints, release.ProcedureHint("For the cells that await you", card.Rates[i].Runtime, run))
	}
	return hints
}

func runVerdict(card score.Card) entry {
	parts := []string{card.Counts.String(), unsureCount(card.Unsure)}
	differing := slices.DeleteFunc(slices.Clone(card.Parity), func(p score.Parity) bool { return !p.Fails() })
	if len(differing) > 0 {
		parts = append(parts, "runtimes differ in "+figure.Count(len(differing), "scenario"))
	}
	for _, cell := range card.FailedByHand() {
		parts = append(parts, "scenario "+cell.Scenario+" fails on "+cell.Runtime)
	}
	if needless := len(card.NeedlessSkill()); needless > 0 {
		parts = append(parts, figure.Count(needless, "scenario")+" with needs_skill passed without it")
	}
	parts = append(parts, card.Usage.String())
	return verdictEntry(card.Verdict(), joinFacts(parts))
}

func (r Report) decisionEntries(decisions recordings.Decisions) (entries []entry) {
	// Without a submission or a decision, the cells need not be read again.
	if len(decisions.Signoffs)+len(decisions.Waivers) == 0 && !hasSource(r.Card, agent.FromPerson) {
		return nil
	}
	for cell := range r.Recording.Cells() {
		lines := submissionLines(r.Recording, cell)
		if signoff, ok := decisions.SignoffOf(cell); ok {
			lines = append(lines, signoff.String())
		}
		if waiver, ok := decisions.WaiverOf(cell); ok {
			lines = append(lines, waiver.String())
		}
		if len(lines) > 0 {
			entries = append(entries, entry{Text: cellTitle(r.Card.Run, cell), Below: textRow(lines...)})
		}
	}
	for _, parity := range r.Card.Parity {
		if waiver, ok := decisions.ParityWaiver(parity.Scenario, parity.Reasons()); ok && parity.Fails() {
			title := "Parity of " + scenarioLabel(r.Card.Run, parity.Scenario)
			entries = append(entries, entry{Text: title, Below: textRow(waiver.String())})
		}
	}
	return entries
}

func submissionLines(recording *recordings.Recording, cell recordings.Cell) (lines []string) {
	if s := cell.Submission; s != nil {
		text := "handed in by " + s.By
		if s.Skill != nil {
			text += ", made with " + s.Skill.String()
		}
		lines = append(lines, text)
	}
	if video := cell.Video(); video != nil {
		where, err := recording.Store().VideoPath(*video)
		if err != nil {
			where = err.Error()
		}
		lines = append(lines, fmt.Sprintf("video %s (%s, %s): %s", video.Name, video.Format, figure.Bytes(video.Bytes), where))
	}
	return lines
}
