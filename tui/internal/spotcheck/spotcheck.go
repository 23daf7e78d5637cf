// Package spotcheck lets a person page through the cells that a release asks them
// to read, and accept or reject each. Checks see structure; only a reader sees empty prose.
package spotcheck

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/helix-bench/helix-bench/internal/bench/release"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/document"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/scenario"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/task"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// Screen is the cells to read, with one page of one of them in view.
type Screen struct {
	session *session.Session
	source  Source
	// first is the cell to open on, and chosen the id of the one in view.
	first  recordings.Key
	chosen string
	// listsAll is set while the cells that need no reading are listed too.
	listsAll bool

	all    task.Query[int, []release.Reading]
	listed []release.Reading
	work   task.Query[string, cellWork]
	cells  pane.List
	pages  pane.List
	doc    *document.Pane
	prompt pane.Text
	// onCells is set while the list of cells has the focus, and not the document.
	onCells bool
}

// New is Of for the cells of one run.
func New(sess *session.Session, recording *recordings.Recording, key recordings.Key) *Screen {
	return Of(sess, ofRun(recording), key)
}

// Of opens on a cell or, for the zero key, on the first that is not signed off.
func Of(sess *session.Session, source Source, key recordings.Key) *Screen {
	s := &Screen{session: sess, source: source, first: key, doc: document.New(sess)}
	s.cells.OnSelect = func() { s.chosen, s.pages.Index, s.prompt.Top = idOf(s.reading()), 0, 0 }
	return s
}

// Runtime names that of the cell in view, for the header.
func (s *Screen) Runtime() string {
	cell := s.reading().Cell
	return wording.If(cell.Runtime != "", wording.Runtime(cell.Runtime, cell.Source))
}

func (s *Screen) refresh() {
	b := s.session.Bench
	load := func(ctx context.Context) ([]release.Reading, error) { return s.source(ctx, b) }
	if s.all.Want(s.session.Tasks(), s.session.Generation(), load) {
		s.relist()
	}
	if r := s.reading(); r.Recording != nil {
		s.work.Want(s.session.Tasks(), idOf(r), func(context.Context) (cellWork, error) { return readWork(r) })
	}
}

// relist keeps the cursor on its cell. What is signed off stays listed, so that it can be looked at again.
func (s *Screen) relist() {
	isHidden := func(r release.Reading) bool { return !s.listsAll && !r.Required && isUnsigned(r) }
	s.listed = slices.DeleteFunc(slices.Clone(s.all.Value), isHidden)
	index := slices.IndexFunc(s.listed, func(r release.Reading) bool { return idOf(r) == s.chosen })
	if index >= 0 {
		s.cells.Index = index
		return
	}
	needsWord := func(r release.Reading) bool { return isUnsigned(r) || !r.Signoff.Accepted }
	index = slices.IndexFunc(s.listed, func(r release.Reading) bool { return r.Cell.Key == s.first && needsWord(r) })
	if index < 0 {
		index = slices.IndexFunc(s.listed, isUnsigned)
	}
	s.cells.Index = max(0, index)
	s.cells.OnSelect()
}

func (s *Screen) reading() release.Reading { return pane.At(s.listed, s.cells.Index) }

// loaded reports whether the pages are those of the cell under the cursor.
func (s *Screen) loaded() bool { return s.work.Holds(idOf(s.reading())) && s.work.Err == nil }

// Keys implements screen.Screen.
func (s *Screen) Keys() []keys.Group {
	r := s.reading()
	unread := keys.Unless(s.loaded() && s.all.Err == nil, "no cell's work is in view")
	noVideo := keys.Unless(r.Cell.Video() != nil, "this cell has no video")
	noCell := cmp.Or(unread, keys.Unless(!r.Cell.Replaced(), "a later hand-in has replaced this one"))
	open := func() { s.session.Push(scenario.Recorded(s.session, r.Recording, r.Cell.Key)) }
	accept := func() { s.signOff(r, release.Opinion{}) }
	listAll := func() {
		s.listsAll = !s.listsAll
		s.relist()
	}
	var mover keys.Mover = s.doc
	if s.onCells {
		mover = &s.cells
	}
	return []keys.Group{{Title: "Spot-check", Bindings: []keys.Binding{
		{Keys: "a", Help: "Accept the cell, and go to the next", Footer: "accept", Why: unread, Do: accept},
		{Keys: "A", Help: "Accept the cell, with a note", Why: unread, Do: func() { s.askNote("Accept", false) }},
		{Keys: "r", Help: "Reject the cell, with a note", Footer: "reject", Why: unread, Do: func() { s.askNote("Reject", true) }},
		{Keys: "o", Help: "Open the cell's video", Footer: "video", Why: noVideo, Do: s.openVideo},
		{Keys: "right l", Help: "The next file; after the reply, the next cell", Footer: "next file", Do: s.nextPage},
		{Keys: "left h", Help: "The previous file", Do: func() { s.pages.Move(-1) }},
		{Keys: "]", Help: "The next cell", Footer: "next cell", Do: func() { s.cells.Move(1) }},
		{Keys: "[", Help: "The previous cell", Do: func() { s.cells.Move(-1) }},
		{Keys: "e", Help: "List every graded cell, or only those that are required", Do: listAll},
		{Keys: "tab shift+tab", Help: "Move through the cells, or the document", Do: func() { s.onCells = !s.onCells }},
		{Keys: "enter", Help: "Open the cell, with its checks", Why: noCell, Do: open},
	}}, s.doc.Keys(), keys.Move(mover, keys.Details(&s.prompt))}
}

func (s *Screen) nextPage() {
	if s.loaded() && s.pages.Index < len(s.work.Value.changes) {
		s.pages.Move(1)
	} else if s.loaded() || s.work.Err != nil {
		s.cells.Move(1)
	}
}

func (s *Screen) askNote(verb string, reject bool) {
	const text = "Say what you saw, if you like. The sign-off holds your name, the time and this content's hash."
	r := s.reading()
	submit := func(note string) { s.signOff(r, release.Opinion{Reject: reject, Note: note}) }
	s.session.Ask(&dialog.Input{Title: verb + " " + title(r), Text: text, Prompt: "Note ", Submit: submit})
}

func (s *Screen) signOff(r release.Reading, opinion release.Opinion) {
	b := s.session.Bench
	s.session.Write("signing off", "Cannot sign off", func(context.Context) (func(), error) {
		signoff, err := release.SignOff(b, r.Recording, r.Cell, opinion)
		return func() {
			// The next key may come before the list is read again.
			if i := slices.IndexFunc(s.listed, func(other release.Reading) bool { return other.Is(r.Entry) }); i >= 0 {
				s.listed[i].Signoff = &signoff
			}
			next := pane.NextIndex(s.listed, s.cells.Index, isUnsigned)
			s.session.Say(title(r) + ": " + signoff.String() + wording.If(next < 0, ". That was the last; esc goes back."))
			if next >= 0 && s.chosen == idOf(r) {
				s.cells.Move(next - s.cells.Index)
			}
		}, err
	})
}

func (s *Screen) openVideo() {
	r, tasks := s.reading(), s.session.Tasks()
	s.session.Write("copying the video", "Cannot open the video", func(context.Context) (func(), error) {
		path, err := copyVideo(r.Recording.Store(), *r.Cell.Video())
		return func() {
			tasks.AtExit(func() string {
				tree.Remove(filepath.Dir(path))
				return ""
			})
			s.session.Open(path)
		}, err
	})
}
