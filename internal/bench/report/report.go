// Package report writes a run as text, markdown, HTML, JUnit or JSON. It reads
// recordings, and decides no verdict.
package report

import (
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/recordings"
)

// Report is a recording with its summary.
type Report struct {
	Recording *recordings.Recording
	Card      score.Card
	// warned holds the cells that have warnings, without their checks.
	warned []recordings.Cell
}

// Of reads a recording.
func Of(recording *recordings.Recording) Report {
	r := Report{Recording: recording}
	r.Card = score.OfCells(recording.Run, recording.Preflight(), func(yield func(recordings.Cell) bool) {
		for cell := range recording.Cells() {
			if len(cell.Warnings) > 0 {
				r.warned = append(r.warned, withoutChecks(cell))
			}
			if !yield(cell) {
				return
			}
		}
	})
	return r
}
