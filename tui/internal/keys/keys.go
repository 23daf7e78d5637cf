// Package keys is the one table of keys. It feeds the handling of a key press,
// the footer, the help and the manual.
package keys

import (
	"math"
	"slices"
	"strings"
)

// Binding is one action.
type Binding struct {
	// Keys are Bubble Tea's names, with spaces between them. The first is shown in the footer.
	Keys string
	// Help says what the action does, in the help and the manual.
	Help string
	// Footer is a word or two for the footer; without it the action is only in the help.
	Footer string
	// Why says why the action is unavailable now, and is empty when it is available.
	Why string
	Do  func()
}

// Group is the actions of one screen or pane.
type Group struct {
	Title    string
	Bindings []Binding
}

// Find returns the first action that has a key, or the zero Binding.
func Find(groups []Group, key string) Binding {
	for _, group := range groups {
		for _, binding := range group.Bindings {
			if slices.Contains(strings.Fields(binding.Keys), key) {
				return binding
			}
		}
	}
	return Binding{}
}

// Names are the keys as a person reads them.
func (b Binding) Names() []string {
	arrows := map[string]string{"up": "↑", "down": "↓", "left": "←", "right": "→"}
	names := strings.Fields(b.Keys)
	for i, name := range names {
		if arrow, ok := arrows[name]; ok {
			names[i] = arrow
		}
	}
	return names
}

// Unless returns a Binding's Why: the reason, or "" if the condition is true.
func Unless(condition bool, reason string) string {
	if condition {
		return ""
	}
	return reason
}

// Mover is a list or a text that the common keys move through.
type Mover interface {
	// Move goes down by so many steps, or up for a negative number, and stops at the ends.
	Move(steps int)
	// Page is the number of steps that are in view.
	Page() int
}

// Move returns the keys that every list and text shares, followed by a screen's own keys for moving.
func Move(m Mover, extra ...[]Binding) Group {
	const far = math.MaxInt32 / 2
	return Group{Title: "Moving", Bindings: append([]Binding{
		{Keys: "up k", Help: "Up", Do: func() { m.Move(-1) }},
		{Keys: "down j", Help: "Down", Do: func() { m.Move(1) }},
		{Keys: "pgup ctrl+u", Help: "A page up", Do: func() { m.Move(-m.Page()) }},
		{Keys: "pgdown ctrl+d", Help: "A page down", Do: func() { m.Move(m.Page()) }},
		{Keys: "g home", Help: "To the top", Do: func() { m.Move(-far) }},
		{Keys: "G end", Help: "To the bottom", Do: func() { m.Move(far) }},
	}, slices.Concat(extra...)...)}
}

// Columns returns the keys that move a column to the left or the right.
func Columns(move func(step int)) []Binding {
	return []Binding{
		{Keys: "left h", Help: "The column on the left", Do: func() { move(-1) }},
		{Keys: "right l", Help: "The column on the right", Do: func() { move(1) }},
	}
}

// Details returns the keys that scroll a pane of details, which never has the focus.
func Details(m Mover) []Binding {
	return []Binding{
		{Keys: "J", Help: "Scroll the details down", Do: func() { m.Move(3) }},
		{Keys: "K", Help: "Scroll the details up", Do: func() { m.Move(-3) }},
	}
}
