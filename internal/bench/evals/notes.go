package evals

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
)

// Effect says what became of something in the source.
type Effect string

// The effects, from the mildest.
const (
	Ignored Effect = "ignored"
	Changed Effect = "changed"
	// Rubric is a grader that no check can decide, and that is left to a person or a judge.
	Rubric  Effect = "rubric"
	LeftOut Effect = "left-out"
)

// Note is one thing that was not carried over as it stood.
type Note struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Effect Effect `json:"effect"`
	Text   string `json:"text"`
}

func (n Note) String() string {
	return printable.Line(fmt.Sprintf("%s:%d: %s: %s", n.File, n.Line, n.Effect, n.Text))
}

// List gives the notes, one a line.
func (r Result) List() string {
	var list strings.Builder
	for _, note := range r.Notes {
		fmt.Fprintln(&list, note)
	}
	return list.String()
}

// attempt runs add. If that fails, one note of the cause takes the place of those that it made.
func (im *importer) attempt(where place, what string, add func() error) {
	before := len(im.notes)
	err := add()
	if err == nil {
		return
	}
	if fault, ok := errors.AsType[*yamlfile.Error](err); ok {
		where, err = place{fault.Path, max(fault.Line, 1)}, fault.Err
	}
	im.notes = im.notes[:before]
	im.note(where, LeftOut, "%s is left out: %v", what, err)
}

func (im *importer) note(where place, effect Effect, format string, args ...any) {
	note := Note{File: where.file, Line: where.line, Effect: effect, Text: fmt.Sprintf(format, args...)}
	if !slices.Contains(im.notes, note) {
		im.notes = append(im.notes, note)
	}
}

func (im *importer) sortedNotes() []Note {
	order := []Effect{Ignored, Changed, Rubric, LeftOut}
	notes := append([]Note{}, im.notes...)
	slices.SortStableFunc(notes, func(a, b Note) int {
		return cmp.Or(slices.Index(order, a.Effect)-slices.Index(order, b.Effect), cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	return notes
}
