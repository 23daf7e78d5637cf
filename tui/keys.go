package tui

import (
	"strconv"

	tea "charm.land/bubbletea/v2"

	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
)

// keys is the table that is in force.
func (m *root) keys() []keys.Group {
	if top := m.dialogs.Top(); top != nil {
		return top.Keys()
	}
	return m.screenKeys()
}

func (m *root) screenKeys() []keys.Group { return append(m.screen().Keys(), m.everywhere()) }

func (m *root) everywhere() keys.Group {
	var bindings []keys.Binding
	for i, tab := range m.tabs {
		bindings = append(bindings, keys.Binding{Keys: strconv.Itoa(i + 1), Help: "The " + tab.name + " tab", Do: func() { m.show(i) }})
	}
	return keys.Group{Title: "Everywhere", Bindings: append(bindings,
		keys.Binding{Keys: "ctrl+l", Help: "Read the runs again, and redraw", Do: m.redraw},
		keys.Binding{Keys: "ctrl+z", Help: "Suspend; fg brings it back", Do: func() { m.Do(tea.Suspend) }},
		keys.Binding{Keys: "esc", Help: "Back", Footer: "back", Why: keys.Unless(m.canGoBack(), "this is the first screen; q quits"), Do: m.back},
		keys.Binding{Keys: "?", Help: "The keys of this screen", Footer: "help", Do: func() { m.Ask(dialog.Help(m.screenKeys)) }},
		keys.Binding{Keys: "q ctrl+c", Help: "Quit; asks while work runs", Footer: "quit", Do: m.askToQuit},
	)}
}

// show goes to a tab, or to the first screen of the one that is in view.
func (m *root) show(i int) {
	if i == m.current {
		m.tabs[i].screens = m.tabs[i].screens[:1]
	}
	m.current = i
	m.desk.Refresh()
}

func (m *root) canGoBack() bool { return m.current > 0 || len(m.tabs[0].screens) > 1 }

func (m *root) back() {
	if t := &m.tabs[m.current]; len(t.screens) > 1 {
		t.screens = t.screens[:len(t.screens)-1]
	} else {
		m.show(0)
	}
}

func (m *root) redraw() {
	m.desk.Refresh()
	m.Do(tea.Batch(tea.ClearScreen, tea.RequestBackgroundColor))
}

func (m *root) askToQuit() {
	if len(m.tasks.Jobs()) == 0 {
		m.quit()
		return
	}
	m.leaving = &dialog.Confirm{
		Title: "Quit while work is running?", Verb: "stop it and quit", Yes: m.quit,
		Text: "What is running will be stopped. What has finished is kept, and a run can be resumed later.",
	}
	m.Ask(m.leaving)
}

// interrupt asks as q does, and takes a second Ctrl-C for a yes.
func (m *root) interrupt() {
	if m.leaving == nil || m.leaving.Closed() {
		m.askToQuit()
		return
	}
	m.quit()
}

// quit stops all work. The program ends when the last job has.
func (m *root) quit() {
	m.quitting, m.dialogs = true, nil
	m.tasks.Stop()
}
