package replay

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// edit is the lines that one change took out of a file and put into it, each with its sign.
type edit struct {
	tree.Change
	lines          []string
	added, removed int
}

// Edits is each changed file with the first of its changed lines, as many as the screen has room for.
func (p Player) Edits() []Row {
	var edits []edit
	for _, change := range p.changes() {
		edits = append(edits, editOf(change))
	}
	if len(edits) == 0 {
		return []Row{{Text: faint("No file changed.")}}
	}
	var rows []Row
	for _, e := range edits {
		title := p.action(ansi.Green, string(e.Op), e.Path)
		title.Text = p.cut(title.Text + faint(fmt.Sprintf("  +%d -%d", e.added, e.removed)))
		rows = append(rows, title)
		if p.Height > 0 {
			e.lines = e.lines[:min(len(e.lines), max(1, p.Height/len(edits)-1))]
		}
		for _, line := range e.lines {
			rows = append(rows, Row{p.cut("  " + line), linePause})
		}
	}
	return rows
}

func editOf(change tree.Change) edit {
	e := edit{Change: change}
	if textfile.IsBinary(change.Before.Data) || textfile.IsBinary(change.After.Data) {
		return e
	}
	before, after := textfile.Decode(change.Before.Data), textfile.Decode(change.After.Data)
	diff, _ := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), 0) // its own edits always apply
	for _, hunk := range diff.Hunks {
		for _, line := range hunk.Lines {
			e.take(line.Kind, strings.TrimRight(line.Content, "\n"))
		}
	}
	return e
}

func (e *edit) take(kind udiff.OpKind, line string) {
	sign, ink := "+ ", ansi.Green
	switch kind {
	case udiff.Insert:
		e.added++
	case udiff.Delete:
		sign, ink = "- ", ansi.Red
		e.removed++
	default:
		return
	}
	// A new document's title says more than its frontmatter.
	if e.Op == tree.Added && strings.HasPrefix(line, "# ") && len(e.lines) > 0 && ansi.Strip(e.lines[0]) == "+ ---" {
		e.lines = nil
	}
	if strings.TrimSpace(line) != "" {
		e.lines = append(e.lines, colour(ink, sign+printable.Text(strings.ReplaceAll(line, "\t", "    "))))
	}
}
