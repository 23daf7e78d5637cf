package present

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/artifact/typeset"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/tapes/replay"
)

// painter adds screens to a reel. Each has a caption above it, and a line below that says whose work it is.
type painter struct {
	*typeset.Styles
	Display
	ctx     context.Context
	script  Script
	badge   string
	screens []Screen
	// showedFailure is true once a failing verdict has been shown. No later screen may be the poster.
	showedFailure bool
}

// panel is a box of a beat's screen.
type panel struct {
	title string
	// lay returns the rows for the room inside the box. If there are more than fit, the box scrolls.
	lay func(width, height int) []row
	// centred is true when spare height goes above the rows as well as below.
	centred bool
	// yields is true when it takes only the room that the others leave.
	yields bool
	// commands are those of a terminal.
	commands []command
}

// The room that a box's border takes, the widths of the boxes at the side, and the least width that has room for one.
const (
	borderRows, borderColumns = 2, 4
	listWidth, checksWidth    = 32, 40
	sideBySide                = 80
)

func (p *painter) bodyHeight() int { return p.Height - 2 }

// page is a beat's screen while it fills.
type page struct {
	*painter
	number int
	w      *workspace
	// main is the boxes on the left, and side draws the one on the right, which is sideWidth wide.
	main      []string
	side      func() []string
	sideWidth int
	// appeared are the files that the turn has written so far.
	appeared []string
}

func (p *painter) beat(number int, w *workspace, made content) {
	page := &page{painter: p, number: number, w: w}
	if w.played && !made.has(turnVerb) {
		page.appeared = changedPaths(w)
	}
	hold := beatHold
	switch {
	case made.has(verifyVerb):
		page.verify(made)
	case w.scenario == nil:
		page.beside(listWidth, page.stepList)
		page.fill(made.panels)
		hold = max(hold, readingTime(p.script.Beats[number-1]))
	case made.has(turnVerb):
		page.beside(listWidth, page.fileList)
		if made.has(promptVerb) && page.spare(made.panels, p.Width-page.sideWidth) >= roomForAPanel {
			made.panels = append(made.panels, p.criteria(w))
		}
		page.fill(made.panels)
	default:
		if made.has(promptVerb) && page.spare(made.panels, p.Width) >= roomForAPanel {
			made.panels = append(made.panels, p.criteria(w))
		} else if page.wantsList(made.panels) {
			page.beside(listWidth, page.fileList)
		}
		page.fill(made.panels)
	}
	if w.played {
		page.appeared = changedPaths(w)
	}
	page.add(hold)
	last := &p.screens[len(p.screens)-1]
	last.Still = true
	if made.has(verifyVerb) && !p.showedFailure {
		last.Poster = true
		p.showedFailure = w.fails()
	}
	if chosen := p.script.Beats[number-1].hold; chosen > 0 {
		last.Hold, last.fixed = chosen, true
	}
}

func readingTime(beat Beat) (total time.Duration) {
	const most = 9 * time.Second
	for _, s := range beat.steps {
		total += wordHold * time.Duration(len(strings.Fields(s.text)))
	}
	return min(total, most)
}

// beside puts a box at the right, if the screen is wide enough.
func (p *page) beside(width int, side func() []string) {
	if p.Width >= sideBySide {
		p.side, p.sideWidth = side, width
	}
}

// roomForAPanel is the number of spare rows that are worth filling.
const roomForAPanel = 8

// spare counts the rows that panels of a width would leave empty.
func (p *page) spare(panels []panel, width int) int {
	rows := p.bodyHeight()
	for _, panel := range panels {
		rows -= len(panel.lay(width-borderColumns, p.bodyHeight()-borderRows)) + borderRows
	}
	return rows
}

// wantsList reports whether panels leave much of the screen empty, and would hardly wrap more beside a list.
func (p *page) wantsList(panels []panel) bool {
	alone := p.spare(panels, p.Width)
	return alone >= roomForAPanel && p.spare(panels, p.Width-listWidth) >= alone-1
}

// fill shows panels one below the other, each in its turn. The newest takes the room of those that are still to come.
func (p *page) fill(panels []panel) {
	width := p.Width - p.sideWidth
	heights := p.share(panels, width-borderColumns)
	var above []string
	for i, panel := range panels {
		if i > 0 {
			p.add(stepHold)
		}
		rows := panel.lay(width-borderColumns, p.bodyHeight()-borderRows)
		if len(rows) > heights[i]-borderRows {
			rows = panel.lay(width-borderColumns, heights[i]-borderRows)
		}
		if panel.centred {
			rows = append(make([]row, max(0, heights[i]-borderRows-len(rows))/2), rows...)
		}
		draw := func(texts []string, height int) []string {
			return p.box(panel.title, texts[max(0, len(texts)-(height-borderRows)):], width, height)
		}
		texts := p.reveal(rows, func(texts []string) {
			p.main = slices.Concat(above, draw(texts, max(p.bodyHeight()-len(above), borderRows+1)))
		})
		above = append(above, draw(texts, heights[i])...)
	}
}

// share gives each panel the height that it wants. The tallest gives what is lacking, and a centred one takes what is spare.
func (p *page) share(panels []panel, width int) (heights []int) {
	total := 0
	for _, panel := range panels {
		height := min(len(panel.lay(width, p.bodyHeight()-borderRows))+borderRows, p.bodyHeight())
		if panel.yields {
			height = p.bodyHeight() - total
		}
		heights = append(heights, max(height, borderRows+1))
		total += heights[len(heights)-1]
	}
	for ; total > p.bodyHeight() && slices.Max(heights) > borderRows+1; total-- {
		heights[slices.Index(heights, slices.Max(heights))]--
	}
	if centred := slices.IndexFunc(panels, func(p panel) bool { return p.centred }); centred >= 0 {
		heights[centred] += max(0, p.bodyHeight()-total)
	}
	return heights
}

// reveal adds a screen for each pause among rows, and returns their texts. Many rows come several at a time,
// since each step of scrolling costs a whole picture.
func (p *page) reveal(rows []row, draw func(texts []string)) (texts []string) {
	const mostSteps, typedAtOnce = 14, 9
	pauses := len(slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.pause == 0 }))
	every, paused := pauses/(mostSteps+1)+1, 0
	for _, next := range rows {
		// Typing low in a box would scroll it at each key.
		if next.typed && len(texts) < p.bodyHeight()/2 {
			length := ansi.StringWidth(strings.TrimRight(ansi.Strip(next.text), " "))
			for upTo := 2; upTo < length; upTo += typedAtOnce {
				draw(append(slices.Clone(texts), ansi.Truncate(next.text, upTo, "")+p.Accent.Render("▌")))
				p.add(typingHold)
			}
		}
		texts = append(texts, next.text)
		if next.wrote != "" {
			p.appeared = append(p.appeared, next.wrote)
		}
		if next.pause == 0 {
			continue
		}
		paused++
		if paused%every == 0 || next.pause >= stepHold {
			draw(texts)
			p.add(next.pause)
		}
	}
	draw(texts)
	return texts
}

// add adds the page as it stands to the reel.
func (p *page) add(hold time.Duration) {
	body := make([]string, p.bodyHeight())
	copy(body, p.main)
	if p.side != nil {
		for i, row := range p.side() {
			body[i] = fit(body[i], p.Width-p.sideWidth) + row
		}
	}
	caption := printable.Line(p.script.Beats[p.number-1].Caption)
	progress := p.Muted.Render(fmt.Sprintf(" %d/%d ", p.number, len(p.script.Beats)))
	// A caption says what should happen, so it must not be read as what did.
	if p.w.fails() {
		progress = p.Bad.Render(" ✗ It fails") + progress
	}
	header := fit(p.Tab.Render(" "+printable.Line(p.badge)+" ")+" "+p.Strong.Render(caption), p.Width-ansi.StringWidth(progress)) + progress
	p.addScreen(append([]string{header}, body...), p.w, Cue{Hold: hold, Beat: p.number, Caption: caption})
}

func (p *painter) addScreen(rows []string, w *workspace, cue Cue) {
	note := p.script.Note
	if w.scenario != nil {
		note = replay.Describe(w.cell.Origin)
	}
	rows = append(rows, fit(" "+p.Muted.Render(printable.Line(note)), p.Width-stateWidth))
	p.screens = append(p.screens, Screen{Rows: rows, Cue: cue})
}

// box draws rows within a border, at exactly the given size.
func (p *painter) box(title string, rows []string, width, height int) []string {
	inner, edge := width-borderColumns, p.Faint.Render("│")
	title = p.Accent.Render(shortPath(printable.Line(title), inner-2))
	top := p.Faint.Render("╭─ ") + title + p.Faint.Render(" "+strings.Repeat("─", max(0, inner-1-ansi.StringWidth(title)))+"╮")
	boxed := []string{top}
	for i := range height - borderRows {
		row := ""
		if i < len(rows) {
			row = rows[i]
		}
		boxed = append(boxed, edge+" "+fit(row, inner)+" "+edge)
	}
	return append(boxed, p.Faint.Render("╰"+strings.Repeat("─", width-2)+"╯"))
}
