package present

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/helix-bench/helix-bench/internal/artifact/typeset"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

func changedPaths(w *workspace) (paths []string) {
	for _, change := range tree.Diff(w.cell.Start, w.cell.End) {
		paths = append(paths, change.Path)
	}
	return paths
}

// fileList is the workspace by folder, with a mark on each file that the turn has changed so far.
// If there are too many files, it leaves out those that the turn does not change.
func (p *page) fileList() []string {
	ops := map[string]tree.Op{}
	for _, change := range tree.Diff(p.w.cell.Start, p.w.cell.End) {
		ops[change.Path] = change.Op
	}
	var paths []string
	for _, file := range p.w.cell.Start.With(p.w.cell.End.Files()...).Files() {
		paths = append(paths, file.Path)
	}
	slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(path.Dir(a), path.Dir(b)) })
	height, left := p.bodyHeight()-borderRows, 0
	for i := 0; i < len(paths) && rowsForFiles(paths)+min(left, 1) > height; {
		if ops[paths[i]] == "" {
			paths = slices.Delete(paths, i, i+1)
			left++
		} else {
			i++
		}
	}
	var rows []string
	folder := "."
	for _, name := range paths {
		op := ops[name]
		if !slices.Contains(p.appeared, name) {
			if op == tree.Added {
				continue
			}
			op = ""
		}
		if path.Dir(name) != folder {
			folder = path.Dir(name)
			rows = append(rows, p.Muted.Render(shortPath(printable.Line(folder), listWidth-borderColumns-1)+"/"))
		}
		rows = append(rows, p.fileRow(printable.Line(path.Base(name)), op))
	}
	if left > 0 {
		rows = append(rows, p.Muted.Render("… and "+figure.Count(left, "other file")))
	}
	return p.box("Workspace", p.cut(rows, height), listWidth, p.bodyHeight())
}

// rowsForFiles counts the files, which are in order of folder, and their folders.
func rowsForFiles(paths []string) (rows int) {
	folder := "."
	for _, name := range paths {
		rows++
		if path.Dir(name) != folder {
			folder = path.Dir(name)
			rows++
		}
	}
	return rows
}

func (p *page) fileRow(name string, op tree.Op) string {
	switch op {
	case tree.Added:
		return p.Good.Render("A " + name)
	case tree.Modified:
		return p.Warn.Render("M " + name)
	case tree.Deleted:
		return p.Bad.Render("D " + name)
	}
	return "  " + name
}

// stepList is all the beats, with the one in view marked.
func (p *page) stepList() []string {
	const width = listWidth - borderColumns
	height := p.bodyHeight() - borderRows
	spaced := 2*len(p.script.Beats)-1 <= height
	var rows []string
	for i, beat := range p.script.Beats {
		row := fit(fmt.Sprintf("%2d  %s", i+1, printable.Line(beat.Caption)), width)
		if i+1 == p.number {
			row = typeset.Highlight(p.Title.Render(row), p.Selected)
		} else {
			row = p.Muted.Render(row)
		}
		if rows = append(rows, row); spaced {
			rows = append(rows, "")
		}
	}
	return p.box("Steps", rows[max(0, p.number-height):], listWidth, p.bodyHeight())
}
