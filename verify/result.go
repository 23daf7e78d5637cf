package verify

import (
	"fmt"
	"slices"
)

// Status is a check's verdict.
type Status string

// The verdicts.
const (
	Pass Status = "pass"
	Fail Status = "fail"
	Skip Status = "skip"
)

// The paths that evidence takes when it lies in no file of the workspace.
const (
	// InReply counts lines in the runtime's reply.
	InReply = "(reply)"
	// InTranscript counts the outcome's events from 1 in place of lines.
	InTranscript = "(transcript)"
)

// Evidence is one thing that a check saw.
type Evidence struct {
	// Path is a file or folder of the workspace, InReply or InTranscript. It is
	// empty for what was seen of an installation.
	Path string `json:"path"`
	// Line counts from 1, and is 0 for a path as a whole.
	Line int    `json:"line"`
	Text string `json:"text"`
}

// Place is "path:line", or the path alone.
func (e Evidence) Place() string {
	if e.Line == 0 {
		return e.Path
	}
	return fmt.Sprintf("%s:%d", e.Path, e.Line)
}

func (e Evidence) String() string {
	if e.Path == "" {
		return e.Text
	}
	return e.Place() + ": " + e.Text
}

// Result is one check's verdict. A failure's evidence is what went wrong, and only that.
type Result struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Status   Status `json:"status"`
	Advisory bool   `json:"advisory"`
	// Deviations name the forms that meet a criterion's intent but not its exact wording.
	Deviations []string   `json:"deviations"`
	Evidence   []Evidence `json:"evidence"`
	// Unsure is true when the status is a guess, and Doubt then says why.
	Unsure bool   `json:"unsure,omitempty"`
	Doubt  string `json:"doubt,omitempty"`
	// Unseen is true of a skip where the runtime does not show what the check looks at. Unless it is advisory, it is also unsure.
	Unseen bool `json:"unseen,omitempty"`
	// Turn, unless 0, is the earlier turn of a conversation to whose files and reply the evidence points.
	Turn int `json:"turn,omitempty"`
	// Ruling or, without one, Judgement gave the status, unless it is nil.
	Ruling    *Ruling    `json:"ruling,omitempty"`
	Judgement *Judgement `json:"judgement,omitempty"`
	Kind      string     `json:"kind,omitempty"`
}

// Blocks reports whether the result fails its scenario.
func (r Result) Blocks() bool { return r.Status == Fail && !r.Advisory }

// Results are the verdicts on one piece of work.
type Results []Result

// Status is Fail when a result blocks, Pass when one that could block passed,
// and Skip when nothing was checked.
func (rs Results) Status() Status {
	passed, _ := rs.Score()
	switch {
	case slices.ContainsFunc(rs, Result.Blocks):
		return Fail
	case passed > 0:
		return Pass
	}
	return Skip
}

// Unsure reports whether the status hangs on a guess: a result that could
// block is unsure, and none surely fails.
func (rs Results) Unsure() bool {
	unsure := false
	for _, r := range rs {
		if r.Blocks() && !r.Unsure {
			return false
		}
		unsure = unsure || r.Unsure && !r.Advisory
	}
	return unsure
}

// Score counts the results that passed, of those that could block and were not skipped.
func (rs Results) Score() (passed, of int) {
	for _, r := range rs {
		if r.Advisory || r.Status == Skip {
			continue
		}
		of++
		if r.Status == Pass {
			passed++
		}
	}
	return passed, of
}
