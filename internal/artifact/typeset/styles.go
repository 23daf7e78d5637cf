package typeset

import (
	"charm.land/glamour/v2/ansi"
	"charm.land/lipgloss/v2"
)

// Styles names the styles of text by role.
type Styles struct {
	Dark bool
	// Plain is set for a terminal that shows no colour.
	Plain bool

	Strong, Muted, Faint, Accent, Title, Key lipgloss.Style
	Good, Bad, Warn, Code                    lipgloss.Style
	// Selected and Marked are backgrounds, for Highlight.
	Selected, Marked lipgloss.Style
	Match, Tab       lipgloss.Style

	colours palette
}

type palette struct {
	accent, second, good, bad, warn, muted, faint, selected, marked, code, ground string
}

// NewStyles derives every style from one palette.
func NewStyles(dark, plain bool) *Styles {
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
	t := &Styles{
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

// markdown is the theme for Glamour. It styles headings and inline text; layout sets the other blocks.
func (t *Styles) markdown() ansi.StyleConfig {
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
