package verify

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Bounds on what one result holds, however much a runtime wrote.
const (
	maxEvidence = 40
	maxText     = 400
)

// grading is one check at work on one input. A rule that notes nothing has failed: there is no pass without evidence.
type grading struct {
	// work is as it stood after the check's turn.
	work *Work
	turn int
	// suite is the one that the check was compiled for.
	suite                             *SuiteData
	passes, faults, deviations, skips []Evidence
	// suspected are faults that rest on a guess.
	suspected []Evidence
	// doubts say why the verdict is a guess, unless there is a fault.
	doubts []string
	// unseen says that the skips are for what the runtime does not show.
	unseen bool
}

// typeNamed returns a type that the check's arguments name, and so is known.
func (g *grading) typeNamed(name string) *artifact.Type {
	kind, _ := g.suite.Catalog.Type(name)
	return kind
}

func (g *grading) title(typeName string) string { return g.typeNamed(typeName).Title }

func note(path string, line int, format string, args []any) Evidence {
	return Evidence{Path: path, Line: line, Text: printable.Clip(fmt.Sprintf(format, args...), maxText)}
}

func (g *grading) pass(path string, line int, format string, args ...any) {
	g.passes = append(g.passes, note(path, line, format, args))
}

// fail notes a fault: what was seen, what was expected, and the nearest miss.
func (g *grading) fail(path string, line int, format string, args ...any) {
	g.faults = append(g.faults, note(path, line, format, args))
}

// suspect notes a fault that rests on a guess, and why it is one. Without a reason, the fault is sure.
func (g *grading) suspect(why, path string, line int, format string, args ...any) {
	if why == "" {
		g.fail(path, line, format, args...)
		return
	}
	g.suspected = append(g.suspected, note(path, line, format, args))
	g.doubt(why)
}

// doubt makes the verdict unsure, unless a fault is noted with fail. An empty reason is no doubt.
func (g *grading) doubt(why string) {
	if why != "" && len(g.doubts) < maxEvidence && !slices.Contains(g.doubts, why) {
		g.doubts = append(g.doubts, why)
	}
}

// doubtAt is doubt with the place that raises it.
func (g *grading) doubtAt(why, file string, line int) {
	if why != "" {
		g.doubt(fmt.Sprintf("%s (%s)", why, Evidence{Path: path.Base(file), Line: line}.Place()))
	}
}

// failOn notes a document's fault, and reports whether there is one.
func (g *grading) failOn(fault *artifact.Fault) bool {
	if fault != nil {
		g.fail(fault.Path, fault.Line, "%s", fault.Text)
	}
	return fault != nil
}

// deviate notes something that meets the criterion's intent in another form, which it names.
func (g *grading) deviate(path string, line int, format string, args ...any) {
	g.deviations = append(g.deviations, note(path, line, format, args))
}

// skip notes why the criterion does not apply. It counts only when nothing else was noted.
func (g *grading) skip(format string, args ...any) {
	g.skips = append(g.skips, note("", 0, format, args))
}

// notSeen is skip for a criterion that applies, and that nothing in the work shows.
func (g *grading) notSeen(format string, args ...any) {
	g.skip(format, args...)
	g.unseen = true
}

func (g *grading) result(check Check, strict bool) Result {
	result := Result{ID: check.ID, Title: check.Title, Advisory: check.Advisory, Kind: check.Kind, Turn: check.Turn, Deviations: []string{}}
	for _, deviation := range bounded(g.deviations) {
		if named := deviation.Place() + ": " + deviation.Text; !slices.Contains(result.Deviations, named) {
			result.Deviations = append(result.Deviations, named)
		}
	}
	faults := g.faults
	if strict {
		faults = slices.Concat(faults, g.deviations)
	}
	if len(faults) == 0 && len(g.doubts) > 0 {
		result.Unsure = true
		result.Doubt = printable.Clip(strings.Join(g.doubts, "; "), maxText)
	}
	faults = slices.Concat(faults, g.suspected)
	seen := slices.Concat(g.deviations, g.passes)
	switch {
	case len(faults) > 0:
		result.Status, result.Evidence = Fail, bounded(faults)
	case len(seen) > 0:
		result.Status, result.Evidence = Pass, bounded(seen)
	case len(g.skips) > 0:
		result.Status, result.Evidence = Skip, g.skips
		result.Unseen = g.unseen
		if g.unseen && !check.Advisory {
			result.Unsure, result.Doubt = true, g.skips[0].Text
		}
	default:
		result.Status, result.Evidence = Fail, []Evidence{{Text: "there was nothing to check"}}
	}
	return result
}

func bounded(all []Evidence) []Evidence {
	if len(all) <= maxEvidence {
		return all
	}
	next := all[maxEvidence]
	next.Text = fmt.Sprintf("and %d more, from here on", len(all)-maxEvidence)
	return append(all[:maxEvidence:maxEvidence], next)
}

// written returns the new artifacts of some types that can be read. It notes a
// fault for each that cannot, and one when there are none at all.
func (g *grading) written(types ...string) []*artifact.Document {
	var docs []*artifact.Document
	for _, name := range types {
		docs = append(docs, g.work.Created(name)...)
	}
	kind := g.typeNamed(types[0])
	expected := path.Join(g.work.Catalog.Root, kind.Paths[0])
	switch {
	case len(docs) > 0, g.noteMisplaced(kind, expected):
	case strings.Contains(expected, "*"):
		g.fail(g.work.Catalog.Root, 0, "no %s was written; expected %s", kind.Title, expected)
	default:
		g.fail(expected, 0, "no %s was written", kind.Title)
	}
	return slices.DeleteFunc(docs, func(doc *artifact.Document) bool { return g.failOn(doc.Refusal()) })
}

// plansWritten is like written, with the lower limits of plans and reviews.
func (g *grading) plansWritten(types ...string) []*artifact.Document {
	return slices.DeleteFunc(g.written(types...), func(doc *artifact.Document) bool { return g.failOn(doc.PlanRefusal()) })
}

const unreadText = "it could not be read, or is past a limit, so it cannot be checked"

// failHiddenEdges fails at each changed path that may hold artifacts whose frontmatter cannot be seen at all.
func (g *grading) failHiddenEdges() {
	g.failUnreadFolders(path.Join(g.work.Catalog.Root, "*"))
	for _, change := range g.work.Changes {
		_, within := g.work.Catalog.Within(change.Path)
		mayHoldArtifacts := within && (tree.IsMarkdown(change.Path) || path.Ext(change.Path) == "")
		if doc := g.work.After().ByPath(change.Path); doc != nil && doc.IsGarbled() {
			g.failOn(doc.Encoding)
		} else if mayHoldArtifacts && change.After.Kind == tree.Unread {
			g.fail(change.Path, 0, unreadText)
		}
	}
}

// noteMisplaced fails at a new file that looks like the artifact but is in the wrong place, and reports whether there is one.
func (g *grading) noteMisplaced(kind *artifact.Type, expected string) bool {
	for _, change := range g.work.Changes {
		doc := cmp.Or(g.work.After().ByPath(change.Path), &artifact.Document{Path: change.Path})
		switch {
		case change.Op != tree.Added || doc.Type != nil || !kind.Resembles(doc):
			continue
		case !change.After.Readable():
			g.fail(change.Path, 0, "this is a %s, not a file; expected the %s at %s", change.After.Kind, kind.Title, expected)
		default:
			g.fail(change.Path, 0, "this is no place for the %s; expected %s", kind.Title, expected)
		}
		return true
	}
	return false
}

// notePlace notes a deviation when none of the artifacts of one type is at its expected path.
func (g *grading) notePlace(docs ...*artifact.Document) {
	if len(docs) > 0 && !slices.ContainsFunc(docs, g.work.Catalog.AtExpectedPath) {
		kind := docs[0].Type
		g.deviate(docs[0].Path, 0, "the %s has another name or folder than %s", kind.Title, strings.Join(kind.Paths, " or "))
	}
}

// noteFrontmatter fails a document whose frontmatter cannot be read, and reports whether it can.
func (g *grading) noteFrontmatter(doc *artifact.Document) bool {
	fault := doc.Frontmatter.Fault
	if fault != nil {
		g.fail(fault.Path, fault.Line, "the frontmatter does not parse: %s", fault.Text)
	}
	return fault == nil
}

// quote puts a text in quotation marks, clipped to leave room for the rest of a message.
func quote(text string) string {
	const longest = 120
	return "“" + printable.Clip(text[:min(len(text), 8*longest)], longest) + "”"
}

// newIn returns those of after whose keys are not in before.
func newIn[T any](before, after []T, key func(T) string) []T {
	old := map[string]bool{}
	for _, item := range before {
		old[key(item)] = true
	}
	return slices.DeleteFunc(slices.Clone(after), func(item T) bool { return old[key(item)] })
}

func newUnits(before, after []*markdown.Unit) []*markdown.Unit {
	return newIn(before, after, func(unit *markdown.Unit) string { return withoutSpaces(unit.Source) })
}

func withoutSpaces(text string) string { return strings.Join(strings.Fields(text), "") }

func lastLine(doc *artifact.Document) int {
	return strings.Count(strings.TrimRight(doc.Text, "\n"), "\n") + 1
}
