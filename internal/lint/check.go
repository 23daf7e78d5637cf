package lint

import (
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

const oldKeyAdvice = "the older dun: key, whose ids and edges are not read; rename it to ddx:"

// lineNumber is where a YAML error names a line, which the baseline must not depend on.
var lineNumber = lazy.MustCompile(`line \d+`)

// check reads a file, and applies the rules that need no other.
func (f *flow) check(n *file, fullPath string) {
	if n.tooLarge {
		n.note(Unreadable, 1, "", "the file is larger than the limit of %d MiB", tree.MaxMarkdown/disk.MiB)
		return
	}
	data, err := disk.Read(fullPath, tree.MaxMarkdown)
	if err != nil {
		n.note(Unreadable, 1, "", "%v", err)
		return
	}
	doc := artifact.Parse(n.Path, data)
	n.ID, n.Edges, n.Type = doc.ID, doc.Edges, f.Catalog.TypeOf(doc)
	doc.Type = f.expected.TypeOf(doc)
	name, _ := f.Catalog.Within(n.Path)
	n.expected, n.live = doc.Type, isLiveArtifact(doc, name)
	if !doc.IsGarbled() {
		n.checkFrontmatter(doc.Frontmatter)
	}
	if refusal := doc.Refusal(); refusal != nil {
		n.note(Unreadable, refusal.Line, "", "%s", refusal.Text)
		return
	}
	if doc.Encoding != nil {
		n.note(Encoding, doc.Encoding.Line, "", "%s", doc.Encoding.Text)
	}
	if n.live {
		n.checkSections(doc)
		n.checkPlaceholders(doc)
	}
}

func (f *file) checkFrontmatter(front artifact.Frontmatter) {
	f.idLine = front.Field("ddx.id").Line
	old := front.Field("dun")
	switch {
	case front.Fault != nil:
		fault := f.note(InvalidFrontmatter, front.Fault.Line, "", "%s", front.Fault.Text)
		fault.about = lineNumber.ReplaceAllString(fault.Text, "a line")
	case f.ID != "":
	case old.Present:
		f.oldID = front.Field("dun.id").Value
		f.note(OldKey, old.Line, "", "the frontmatter uses %s", oldKeyAdvice)
	default:
		f.lacksID = true
	}
}

func (f *file) checkPlaceholders(doc *artifact.Document) {
	const longestContext = 80
	placeholders := doc.Placeholders()
	if len(placeholders) == 0 {
		return
	}
	lines := strings.Split(doc.Text, "\n")
	for _, left := range placeholders {
		finding := f.note(Placeholder, left.Line, "", "template text is left: %s", left.Text)
		finding.about = printable.Clip(left.Text, longestText)
		line := lines[min(left.Line, len(lines))-1]
		finding.context = printable.Clip(strings.ToValidUTF8(line[:min(len(line), longestContext)], ""), longestContext)
	}
}

// checkIDs names each artifact without an id, unless the project does not use ids: that is said once.
func (f *flow) checkIDs() {
	f.byOldID = map[string]*file{}
	for _, file := range f.files {
		if file.oldID != "" {
			f.byOldID[file.oldID] = file
		}
	}
	usesIDs := len(f.IDs()) > 0
	for _, file := range f.files {
		if usesIDs && file.live && file.lacksID {
			file.note(NoID, file.idLine, "", "the file has no ddx.id in its frontmatter, so no edge can name it by id")
		}
	}
	lacksIDs := slices.ContainsFunc(f.files, func(file *file) bool { return file.lacksID })
	if !usesIDs && lacksIDs && len(f.byOldID) == 0 {
		f.note(NoID, f.Catalog.Root, 1, "", "no file here has a ddx.id, so there is no graph to check")
	}
}

// oldKeyHint explains a dangling edge whose target is there, under the dun key.
func (f *flow) oldKeyHint(id string, shown func(path string) string) string {
	holder := f.byOldID[id]
	if holder == nil {
		return ""
	}
	return "; " + shown(holder.Path) + " has it under the older key"
}
