package tui

import (
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/screen"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/task"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

const tickEvery = 100 * time.Millisecond

// root is the only Bubble Tea model. It routes: a key goes to the top dialog,
// or else to the screen in view and then to the keys that work everywhere.
type root struct {
	desk    *session.Desk
	tasks   *task.Runner
	tabs    []tab
	current int
	dialogs dialog.Stack

	theme         *theme.Theme
	width, height int
	canvas        *pane.Canvas
	remark        string
	commands      []tea.Cmd

	ticking, quitting bool
	leaving           *dialog.Confirm
	lent, interrupted atomic.Bool
}

// tick moves spinners and clocks while a job runs.
type tick struct{}

// call is a message that the loop carries out.
type call func()

func newRoot(bench *bench.Bench, tasks *task.Runner) *root {
	m := &root{tasks: tasks, theme: theme.New(true, false)}
	m.desk = session.New(m, bench)
	m.tabs = newTabs(m.desk)
	m.canvas = pane.NewCanvas(m.theme, 0, 0, time.Now())
	return m
}

func (m *root) Init() tea.Cmd {
	m.desk.Refresh()
	return tea.RequestBackgroundColor
}

func (m *root) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.route(msg)
	switch working := len(m.tasks.Jobs()) > 0; {
	case m.quitting && !working:
		return m, tea.Quit
	case working && !m.ticking:
		m.ticking = true
		m.Do(tea.Tick(tickEvery, func(time.Time) tea.Msg { return tick{} }))
	}
	m.draw()
	commands := m.commands
	m.commands = nil
	return m, tea.Batch(commands...)
}

func (m *root) route(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		m.theme = theme.New(msg.IsDark(), m.theme.Plain)
	case tea.ColorProfileMsg:
		m.theme = theme.New(m.theme.Dark, msg.Profile <= colorprofile.ASCII)
	case posted:
		m.tasks.Drain()
	case tick:
		m.ticking = false
	case call:
		msg()
	case tea.KeyPressMsg:
		m.press(msg)
	case tea.MouseMsg:
		m.point(msg)
	default:
		if top := m.dialogs.Top(); top != nil {
			m.Do(top.Update(msg))
		}
	}
}

func (m *root) press(msg tea.KeyPressMsg) {
	m.remark = ""
	binding, bound := keys.Find(m.keys(), msg.String())
	switch top := m.dialogs.Top(); {
	case m.quitting:
	case msg.String() == "ctrl+c":
		m.interrupt()
	case binding.Why != "":
		m.Say("Not now: " + binding.Why)
	case bound && binding.Do != nil:
		binding.Do()
	case top != nil:
		m.Do(top.Update(msg))
	}
}

func (m *root) point(msg tea.MouseMsg) {
	at := msg.Mouse()
	_, pressed := msg.(tea.MouseClickMsg)
	switch {
	case m.quitting:
	case at.Button == tea.MouseWheelUp:
		m.canvas.Wheel(at.X, at.Y, -1)
	case at.Button == tea.MouseWheelDown:
		m.canvas.Wheel(at.X, at.Y, 1)
	case pressed && at.Button == tea.MouseLeft:
		m.remark = ""
		m.canvas.Click(at.X, at.Y)
	}
}

func (m *root) screen() screen.Screen {
	screens := m.tabs[m.current].screens
	return screens[len(screens)-1]
}

func (m *root) draw() {
	m.canvas = pane.NewCanvas(m.theme, m.width, m.height, time.Now())
	header, rest := m.canvas.Area.Top(1)
	footer, body := rest.Bottom(1)
	m.screen().Draw(m.canvas, body)
	m.drawHeader(header)
	top := m.dialogs.Top()
	if top != nil {
		m.canvas.Shield()
	}
	if m.drawFooter(footer); top != nil {
		top.Draw(m.canvas)
	}
}

func (m *root) View() tea.View {
	view := tea.NewView(m.canvas.String())
	view.AltScreen, view.MouseMode = true, tea.MouseModeCellMotion
	return view
}
