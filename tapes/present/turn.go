package present

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/artifact/typeset"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/format/textfile"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/tapes/replay"
)

// chat lays out a cell's turns as an agent's terminal shows them.
type chat struct {
	*painter
	w             *workspace
	width, height int
	// preview is how many changed lines are shown below each file.
	preview int
	rows    []row
}

// The pauses after an action, and after a part of a message.
const actionHold, sayHold = 420 * time.Millisecond, 300 * time.Millisecond

func (p *painter) request(w *workspace) panel {
	return panel{title: w.cell.Runtime, lay: func(width, height int) []row {
		c := chat{painter: p, w: w, width: width, height: height}
		c.request(true)
		return c.rows
	}}
}

// turn shows the request, which it may type first, and then the runtime's work. Spare room goes to the changed lines.
func (p *painter) turn(w *workspace, typed bool) panel {
	const mostPreview = 6
	return panel{title: w.cell.Runtime, lay: func(width, height int) []row {
		lay := func(preview int) []row {
			c := chat{painter: p, w: w, width: width, height: height, preview: preview}
			c.request(typed)
			c.conversation()
			return c.rows
		}
		spare := max(0, height-len(lay(0)))
		return lay(min(spare/max(len(changedPaths(w)), 1), mostPreview))
	}}
}

// request is the prompt, with the scenario's output contract folded to a line.
func (c *chat) request(typed bool) {
	prompt, contract := strings.TrimSpace(textfile.Decode(c.w.cell.Prompt)), c.w.scenario.Contract
	prompt, folded := strings.CutSuffix(prompt, contract)
	c.user(prompt, typed)
	if folded && contract != "" {
		lines := figure.Count(strings.Count(contract, "\n")+1, "line")
		c.rows = append(c.rows, row{text: c.Muted.Render("  ▸ the output contract, " + lines)})
	}
	c.pause(stepHold)
}

func (c *chat) user(message string, typed bool) {
	c.gap()
	lines := typeset.Hang(c.Title.Render("❯ "), c.Strong.Render(printable.Untabbed(strings.TrimSpace(message))), c.width)
	for _, line := range c.cut(lines, c.bodyHeight()/2) {
		c.rows = append(c.rows, row{text: typeset.Highlight(fit(line, c.width), c.Selected), typed: typed})
	}
}

func (c *chat) gap() {
	if len(c.rows) > 0 && c.rows[len(c.rows)-1].text != "" {
		c.rows = append(c.rows, row{})
	}
}

func (c *chat) pause(d time.Duration) { c.rows[len(c.rows)-1].pause = d }

// conversation adds each turn, and the user's message before each but the first.
func (c *chat) conversation() {
	work := c.w.cell.Work
	start, from := work.Start, 0
	for number := 1; number <= len(work.Earlier); number++ {
		then, _ := work.AfterTurn(number)
		c.turn(start, then.End, then.Events[from:], then.Reply, c.bodyHeight()/4)
		start, from = then.End, len(then.Events)
		c.pause(stepHold)
	}
	c.turn(start, work.End, work.Events[from:], work.Reply, c.height)
}

// turn keeps the order of words and tool calls. The files that no call names come before the reply.
func (c *chat) turn(start, end tree.Tree, events []outcome.Event, reply string, replyHeight int) {
	player := c.w.player()
	player.Cell.Start, player.Cell.End = start, end
	changes := player.ChangedFiles()
	events = withoutReply(events, reply)
	if len(events) > 0 && events[0].Kind == outcome.User {
		c.user(events[0].Text, true)
		c.pause(stepHold)
		events = events[1:]
	}
	c.gap()
	before := len(c.rows)
	for _, event := range events {
		changes = c.event(event, changes)
	}
	for _, change := range changes {
		c.file(string(change.Op), change)
	}
	c.say(reply, min(replyHeight, max(c.height-len(c.rows)-1, c.height/3)))
	if len(c.rows) == before {
		c.rows = append(c.rows, row{text: c.Muted.Render("It changed nothing and said nothing.")})
	}
}

// withoutReply drops the closing messages, of which the reply is made.
func withoutReply(events []outcome.Event, reply string) []outcome.Event {
	reply = printable.Squeeze(reply)
	for len(events) > 0 {
		last := events[len(events)-1]
		if last.Kind != outcome.Say || !strings.Contains(reply, printable.Squeeze(last.Text)) {
			break
		}
		events = events[:len(events)-1]
	}
	return events
}

// event adds one event, and returns the changes that are still to be shown.
func (c *chat) event(event outcome.Event, changes []tree.Change) []tree.Change {
	const asideHeight = 4
	tool := cmp.Or(event.Tool, string(event.Action))
	written := slices.IndexFunc(changes, func(change tree.Change) bool { return change.Path == event.Target })
	switch {
	case event.Kind == outcome.User:
		c.user(event.Text, true)
		c.gap()
	case event.Kind == outcome.Say:
		c.say(event.Text, asideHeight)
		c.gap()
	case event.Kind == outcome.Call && event.Action == outcome.Write && written >= 0:
		c.file(tool, changes[written])
		return slices.Delete(changes, written, written+1)
	case event.Kind == outcome.Call && (event.Action == outcome.Read || event.Action == outcome.Write):
		c.action(c.Key, tool, shortPath(printable.Line(event.Target), c.roomAfter(tool)))
	case event.Kind == outcome.Call:
		c.action(c.Key, tool, printable.Line(printable.Clip(event.Target+" "+event.Text, 400)))
	case event.Kind == outcome.Result && event.Failed:
		c.action(c.Bad, "failed", printable.Line(printable.Clip(event.Text, 400)))
	}
	return changes
}

const verbWidth = len("modified")

func (c *chat) roomAfter(verb string) int {
	return c.width - max(ansi.StringWidth(verb), verbWidth) - 3
}

func (c *chat) action(mark lipgloss.Style, verb, target string) {
	verb = c.Strong.Render(fmt.Sprintf("%-*s", verbWidth, printable.Line(verb)))
	c.rows = append(c.rows, row{text: mark.Render("●") + " " + verb + " " + target, pause: actionHold})
}

func (c *chat) file(verb string, change tree.Change) {
	lines, added, removed := replay.EditedLines(change)
	counts := c.Good.Render(fmt.Sprintf(" +%d", added))
	if removed > 0 {
		counts += c.Bad.Render(fmt.Sprintf(" -%d", removed))
	}
	c.action(c.Good, verb, shortPath(printable.Line(change.Path), c.roomAfter(verb)-ansi.StringWidth(counts))+counts)
	c.rows[len(c.rows)-1].wrote = change.Path
	c.pause(0)
	for _, line := range lines[:min(len(lines), c.preview)] {
		c.rows = append(c.rows, row{text: c.Faint.Render("  │ ") + line})
	}
	c.pause(actionHold)
}

func (c *chat) say(message string, height int) {
	const linesAtOnce = 3
	if strings.TrimSpace(message) == "" {
		return
	}
	var lines []string
	mark, modes := c.Accent.Render("● "), c.w.player().ModeNames()
	for _, laid := range typeset.Markdown(c.ctx, c.Styles, textfile.Decode(message), c.width-2) {
		lines = append(lines, mark+typeset.Mark(laid.Text, modes, c.Warn.Bold(true)))
		mark = "  "
	}
	c.gap()
	lines = c.cut(lines, height)
	for i, line := range lines {
		c.rows = append(c.rows, row{text: line})
		if (i+1)%linesAtOnce == 0 || i == len(lines)-1 {
			c.pause(sayHold)
		}
	}
}
