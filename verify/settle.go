package verify

import (
	"fmt"
	"time"
)

// Ruling is a person's decision on a check.
type Ruling struct {
	By   string    `json:"by"`
	At   time.Time `json:"at"`
	Note string    `json:"note"`
	// GradedStatus is the check's own reading.
	GradedStatus Status `json:"graded_status"`
}

// Judgement is a model's second opinion on an unsure check.
type Judgement struct {
	Runtime string `json:"runtime"`
	Model   string `json:"model"`
	// Rehearsed is true when the model was the scripted one.
	Rehearsed bool   `json:"rehearsed,omitempty"`
	Status    Status `json:"status"`
	// Quotation stands in the work, at Place.
	Quotation string `json:"quotation"`
	Place     string `json:"place"`
	Reason    string `json:"reason"`
	// GradedStatus is the check's own reading.
	GradedStatus Status `json:"graded_status"`
}

// Judged returns the result with a judge's status. A judge outranks only an unsure check.
func (r Result) Judged(judgement Judgement) Result {
	if r.Unsure {
		judgement.GradedStatus = r.Status
		r.Status, r.Judgement = judgement.Status, &judgement
		r.Unsure = false
	}
	return r
}

// Ruled returns the result with a person's status, which outranks any other.
func (r Result) Ruled(status Status, ruling Ruling) Result {
	ruling.GradedStatus = r.AsGraded().Status
	r.Status, r.Ruling = status, &ruling
	r.Unsure = false
	return r
}

// IsSettled reports whether the status is a person's or a judge's.
func (r Result) IsSettled() bool { return r.Ruling != nil || r.Judgement != nil }

// AsGraded returns the result as the check itself gave it.
func (r Result) AsGraded() Result {
	switch {
	case r.Ruling != nil:
		r.Status = r.Ruling.GradedStatus
	case r.Judgement != nil:
		r.Status = r.Judgement.GradedStatus
	default:
		return r
	}
	r.Ruling, r.Judgement = nil, nil
	r.Unsure = r.Doubt != ""
	return r
}

// NeedsSettling reports whether a result that could block rests on a guess, or on the scripted model's word.
func (r Result) NeedsSettling() bool {
	onlyRehearsed := r.Ruling == nil && r.Judgement != nil && r.Judgement.Rehearsed
	return !r.Advisory && (r.Unsure || onlyRehearsed)
}

// NotSeen is the standing of a check that its runtime cannot observe.
const NotSeen = "not seen"

// Standing is "unsure", "not seen", "ruled" or "judged", or is empty for a check's own sure verdict.
func (r Result) Standing() string {
	switch {
	case r.Ruling != nil:
		return "ruled"
	case r.Judgement != nil:
		return "judged"
	case r.Unsure && r.Unseen:
		return NotSeen
	case r.Unsure:
		return "unsure"
	}
	return ""
}

// Remark explains the Standing in a sentence.
func (r Result) Remark() string {
	switch {
	case r.Ruling != nil:
		return fmt.Sprintf("ruled a %s by %s (graded %s): %s", r.Status, r.Ruling.By, r.Ruling.GradedStatus, r.Ruling.Note)
	case r.Judgement != nil:
		j := r.Judgement
		judge := fmt.Sprintf("a model, %s on %s", j.Model, j.Runtime)
		if j.Rehearsed {
			judge = "the scripted model, in a rehearsal of " + j.Runtime
		}
		return fmt.Sprintf("judged a %s by %s (graded %s): %s %s: “%s”", r.Status, judge, j.GradedStatus, j.Reason, j.Place, j.Quotation)
	case r.Unsure && r.Unseen:
		return "not seen: " + r.Doubt
	case r.Unsure:
		return "unsure: " + r.Doubt
	}
	return ""
}
