package artifact

import (
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
)

// Edge is one entry of ddx.depends_on or ddx.links.
type Edge struct {
	// Target is the id, or sometimes the path, as written.
	Target string
	// Kind is in lower case with underscores. It is "depends_on" for an entry
	// of that list, and empty for a link that names no kind.
	Kind string
	// Linked is true for an entry of ddx.links.
	Linked bool
	Line   int
}

// Direction says which way authority flows along an edge.
type Direction int

// The directions.
const (
	// Aside is for a relation that orders nothing, such as verified_by.
	Aside Direction = iota
	// Up is for an edge whose holder depends on its target.
	Up
	// Down is for an edge whose target depends on its holder.
	Down
)

// Direction reads the edge's kind.
func (e Edge) Direction() Direction {
	switch e.Kind {
	case "", "depends_on", "informed_by", "requires", "references", "derived_from", "derives_from", "implements", "parent":
		return Up
	case "informs", "contains", "enables":
		return Down
	}
	return Aside
}

// Depends reports whether the holder claims to depend on the target, and does not merely point at it.
func (e Edge) Depends() bool { return e.Direction() == Up && e.Kind != "references" }

// edges returns each edge once.
func (f Frontmatter) edges() (edges []Edge) {
	seen := map[Edge]bool{}
	// read takes a target, a mapping with a target and a kind, a mapping of kinds to targets, or a list of any of these.
	var read func(*yaml.Node, Edge)
	read = func(node *yaml.Node, edge Edge) {
		for _, entry := range yamlfile.Items(node) {
			found := Edge{Target: scalar(entry), Kind: edge.Kind, Linked: edge.Linked}
			target := firstOf(entry, "to", "target", "id")
			switch {
			case found.Target != "" && !seen[found]:
				seen[found] = true
				found.Line = f.Line + entry.Line
				edges = append(edges, found)
			case target != nil:
				read(target, edge.ofKind(scalar(firstOf(entry, "kind", "rel", "type", "relation"))))
			case firstOf(entry, "kind", "rel") == nil:
				for kind, targets := range yamlfile.Pairs(entry) {
					read(targets, edge.ofKind(kind.Value))
				}
			}
		}
	}
	ddx := firstOf(f.root, "ddx")
	read(firstOf(ddx, "depends_on"), Edge{Kind: "depends_on"})
	read(firstOf(ddx, "links"), Edge{Linked: true})
	return edges
}

func (e Edge) ofKind(kind string) Edge {
	if e.Linked && kind != "" {
		e.Kind = strings.ReplaceAll(strings.ToLower(kind), "-", "_")
	}
	return e
}

func firstOf(mapping *yaml.Node, keys ...string) *yaml.Node {
	for _, key := range keys {
		if value, _ := yamlfile.Lookup(mapping, key); value != nil {
			return value
		}
	}
	return nil
}
