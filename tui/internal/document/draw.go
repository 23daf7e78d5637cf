package document

import (
	"cmp"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/tui/internal/pane"
)

// Draw shows the document in a box. The box's Title and Note, where empty, are the document's own.
func (p *Pane) Draw(c *pane.Canvas, area pane.Rect, box pane.Box) {
	p.height = area.Inset(1, 1).H
	p.refresh(c.Theme, max(area.W-5, 8))
	box.Title = cmp.Or(box.Title, p.content.Name)
	box.Note = cmp.Or(box.Note, p.modeNote(c, area.W-pane.Width(pane.Safe(box.Title))-10))
	box.Foot = p.foot(c)
	inside := c.Box(area, box)
	rows := p.page().Rows
	laidOut := p.pages.Ready && p.pages.Key.key == p.content.Key
	if !laidOut && len(p.content.Text) > 100_000 {
		c.Empty(inside, "Laying out a long text", "The keys still work.")
	} else if laidOut && len(rows) == 0 {
		c.Empty(inside, cmp.Or(p.content.Empty, "There is nothing to show."), "")
	}
	for y := range min(inside.H, len(rows)-p.top) {
		i := p.top + y
		line := p.find.highlight(c, i, rows[i].Text)
		if p.mark.from <= i && i < p.mark.to {
			line = pane.Highlight(c.Warn.Render("▶ ")+pane.Fit(line, inside.W-2), c.Marked)
		} else {
			line = "  " + line
		}
		c.Put(inside.Row(y), line)
	}
	c.Scrollbar(inside, p.top, inside.H, len(rows))
	c.OnWheel(inside, func(steps int) { p.Move(3 * steps) })
}

// modeNote lists the modes where there is room, and otherwise names the one in use.
func (p *Pane) modeNote(c *pane.Canvas, room int) string {
	modes := p.content.modes()
	if len(modes) == 1 {
		return ""
	}
	current := c.Accent.Render("[" + string(p.mode()) + "]")
	var names []string
	for _, mode := range modes {
		names = append(names, c.Muted.Render(string(mode)))
	}
	names[slices.Index(modes, p.mode())] = current
	if all := strings.Join(names, " "); pane.Width(all) <= room {
		return all
	}
	return current
}

func (p *Pane) foot(c *pane.Canvas) string {
	var position string
	if rows := len(p.page().Rows); rows > p.height {
		position = c.Mutedf("%d%%", 100*(p.top+p.height)/rows)
	}
	if p.mark.line > 0 && p.content.Events == nil {
		position = c.Dots(c.Mutedf("line %d", p.mark.line), position)
	}
	return c.Dots(p.find.status(c), position)
}
