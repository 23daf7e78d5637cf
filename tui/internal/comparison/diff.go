package comparison

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact/typeset"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/render"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
	"github.com/helix-bench/helix-bench/tui/internal/wording"
)

// diffKey has the hashes of both versions, and how their diff is laid out.
type diffKey struct {
	before, after string
	width         int
	theme         *theme.Theme
}

func (s *Screen) hasDiff() bool { return s.result != nil && s.result.SkillDiff != "" }

func (s *Screen) drawDiff(c *pane.Canvas, area pane.Rect) {
	result := s.result
	key := diffKey{result.SkillBefore.Hash, result.SkillAfter.Hash, max(area.W-4, 8), c.Theme}
	s.diffRows.Want(s.session.Tasks(), key, func(context.Context) ([]string, error) {
		return diffRows(key.theme, tree.Diff(result.Earlier.Skill, result.Later.Skill), key.width), nil
	})
	box := pane.Box{Title: "The skill's diff", Focused: s.focus == onDiff, Focus: func() { s.focus = onDiff }}
	s.diff.Draw(c, c.Box(area, box), s.diffRows.Value)
}

// diffRows puts SKILL.md first, since an agent always reads it.
func diffRows(t *theme.Theme, changes []tree.Change, width int) (rows []string) {
	rank := func(change tree.Change) int {
		if path.Base(change.Path) == "SKILL.md" {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(changes, func(a, b tree.Change) int { return rank(a) - rank(b) })
	if len(changes) > 1 {
		rows = append(rows, t.Muted.Render(figure.Count(len(changes), "file")+" changed"))
	}
	for _, change := range changes {
		if len(rows) > 1 {
			rows = append(rows, "")
		}
		rows = append(rows, t.Strong.Render(wording.File(t, change))+"  "+t.Muted.Render(pane.Safe(path.Dir(change.Path))))
		was, is := textfile.Decode(change.Before.Data), textfile.Decode(change.After.Data)
		if was == is || textfile.IsBinary(change.Before.Data) || textfile.IsBinary(change.After.Data) {
			rows = append(rows, t.Muted.Render("It differs, and not in its text."))
			continue
		}
		for _, row := range fromFirstChange(render.NewPage(typeset.Diff(t.Styles, was, is, width)), was, is) {
			rows = append(rows, row.Text)
		}
	}
	return rows
}

// fromFirstChange keeps little of the context above a diff, where long lines would push the change out of a narrow pane.
func fromFirstChange(diff render.Page, was, is string) []typeset.Row {
	const contextRows = 4
	same := 0
	for same < min(len(was), len(is)) && was[same] == is[same] {
		same++
	}
	sameLines := strings.Count(is[:same], "\n")
	if sameLines == 0 {
		return diff.Rows
	}
	_, firstChanged, _ := diff.Locate(sameLines)
	return diff.Rows[max(0, firstChanged-contextRows):]
}
