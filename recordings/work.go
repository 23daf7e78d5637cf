package recordings

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Work is what a cell's runtime was given and what it left.
type Work = outcome.Outcome

// workObjects is Work as a cell's file holds it.
type workObjects struct {
	Prompt        objectID `json:"prompt"`
	Start         objectID `json:"start"`
	End           objectID `json:"end"`
	Reply         objectID `json:"reply"`
	Events        objectID `json:"events"`
	Transcript    objectID `json:"transcript"`
	Commands      objectID `json:"commands"`
	ReportsTools  bool     `json:"reports_tools"`
	ReportsSkills bool     `json:"reports_skills,omitempty"`
	// Earlier are the turns of a conversation before its last.
	Earlier []turnObjects `json:"earlier,omitempty"`
}

type turnObjects struct {
	End   objectID `json:"end"`
	Reply objectID `json:"reply"`
}

// earlierContent identifies what the earlier turns wrote and replied. It is empty without any.
func (o *workObjects) earlierContent() (content string) {
	for _, turn := range o.Earlier {
		content += string(turn.End + turn.Reply)
	}
	return content
}

type treeEntry struct {
	Path string `json:"path"`
	// RawPath is set for a name that is not UTF-8, which JSON cannot hold.
	RawPath []byte    `json:"raw_path,omitempty"`
	Kind    tree.Kind `json:"kind"`
	Object  objectID  `json:"object"`
}

func (s *Store) putWork(work Work) (*workObjects, error) {
	o := workObjects{ReportsTools: work.ReportsTools, ReportsSkills: work.ReportsSkills}
	// Most files are in both trees, and are hashed and checked once.
	stored := map[string]objectID{}
	var errs [7]error
	o.Prompt, errs[0] = s.put(work.Prompt)
	o.Start, errs[1] = s.putTree(work.Start, stored)
	o.End = o.Start
	if len(tree.Diff(work.Start, work.End)) > 0 {
		o.End, errs[2] = s.putTree(work.End, stored)
	}
	o.Reply, errs[3] = s.put(work.Reply)
	o.Events, errs[4] = putJSON(s, work.Events)
	o.Commands, errs[5] = putJSON(s, work.Commands)
	if work.TranscriptReader != nil {
		o.Transcript, errs[6] = s.putFrom(work.TranscriptReader, work.TranscriptReader.Size())
	} else {
		o.Transcript, errs[6] = s.put(work.Transcript)
	}
	err := cmp.Or(errs[:]...)
	for _, turn := range work.Earlier {
		end, endErr := s.putTree(turn.End, stored)
		reply, replyErr := s.put(turn.Reply)
		o.Earlier = append(o.Earlier, turnObjects{End: end, Reply: reply})
		err = cmp.Or(err, endErr, replyErr)
	}
	return &o, err
}

// Work reads what a cell's runtime was given and what it left.
func (s *Store) Work(cell Cell) (Work, error) {
	work, err := s.WorkWithoutTranscript(cell)
	if err == nil {
		work.Transcript, err = s.get(cell.objects.Transcript)
	}
	return work, err
}

// WorkWithoutTranscript is Work for a caller that has no use for the transcript, which may be 256 MiB.
func (s *Store) WorkWithoutTranscript(cell Cell) (Work, error) {
	o := cell.objects
	if o == nil {
		return Work{}, fmt.Errorf("%s left no work: it is %s", cell.Key, cell.Verdict())
	}
	work := Work{ReportsTools: o.ReportsTools, ReportsSkills: o.ReportsSkills}
	work.Image = cell.Image
	var errs [6]error
	work.Prompt, errs[0] = s.get(o.Prompt)
	work.Start, errs[1] = s.getTree(o.Start)
	work.End, errs[2] = s.getTree(o.End)
	work.Reply, errs[3] = s.get(o.Reply)
	work.Events, errs[4] = getJSON[[]outcome.Event](s, o.Events)
	work.Commands, errs[5] = getJSON[[]outcome.CommandResult](s, o.Commands)
	err := cmp.Or(errs[:]...)
	for _, turn := range o.Earlier {
		end, endErr := s.getTree(turn.End)
		reply, replyErr := s.get(turn.Reply)
		work.Earlier = append(work.Earlier, outcome.TurnEnd{End: end, Reply: reply})
		err = cmp.Or(err, endErr, replyErr)
	}
	return work, err
}

// WithCommands returns a cell that has work with other results of its checks'
// commands, ready for Recording.Add. The caller holds a recording.
func (s *Store) WithCommands(cell Cell, commands []outcome.CommandResult) (Cell, error) {
	id, err := putJSON(s, commands)
	cell.objects = new(*cell.objects)
	cell.objects.Commands = id
	return cell, err
}

// CheckWork returns an error that names the first damaged object of a cell's work. It holds none of them in memory.
func (s *Store) CheckWork(cell Cell) error {
	ids, err := s.objectsOf(cell)
	for _, id := range ids {
		if err := s.check(id); err != nil {
			return err
		}
	}
	return err
}

// Restore writes again those objects of some work that are missing or damaged.
func (s *Store) Restore(work Work) error {
	_, err := s.putWork(work)
	return err
}

func (s *Store) copyWork(cell Cell, from *Store) error {
	ids, err := from.objectsOf(cell)
	for _, id := range ids {
		if err == nil && s.check(id) != nil {
			err = from.read(id, func(object *objectReader) error { return disk.Stream(s.makeRoom(id), object) })
		}
	}
	video := cell.Video()
	if err != nil || video == nil {
		return err
	}
	return from.read(video.Object, func(object *objectReader) error {
		_, err := s.PutVideo(video.Name, video.Format, object)
		return err
	})
}

// objectsOf lists the objects of a cell's work, each once. With an error, the files of a tree are missing from the list.
func (s *Store) objectsOf(cell Cell) ([]objectID, error) {
	o := cell.objects
	if o == nil {
		return nil, nil
	}
	ids := []objectID{o.Prompt, o.Reply, o.Events, o.Transcript, o.Commands}
	trees := []objectID{o.Start, o.End}
	for _, turn := range o.Earlier {
		ids, trees = append(ids, turn.Reply), append(trees, turn.End)
	}
	var firstErr error
	for _, id := range trees {
		entries, err := getJSON[[]treeEntry](s, id)
		firstErr = cmp.Or(firstErr, err)
		ids = append(ids, id)
		for _, entry := range entries {
			ids = append(ids, entry.Object)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), firstErr
}

// ContentHash identifies what a cell's runtime wrote and replied, or is "" when it took no turn.
func (c Cell) ContentHash() string {
	if c.objects == nil {
		return ""
	}
	content := string(c.objects.End+c.objects.Reply) + c.objects.earlierContent()
	return fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
}

// putTree skips the contents that are in stored, and adds the others to it.
func (s *Store) putTree(files tree.Tree, stored map[string]objectID) (objectID, error) {
	entries := make([]treeEntry, files.Len())
	for i, file := range files.Files() {
		if stored[file.Data] == "" {
			id, err := s.put(file.Data)
			if err != nil {
				return "", err
			}
			stored[file.Data] = id
		}
		entries[i] = treeEntry{Path: file.Path, Kind: file.Kind, Object: stored[file.Data]}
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
