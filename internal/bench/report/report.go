// Package report writes a run as text, markdown, HTML, JUnit or JSON. It reads
// recordings, and decides no verdict.
package report

import (
	"bufio"
	"io"

	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/recordings"
)

// Format is a form of report.
type Format string

// The formats.
const (
	Text     Format = "text"
	Markdown Format = "md"
	HTML     Format = "html"
	JUnit    Format = "junit"
	JSON     Format = "json"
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
				brief := cell
				brief.Checks = nil
				r.warned = append(r.warned, brief)
			}
			if !yield(cell) {
				return
			}
		}
	})
	return r
}

// Write writes the report as HTML or JUnit, or else as JSON. Text and markdown come from its Outline.
func (r Report) Write(w io.Writer, format Format) error {
	write := r.writeJSON
	switch format {
	case HTML:
		write = r.writeHTML
	case JUnit:
		write = r.writeJUnit
	}
	buffered := bufio.NewWriter(w)
	if err := write(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}
