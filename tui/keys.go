package tui

import (
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
)

// keys returns the key bindings that apply now.
func (m *root) keys() []keys.Group {
	if top := m.topDialog(); top != nil {
		return top.Keys()
	}
	return m.screenKeys()
}

func (m *root) screenKeys() []keys.Group { return append(m.screen().Keys(), m.globalKeys()) }

func (m *root) globalKeys() keys.Group {
	var tabs []keys.Binding
	for i, tab := range m.tabs {
		tabs = append(tabs, keys.Binding{Keys: strconv.Itoa(i + 1), Help: "The " + tab.name + " tab", Do: func() { m.showTab(i) }})
	}
	atHome := keys.Unless(m.current > 0 || len(m.tabs[0].screens) > 1, "this is the first screen; q quits")
	redraw := func() {
		m.refresh()
		m.session.Watch()
		m.Do(tea.Batch(tea.ClearScreen, tea.RequestBackgroundColor))
	}
	return keys.Group{Title: "Everywhere", Bindings: append(tabs, []keys.Binding{
		{Keys: "ctrl+l", Help: "Read the runs, the skill and the configuration again, and redraw", Do: redraw},
		{Keys: "ctrl+z", Help: "Suspend; fg brings it back", Do: func() { m.Do(tea.Suspend) }},
		{Keys: "esc", Help: "Back", Footer: "back", Why: atHome, Do: m.back},
		{Keys: "?", Help: "The keys of this screen", Footer: "help", Do: func() { m.Ask(dialog.Help(m.screenKeys)) }},
		{Keys: "q ctrl+c", Help: "Quit; asks while work runs", Footer: "quit", Do: m.askToQuit},
	}...)}
}

// showTab goes to a tab, or to the first screen of the one that is in view.
func (m *root) showTab(i int) {
	if i == m.current {
		m.tabs[i].screens = m.tabs[i].screens[:1]
	}
	m.current = i
	m.refresh()
}

func (m *root) refresh() {
	m.Reload()
	m.session.FindRuntimes()
}

func (m *root) back() {
	if t := &m.tabs[m.current]; len(t.screens) > 1 {
		t.screens = t.screens[:len(t.screens)-1]
	} else {
		m.showTab(0)
	}
}

func (m *root) askToQuit() {
	if len(m.tasks.Jobs()) == 0 {
		m.quit()
		return
	}
	m.quitDialog = &dialog.Confirm{
		Title: "Quit while work is running?", Verb: "stop it and quit", Yes: m.quit,
		Text: "What is running will be stopped. What has finished is kept, and a run can be resumed later.",
	}
	m.Ask(m.quitDialog)
}

// quit stops all work. The program ends when the last job has.
func (m *root) quit() {
	m.quitting = true
	m.dialogs = nil
	m.tasks.Stop()
}

func (m *root) drawFooter(area pane.Rect) {
	c := m.canvas
	switch {
	case m.quitting:
		c.Put(area, c.Warn.Render("Stopping. The workbench ends when the runtime's processes are gone."))
	case m.message != "":
		c.Put(area, c.Warn.Render(pane.Safe(m.message)))
	default:
		for i, binding := range hints(m.keys(), area.W) {
			if i > 0 {
				area = c.Label(area, c.Faint.Render(" · "), nil)
			}
			area = c.Label(area, c.Key.Render(binding.Names()[0])+" "+c.Muted.Render(binding.Footer), binding.Do)
		}
	}
}

// hints returns the available actions that fit in the footer. It always keeps the last group, which has back and help.
func hints(groups []keys.Group, width int) []keys.Binding {
	const gap = 3
	size := func(b keys.Binding) int { return pane.Width(b.Names()[0]+" "+b.Footer) + gap }
	var optional, kept []keys.Binding
	for _, group := range groups {
		optional = append(optional, kept...)
		kept = slices.DeleteFunc(slices.Clone(group.Bindings), func(b keys.Binding) bool { return b.Footer == "" || b.Why != "" })
	}
	for _, b := range kept {
		width -= size(b)
	}
	for i, b := range optional {
		width -= size(b)
		if width+gap < 0 {
			return append(optional[:i], kept...)
		}
	}
	return append(optional, kept...)
}
