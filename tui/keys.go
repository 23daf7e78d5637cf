package tui

import (
	"strconv"

	tea "charm.land/bubbletea/v2"

	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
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
	return keys.Group{Title: "Everywhere", Bindings: append(tabs, []keys.Binding{
		{Keys: "ctrl+l", Help: "Read the runs again, and redraw", Do: m.redraw},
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

func (m *root) redraw() {
	m.refresh()
	m.Do(tea.Batch(tea.ClearScreen, tea.RequestBackgroundColor))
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

// interrupt asks as q does, and takes a second Ctrl-C for a yes.
func (m *root) interrupt() {
	if m.quitDialog == nil || m.quitDialog.Closed() {
		m.askToQuit()
		return
	}
	m.quit()
}

// quit stops all work. The program ends when the last job has.
func (m *root) quit() {
	m.quitting = true
	m.dialogs = nil
	m.tasks.Stop()
}
