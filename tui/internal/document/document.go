// Package document is the pane that shows one text: rendered, as a diff or as
// source, with search and a marked line.
package document

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/helix-bench/helix-bench/tui/internal/dialog"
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

	top, height int
	// scrolledUp is set while the user is away from the end.
	scrolledUp bool
	mark       mark
	anchor     anchor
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
		p.top, p.scrolledUp = 0, false
		p.mark = mark{}
	}
	p.content = content
}

// Mark goes to a source line of the content, counted from 1, and marks it. 0 takes the mark away.
func (p *Pane) Mark(line int) { p.mark = mark{line: line, pending: line > 0} }

// Move scrolls.
func (p *Pane) Move(steps int) {
	end := len(p.page().Rows) - p.height
	p.top = pane.Clamp(p.top+steps, 0, end)
	p.scrolledUp = p.top < end
}

// Page is the height of the view.
func (p *Pane) Page() int { return max(1, p.height-1) }

// Keys are the pane's own; its owner adds keys.Move for whichever pane has the focus.
func (p *Pane) Keys() keys.Group {
	noMatch := keys.Unless(len(p.find.rows) > 0, "nothing is found; / searches")
	return keys.Group{Title: "Document", Bindings: []keys.Binding{
		{
			Keys: "v", Help: "Switch between rendered, diff and source", Footer: "view", Do: p.nextMode,
			Why: keys.Unless(len(p.content.modes()) > 1, "this document has one view"),
		},
		{Keys: "/", Help: "Search the document", Footer: "search", Do: p.askSearch},
		{Keys: "n", Help: "The next match", Why: noMatch, Do: func() { p.stepMatch(1) }},
		{Keys: "N", Help: "The previous match", Why: noMatch, Do: func() { p.stepMatch(-1) }},
	}}
}

func (p *Pane) mode() Mode {
	modes := p.content.modes()
	return modes[max(0, slices.Index(modes, p.Prefer))]
}

func (p *Pane) nextMode() {
	modes := p.content.modes()
	p.Prefer = modes[(slices.Index(modes, p.mode())+1)%len(modes)]
}

// page is the newest layout of the document, which may be for another width or version.
func (p *Pane) page() render.Page {
	if p.pages.Key.key != p.content.Key {
		return render.Page{}
	}
	return p.pages.Value
}

// refresh asks for the page that is wanted, and keeps the reader's position when one arrives.
func (p *Pane) refresh(t *theme.Theme, width int) {
	content := p.content
	want := request{content.Key, content.Version, p.mode(), width, t}
	// A newer version does not cancel the load, or a text that grows quickly would never be shown.
	p.wanted.version = want.version
	if p.wanted != want {
		p.pages.Abandon()
	}
	p.wanted = want
	arrived := p.pages.Want(p.host.Tasks(), want, func(ctx context.Context) (render.Page, error) {
		return content.layOut(ctx, t, want.mode, width), nil
	})
	page := p.page()
	if arrived {
		p.find.update(page)
		markInView := p.mark.to > p.top && p.mark.from < p.top+p.anchor.height
		p.mark.pending = p.mark.pending || markInView
		p.top = 0
		if p.anchor.key == want.key && p.anchor.line > 0 {
			p.top, _, _ = page.Locate(p.anchor.line)
		}
	}
	if p.mark.line > 0 && (arrived || p.mark.pending) {
		p.placeMark(page, p.pages.Holds(want))
	}
	if p.Follow && !p.scrolledUp {
		p.top = len(page.Rows)
	}
	p.top = pane.Clamp(p.top, 0, len(page.Rows)-p.height)
	p.anchor = anchor{key: want.key, height: p.height}
	if p.top > 0 {
		p.anchor.line = page.LineAt(p.top)
	}
}

// anchor is the source line at the top of the last frame, and that frame's height.
type anchor struct {
	key          string
	line, height int
}

func (p *Pane) placeMark(page render.Page, current bool) {
	from, to, exact := page.Locate(p.mark.line)
	p.mark.from, p.mark.to = from, to
	switch {
	case !current || !p.mark.pending:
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

// search is a phrase, with the rows of the page on which it begins.
type search struct {
	phrase  string
	pattern *regexp.Regexp
	rows    []int
	current int
}

func (s *search) update(page render.Page) {
	s.rows = page.Search(s.phrase)
	s.current = pane.Clamp(s.current, 0, len(s.rows)-1)
}

func (p *Pane) askSearch() {
	from := p.top
	p.searchFrom(from, "")
	p.host.Ask(&dialog.Input{
		Prompt: "Search ",
		Change: func(phrase string) { p.searchFrom(from, phrase) },
		Cancel: func() { p.searchFrom(from, "") },
	})
}

func (p *Pane) searchFrom(row int, phrase string) {
	p.top = row
	p.find = search{phrase: render.Fold(phrase)}
	p.find.pattern, _ = regexp.Compile("(?i)" + strings.ReplaceAll(regexp.QuoteMeta(p.find.phrase), " ", " +"))
	p.find.update(p.page())
	p.find.current, _ = slices.BinarySearch(p.find.rows, row)
	p.stepMatch(0)
}

func (p *Pane) stepMatch(step int) {
	if n := len(p.find.rows); n > 0 {
		p.find.current = (p.find.current + step + n) % n
		row := p.find.rows[p.find.current]
		p.reveal(row, row+1)
	}
}

// highlight marks the phrase in a row. The current match is underlined too.
func (s *search) highlight(c *pane.Canvas, row int, text string) string {
	i, found := slices.BinarySearch(s.rows, row)
	if !found || s.pattern == nil {
		return text
	}
	style := c.Match.Underline(i == s.current).Bold(i == s.current)
	plain := pane.Plain(text)
	matches := s.pattern.FindAllStringIndex(plain, -1)
	if len(matches) == 0 {
		// The phrase runs on to the next row.
		plain = strings.TrimRight(plain, " ")
		matches = [][]int{{strings.LastIndexByte(plain, ' ') + 1, len(plain)}}
	}
	var ranges []lipgloss.Range
	for _, match := range matches {
		ranges = append(ranges, lipgloss.NewRange(pane.Width(plain[:match[0]]), pane.Width(plain[:match[1]]), style))
	}
	return lipgloss.StyleRanges(text, ranges...)
}

func (s *search) status(c *pane.Canvas) string {
	phrase := pane.Clip(pane.Safe(s.phrase), 16)
	switch {
	case s.phrase == "":
		return ""
	case len(s.rows) == 0:
		return c.Warn.Render(fmt.Sprintf("no “%s” here", phrase))
	}
	return c.Warn.Render(fmt.Sprintf("“%s” %d of %d", phrase, s.current+1, len(s.rows)))
}
