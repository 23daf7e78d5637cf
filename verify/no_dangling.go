package verify

import (
	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/suggest"
)

// noDanglingRule forbids an edge that resolves to nothing, unless it did so at the start.
type noDanglingRule struct{}

func (*noDanglingRule) Prepare(SuiteData) error { return nil }

func (*noDanglingRule) judge(work *Work, t *tally) {
	failHiddenEdges(work, t)
	edges := 0
	for _, doc := range work.After().Documents {
		was := work.origin(doc)
		if was == nil || was.Frontmatter.Fault == nil {
			// Frontmatter that cannot be read would hide its edges.
			noteFrontmatter(doc, t)
		}
		before := resolutions(work.Before(), was)
		for _, edge := range doc.Edges {
			resolved, existed := before[edge.Target]
			target := work.After().Resolve(doc, edge.Target)
			switch {
			case target == nil && (resolved || !existed):
				noteDangling(work.After(), doc, edge, t)
			case target != nil && target.ID != edge.Target && !existed:
				t.deviate(doc.Path, edge.Line, "the edge to %s is a path, not an id", target.Name())
			}
			edges++
		}
	}
	t.pass(work.Catalog.Root, 0, "none of %d edges newly dangles", edges)
}

// resolutions says, for each target of a document's edges, whether it resolves. The document may be nil.
func resolutions(project *artifact.Project, doc *artifact.Document) map[string]bool {
	resolved := map[string]bool{}
	if doc != nil {
		for _, edge := range doc.Edges {
			resolved[edge.Target] = project.Resolve(doc, edge.Target) != nil
		}
	}
	return resolved
}

func noteDangling(project *artifact.Project, doc *artifact.Document, edge artifact.Edge, t *tally) {
	hint := ""
	if len(t.faults) < maxEvidence {
		if nearest, near := suggest.Nearest(edge.Target, project.IDs()); near {
			hint = "; the nearest id is " + nearest
		}
	}
	t.fail(doc.Path, edge.Line, "the edge to %s resolves to nothing%s", quote(edge.Target), hint)
}
