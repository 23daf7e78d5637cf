package recordings

import (
	"cmp"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Work is what a cell's runtime was given and what it left.
type Work = outcome.Outcome

// workObjects is Work as a cell's file holds it.
type workObjects struct {
	Prompt       objectID `json:"prompt"`
	Start        objectID `json:"start"`
	End          objectID `json:"end"`
	Reply        objectID `json:"reply"`
	Events       objectID `json:"events"`
	Transcript   objectID `json:"transcript"`
	Commands     objectID `json:"commands"`
	ReportsTools bool     `json:"reports_tools"`
}

// treeEntry is one file of a stored tree.
type treeEntry struct {
	Path string `json:"path"`
	// RawPath is set for a name that is not UTF-8, which JSON cannot spell.
	RawPath []byte    `json:"raw_path,omitempty"`
	Kind    tree.Kind `json:"kind"`
	Object  objectID  `json:"object"`
}

func (s *Store) putWork(work Work) (*workObjects, error) {
	o := workObjects{ReportsTools: work.ReportsTools}
	var errs [7]error
	o.Prompt, errs[0] = s.put(work.Prompt)
	o.Start, errs[1] = s.putTree(work.Start)
	o.End, errs[2] = s.putTree(work.End)
	o.Reply, errs[3] = s.put(work.Reply)
	o.Events, errs[4] = putJSON(s, work.Events)
	if work.TranscriptReader != nil {
		data, _ := io.ReadAll(work.TranscriptReader)
		work.Transcript = string(data)
	}
	o.Transcript, errs[5] = s.put(work.Transcript)
	o.Commands, errs[6] = putJSON(s, work.Commands)
	return &o, cmp.Or(errs[:]...)
}

// Work reads what a cell's runtime was given and what it left.
func (s *Store) Work(cell Cell) (Work, error) {
	o := cell.objects
	if o == nil {
		return Work{}, fmt.Errorf("%s left no work: it is %s", cell.Key, cell.Verdict())
	}
	work := Work{ReportsTools: o.ReportsTools}
	var errs [7]error
	work.Prompt, errs[0] = s.get(o.Prompt)
	work.Start, errs[1] = s.getTree(o.Start)
	work.End, errs[2] = s.getTree(o.End)
	work.Reply, errs[3] = s.get(o.Reply)
	work.Events, errs[4] = getJSON[[]outcome.Event](s, o.Events)
	work.Transcript, errs[5] = s.get(o.Transcript)
	work.Commands, errs[6] = getJSON[[]outcome.CommandResult](s, o.Commands)
	return work, cmp.Or(errs[:]...)
}

// ContentHash identifies what a cell's runtime wrote and replied, or is "" when it took no turn.
func (c Cell) ContentHash() string {
	if c.objects == nil {
		return ""
	}
	return string(idOf(string(c.objects.End + c.objects.Reply)))
}

func (s *Store) putTree(files tree.Tree) (objectID, error) {
	entries := make([]treeEntry, files.Len())
	for i, file := range files.Files() {
		id, err := s.put(file.Data)
		if err != nil {
			return "", err
		}
		entries[i] = treeEntry{Path: file.Path, Kind: file.Kind, Object: id}
		if !utf8.ValidString(file.Path) {
			entries[i].RawPath = []byte(file.Path)
		}
	}
	return putJSON(s, entries)
}

func (s *Store) getTree(id objectID) (tree.Tree, error) {
	entries, err := getJSON[[]treeEntry](s, id)
	if err != nil {
		return tree.Tree{}, err
	}
	files := make([]tree.File, len(entries))
	for i, entry := range entries {
		files[i] = tree.File{Path: cmp.Or(string(entry.RawPath), entry.Path), Kind: entry.Kind}
		if files[i].Data, err = s.get(entry.Object); err != nil {
			return tree.Tree{}, err
		}
	}
	return tree.New(files...), nil
}
