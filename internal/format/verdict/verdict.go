// Package verdict holds what every judging command shares: its three results, and the mark of each status.
package verdict

import "cmp"

// Verdict is what a whole run, lint or test run comes to.
type Verdict string

// The verdicts.
const (
	// Passed means that something was checked, and nothing that blocks failed.
	Passed Verdict = "pass"
	// Failed means that a check failed, or runtimes disagree.
	Failed Verdict = "fail"
	// Incomplete means that nothing failed, but something could not be judged or nothing ran.
	Incomplete Verdict = "incomplete"
)

// Mark gives a status of any kind as one character, so that none is told by colour alone.
func Mark[Status ~string](status Status) string {
	marks := map[Status]string{"pass": "✓", "fail": "✗", "error": "!", "blocked": "⊘", "known-gap": "~", "awaiting": "…"}
	return cmp.Or(marks[status], "○")
}
