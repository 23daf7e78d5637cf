package replay

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/artifact"
	"github.com/helix-bench/helix-bench/internal/bench/changes"
	"github.com/helix-bench/helix-bench/internal/format/linediff"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/recordings"
)

// ChangedFiles sorts the changes from the highest authority down, and then by path.
func (p Player) ChangedFiles() []tree.Change {
	project := artifact.NewProject(p.Catalog, p.Cell.Start.With(p.Cell.End.Files()...))
	rank := func(change tree.Change) int {
		if doc := project.ByPath(change.Path); doc != nil && doc.Type != nil {
			return doc.Type.Rank
		}
		return len(p.Catalog.Types)
	}
	diff := tree.Diff(p.Cell.Start, p.Cell.End)
	slices.SortStableFunc(diff, func(a, b tree.Change) int { return cmp.Compare(rank(a), rank(b)) })
	return diff
}

// Edits is each changed file with the first of its changed lines, as many as the screen has room for.
func (p Player) Edits() []Row {
	changed := p.ChangedFiles()
	if len(changed) == 0 {
		return []Row{{Text: faint("No file changed.")}}
	}
	var rows []Row
	for _, change := range changed {
		lines, added, removed := EditedLines(change)
		title := p.action(ansi.Green, string(change.Op), changes.Label(change))
		title.Text = p.cut(title.Text + faint(fmt.Sprintf("  +%d -%d", added, removed)))
		rows = append(rows, title)
		if p.Height > 0 {
			lines = lines[:min(len(lines), max(1, p.Height/len(changed)-1))]
		}
		for _, line := range lines {
			rows = append(rows, Row{p.cut("  " + line), linePause})
		}
	}
	return rows
}

// EditedLines draws the lines that a change took out of a file and put into it, and counts them.
func EditedLines(change tree.Change) (lines []string, added, removed int) {
	if change.After.Kind == tree.Unread || textfile.IsBinary(change.Before.Data) || textfile.IsBinary(change.After.Data) {
		return nil, 0, 0
	}
	before, after := textfile.Decode(change.Before.Data), textfile.Decode(change.After.Data)
	for _, hunk := range linediff.Hunks(before, after, 0) {
		for _, line := range hunk {
			sign, lineColour := "+ ", ansi.Green
			switch line.Op {
			case linediff.Added:
				added++
			case linediff.Removed:
				sign, lineColour = "- ", ansi.Red
				removed++
			default:
				continue
			}
			// A new document's title says more than its frontmatter.
			afterFrontmatter := change.Op == tree.Added && len(lines) > 0 && ansi.Strip(lines[0]) == "+ ---"
			if afterFrontmatter && strings.HasPrefix(line.Text, "# ") {
				lines = nil
			}
			text := strings.TrimRight(line.Text, "\n")
			if strings.TrimSpace(text) != "" {
				lines = append(lines, colour(lineColour, sign+printable.Untabbed(text)))
			}
		}
	}
	return lines, added, removed
}

// Apply makes the turn's changes in a staged workspace. It refuses to lose
// work: each file that it would change must be as it was at the start.
func Apply(cell recordings.Export, dir string) error {
	now, err := tree.Snapshot(dir, tree.Filter{})
	if err != nil {
		return err
	}
	changes := tree.Diff(cell.Start, cell.End)
	for _, edited := range tree.Diff(cell.Start, now) {
		if slices.ContainsFunc(changes, func(c tree.Change) bool { return c.Path == edited.Path }) {
			path := filepath.Join(dir, edited.Path)
			return fmt.Errorf("%s: not as it was when the turn began; write a fresh workspace with --part start --into DIR", path)
		}
	}
	return tree.Apply(dir, changes)
}
