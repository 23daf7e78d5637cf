// Package artifact reads planning documents: their frontmatter, edges and
// sections, each with its line, and the project that they make together.
package artifact

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/helix-bench/helix-bench/internal/format/markdown"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Fault is why a document, or its frontmatter, cannot be read.
type Fault struct {
	Path string
	Line int
	Text string
}

func (f *Fault) Error() string { return fmt.Sprintf("%s:%d: %s", f.Path, f.Line, f.Text) }

// Document is one markdown file. Its body is parsed when first asked for, so
// one goroutine at a time may use it.
type Document struct {
	Path string
	// Text is the whole file, decoded.
	Text string
	// ID is ddx.id, and empty without one.
	ID          string
	Frontmatter Frontmatter
	// Edges are those of ddx.depends_on and then those of ddx.links.
	Edges []Edge
	// Type is nil for a document of no type in the project's catalog.
	Type *Type
	// Encoding is the first line that is not UTF-8, or nil. The rest of the document is still read.
	Encoding *Fault

	source   string
	bodyLine int
	body     *markdown.Body
	refusal  *Fault
	aliases  []string
	headings []*markdown.Unit
	// keys has the HeadingKey of each heading.
	keys []string
}

// Parse always returns a document. Encoding, Frontmatter.Fault and Refusal say what could not be read.
func Parse(name, data string) *Document {
	doc := &Document{Path: name}
	if len(data) > tree.MaxMarkdown {
		text := fmt.Sprintf("the file is larger than the limit of %d MiB", tree.MaxMarkdown/disk.MiB)
		doc.body, doc.refusal = &markdown.Body{}, &Fault{Path: name, Line: 1, Text: text}
		return doc
	}
	doc.Text = textfile.Decode(data)
	if line := textfile.Undecodable(data); line > 0 {
		doc.Encoding = &Fault{Path: name, Line: line, Text: textfile.OtherEncoding}
	}
	if doc.IsGarbled() {
		doc.body, doc.refusal = &markdown.Body{}, doc.Encoding
	}
	doc.Frontmatter, doc.source = cutFrontmatter(name, doc.Text)
	doc.bodyLine = 1 + strings.Count(doc.Text[:len(doc.Text)-len(doc.source)], "\n")
	doc.ID = doc.Frontmatter.Field("ddx.id").Value
	doc.Edges = doc.Frontmatter.edges()
	return doc
}

// IsGarbled reports whether the text has zero bytes, as UTF-16 without a byte-order mark does.
// Not even its ASCII can then be read, so it is refused.
func (d *Document) IsGarbled() bool { return strings.Contains(d.Text, "\x00") }

// Split cuts the text into its frontmatter, with the lines around it, and its markdown.
func (d *Document) Split() (frontmatter, body string) {
	return d.Text[:len(d.Text)-len(d.source)], d.source
}

// Body returns the markdown below the frontmatter. It is empty for a refused document.
func (d *Document) Body() markdown.Body {
	if d.body == nil {
		body, err := markdown.Parse(d.source, d.bodyLine)
		if limit, ok := errors.AsType[*markdown.LimitError](err); ok {
			d.refusal = &Fault{Path: d.Path, Line: limit.Line, Text: limit.Error()}
		}
		d.body = &body
	}
	return *d.body
}

// Units returns the headings, paragraphs, items, rows and code of the body, in order.
func (d *Document) Units() []*markdown.Unit { return d.Body().Units }

// Refusal says why the body was not read, and is nil when it was.
func (d *Document) Refusal() *Fault {
	d.Body()
	return d.refusal
}

// The limits of a document whose every row and item is judged. Real plans and reviews stay well below them.
const (
	MaxPlanBytes = 256 << 10
	maxPlanUnits = 3000
)

// PlanRefusal is like Refusal, with the lower limits of a document that is read for work items, findings or criteria.
func (d *Document) PlanRefusal() *Fault {
	const text = "the file is past the limit for a plan or review, of %d KiB and %d headings, paragraphs, items and rows"
	if len(d.Text) > MaxPlanBytes || len(d.Units()) > maxPlanUnits {
		return &Fault{Path: d.Path, Line: 1, Text: fmt.Sprintf(text, MaxPlanBytes>>10, maxPlanUnits)}
	}
	return d.refusal
}

// Stem is the file's name without its extension.
func (d *Document) Stem() string { return strings.TrimSuffix(path.Base(d.Path), path.Ext(d.Path)) }

// Name is what people call the document: its id, or else its stem.
func (d *Document) Name() string { return cmp.Or(d.ID, d.Stem()) }

// Is reports whether the document is of the named type.
func (d *Document) Is(typeName string) bool { return d.Type != nil && d.Type.Name == typeName }

// Status returns the status that a document gives itself near the top of its
// body, on a line, in a column or under a heading, and else its ddx.status.
func (d *Document) Status() Field {
	const top = 12
	isStatus := func(label string) bool { return HeadingKey(label) == "status" }
	units := d.Units()
	for _, unit := range units[:min(len(units), top)] {
		found := Field{Present: true, Line: unit.Line}
		switch {
		case unit.Kind == markdown.Code, unit.Kind == markdown.Table:
		case unit.Kind == markdown.Row && isStatus(unit.Cell(0).Text):
			found.Value = unit.Cell(1).Text
		case unit.Kind == markdown.Row && unit.Parent.Parent != nil && unit.Parent.Parent.Level == 1:
			found.Value = unit.Cell(unit.Parent.Column(isStatus)).Text
		case unit.Parent != nil && isStatus(unit.Parent.Text()):
			found.Value = unit.Title()
		default:
			for i, line := range strings.Split(unit.Text(), "\n") {
				if label, value, _ := strings.Cut(line, ":"); found.Value == "" && len(label) < 20 && isStatus(label) {
					found.Value, found.Line = strings.TrimSpace(value), unit.Line+i
				}
			}
		}
		if found.Value != "" {
			return found
		}
	}
	return d.Frontmatter.Field("ddx.status")
}
