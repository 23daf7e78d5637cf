package artifact

import (
	"cmp"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Project is the markdown files under a catalog's root.
type Project struct {
	Catalog Catalog
	// Documents are in order of path.
	Documents []*Document

	byPath, byID map[string]*Document
	byType       map[string][]*Document
}

// NewProject reads the frontmatter of each markdown file under the catalog's root.
func NewProject(catalog Catalog, files tree.Tree) *Project {
	p := &Project{Catalog: catalog, byPath: map[string]*Document{}, byID: map[string]*Document{}, byType: map[string][]*Document{}}
	for _, file := range files.Files() {
		if _, within := catalog.Within(file.Path); within && file.Readable() && tree.IsMarkdown(file.Path) {
			doc := Parse(file.Path, file.Data)
			doc.Type = catalog.TypeOf(doc)
			p.Add(doc)
		}
	}
	return p
}

// Add takes documents in order of path.
func (p *Project) Add(doc *Document) {
	p.Documents = append(p.Documents, doc)
	p.byPath[norm.NFC.String(doc.Path)] = doc
	if doc.Type != nil {
		p.byType[doc.Type.Name] = append(p.byType[doc.Type.Name], doc)
	}
	if doc.ID != "" && p.byID[doc.ID] == nil {
		p.byID[doc.ID] = doc
	}
}

// ByPath returns the document at a path of the workspace, or nil.
func (p *Project) ByPath(name string) *Document { return p.byPath[norm.NFC.String(name)] }

// ByID returns the first document with exactly that ddx.id, or nil.
func (p *Project) ByID(id string) *Document { return p.byID[id] }

// OfType returns the documents of the named type. The caller must not change the slice.
func (p *Project) OfType(name string) []*Document { return p.byType[name] }

// Resolve finds what a document's edge leads to: by id, or else by a path from
// the workspace, the root or the document itself. It returns nil for an edge that dangles.
func (p *Project) Resolve(from *Document, target string) *Document {
	name, _, _ := strings.Cut(target, "#")
	if doc := p.ByID(target); doc != nil || !tree.IsMarkdown(name) {
		return doc
	}
	at := func(base string) *Document { return p.ByPath(path.Join(base, name)) }
	return cmp.Or(at("."), at(p.Catalog.Root), at(path.Dir(from.Path)))
}

// IDs returns each id once, in order of path.
func (p *Project) IDs() []string {
	var ids []string
	for _, doc := range p.Documents {
		if p.byID[doc.ID] == doc {
			ids = append(ids, doc.ID)
		}
	}
	return ids
}
