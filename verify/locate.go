package verify

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

var errNoType = errors.New("name the type of artifact to check")

// typeNamed looks up a type that a check's arguments must name.
func typeNamed(suite SuiteData, name string) (*artifact.Type, error) {
	if name == "" {
		return nil, errNoType
	}
	return suite.Catalog.Type(name)
}

func typesNamed(suite SuiteData, names ...string) ([]*artifact.Type, error) {
	if len(names) == 0 {
		return nil, errNoType
	}
	types := make([]*artifact.Type, len(names))
	for i, name := range names {
		var err error
		if types[i], err = typeNamed(suite, name); err != nil {
			return nil, err
		}
	}
	return types, nil
}

// written returns the new artifacts of some types that can be read. It notes a
// fault for each that cannot, and one when there are none at all.
func written(work *Work, t *tally, types ...*artifact.Type) []*artifact.Document {
	var docs []*artifact.Document
	for _, kind := range types {
		docs = append(docs, work.Created(kind.Name)...)
	}
	if len(docs) == 0 {
		noteMissing(work, t, types[0])
	}
	return readable(docs, t)
}

// plansWritten is like written, with the lower limits of plans and reviews.
func plansWritten(work *Work, t *tally, types ...*artifact.Type) []*artifact.Document {
	return withoutFaults(written(work, t, types...), (*artifact.Document).PlanRefusal, t)
}

// Plans is like Created, but leaves out what is too long to be judged row by row.
func (w *Work) Plans(types ...string) []*artifact.Document {
	return withoutFaults(w.Created(types...), (*artifact.Document).PlanRefusal, &tally{})
}

// readable leaves out the documents that are past a limit, and notes a fault for each.
func readable(docs []*artifact.Document, t *tally) []*artifact.Document {
	return withoutFaults(docs, (*artifact.Document).Refusal, t)
}

func withoutFaults(docs []*artifact.Document, faultOf func(*artifact.Document) *artifact.Fault, t *tally) []*artifact.Document {
	return slices.DeleteFunc(slices.Clone(docs), func(doc *artifact.Document) bool {
		fault := faultOf(doc)
		if fault != nil {
			t.fail(fault.Path, fault.Line, "%s", fault.Text)
		}
		return fault != nil
	})
}

const unreadText = "it could not be read, or is past a limit, so it cannot be checked"

// failHiddenEdges fails at each changed path that may hold artifacts whose frontmatter cannot be seen at all.
func failHiddenEdges(work *Work, t *tally) {
	failUnreadFolders(work, path.Join(work.Catalog.Root, "*"), t)
	for _, change := range work.Changes {
		_, within := work.Catalog.Within(change.Path)
		mayHoldArtifacts := within && (tree.IsMarkdown(change.Path) || path.Ext(change.Path) == "")
		if doc := work.After().ByPath(change.Path); doc != nil && doc.IsGarbled() {
			t.fail(doc.Path, doc.Encoding.Line, "%s", doc.Encoding.Text)
		} else if mayHoldArtifacts && change.After.Kind == tree.Unread {
			t.fail(change.Path, 0, unreadText)
		}
	}
}

// noteMissing fails for an artifact that was not written, at a misplaced one if there is one.
func noteMissing(work *Work, t *tally, kind *artifact.Type) {
	expected := path.Join(work.Catalog.Root, kind.Paths[0])
	switch {
	case noteMisplaced(work, t, kind, expected):
	case strings.Contains(expected, "*"):
		t.fail(work.Catalog.Root, 0, "no %s was written; expected %s", kind.Title, expected)
	default:
		t.fail(expected, 0, "no %s was written", kind.Title)
	}
}

// noteMisplaced fails at a new file that looks like the artifact but is in the wrong place, and reports whether there is one.
func noteMisplaced(work *Work, t *tally, kind *artifact.Type, expected string) bool {
	for _, change := range work.Changes {
		doc := work.After().ByPath(change.Path)
		if doc == nil {
			doc = &artifact.Document{Path: change.Path}
		}
		switch {
		case change.Op != tree.Added || doc.Type != nil || !kind.Resembles(doc):
		case !change.After.Readable():
			t.fail(change.Path, 0, "this is a %s, not a file; expected the %s at %s", change.After.Kind, kind.Title, expected)
			return true
		default:
			t.fail(change.Path, 0, "this is no place for the %s; expected %s", kind.Title, expected)
			return true
		}
	}
	return false
}

// notePlace notes a deviation when none of the artifacts of one type is at its expected path.
func notePlace(work *Work, t *tally, docs []*artifact.Document) {
	if len(docs) > 0 && !slices.ContainsFunc(docs, work.Catalog.AtExpectedPath) {
		kind := docs[0].Type
		t.deviate(docs[0].Path, 0, "the %s has another name or folder than %s", kind.Title, strings.Join(kind.Paths, " or "))
	}
}

// noteFrontmatter fails a document whose frontmatter cannot be read, and reports whether it can.
func noteFrontmatter(doc *artifact.Document, t *tally) bool {
	fault := doc.Frontmatter.Fault
	if fault != nil {
		t.fail(fault.Path, fault.Line, "the frontmatter does not parse: %s", fault.Text)
	}
	return fault == nil
}

// quote puts a text in quotation marks, clipped to leave room for the rest of a message.
func quote(text string) string {
	const longest = 120
	return fmt.Sprintf("“%s”", printable.Clip(text[:min(len(text), 8*longest)], longest))
}

// freshUnits returns the units of now that was does not have.
func freshUnits(was, now []*markdown.Unit) []*markdown.Unit {
	old := map[string]bool{}
	for _, unit := range was {
		old[withoutSpaces(unit.Source)] = true
	}
	return slices.DeleteFunc(slices.Clone(now), func(unit *markdown.Unit) bool { return old[withoutSpaces(unit.Source)] })
}

func withoutSpaces(text string) string { return strings.Join(strings.Fields(text), "") }

func lastLine(doc *artifact.Document) int {
	return strings.Count(strings.TrimRight(doc.Text, "\n"), "\n") + 1
}
