package verify

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/tree"
)

// Work is an input together with the readings of it that checks share. Each
// reading is made when first asked for, so one goroutine at a time may use it.
type Work struct {
	Input
	Catalog artifact.Catalog
	// Changes lead from the start tree to the end tree.
	Changes []tree.Change

	before, after *artifact.Project
}

// Examine prepares an input for grading.
func Examine(in Input, terms Terms) *Work {
	return &Work{Input: in, Catalog: terms.Catalog, Changes: tree.Diff(in.Start, in.Outcome.End)}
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

// Created returns the new artifacts of the named types, or of every type when none is named.
func (w *Work) Created(types ...string) []*artifact.Document {
	var docs []*artifact.Document
	for _, doc := range w.After().Documents {
		if doc.Type != nil && w.Op(doc.Path) == tree.Added && (len(types) == 0 || slices.Contains(types, doc.Type.Name)) {
			docs = append(docs, doc)
		}
	}
	return docs
}
