// Package report writes a run as text, markdown, HTML, JUnit or JSON. It reads
// recordings, and decides no verdict.
package report

import (
	"bufio"
	"cmp"
	"io"

	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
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

// Formats lists the names of all formats.
func Formats() []string {
	return []string{string(Text), string(Markdown), string(HTML), string(JUnit), string(JSON)}
}

// Report is a recording with its summary.
type Report struct {
	Recording *recordings.Recording
	Card      score.Card
}

// Of reads a recording.
func Of(recording *recordings.Recording) Report {
	return Report{Recording: recording, Card: score.Of(recording)}
}

// Write writes the report. Text holds colours, which w should strip where they are not wanted.
func (r Report) Write(w io.Writer, format Format) error {
	write, ok := map[Format]func(io.Writer) error{
		Text: r.text, Markdown: r.markdown, HTML: r.html, JUnit: r.junit, JSON: r.json,
	}[format]
	if !ok {
		return suggest.Unknown("format", string(format), Formats())
	}
	buffered := bufio.NewWriter(w)
	return cmp.Or(write(buffered), buffered.Flush())
}
