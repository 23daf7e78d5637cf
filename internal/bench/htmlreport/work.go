package htmlreport

import (
	"fmt"
	"slices"

	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/verify"
)

// shortPrompt is the length up to which a prompt is shown open.
const shortPrompt = 400

// section is the documents of one turn, or the transcript of a conversation. The work of a single turn has one, without a Title.
type section struct {
	ID, Title string
	Documents []*document
	// byPath has the files that the turn changed.
	byPath map[string]*document
	reply  *document
}

// cellWork gathers the documents of a cell's page.
type cellWork struct {
	page       string
	start      tree.Tree
	sections   []*section
	turns      []*section
	transcript *document
	// unchanged has the files of the start that evidence names.
	unchanged map[string]*document
	count     int
}

func readWork(t *trial) *cellWork {
	w := &cellWork{page: t.page, unchanged: map[string]*document{}}
	if !t.Cell.HasWork() {
		return w
	}
	work, err := t.Recording.Store().WorkWithoutTranscript(t.Cell)
	if err != nil {
		w.add(w.addSection(), &document{Title: "Its work cannot be read", Note: err.Error(), Open: true})
		return w
	}
	w.start = work.Start
	w.addTurns(work)
	w.transcript = &document{Title: "Transcript", events: work.Events, Open: t.Cell.Status == recordings.Error}
	if len(work.Events) == 0 {
		w.transcript.Note = "Nothing was recorded."
	}
	if len(w.turns) == 1 {
		w.add(w.turns[0], w.transcript)
		return w
	}
	for i, turn := range w.turns {
		turn.Title = fmt.Sprintf("Turn %d", i+1)
	}
	whole := w.addSection()
	whole.Title = "All turns"
	w.add(whole, w.transcript)
	return w
}

// addTurns gives each turn the user's message, the reply, and the changes since the turn before.
func (w *cellWork) addTurns(work recordings.Work) {
	before, further := work.Start, work.FurtherMessages()
	for i := range len(work.Earlier) + 1 {
		then, _ := work.AfterTurn(i + 1) // of the last turn, it is the whole work
		turn := w.addSection()
		if i == 0 {
			w.add(turn, message("Prompt", work.Prompt)).Open = len(work.Prompt) <= shortPrompt
		} else if i <= len(further) {
			w.add(turn, message("The user's message", further[i-1])).Open = true
		}
		turn.reply = w.add(turn, message("Reply", then.Reply))
		turn.reply.Open = true
		for _, change := range tree.Diff(before, then.End) {
			turn.byPath[change.Path] = w.add(turn, fileDocument(change))
		}
		before = then.End
		w.turns = append(w.turns, turn)
	}
}

func (w *cellWork) addSection() *section {
	s := &section{ID: fmt.Sprintf("%s.t%d", w.page, len(w.sections)+1), byPath: map[string]*document{}}
	w.sections = append(w.sections, s)
	return s
}

func (w *cellWork) add(to *section, doc *document) *document {
	w.count++
	doc.ID = fmt.Sprintf("%s.d%d", w.page, w.count)
	doc.byLine = map[int][]annotation{}
	to.Documents = append(to.Documents, doc)
	return doc
}

// cite marks a notable check's evidence in the documents, and brings in any unchanged file that it names.
// The evidence of another check only links to a document that is there anyway.
func (w *cellWork) cite(c *check) {
	// turns are those whose work the check has seen.
	var turns []*section
	switch {
	case c.Turn == 0:
		turns = w.turns
	case c.Turn < len(w.turns):
		turns = w.turns[:c.Turn]
		c.TurnLink = link{w.page, turns[c.Turn-1].ID}
	}
	isMarked := isNotable(c.Result)
	for i := range c.Cited {
		cited := &c.Cited[i]
		doc := w.find(turns, cited.Path, isMarked)
		switch {
		case doc == nil:
			cited.Anchor, cited.Link = cited.Link.Anchor, link{}
			continue
		case isMarked:
			doc.Marks++
			doc.byLine[cited.Line] = append(doc.byLine[cited.Line], annotation{ID: cited.Link.Anchor, Check: c.Result, Text: cited.Text})
		default:
			cited.Link = link{w.page, doc.ID}
		}
		doc.isCited = true
	}
}

// find returns the document that shows a path as it stood after some turns, or nil. It adds an unchanged file if mayAdd is set.
func (w *cellWork) find(turns []*section, path string, mayAdd bool) *document {
	if len(turns) == 0 {
		return nil
	}
	last := turns[len(turns)-1]
	switch path {
	case verify.InReply:
		return last.reply
	case verify.InTranscript:
		return w.transcript
	}
	for _, turn := range slices.Backward(turns) {
		if doc := turn.byPath[path]; doc != nil {
			return doc
		}
	}
	if file, found := w.start.Get(path); found && mayAdd && w.unchanged[path] == nil {
		w.unchanged[path] = w.add(last, fileDocument(tree.Change{Path: path, After: file}))
	}
	return w.unchanged[path]
}

// layOut leaves out the files for which there is no room. Outside a conversation, it puts the marked documents first.
func (w *cellWork) layOut(private scrubber) []*section {
	room, shown := maxCell, 0
	for _, s := range w.sections {
		if s.Title == "" {
			slices.SortStableFunc(s.Documents, func(a, b *document) int { return min(b.Marks, 1) - min(a.Marks, 1) })
		}
		var kept []*document
		for _, doc := range s.Documents {
			isSpare := doc.Op != "" && !doc.isCited
			if isSpare && (room < 0 || shown >= maxDocuments) {
				continue
			}
			room -= min(len(doc.change.Before.Data)+len(doc.change.After.Data), maxDocument)
			shown++
			doc.layOut(private)
			kept = append(kept, doc)
		}
		if leftOut := len(s.Documents) - len(kept); leftOut > 0 {
			kept = append(kept, &document{Title: figure.Count(leftOut, "more changed file"), Note: checkoutHint(), Open: true})
		}
		s.Documents = kept
	}
	return w.sections
}
