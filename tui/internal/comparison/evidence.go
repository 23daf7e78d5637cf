package comparison

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact/typeset"
	"github.com/helix-bench/helix-bench/internal/bench/compare"
	"github.com/helix-bench/helix-bench/internal/bench/score"
	"github.com/helix-bench/helix-bench/internal/bench/try"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/document"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
	"github.com/helix-bench/helix-bench/verify"
)

// example is one criterion in a cell of each side. It is read off the loop.
type example struct {
	shift score.Shift
	sides [2]witness
}

type exampleKey struct {
	result *try.Result
	shift  score.Shift
}

// witness has no Run if no cell of its side will do.
type witness struct {
	compare.Witness
	work recordings.Work
	err  error
	// shown is the piece of the check's evidence that is in view.
	shown verify.Evidence
}

func readExample(key exampleKey) *example {
	found := key.result.ExampleOf(key.shift)
	e := &example{shift: key.shift, sides: [2]witness{{Witness: found.Passing}, {Witness: found.Failing}}}
	for i, w := range e.sides {
		if w.Entry.Cell.HasWork() {
			e.sides[i].work, e.sides[i].err = w.Entry.Recording.Store().Work(w.Entry.Cell)
		}
	}
	return e
}

func (e *example) pieces() int {
	if e == nil {
		return 0
	}
	return len(e.sides[after].Check.Evidence)
}

// id is the same for examples that show the same cells and check.
func (e *example) id() string {
	if e == nil {
		return ""
	}
	earlier, later := e.sides[before], e.sides[after]
	return fmt.Sprint(earlier.Run, earlier.Key, earlier.Check.Status, later.Run, later.Key, later.Check.Status, e.shift.Check)
}

// refreshExample follows the cursor. A newer result with the same example leaves the reader in place.
func (s *Screen) refreshExample() {
	if s.onSummary() {
		s.example = nil
		return
	}
	key := exampleKey{s.result, s.shift()}
	s.examples.Want(s.session.Tasks(), key, func(context.Context) (*example, error) { return readExample(key), nil })
	loaded := s.examples.Value
	if loaded == nil || !inSameColumn(loaded.shift, key.shift) || loaded.shift.Check != key.shift.Check {
		s.example = nil
	} else if loaded.id() != s.example.id() {
		s.example = loaded
		s.showPiece(0)
	}
}

// showPiece goes to a piece of the later evidence, and to the earlier piece that is most like it.
func (s *Screen) showPiece(i int) {
	earlier, later := &s.example.sides[before], &s.example.sides[after]
	count := max(1, s.example.pieces())
	s.piece = (i + count) % count
	later.shown = pane.At(later.Check.Evidence, s.piece)
	earlier.shown = counterpart(earlier.Check.Evidence, later.shown)
	for side, w := range s.example.sides {
		other := s.example.sides[1-side].shown
		content, line := w.document(other.Path)
		content.Key = fmt.Sprint(w.Run, w.Key, content.Name, content.Key)
		s.docs[side].Show(content)
		s.docs[side].Mark(line)
	}
}

// counterpart prefers evidence in the same document, then any that has a line, and then what has most words in common.
func counterpart(all []verify.Evidence, of verify.Evidence) verify.Evidence {
	if len(all) == 0 {
		return verify.Evidence{}
	}
	words := strings.Fields(strings.ToLower(of.Text))
	likeness := func(evidence verify.Evidence) (points int) {
		if evidence.Path == of.Path {
			points += 2 * (len(words) + 1)
		}
		if evidence.Line > 0 {
			points += len(words) + 1
		}
		for _, word := range words {
			if strings.Contains(strings.ToLower(evidence.Text), word) {
				points++
			}
		}
		return points
	}
	return slices.MaxFunc(all, func(a, b verify.Evidence) int { return likeness(a) - likeness(b) })
}

// document gives the text that the evidence is in, with its line. For evidence that is in none, such as a
// missing file, it gives the text that the other side's is in, or else the reply.
func (w witness) document(otherPath string) (content document.Content, line int) {
	switch {
	case w.Run == "":
		return document.Content{Name: "No cell", Empty: "No cell of this side has the check."}, 0
	case w.err != nil:
		return document.Content{Name: "Unreadable", Empty: "The work cannot be read: " + w.err.Error()}, 0
	}
	if content, found := w.documentAt(w.shown.Path); found {
		return content, w.shown.Line
	}
	if content, found := w.documentAt(otherPath); found {
		return content, 0
	}
	return document.Reply(w.work.Reply), 0
}

// drawWitness puts what the check said above the document in which it saw that.
func (s *Screen) drawWitness(c *pane.Canvas, area pane.Rect, side int, captionRows int) {
	f, name := []focus{onBefore, onAfter}[side], []string{"before", "after"}[side]
	box := pane.Box{Focused: s.focus == f, Focus: func() { s.focus = f }}
	if s.example == nil {
		c.Box(area, box)
		return
	}
	w := s.example.sides[side]
	evidence := w.shown
	if evidence.Path != "" {
		evidence.Path = path.Base(evidence.Path)
	}
	mark := wording.Mark(c.Theme, recordings.Cell{Status: recordings.StatusOf(w.Check.Status), Source: w.Entry.Cell.Source})
	standing := wording.If(w.Check.Standing() != "", c.Warn.Render("("+w.Check.Standing()+") "))
	text := standing + pane.Safe(cmp.Or(evidence.String(), w.Check.Title))
	caption := typeset.Wrap(c.Strong.Render(name)+" "+mark+" "+text, area.W-2)
	if len(caption) > captionRows {
		caption[captionRows-1] = pane.Clip(caption[captionRows-1]+" "+caption[captionRows], area.W-2)
	}
	top, rest := area.Top(captionRows)
	c.Put(top.Inset(1, 0), caption...)
	s.docs[side].Draw(c, rest, box)
}

// documentAt finds what a path of evidence names: a file, the reply or the transcript.
func (w witness) documentAt(name string) (content document.Content, found bool) {
	switch name {
	case verify.InReply:
		return document.Reply(w.work.Reply), true
	case verify.InTranscript:
		return document.Content{Name: "Transcript", Events: w.work.Events, Empty: "The runtime said and did nothing."}, true
	}
	start, existed := w.work.Start.Get(name)
	end, exists := w.work.End.Get(name)
	return document.File(start, end), existed || exists
}
