// Package theme names the workbench's styles by role. Panes never name a colour.
package theme

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/bubbles/v2/textinput"
	"charm.land/glamour/v2/ansi"
	"charm.land/huh/v2"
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

// New derives every style from one palette.
func New(dark, plain bool) *Theme {
	p := palette{
		accent: "#6639BA", second: "#0B62B8", good: "#18762F", bad: "#C4202E", warn: "#8A5C00",
		muted: "#5F6470", faint: "#A9ADB8", selected: "#E6DFFA", marked: "#FCEFB4", code: "#A8306F", ground: "#FFFFFF",
	}
	if dark {
		p = palette{
			accent: "#B69CFF", second: "#6CC7F6", good: "#5FD38D", bad: "#FF7A85", warn: "#F2C261",
			muted: "#9A9AAB", faint: "#5A5A6B", selected: "#33304A", marked: "#4A3F1E", code: "#F0A6CA", ground: "#17171F",
		}
	}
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
func (t *Theme) Mutedf(format string, a ...any) string {
	return t.Muted.Render(fmt.Sprintf(format, a...))
}

// Markdown is the theme for Glamour. It styles headings and inline text; package render lays out the other blocks.
func (t *Theme) Markdown() ansi.StyleConfig {
	type text = ansi.StylePrimitive
	p, yes := t.colours, new(true)
	block := func(style text) ansi.StyleBlock { return ansi.StyleBlock{StylePrimitive: style} }
	style := ansi.StyleConfig{
		Heading:       block(text{Color: &p.accent, Bold: yes}),
		H1:            block(text{Prefix: " ", Suffix: "\u00a0", Color: &p.ground, BackgroundColor: &p.accent}),
		H2:            block(text{Prefix: "▍"}),
		H3:            block(text{Color: &p.second}),
		H4:            block(text{Color: &p.second, Italic: yes}),
		Strikethrough: text{CrossedOut: yes, BlockPrefix: "~", BlockSuffix: "~"},
		Emph:          text{Italic: yes},
		Strong:        text{Bold: yes},
		Link:          text{Color: &p.muted},
		LinkText:      text{Color: &p.second, Underline: yes},
		Image:         text{Color: &p.muted},
		ImageText:     text{Color: &p.second, Format: "Image: {{.text}}"},
		Code:          block(text{Color: &p.code}),
	}
	if t.Plain {
		style.H1 = block(text{Prefix: "█ "})
		style.Code = block(text{Prefix: "`", Suffix: "`"})
	}
	return style
}

// Input is the theme for a line of typed text.
func (t *Theme) Input() textinput.Styles {
	state := textinput.StyleState{Prompt: t.Title, Placeholder: t.Faint}
	return textinput.Styles{Focused: state, Blurred: state, Cursor: textinput.CursorStyle{Color: t.Accent.GetForeground()}}
}

// Form is the theme for Huh.
func (t *Theme) Form() *huh.Styles {
	s := huh.ThemeBase(t.Dark)
	s.FieldSeparator = lipgloss.NewStyle().SetString("\n")
	s.Group.Title, s.Group.Description = t.Strong, t.Muted
	for _, field := range []*huh.FieldStyles{&s.Focused, &s.Blurred} {
		field.Base = field.Base.BorderForeground(t.Accent.GetForeground())
		field.Title, field.Description = t.Strong, t.Muted
		field.ErrorIndicator, field.ErrorMessage = t.Bad.SetString(" !"), t.Bad.SetString("!")
		field.SelectedPrefix, field.UnselectedPrefix = t.Good.SetString("[x] "), t.Muted.SetString("[ ] ")
		field.TextInput = huh.TextInputStyles{Cursor: t.Accent, Placeholder: t.Faint, Prompt: t.Accent}
	}
	s.Focused.Title = t.Title
	s.Focused.SelectSelector, s.Focused.MultiSelectSelector = t.Accent.SetString("▸ "), t.Accent.SetString("▸ ")
	return s
}
