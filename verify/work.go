package verify

import (
	"reflect"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/verify/internal/reference"
	"github.com/helix-bench/helix-bench/verify/internal/workitem"
)

// Work is an input together with the readings of it that checks share. Each
// reading is made when first asked for, so one goroutine at a time may use it.
type Work struct {
	Input
	Catalog artifact.Catalog
	// Changes lead from the start tree to the end tree. A file that was only saved again is not among them.
	Changes []tree.Change

	before, after *artifact.Project
	// earlier holds the work of those earlier turns that a check has asked for.
	earlier map[int]*Work
	// indexes are of the start tree and the end tree.
	indexes  []*reference.Index
	said     reading[string, speech]
	reviews  reading[Findings, []Review]
	items    reading[Backlog, workitem.Backlog]
	migrated reading[Migration, []ArtifactChange]
}

// reading keeps one result for the checks that ask for it with equal arguments.
type reading[Arguments, Result any] struct {
	arguments *Arguments
	result    Result
}

func (r *reading[Arguments, Result]) get(arguments Arguments, read func() Result) Result {
	if r.arguments == nil || !reflect.DeepEqual(*r.arguments, arguments) {
		r.arguments, r.result = &arguments, read()
	}
	return r.result
}

// Examine prepares an input for grading.
func Examine(in Input, suite SuiteData) *Work {
	changes := slices.DeleteFunc(tree.Diff(in.Start, in.Outcome.End), func(c tree.Change) bool {
		return c.Before.Kind == c.After.Kind && c.After.Readable() && sameContent(c.Before, c.After)
	})
	return &Work{Input: in, Catalog: suite.Catalog, Changes: changes, earlier: map[int]*Work{}}
}

// afterTurn is the work as it stood after an earlier turn, or nil if that was not recorded. Turn 0 is the last.
func (w *Work) afterTurn(turn int) *Work {
	if turn == 0 {
		return w
	}
	if then, recorded := w.Outcome.AfterTurn(turn); recorded && w.earlier[turn] == nil {
		in := w.Input
		in.Outcome = then
		w.earlier[turn] = Examine(in, SuiteData{Catalog: w.Catalog})
	}
	return w.earlier[turn]
}

// turns is the work after each recorded turn, the last being itself.
func (w *Work) turns() (turns []*Work) {
	for i := range w.Outcome.Earlier {
		turns = append(turns, w.afterTurn(i+1))
	}
	return append(turns, w)
}

// told is all that the user said, so that an echo is not taken for the agent's own words.
func (w *Work) told() string {
	return strings.Join(append([]string{w.Prompt}, w.Outcome.FurtherMessages()...), "\n\n")
}

// Before is the artifacts of the start tree.
func (w *Work) Before() *artifact.Project {
	if w.before == nil {
		w.before = artifact.NewProject(w.Catalog, w.Start)
	}
	return w.before
}

// After is the artifacts of the end tree.
func (w *Work) After() *artifact.Project {
	if w.after == nil {
		w.after = artifact.NewProject(w.Catalog, w.Outcome.End)
	}
	return w.after
}

// Op says how a path changed, and is empty when it did not.
func (w *Work) Op(path string) tree.Op {
	i, changed := slices.BinarySearchFunc(w.Changes, path, func(c tree.Change, path string) int { return strings.Compare(c.Path, path) })
	if !changed {
		return ""
	}
	return w.Changes[i].Op
}

// Counterpart returns what became of an artifact of the start tree: the file at
// its path, or else a new one with its id. It is nil for one that is gone.
func (w *Work) Counterpart(was *artifact.Document) *artifact.Document {
	if now := w.After().ByPath(was.Path); now != nil {
		return now
	}
	if now := w.After().ByID(was.ID); now != nil && w.Op(now.Path) == tree.Added {
		return now
	}
	return nil
}

// origin is the reverse of Counterpart, and nil for a document that is new.
func (w *Work) origin(now *artifact.Document) *artifact.Document {
	if was := w.Before().ByPath(now.Path); was != nil {
		return was
	}
	if was := w.Before().ByID(now.ID); was != nil && w.Counterpart(was) == now {
		return was
	}
	return nil
}

// Created returns the new artifacts of the named types, or of every type when
// none is named. One that was only renamed is not new.
func (w *Work) Created(types ...string) (docs []*artifact.Document) {
	for _, doc := range w.After().Documents {
		if doc.Type != nil && w.origin(doc) == nil && (len(types) == 0 || slices.ContainsFunc(types, doc.Is)) {
			docs = append(docs, doc)
		}
	}
	return docs
}

// Plans is like Created, but leaves out what is too long to be judged row by row.
func (w *Work) Plans(types ...string) []*artifact.Document {
	return slices.DeleteFunc(w.Created(types...), func(doc *artifact.Document) bool { return doc.PlanRefusal() != nil })
}
