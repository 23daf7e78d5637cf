package workitem

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/artifact/record"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// maxBeads bounds the new beads of one file.
const maxBeads = 500

// bead is the part of a tracker's record that says what to do.
type bead struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	Type        string `json:"issue_type"`
	Description string `json:"description"`
	Acceptance  string `json:"acceptance"`
}

// Beads returns the beads that a change of a tracker's file adds: a markdown
// file is one, and any other file holds a JSON object a line. An epic only
// gathers work, and is left out.
func (f Format) Beads(change tree.Change) ([]Item, *artifact.Fault) {
	if tree.IsMarkdown(change.Path) {
		if change.Op != tree.Added {
			return nil, nil
		}
		doc := artifact.Parse(change.Path, change.After.Data)
		if fault := doc.PlanRefusal(); fault != nil {
			return nil, fault
		}
		return []Item{f.bead(change.Path, 1, bead{ID: doc.Name()}, doc.Units())}, nil
	}
	old := map[string]bool{}
	for line := range strings.Lines(textfile.Decode(change.Before.Data)) {
		var b bead
		old[strings.TrimSpace(line)] = true
		if json.Unmarshal([]byte(line), &b) == nil && b.ID != "" {
			old[b.ID] = true
		}
	}
	var items []Item
	size := 0
	for i, line := range strings.Split(textfile.Decode(change.After.Data), "\n") {
		line = strings.TrimSpace(line)
		if line == "" || old[line] {
			continue
		}
		fault := func(text string) *artifact.Fault { return &artifact.Fault{Path: change.Path, Line: i + 1, Text: text} }
		var b bead
		if err := json.Unmarshal([]byte(line), &b); err != nil {
			return nil, fault("the line is no bead: " + err.Error())
		}
		if old[b.ID] || b.Type == "epic" {
			continue
		}
		size += len(b.Description) + len(b.Acceptance)
		if size > artifact.MaxPlanBytes || len(items) == maxBeads {
			return nil, fault(fmt.Sprintf("the new beads are past the limit of %d beads and %d KiB", maxBeads, artifact.MaxPlanBytes>>10))
		}
		body, err := markdown.Parse(textfile.Decode(b.Description+"\n\n# Acceptance\n\n"+b.Acceptance), 1)
		if err != nil {
			return nil, fault(err.Error())
		}
		item := f.bead(change.Path, i+1, b, body.Units)
		for j := range item.fields {
			item.fields[j].Line = item.Line
		}
		items = append(items, item)
	}
	return items, nil
}

func (f Format) bead(path string, line int, b bead, units []*markdown.Unit) Item {
	key, _ := record.CutKey(b.Title)
	return Item{
		Path: path, Line: line, Title: strings.TrimSpace(b.ID + " " + b.Title), Rule: "it is a new bead",
		key: key, bead: true, units: units, fields: f.newReader().fields.Fields(units),
	}
}
