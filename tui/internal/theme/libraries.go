package theme

import (
	"charm.land/bubbles/v2/textinput"
	"charm.land/glamour/v2/ansi"
	"charm.land/huh/v2"
	"charm.land/lipgloss/v2"
)

// Markdown is the theme for Glamour. It styles headings and inline text; package render lays out the other blocks.
func (t *Theme) Markdown() ansi.StyleConfig {
	p := t.colours
	yes := new(true)
	block := func(style ansi.StylePrimitive) ansi.StyleBlock { return ansi.StyleBlock{StylePrimitive: style} }
	style := ansi.StyleConfig{
		Heading:       block(ansi.StylePrimitive{Color: &p.accent, Bold: yes}),
		H1:            block(ansi.StylePrimitive{Prefix: " ", Suffix: "\u00a0", Color: &p.ground, BackgroundColor: &p.accent}),
		H2:            block(ansi.StylePrimitive{Prefix: "▍"}),
		H3:            block(ansi.StylePrimitive{Color: &p.second}),
		H4:            block(ansi.StylePrimitive{Color: &p.second, Italic: yes}),
		Strikethrough: ansi.StylePrimitive{CrossedOut: yes, BlockPrefix: "~", BlockSuffix: "~"},
		Emph:          ansi.StylePrimitive{Italic: yes},
		Strong:        ansi.StylePrimitive{Bold: yes},
		Link:          ansi.StylePrimitive{Color: &p.muted},
		LinkText:      ansi.StylePrimitive{Color: &p.second, Underline: yes},
		Image:         ansi.StylePrimitive{Color: &p.muted},
		ImageText:     ansi.StylePrimitive{Color: &p.second, Format: "Image: {{.text}}"},
		Code:          block(ansi.StylePrimitive{Color: &p.code}),
	}
	if t.Plain {
		style.H1 = block(ansi.StylePrimitive{Prefix: "█ "})
		style.Code = block(ansi.StylePrimitive{Prefix: "`", Suffix: "`"})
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
