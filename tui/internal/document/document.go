// Package document is the pane that shows one text: rendered, as a diff or as
// source, with search and a marked line.
package document

import (
	"cmp"
	"context"
	"slices"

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
