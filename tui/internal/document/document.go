// Package document is the pane that shows one text: rendered, as a diff or as
// source, with search and a marked line.
package document

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/artifact/typeset"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/render"
	"github.com/helix-bench/helix-bench/tui/internal/screen"
	"github.com/helix-bench/helix-bench/tui/internal/task"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

// Pane shows a document. It is a keys.Mover.
type Pane struct {
	// Prefer is the mode that is used where it applies.
	Prefer Mode
	// Follow keeps the end in view as the content grows, until the user scrolls up.
	Follow bool

	host    screen.Host
	content Content
	pages   task.Query[request, render.Page]
	wanted  request
	// page is the newest layout of the content, which may be for another width or version. shown is its number in pages, or 0.
	page  render.Page
	shown int

	top, height int
	// scrolledUp is set while the user is away from the end.
	scrolledUp bool
	mark       mark
	find       search
}

// request is all that a page depends on.
type request struct {
	key     string
	version int
	mode    Mode
	width   int
	theme   *theme.Theme
}

// mark is a source line, with the rows that show it once they are known.
type mark struct {
	line, from, to int
	// pending is set until the view has moved there.
	pending bool
}

// New makes an empty pane.
func New(host screen.Host) *Pane { return &Pane{host: host} }

// Show sets the content. It is cheap, and may be called at every frame.
func (p *Pane) Show(content Content) {
	content.Key = cmp.Or(content.Key, content.Name)
	if content.Key != p.content.Key {
		p.page, p.shown = render.Page{}, 0
		p.top, p.scrolledUp = 0, false
		p.mark = mark{}
	}
	p.content = content
}

// Mark goes to a source line of the content, counted from 1, and marks it. 0 takes the mark away.
func (p *Pane) Mark(line int) { p.mark = mark{line: line, pending: line > 0} }

// Move scrolls.
func (p *Pane) Move(steps int) {
	end := len(p.page.Rows) - p.height
	p.top = pane.Clamp(p.top+steps, 0, end)
	p.scrolledUp = p.top < end
}

// Page is the height of the view.
func (p *Pane) Page() int { return max(1, p.height-1) }

// Keys are the pane's own; its owner adds keys.Move for whichever pane has the focus.
func (p *Pane) Keys() keys.Group {
	modes := p.content.modes()
	nextMode := modes[(slices.Index(modes, p.mode())+1)%len(modes)]
	oneMode := keys.Unless(len(modes) > 1, "this document has one view")
	noMatch := keys.Unless(len(p.find.rows) > 0, "nothing is found; / searches")
	return keys.Group{Title: "Document", Bindings: []keys.Binding{
		{Keys: "v", Help: "Switch between rendered, diff and source, or expand tool results", Footer: "view", Why: oneMode, Do: func() { p.Prefer = nextMode }},
		{Keys: "/", Help: "Search the document", Footer: "search", Do: p.askSearch},
		{Keys: "n", Help: "The next match", Why: noMatch, Do: func() { p.stepMatch(1) }},
		{Keys: "N", Help: "The previous match", Why: noMatch, Do: func() { p.stepMatch(-1) }},
	}}
}

func (p *Pane) mode() Mode {
	modes := p.content.modes()
	return modes[max(0, slices.Index(modes, p.Prefer))]
}

// refresh asks for the page that is wanted, and moves the view to where it belongs.
func (p *Pane) refresh(t *theme.Theme, width, height int) {
	content := p.content
	want := request{content.Key, content.Version, p.mode(), width, t}
	// A newer version does not cancel the load, or a text that grows quickly would never be shown.
	p.wanted.version = want.version
	if p.wanted != want {
		p.pages.Abandon()
	}
	p.wanted = want
	layOut := func(ctx context.Context) (render.Page, error) { return content.layOut(ctx, t, want.mode, width), nil }
	p.pages.Want(p.host.Tasks(), want, layOut)
	arrived := p.pages.Key.key == want.key && p.pages.Version != p.shown
	if arrived {
		p.takePage()
	}
	p.height = height
	if p.mark.line > 0 && (arrived || p.mark.pending) {
		p.placeMark()
	}
	if p.Follow && !p.scrolledUp {
		p.top = len(p.page.Rows)
	}
	p.top = pane.Clamp(p.top, 0, len(p.page.Rows)-p.height)
}

// takePage keeps the source line that is at the top, and the mark if it is in view.
func (p *Pane) takePage() {
	markInView := p.mark.to > p.top && p.mark.from < p.top+p.height
	p.mark.pending = p.mark.pending || markInView
	if p.top > 0 {
		p.top, _, _ = p.pages.Value.Locate(p.page.LineAt(p.top))
	}
	p.page, p.shown = p.pages.Value, p.pages.Version
	p.find.update(p.page)
}

func (p *Pane) placeMark() {
	from, to, exact := p.page.Locate(p.mark.line)
	p.mark.from, p.mark.to = from, to
	switch {
	case !p.pages.Holds(p.wanted) || !p.mark.pending:
	case !exact && p.mode() == Diff && !p.content.Deleted:
		// The diff leaves the line out.
		p.Prefer = Source
		p.host.Tasks().Post(func() {})
	default:
		p.mark.pending = false
		p.reveal(from, to)
	}
}

// reveal scrolls, if it must, to bring rows into view with some context above them.
func (p *Pane) reveal(from, to int) {
	if from < p.top || to+1 > p.top+p.height {
		p.top = max(0, from-p.height/3)
	}
	p.scrolledUp = true
}

// Draw shows the document in a box. The box's Title and Note, where empty, are the document's own.
func (p *Pane) Draw(c *pane.Canvas, area pane.Rect, box pane.Box) {
	p.refresh(c.Theme, max(area.W-5, 8), area.Inset(1, 1).H)
	box.Title = cmp.Or(box.Title, p.content.Name)
	box.Note = cmp.Or(box.Note, p.modeNote(c, area.W-pane.Width(pane.Safe(box.Title))-10))
	box.Foot = p.foot(c)
	inside := c.Box(area, box)
	rows := p.page.Rows
	if p.shown == 0 && len(p.content.Text) > 100_000 {
		c.Empty(inside, "Laying out a long text", "The keys still work.")
	} else if p.shown > 0 && len(rows) == 0 {
		c.Empty(inside, cmp.Or(p.content.Empty, "There is nothing to show."), "")
	}
	for y := range min(inside.H, len(rows)-p.top) {
		i := p.top + y
		line := p.find.highlight(c, i, rows[i].Text)
		if p.mark.from <= i && i < p.mark.to {
			line = typeset.Highlight(c.Warn.Render("▶ ")+pane.Fit(line, inside.W-2), c.Marked)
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
	if rows := len(p.page.Rows); rows > p.height {
		position = c.Mutedf("%d%%", 100*(p.top+p.height)/rows)
	}
	if p.mark.line > 0 && p.content.Events == nil {
		position = c.Dots(c.Mutedf("line %d", p.mark.line), position)
	}
	return c.Dots(p.find.status(c), position)
}
