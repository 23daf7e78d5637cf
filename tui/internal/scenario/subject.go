package scenario

import (
	"context"
	"slices"

	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/scenarios"
	"github.com/helix-bench/helix-bench/tui/internal/document"
	"github.com/helix-bench/helix-bench/verify"
)

// subject is a cell with its work. It is built off the loop, and never altered.
type subject struct {
	from  loadKey
	cell  recordings.Cell
	work  recordings.Work
	items []item
	// problem is why the work could not be read.
	problem error
	// copied marks work that was read from a copy of the workspace, and graded again.
	copied bool
}

// loadKey is all that a subject depends on.
type loadKey struct {
	recording *recordings.Recording
	key       recordings.Key
	revision  int
	// unfinished is true of a cell that is queued or at work; workspace is then how it was last seen, or nil.
	unfinished bool
	workspace  *recordings.Work
}

// item is one entry of the list of files.
type item struct {
	kind kind
	// Change is a file's. It has no Op if the file is unchanged.
	tree.Change
}

// kind is the title of an item that is no file.
type kind string

const (
	file       kind = ""
	reply      kind = "Reply"
	transcript kind = "Transcript"
	raw        kind = "Raw output"
	prompt     kind = "Prompt"
	// elsewhere stands for evidence that lies in no document. It is never in the list.
	elsewhere kind = "Evidence"
)

func (s *Screen) refresh() {
	from := loadKey{recording: s.recording, key: s.key, revision: s.desk.Revision, unfinished: s.queued()}
	if live := s.live(); live != nil {
		from.workspace, s.events, s.told = live.Work, live.Events, live.Told
	}
	scenario, was := s.scenario, s.recorded
	s.loads.Want(s.desk.Tasks(), from, func(context.Context) (*subject, error) { return load(from, scenario, was), nil })
	if loaded := s.loads.Value; loaded != s.recorded {
		s.recorded, s.copy = loaded, nil
		s.adopt(loaded)
	}
}

// load reads a cell. It returns the subject that is shown if nothing has changed, so that the reader keeps their place.
func load(from loadKey, scenario *scenarios.Scenario, was *subject) *subject {
	next := &subject{from: from, cell: recordings.Cell{Key: from.key}}
	if from.recording != nil && !from.unfinished {
		next.cell = from.recording.Cell(from.key)
	}
	if was != nil {
		same := was.from
		if same.revision = from.revision; same == from && was.cell.Attempt == next.cell.Attempt {
			return was
		}
	}
	switch {
	case from.workspace != nil:
		next.work = *from.workspace
	case next.cell.HasWork():
		next.work, next.problem = from.recording.Store().Work(next.cell)
	case scenario != nil:
		next.work = recordings.Work{Prompt: scenario.Prompt(), Start: scenario.Start.Tree, End: scenario.Start.Tree}
	}
	next.list()
	return next
}

// list puts what changed first, then what was said, and then the rest of the workspace.
func (s *subject) list() {
	changed := map[string]bool{}
	s.items = nil
	for _, change := range tree.Diff(s.work.Start, s.work.End) {
		s.items, changed[change.Path] = append(s.items, item{Change: change}), true
	}
	switch {
	case s.cell.HasWork():
		s.items = append(s.items, item{kind: reply}, item{kind: transcript}, item{kind: raw})
	case s.from.unfinished:
		s.items = append(s.items, item{kind: transcript})
	}
	if s.work.Prompt != "\n" {
		s.items = append(s.items, item{kind: prompt})
	}
	for _, f := range s.work.End.Files() {
		if !changed[f.Path] {
			s.items = append(s.items, item{Change: tree.Change{Path: f.Path, Before: f, After: f}})
		}
	}
}

// index finds an item, whatever has become of its file, or gives -1.
func (s *subject) index(of item) int {
	return slices.IndexFunc(s.items, func(i item) bool { return i.kind == of.kind && i.Path == of.Path })
}

// first is the item to open on.
func (s *subject) first() item {
	switch {
	case s.from.unfinished, s.cell.Status == recordings.Error && s.cell.HasWork():
		return item{kind: transcript}
	case len(s.items) == 0:
		return item{kind: elsewhere}
	}
	artifact := slices.IndexFunc(s.items, func(i item) bool { return i.Op != "" && i.After.Readable() && tree.IsMarkdown(i.Path) })
	return s.items[max(artifact, 0)]
}

// adopt shows a new subject. One that failed opens on its first failing check.
func (s *Screen) adopt(next *subject) {
	was := s.subject
	s.subject, s.version, s.evidence = next, s.version+1, -1
	if next.from.unfinished && !was.from.unfinished && s.live() == nil {
		s.events, s.told = nil, 0
	}
	stays := next.from.unfinished && was.from.unfinished || next.copied || was.copied
	if stays && next.index(s.showing) >= 0 {
		s.show(s.showing, 0)
	} else {
		s.checks.Index, s.focus = 0, onFiles
		s.show(next.first(), 0)
	}
	failing := slices.IndexFunc(next.cell.Checks, verify.Result.Blocks)
	if failing >= 0 || len(next.items) == 0 {
		s.checks.Index, s.focus, s.zoomed = max(failing, 0), onChecks, false
		s.jump(0)
	}
}

// show puts an item in the document pane, and marks a line of it unless that is 0.
func (s *Screen) show(it item, line int) {
	if i := s.subject.index(it); i >= 0 {
		s.files.Index = i
		it = s.subject.items[i]
	}
	s.showing = it
	s.doc.Show(s.content())
	s.doc.Mark(line)
}

func (s *Screen) content() document.Content {
	work, content := s.subject.work, document.Content{Name: string(s.showing.kind)}
	switch s.doc.Follow = false; s.showing.kind {
	case file:
		content = document.File(s.showing.Before, s.showing.After)
		content.Key = "/" + content.Key
	case reply:
		content = document.Reply(work.Reply)
	case raw:
		content.Text, content.Empty = work.Transcript, "The runtime printed nothing."
	case prompt:
		content.Text, content.Markdown = work.Prompt, true
	case elsewhere:
		content.Empty = s.describeEvidence()
	case transcript:
		content.Events, content.Empty = work.Events, "The runtime said and did nothing."
		if s.subject.from.unfinished {
			s.doc.Follow, content.Version = true, -s.told
			content.Key, content.Empty = "live", "Waiting for the runtime's first word."
			content.Events, content.Earlier = s.events, s.told-len(s.events)
			return content
		}
	}
	content.Version = s.version
	return content
}
