package tui

import (
	"slices"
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

// tickInterval is how often spinners and clocks move while a job runs.
const tickInterval = 100 * time.Millisecond

// root is the only Bubble Tea model. It routes: a key goes to the top dialog,
// or else to the screen in view and then to the global keys.
type root struct {
	session    *session.Session
	project    screen.Project
	tasks      *task.Runner
	tabs       []tab
	current    int
	dialogs    []dialog.Dialog
	generation int

	theme         *theme.Theme
	width, height int
	canvas        *pane.Canvas
	message       string
	commands      []tea.Cmd

	ticking, quitting   bool
	quitDialog          *dialog.Confirm
	inExec, interrupted atomic.Bool
}

// call is a message that the loop runs.
type call func()

func newRoot(bench *bench.Bench, tasks *task.Runner) *root {
	m := &root{tasks: tasks, theme: theme.New(true, false)}
	m.session = session.New(m, bench)
	m.project = screen.Project{Host: m, Config: bench.Config, DataDir: bench.Store.Dir(), Runtimes: bench.Runtimes}
	m.tabs = newTabs(m.session, m.project)
	m.canvas = pane.NewCanvas(m.theme, 0, 0, time.Now())
	return m
}

func (m *root) Init() tea.Cmd {
	m.refresh()
	return tea.RequestBackgroundColor
}

func (m *root) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.route(msg)
	working := len(m.tasks.Jobs()) > 0
	if m.quitting && !working {
		return m, tea.Quit
	}
	if working && !m.ticking {
		m.ticking = true
		m.Do(tea.Tick(tickInterval, func(time.Time) tea.Msg { return call(func() { m.ticking = false }) }))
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
	case call:
		msg()
	case tea.KeyPressMsg:
		m.press(msg)
	case tea.MouseMsg:
		m.mouse(msg)
	default:
		if top := m.topDialog(); top != nil {
			m.Do(top.Update(msg))
		}
	}
}

func (m *root) press(msg tea.KeyPressMsg) {
	m.message = ""
	binding := keys.Find(m.keys(), msg.String())
	top := m.topDialog()
	switch {
	case m.quitting:
	case msg.String() == "ctrl+c":
		m.interrupt()
	case binding.Why != "":
		m.Say("Not now: " + binding.Why)
	case binding.Do != nil:
		binding.Do()
	case top != nil:
		m.Do(top.Update(msg))
	}
}

func (m *root) mouse(msg tea.MouseMsg) {
	at := msg.Mouse()
	_, pressed := msg.(tea.MouseClickMsg)
	switch {
	case m.quitting:
	case at.Button == tea.MouseWheelUp:
		m.canvas.Wheel(at.X, at.Y, -1)
	case at.Button == tea.MouseWheelDown:
		m.canvas.Wheel(at.X, at.Y, 1)
	case pressed && at.Button == tea.MouseLeft:
		m.message = ""
		m.canvas.Click(at.X, at.Y)
	}
}

func (m *root) screen() screen.Screen {
	screens := m.tabs[m.current].screens
	return screens[len(screens)-1]
}

// topDialog drops the dialogs that have closed, and returns the newest of the others, or nil.
func (m *root) topDialog() dialog.Dialog {
	m.dialogs = slices.DeleteFunc(m.dialogs, dialog.Dialog.Closed)
	return pane.At(m.dialogs, len(m.dialogs)-1)
}

func (m *root) draw() {
	m.canvas = pane.NewCanvas(m.theme, m.width, m.height, time.Now())
	header, rest := m.canvas.Area.Top(1)
	footer, body := rest.Bottom(1)
	m.screen().Draw(m.canvas, body)
	m.drawHeader(header)
	top := m.topDialog()
	if top != nil {
		m.canvas.BlockMouse()
	}
	m.drawFooter(footer.Inset(1, 0))
	if top != nil {
		top.Draw(m.canvas)
	}
}

func (m *root) View() tea.View {
	view := tea.NewView(m.canvas.String())
	view.AltScreen, view.MouseMode = true, tea.MouseModeCellMotion
	return view
}
