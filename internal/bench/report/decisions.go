package report

import (
	"fmt"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/recordings"
)

// decisionEntries lists what people submitted, signed off and waived.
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
			entries = append(entries, entry{Text: cellTitle(r.Card.Run, cell), Anchor: anchor(cell), Below: textRow(lines...)})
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

// submissionLines says who handed a cell in, and where its video is.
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
