package render

import (
	"cmp"
	"fmt"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/recordings"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

// How much of an event is shown. The reply and the raw output are whole elsewhere.
const (
	eventBytes = 16 << 10
	resultRows = 3
	clockWidth = 6
)

// Events shows what a runtime said and did. Each event counts as one source line, from first.
func Events(t *theme.Theme, events []outcome.Event, first, width int) (rows []Row) {
	lastSecond := int64(-1)
	for i, event := range events {
		mark, lines := describe(t, event, width-clockWidth-2)
		clock := pane.Spaces(clockWidth)
		if seconds := event.AtMS / 1000; len(lines) > 0 && seconds != lastSecond {
			clock = t.Faint.Render(fmt.Sprintf("%2d:%02d ", seconds/60, seconds%60))
			lastSecond = seconds
		}
		rows = append(rows, indent(rowsOf(first+i, lines...), clock+mark+" ", pane.Spaces(clockWidth+2))...)
	}
	return rows
}

func describe(t *theme.Theme, event outcome.Event, width int) (mark string, lines []string) {
	short := func(style lipgloss.Style, text string) []string {
		return paint(style, wrap(strings.TrimSpace(pane.Limit(text, eventBytes)), width))
	}
	switch {
	case event.Kind == outcome.Say:
		return t.Accent.Render("│"), short(lipgloss.NewStyle(), event.Text)
	case event.Kind == outcome.Call:
		return t.Key.Render("→"), short(t.Key.UnsetBold(), event.Tool+" "+event.Target+" "+event.Text)
	case event.Kind == outcome.Note:
		return t.Warn.Render("!"), short(t.Warn, event.Text)
	case event.Failed:
		mark, lines = t.Mark(recordings.Fail), short(t.Bad, cmp.Or(event.Text, "failed"))
	case strings.TrimSpace(event.Text) != "":
		mark, lines = t.Muted.Render("←"), short(t.Muted, event.Text)
	}
	if more := len(lines) - resultRows; more > 1 {
		lines = append(lines[:resultRows], t.Mutedf("… %d more lines", more))
	}
	return mark, lines
}
