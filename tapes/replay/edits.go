package replay

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/bench/changes"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// edit is the lines that one change took out of a file and put into it, each with its sign.
type edit struct {
	op             tree.Op
	lines          []string
	added, removed int
}

// Edits is each changed file with the first of its changed lines, as many as the screen has room for.
func (p Player) Edits() []Row {
	changed := p.changedFiles()
	if len(changed) == 0 {
		return []Row{{Text: faint("No file changed.")}}
	}
	var rows []Row
	for _, change := range changed {
		e := editOf(change)
		title := p.action(ansi.Green, string(change.Op), changes.Label(change))
		title.Text = p.cut(title.Text + faint(fmt.Sprintf("  +%d -%d", e.added, e.removed)))
		rows = append(rows, title)
		if p.Height > 0 {
			e.lines = e.lines[:min(len(e.lines), max(1, p.Height/len(changed)-1))]
		}
		for _, line := range e.lines {
			rows = append(rows, Row{p.cut("  " + line), linePause})
		}
	}
	return rows
}

func editOf(change tree.Change) edit {
	e := edit{op: change.Op}
	if change.After.Kind == tree.Unread || textfile.IsBinary(change.Before.Data) || textfile.IsBinary(change.After.Data) {
		return e
	}
	before, after := textfile.Decode(change.Before.Data), textfile.Decode(change.After.Data)
	diff, _ := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), 0) // its own edits always apply
	for _, hunk := range diff.Hunks {
		for _, line := range hunk.Lines {
			e.add(line.Kind, strings.TrimRight(line.Content, "\n"))
		}
	}
	return e
}

func (e *edit) add(kind udiff.OpKind, line string) {
	sign, lineColour := "+ ", ansi.Green
	switch kind {
	case udiff.Insert:
		e.added++
	case udiff.Delete:
		sign, lineColour = "- ", ansi.Red
		e.removed++
	default:
		return
	}
	// A new document's title says more than its frontmatter.
	afterFrontmatter := e.op == tree.Added && len(e.lines) > 0 && ansi.Strip(e.lines[0]) == "+ ---"
	if afterFrontmatter && strings.HasPrefix(line, "# ") {
		e.lines = nil
	}
	if strings.TrimSpace(line) != "" {
		e.lines = append(e.lines, colour(lineColour, sign+printable.Text(strings.ReplaceAll(line, "\t", "    "))))
	}
}
