// Package theme names the workbench's styles by role. Panes never name a colour.
package theme

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/helix-bench/helix-bench/recordings"
)

// Theme is never altered: a change of terminal makes a new one, so its
// address can be part of a cache's key.
type Theme struct {
	Dark bool
	// Plain is set for a terminal that shows no colour.
	Plain bool

	Strong, Muted, Faint, Accent, Title, Key lipgloss.Style
	Good, Bad, Warn, Code                    lipgloss.Style
	// Selected and Marked are backgrounds, for pane.Highlight.
	Selected, Marked lipgloss.Style
	Match, Tab       lipgloss.Style

	colours palette
}

type palette struct {
	accent, second, good, bad, warn, muted, faint, selected, marked, code, ground string
}

func paletteFor(dark bool) palette {
	if dark {
		return palette{
			accent: "#B69CFF", second: "#6CC7F6", good: "#5FD38D", bad: "#FF7A85", warn: "#F2C261",
			muted: "#9A9AAB", faint: "#5A5A6B", selected: "#33304A", marked: "#4A3F1E", code: "#F0A6CA", ground: "#17171F",
		}
	}
	return palette{
		accent: "#6639BA", second: "#0B62B8", good: "#18762F", bad: "#C4202E", warn: "#8A5C00",
		muted: "#5F6470", faint: "#A9ADB8", selected: "#E6DFFA", marked: "#FCEFB4", code: "#A8306F", ground: "#FFFFFF",
	}
}

// New derives every style from one palette.
func New(dark, plain bool) *Theme {
	p := paletteFor(dark)
	none := lipgloss.NewStyle()
	fg := func(colour string) lipgloss.Style { return none.Foreground(lipgloss.Color(colour)) }
	t := &Theme{
		Dark: dark, Plain: plain, colours: p,
		Strong: none.Bold(true), Muted: fg(p.muted), Faint: fg(p.faint),
		Accent: fg(p.accent), Title: fg(p.accent).Bold(true), Key: fg(p.second).Bold(true),
		Good: fg(p.good), Bad: fg(p.bad), Warn: fg(p.warn), Code: fg(p.code),
		Selected: none.Background(lipgloss.Color(p.selected)), Marked: none.Background(lipgloss.Color(p.marked)),
		Match: fg(p.ground).Background(lipgloss.Color(p.warn)),
		Tab:   fg(p.ground).Background(lipgloss.Color(p.accent)).Bold(true),
	}
	if plain {
		t.Faint, t.Selected, t.Marked = none.Faint(true), t.Strong, t.Strong
		t.Match, t.Tab = none.Reverse(true), none.Reverse(true)
	}
	return t
}

// Status is the style of text about a result.
func (t *Theme) Status(status recordings.Status) lipgloss.Style {
	switch status {
	case recordings.Pass:
		return t.Good
	case recordings.Fail, recordings.Error:
		return t.Bad
	case recordings.Blocked, recordings.KnownGap, recordings.Awaiting:
		return t.Warn
	}
	return t.Muted
}

// Mark is a status as one coloured character.
func (t *Theme) Mark(status recordings.Status) string { return t.Status(status).Render(status.Mark()) }

// Dots joins the parts that are not empty.
func (t *Theme) Dots(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), t.Faint.Render(" · "))
}

// Mutedf formats muted text.
func (t *Theme) Mutedf(format string, args ...any) string {
	return t.Muted.Render(fmt.Sprintf(format, args...))
}
