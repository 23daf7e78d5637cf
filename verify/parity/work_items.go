package parity

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/helix-bench/helix-bench/internal/artifact/concrete"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/verify"
	"github.com/helix-bench/helix-bench/verify/internal/workitem"
)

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

func (w *workItems) reduce(work *verify.Work, shape *Shape) {
	var designed []string
	for _, design := range work.Before().OfType(w.Design) {
		designed = append(designed, concrete.Files(markdown.Gather(design.Units()))...)
	}
	items, _ := w.Read(work) // the checks report a tracker that cannot be read
	for _, item := range items {
		for _, field := range w.Fields {
			for _, name := range w.Answer(item, field).Names {
				if field.Holds == workitem.Files {
					noteFile(name, designed, shape)
				} else {
					shape.note(false, "a work item has %q as its %s", name, field.Name)
				}
			}
		}
	}
}

// noteFile notes each designed file that a path, glob or folder stands for, or else the name itself.
func noteFile(name string, designed []string, shape *Shape) {
	matches := slices.DeleteFunc(slices.Clone(designed), func(file string) bool {
		globbed := strings.Count(name, "{") < 4 && strings.Count(name, "*") < 8 && doublestar.MatchUnvalidated(name, file)
		inside := strings.HasSuffix(name, "/") && strings.HasPrefix(file, name)
		return file != name && !globbed && !inside
	})
	for _, file := range matches {
		shape.note(true, "a work item names %s", file)
	}
	if len(matches) == 0 {
		shape.note(false, "a work item also names %s", name)
	}
}
