// Package theme names the workbench's styles by role. Panes never name a colour.
package theme

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/bubbles/v2/textinput"
	"charm.land/huh/v2"
	"charm.land/lipgloss/v2"

	"github.com/helix-bench/helix-bench/internal/artifact/typeset"
	"github.com/helix-bench/helix-bench/recordings"
)

// Theme is never altered: a change of terminal makes a new one, so its
// address can be part of a cache's key.
type Theme struct{ *typeset.Styles }

// New returns the theme for a dark or a light terminal, which is plain if it shows no colour.
func New(dark, plain bool) *Theme { return &Theme{typeset.NewStyles(dark, plain)} }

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
