package present

import (
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/artifact/typeset"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/printable"
)

// command is a step that was run, with what it printed.
type command struct {
	step
	output string
}

// terminal shows commands being typed. Their outputs share the height.
func (p *painter) terminal(commands []command) panel {
	const beforeOutput = 250 * time.Millisecond
	lay := func(width, height int) (rows []row) {
		for i, c := range commands {
			if i > 0 {
				rows[len(rows)-1].pause = stepHold
				rows = append(rows, row{})
			}
			for _, text := range typeset.Hang(p.Title.Render("$ "), p.Strong.Render(printable.Text(c.subject)), width) {
				rows = append(rows, row{text: text, typed: true})
			}
			rows[len(rows)-1].pause = beforeOutput
			const leastForALaterCommand = 5
			room := height - len(rows) - leastForALaterCommand*(len(commands)-1-i)
			rows = append(rows, atOnce(p.cut(p.output(c, width), max(room, 2)))...)
		}
		return rows
	}
	return panel{title: "Terminal", lay: lay, commands: commands}
}

var diffHeader = lazy.MustCompile(`^(diff --git|index |--- |\+\+\+ |@@ )`)

func (p *painter) output(c command, width int) (rows []string) {
	switch {
	case c.verb == remoteVerb:
		return []string{p.Muted.Render("  (not run in this reel)")}
	case strings.TrimSpace(c.output) == "":
		return []string{p.Muted.Render("  (no output)")}
	}
	isDiff := strings.HasPrefix(c.output, "diff --git ")
	for line := range strings.SplitSeq(strings.Trim(c.output, "\n"), "\n") {
		line = printable.Untabbed(line)
		switch {
		case !isDiff:
		case diffHeader.MatchString(line):
			line = p.Muted.Render(line)
		case strings.HasPrefix(line, "+"):
			line = p.Good.Render(line)
		case strings.HasPrefix(line, "-"):
			line = p.Bad.Render(line)
		}
		wrapped := []string{typeset.Mark(line, c.mark, p.Warn.Bold(true))}
		if ansi.StringWidth(line) > width {
			wrapped = typeset.Wrap(wrapped[0], width-2)
		}
		for i, text := range wrapped {
			rows = append(rows, strings.Repeat("  ", min(i, 1))+text)
		}
	}
	return rows
}

// edits shows each changed file with the first of its changed lines.
func (p *painter) edits(w *workspace) panel {
	return panel{title: "Edits", lay: func(width, height int) []row {
		changes := w.player().ChangedFiles()
		if len(changes) == 0 {
			return atOnce([]string{p.Muted.Render("No file changed.")})
		}
		c := chat{painter: p, w: w, width: width, height: height}
		for i, change := range changes {
			c.preview = max(0, (height-len(c.rows))/(len(changes)-i)-1)
			c.file(string(change.Op), change)
		}
		return c.rows
	}}
}

// card shows a step's instructions below its number, in the middle of the room that it gets.
func (p *painter) card(s step, number int) panel {
	return panel{title: s.subject, centred: true, lay: func(width, height int) []row {
		var lines []string
		for _, laid := range typeset.Markdown(p.ctx, p.Styles, s.text, width-2) {
			lines = append(lines, " "+laid.Text)
		}
		if heading := typeset.Paint(p.Accent, largeNumber(number)); len(heading)+len(lines) <= height {
			lines = append(heading, lines...)
		}
		return atOnce(p.cut(lines, height))
	}}
}

// largeNumber is three rows high, and has a blank row below it.
func largeNumber(number int) []string {
	digits := [][]string{
		{"█▀█", "▀█ ", "▀▀█", "▀▀█", "█ █", "█▀▀", "█▀▀", "▀▀█", "█▀█", "█▀█"},
		{"█ █", " █ ", "█▀▀", " ▀█", "▀▀█", "▀▀█", "█▀█", "  █", "█▀█", "▀▀█"},
		{"▀▀▀", "▀▀▀", "▀▀▀", "▀▀▀", "  ▀", "▀▀▀", "▀▀▀", "  ▀", "▀▀▀", "▀▀▀"},
	}
	lines := make([]string, len(digits)+1)
	for i := range digits {
		for _, digit := range strconv.Itoa(number) {
			lines[i] += " " + digits[i][digit-'0']
		}
	}
	return lines
}
