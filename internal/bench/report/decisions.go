package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
)

// outline is that of the card, with what people handed in and decided.
func (r Report) outline() outline {
	o := outlineOf(r.Card)
	decisions, err := r.Recording.Decisions()
	if err != nil {
		o.Notes = append(o.Notes, "The sign-offs and waivers cannot be read: "+err.Error())
		decisions = recordings.Decisions{}
	}
	people := entry{Text: "Submissions, sign-offs and waivers"}
	// Without a submission or a decision, no cell need be read again.
	if len(decisions.Signoffs)+len(decisions.Waivers) > 0 || slices.ContainsFunc(r.Card.Columns, byPerson) {
		for cell := range r.Recording.Cells() {
			if lines := attested(r.Recording, decisions, cell); len(lines) > 0 {
				people.Below = append(people.Below, entry{Text: cellTitle(r.Card.Run, cell), Anchor: anchor(cell), Below: lines})
			}
		}
	}
	for _, parity := range r.Card.Parity {
		if waiver, ok := decisions.ParityWaiver(parity.Scenario, parity.Reasons()); ok && parity.Fails() {
			info, _ := r.Card.Run.Suite.Scenario(parity.Scenario)
			people.Below = append(people.Below, entry{Text: "Parity of " + info.Label(), Below: []entry{{Text: waiver.String()}}})
		}
	}
	if len(people.Below) > 0 {
		o.Findings = append(o.Findings, people)
	}
	if i := slices.IndexFunc(r.Card.Rates, func(rate *score.Rate) bool { return rate.Counts[recordings.Awaiting] > 0 }); i >= 0 {
		o.Notes = append(o.Notes, fmt.Sprintf("For the cells that await you: helix-bench procedure --runtime %s --run %s --out DIR", r.Card.Rates[i].Runtime, r.Card.Run.ID))
	}
	return o
}

func byPerson(column score.Column) bool { return column.Source == agent.FromPerson }

// attested is what people handed in with a cell, and decided of what it holds now.
func attested(recording *recordings.Recording, decisions recordings.Decisions, cell recordings.Cell) []entry {
	var lines []entry
	if s := cell.Submission; s != nil {
		text := "handed in by " + s.By
		if s.Skill != nil {
			text += ", made with " + s.Skill.String()
		}
		lines = append(lines, entry{Text: text})
	}
	if video := cell.Video(); video != nil {
		where, err := recording.Store().VideoPath(*video)
		if err != nil {
			where = err.Error()
		}
		lines = append(lines, entry{Text: fmt.Sprintf("video %s (%s, %s): %s", video.Name, video.Format, figure.Bytes(video.Bytes), where)})
	}
	if signoff, ok := decisions.SignoffOf(cell); ok {
		lines = append(lines, entry{Text: signoff.String()})
	}
	if waiver, ok := decisions.WaiverOf(cell); ok {
		lines = append(lines, entry{Text: waiver.String()})
	}
	return lines
}

// Submitted writes a cell that was just handed in: each check, and then its verdict.
func Submitted(w io.Writer, recording *recordings.Recording, cell recordings.Cell) {
	for _, check := range cell.Checks {
		checkEntry(check, false).text(w, "")
	}
	passed, of := cell.Checks.Score()
	cell.Checks = nil
	verdict := cellEntry(recording.Run, cell)
	verdict.Text += fmt.Sprintf(", %d of %d, recorded in run %s", passed, of, recording.ID)
	verdict.Below = append(verdict.Below, attested(recording, recordings.Decisions{}, cell)...)
	fmt.Fprintln(w)
	verdict.text(w, "")
}
