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

// Find returns the first action that a key stands for.
func Find(groups []Group, key string) (Binding, bool) {
	for _, group := range groups {
		for _, binding := range group.Bindings {
			if slices.Contains(strings.Fields(binding.Keys), key) {
				return binding, true
			}
		}
	}
	return Binding{}, false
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

// Unless is a Why: nothing while the condition holds, and otherwise the reason.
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

// Move is the keys that every list and text shares.
func Move(m Mover) Group {
	const far = math.MaxInt32 / 2
	return Group{Title: "Moving", Bindings: []Binding{
		{Keys: "up k", Help: "Up", Do: func() { m.Move(-1) }},
		{Keys: "down j", Help: "Down", Do: func() { m.Move(1) }},
		{Keys: "pgup ctrl+u", Help: "A page up", Do: func() { m.Move(-m.Page()) }},
		{Keys: "pgdown ctrl+d", Help: "A page down", Do: func() { m.Move(m.Page()) }},
		{Keys: "g home", Help: "To the top", Do: func() { m.Move(-far) }},
		{Keys: "G end", Help: "To the bottom", Do: func() { m.Move(far) }},
	}}
}

// Label is all of the action's keys on one line.
func (b Binding) Label() string { return strings.Join(b.Names(), " ") }

// Details is the keys for a pane of details, which never has the focus.
func Details(m Mover) []Binding {
	return []Binding{
		{Keys: "J", Help: "Scroll the details down", Do: func() { m.Move(3) }},
		{Keys: "K", Help: "Scroll the details up", Do: func() { m.Move(-3) }},
	}
}
