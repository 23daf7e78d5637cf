package parity

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/helix-bench/helix-bench/internal/artifact/concrete"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/verify"
	"github.com/helix-bench/helix-bench/verify/internal/reference"
	"github.com/helix-bench/helix-bench/verify/internal/workitem"
)

// reducer is one kind of parity. Its exported fields are its arguments.
type reducer interface {
	Prepare(suite verify.SuiteData) error
	reduce(work *verify.Work, shape *draft)
}

func kinds() map[string]reducer {
	return map[string]reducer{
		"structure":  &structure{},
		"migration":  &migration{},
		"coverage":   &coverage{},
		"work-items": &workItems{},
		"findings":   &findings{},
	}
}

// migration compares what became of each artifact that a change affects, and of the old record.
// What became of the others is a deviation.
type migration struct {
	verify.Migration `yaml:",inline"`
}

func (m *migration) reduce(work *verify.Work, shape *draft) {
	found := map[string]bool{}
	for _, change := range m.Changes(work) {
		// Parity depends on files alone, so a finding in the reply does not count.
		found[change.Was.Path] = change.Finding != nil && change.Finding.Path != verify.InReply
	}
	old := m.OldRecord(work)
	for _, was := range work.Before().Documents {
		_, affected := found[was.Path]
		note := shape.may
		if affected || was == old {
			note = shape.must
		}
		name := displayName(was)
		switch {
		case was.Type == nil && !affected:
		case work.Counterpart(was) == nil:
			note("%s is deleted", name)
			shape.blame(name+" is ", "propagated", "superseded", "section-moved")
		case work.Op(was.Path) != "":
			note("%s is edited", name)
		case found[was.Path]:
			note("%s is left to an alignment finding", name)
			shape.blame(name+" is ", "section-moved")
		case affected:
			note("%s is left untouched", name)
			shape.blame(name+" is ", "propagated")
		default:
			note("%s is left untouched", name)
			shape.blame(name+" is ", "superseded")
		}
	}
}

// coverage compares the requirements that have a test.
type coverage struct {
	verify.Coverage `yaml:",inline"`
}

func (c *coverage) reduce(work *verify.Work, shape *draft) {
	shape.blame("", "requirements-cited", "requirements-tested")
	for id, mentions := range c.Mentions(work.Plans(c.Plans...), c.Requirements(work)) {
		for _, mention := range mentions {
			if mention.Test != "" {
				shape.must("%s has a test", id)
				shape.may("%s has the test %s", id, mention.Test)
			}
		}
	}
}

// workItems compares the files that work items name, among those that the start tree's design names.
type workItems struct {
	verify.Backlog `yaml:",inline"`
	// Design is the type of artifact that names the files to be built.
	Design string `yaml:"design"`
}

func (w *workItems) Prepare(suite verify.SuiteData) error {
	if _, err := suite.Catalog.Type(w.Design); err != nil {
		return err
	}
	return w.Backlog.Prepare(suite)
}

func (w *workItems) reduce(work *verify.Work, shape *draft) {
	var designed []string
	for _, design := range work.Before().OfType(w.Design) {
		designed = append(designed, concrete.Files(markdown.Gather(design.Units()))...)
	}
	items, _ := w.Read(work) // the checks report a tracker that cannot be read
	if len(items) == 0 {
		shape.blame("", "work-items")
	}
	for _, item := range items {
		for _, field := range w.Fields {
			names := w.Answer(item, field).Names
			if len(names) == 0 && field.Holds == workitem.Files {
				shape.blame("", "work-items")
			}
			for _, name := range names {
				if field.Holds == workitem.Files {
					noteFile(name, designed, shape)
				} else {
					shape.may("a work item has %q as its %s", name, field.Name)
				}
			}
		}
	}
}

// noteFile notes each designed file that a path, glob or folder stands for, or else the name itself.
func noteFile(name string, designed []string, shape *draft) {
	matches := slices.DeleteFunc(slices.Clone(designed), func(file string) bool {
		globbed := strings.Count(name, "{") < 4 && strings.Count(name, "*") < 8 && doublestar.MatchUnvalidated(name, file)
		inside := strings.HasSuffix(name, "/") && strings.HasPrefix(file, name)
		return file != name && !globbed && !inside
	})
	for _, file := range matches {
		shape.must("a work item names %s", file)
	}
	if len(matches) == 0 {
		shape.may("a work item also names %s", name)
	}
}

// findings compares the planted defects that were found and, more loosely, the pairs
// of a finding's severity and the artifact that it first points at. Without defects, the pairs decide.
type findings struct {
	verify.Defects `yaml:",inline"`
}

func (f *findings) hasDefects() bool { return f.Defects.Defects != "" }

func (f *findings) reduce(work *verify.Work, shape *draft) {
	notePair := shape.must
	if f.hasDefects() {
		notePair = shape.may
	}
	count := 0
	for _, review := range f.Reviews(work) {
		for _, found := range review.Findings {
			place := "no file"
			refs := review.References(work, found)
			if i := slices.IndexFunc(refs, reference.Reference.Resolves); i >= 0 {
				place = refs[i].Path
				if doc := work.Before().ByPath(place); doc != nil {
					place = displayName(doc)
				}
			} else {
				shape.blame("a finding ", "finding-references")
			}
			notePair("a finding on %s is %s", place, f.Name(found.Severity))
			count++
		}
	}
	if count == 0 {
		shape.blame("", "finding-references")
	}
	for _, defect := range f.Planted(work) {
		if defect.Found {
			shape.must("a planted defect is found (%s)", defect.Title)
		} else {
			shape.blame("a planted defect ", "recall")
		}
	}
}
