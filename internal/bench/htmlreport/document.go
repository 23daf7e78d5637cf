package htmlreport

import (
	"maps"
	"slices"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/bench/changes"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/hint"
	"github.com/helix-bench/helix-bench/internal/format/linediff"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// These limits keep a runaway agent from making a page too large to open. Marked lines are shown in spite of them.
const (
	maxDocument  = 512 << 10
	maxCell      = 4 << 20
	maxDocuments = 300
)

func checkoutHint() string {
	return hint.New("To write out the files", "runs checkout RUN SCENARIO DIR").Published()
}

// document is a file, the reply, the transcript or the prompt.
type document struct {
	ID, Title string
	// Op says how a file changed. Added and Removed count the lines of its diff.
	Op             string
	Added, Removed int
	Open           bool
	// Note says why there is nothing, or less, to see.
	Note string
	// Marks counts its annotations. Whole are those that are about no one line.
	Marks int
	Whole []annotation

	Stretches []stretch
	Prose     *prose
	Steps     []step

	// change holds the text. It has no Op for what did not change, or is no file.
	change     tree.Change
	isMarkdown bool
	events     []outcome.Event
	byLine     map[int][]annotation
	// isCited is set once anything links to it.
	isCited bool
}

// annotation is a check's evidence, at its place in a document.
type annotation struct {
	ID    string
	Check verify.Result
	Text  string
}

// Outcome chooses the annotation's mark.
func (a annotation) Outcome() recordings.Status { return recordings.StatusOf(a.Check.Status) }

func message(title, text string) *document {
	return &document{Title: title, change: tree.Change{After: tree.Text(title, text)}, isMarkdown: true}
}

func fileDocument(change tree.Change) *document {
	doc := &document{Title: change.Path, Op: "unchanged", change: change, isMarkdown: tree.IsMarkdown(change.Path)}
	if change.Op != "" {
		doc.Title, doc.Op = changes.Label(change), string(change.Op)
	}
	return doc
}

func (doc *document) layOut(private scrubber) {
	doc.Open = doc.Open || doc.Marks > 0
	if doc.events != nil {
		doc.Steps = stepsOf(doc.events, doc.take, private)
	} else if doc.Note == "" {
		doc.layOutText(private)
	}
	// What is left is about the whole document, or a line that it lacks.
	for _, number := range slices.Sorted(maps.Keys(doc.byLine)) {
		doc.Whole = append(doc.Whole, doc.take(number)...)
	}
}

func (doc *document) hasMarkedLine() bool { return doc.Marks > len(doc.byLine[0]) }

// take removes a line's annotations, and returns them.
func (doc *document) take(number int) []annotation {
	annotations := doc.byLine[number]
	delete(doc.byLine, number)
	return annotations
}

func (doc *document) layOutText(private scrubber) {
	change := doc.change
	file := change.After
	if change.Op == tree.Deleted {
		file = change.Before
	}
	isHuge := max(len(file.Data), len(change.Before.Data)) > maxDocument
	switch {
	case !file.Readable():
		doc.Note = "It has no text."
		return
	case textfile.IsBinary(file.Data), isHuge && !doc.hasMarkedLine():
		doc.Note = figure.Bytes(int64(len(file.Data))) + ", not shown here. " + checkoutHint()
		return
	}
	text := textfile.Decode(file.Data)
	if text == "" {
		doc.Note = "It is empty."
	}
	if doc.isMarkdown && change.Op != tree.Deleted {
		doc.Prose = renderMarkdown(text, private)
	}
	lines := linesOf(text)
	isDiff := change.Op == tree.Modified && change.Before.Readable() && !isHuge && !textfile.IsBinary(change.Before.Data)
	if isDiff {
		lines = diffLines(textfile.Decode(change.Before.Data), text)
	}
	isMarked := doc.hasMarkedLine()
	doc.annotate(lines)
	switch {
	case isMarked || isDiff:
		// The lines behind a fold are left out where they can be read anyway, or are too many.
		doc.Stretches = fold(lines, !isHuge && (isMarked || doc.Prose == nil))
	case doc.Prose == nil && !isHuge:
		doc.Stretches = []stretch{{Lines: lines}}
	}
}

// annotate gives the lines their annotations, and counts the changes.
func (doc *document) annotate(lines []line) {
	for i, l := range lines {
		switch l.Change {
		case linediff.Added:
			doc.Added++
		case linediff.Removed:
			doc.Removed++
			continue
		}
		lines[i].Annotations = doc.take(l.Number)
	}
}
