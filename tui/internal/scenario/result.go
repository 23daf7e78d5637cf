package scenario

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/tui/internal/document"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/verify"
)

// result is a cell with its work. It is built off the loop, and never altered.
type result struct {
	from  loadKey
	cell  recordings.Cell
	work  recordings.Work
	items []item
	// changed counts the items, at the start of the list, that are changed files.
	changed int
	// err is why the work could not be read.
	err error
	// copied marks work that was read from a copy of the workspace, and graded again.
	copied bool
}

// loadKey is all that a result depends on.
type loadKey struct {
	recording  *recordings.Recording
	key        recordings.Key
	generation int
	// unfinished is set for a queued or running cell; workspace is then its latest state, or nil.
	unfinished bool
	workspace  *recordings.Work
}

type item struct {
	kind kind
	// Change is a file's. It has no Op if the file is unchanged.
	tree.Change
	// turn, unless 0, is the earlier turn of a conversation that a file or a reply is from.
	turn int
}

// kind is the title of an item that is not a file.
type kind string

const (
	file       kind = ""
	reply      kind = "Reply"
	transcript kind = "Transcript"
	raw        kind = "Raw output"
	prompt     kind = "Prompt"
	// elsewhere stands for evidence that is in no document. It is never in the list.
	elsewhere kind = "Evidence"
)

func (s *Screen) refresh() {
	from := loadKey{recording: s.recording, key: s.key, generation: s.session.Generation(), unfinished: s.unfinished()}
	if live := s.live(); live != nil {
		from.workspace = live.Work
		s.lastLive = *live
	}
	previous := s.loads.Value
	s.loads.Want(s.session.Tasks(), from, func(context.Context) (*result, error) { return load(from, s.scenario, previous), nil })
	if loaded := s.loads.Value; loaded != s.recorded {
		s.recorded, s.copy = loaded, nil
		s.setResult(loaded)
	}
}

// load reads a cell. It returns previous if nothing has changed, so that the reader keeps their position.
func load(from loadKey, scenario *scenarios.Scenario, previous *result) *result {
	next := &result{from: from, cell: recordings.Cell{Key: from.key}}
	if from.recording != nil && !from.unfinished {
		next.cell = from.recording.Cell(from.key)
	}
	if previous != nil {
		next.from.generation = previous.from.generation
		if next.from == previous.from && reflect.DeepEqual(next.cell, previous.cell) {
			return previous
		}
	}
	switch {
	case from.workspace != nil:
		next.work = *from.workspace
	case next.cell.HasWork():
		next.work, next.err = from.recording.Store().Work(next.cell)
	case scenario != nil:
		next.work = recordings.Work{Prompt: scenario.Prompt(), Start: scenario.Start.Tree, End: scenario.Start.Tree}
	}
	next.listItems()
	return next
}

// listItems puts the changed files first, then the messages, and then the rest of the workspace.
func (r *result) listItems() {
	for _, change := range tree.Diff(r.work.Start, r.work.End) {
		r.items = append(r.items, item{Change: change})
	}
	r.changed = len(r.items)
	if r.cell.HasWork() {
		r.items = append(r.items, item{kind: reply}, item{kind: transcript}, item{kind: raw})
	} else if r.from.unfinished {
		r.items = append(r.items, item{kind: transcript})
	}
	if r.work.Prompt != "\n" {
		r.items = append(r.items, item{kind: prompt})
	}
	r.listTurns()
	for _, f := range r.work.End.Files() {
		if before, _ := r.work.Start.Get(f.Path); before == f {
			r.items = append(r.items, item{Change: tree.Change{Path: f.Path, Before: f, After: f}})
		}
	}
}

// index finds the item with the same kind, path and turn, or returns -1.
func (r *result) index(of item) int {
	return slices.IndexFunc(r.items, func(i item) bool { return i.kind == of.kind && i.Path == of.Path && i.turn == of.turn })
}

// first is the item to open on.
func (r *result) first() item {
	switch {
	case r.from.unfinished, r.cell.Status == recordings.Error && r.cell.HasWork():
		return item{kind: transcript}
	case len(r.items) == 0:
		return item{kind: elsewhere}
	}
	artifact := slices.IndexFunc(r.items[:r.changed], func(i item) bool { return i.After.Readable() && tree.IsMarkdown(i.Path) })
	return r.items[max(artifact, 0)]
}

// setResult shows a new result. It opens on its first check that fails or is unsure. After a ruling, the reader stays in place.
func (s *Screen) setResult(next *result) {
	previous := s.result
	s.result = next
	sameAttempt := next.from == previous.from && next.cell.Attempt == previous.cell.Attempt
	if sameAttempt && next.cell.HasWork() && !next.copied && !previous.copied {
		return
	}
	s.version++
	s.evidence = -1
	if next.from.unfinished && !previous.from.unfinished && s.live() == nil {
		s.lastLive = session.Live{}
	}
	stillRunning := next.from.unfinished && previous.from.unfinished
	sameWork := stillRunning || next.copied || previous.copied
	if sameWork && next.index(s.showing) >= 0 {
		s.show(s.showing, 0)
	} else {
		s.checks.Index, s.focus = 0, onFiles
		s.show(next.first(), 0)
	}
	failing := slices.IndexFunc(next.cell.Checks, verify.Result.Blocks)
	if failing < 0 {
		failing = slices.IndexFunc(next.cell.Checks, verify.Result.NeedsSettling)
	}
	if failing >= 0 || len(next.items) == 0 {
		s.selectCheck(max(failing, 0))
	}
}

// show puts an item in the document pane, and marks a line of it unless that is 0.
func (s *Screen) show(it item, line int) {
	if i := s.result.index(it); i >= 0 {
		s.files.Index, it = i, s.result.items[i]
	}
	s.showing = it
	s.doc.Show(s.content())
	s.doc.Mark(line)
}

func (s *Screen) content() document.Content {
	s.doc.Follow = s.showing.kind == transcript && s.result.from.unfinished
	if s.doc.Follow {
		events, count := s.lastLive.Events, s.lastLive.EventCount
		return document.Content{
			Name: string(transcript), Key: "live", Version: count, Events: events, Earlier: count - len(events),
			Empty: "Waiting for the runtime's first output.",
		}
	}
	work := s.result.work
	content := document.Content{Name: string(s.showing.kind)}
	switch s.showing.kind {
	case file:
		content = document.File(s.showing.Before, s.showing.After)
		content.Key = "/" + content.Key
	case reply:
		then, _ := work.AfterTurn(s.showing.turn)
		content = document.Reply(then.Reply)
	case raw:
		content.Text, content.Empty = work.Transcript, "The runtime printed nothing."
	case prompt:
		content.Text, content.Markdown = work.Prompt, true
		if len(s.messages()) > 0 {
			content = s.conversation()
		}
	case elsewhere:
		content.Empty = "There is no evidence to show."
		if all := s.check().Evidence; 0 <= s.evidence && s.evidence < len(all) {
			content.Empty = all[s.evidence].String() // of a folder or a missing file
		}
	case transcript:
		content.Events, content.Empty = work.Events, "The runtime said and did nothing."
	}
	if turn := s.showing.turn; turn > 0 {
		content.Key = fmt.Sprint(turn, cmp.Or(content.Key, content.Name))
		content.Name = fmt.Sprintf("Turn %d: %s", turn, content.Name)
	}
	content.Version = s.version
	return content
}
