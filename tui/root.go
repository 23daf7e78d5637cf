package tui

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/bench"
	"github.com/helix-bench/helix-bench/tui/internal/board"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/graph"
	"github.com/helix-bench/helix-bench/tui/internal/keys"
	"github.com/helix-bench/helix-bench/tui/internal/matrix"
	"github.com/helix-bench/helix-bench/tui/internal/pane"
	"github.com/helix-bench/helix-bench/tui/internal/readiness"
	"github.com/helix-bench/helix-bench/tui/internal/reels"
	"github.com/helix-bench/helix-bench/tui/internal/runs"
	"github.com/helix-bench/helix-bench/tui/internal/screen"
	"github.com/helix-bench/helix-bench/tui/internal/session"
	"github.com/helix-bench/helix-bench/tui/internal/stories"
	"github.com/helix-bench/helix-bench/tui/internal/task"
	"github.com/helix-bench/helix-bench/tui/internal/theme"
)

// tickInterval is how often spinners and clocks move while a job runs.
const tickInterval = 100 * time.Millisecond

// root is the only Bubble Tea model. It routes: a key goes to the top dialog,
// or else to the screen in view and then to the global keys.
type root struct {
	session    *session.Session
	setup      *screen.Setup
	board      *board.Lanes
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

// tab is a name in the header, with the screens that are open under it.
type tab struct {
	name    string
	screens []screen.Screen
}

// watcher is a tab's first screen that may need the user while another tab is in view.
type watcher interface {
	// Watch is called once, when the workbench starts.
	Watch()
	// NeedsUser puts a badge on the tab.
	NeedsUser() bool
}

// call is a message that the loop runs.
type call func()

// newRoot lists the tabs in order. No constructor may do I/O.
func newRoot(bench *bench.Bench, tasks *task.Runner) *root {
	m := &root{tasks: tasks, theme: theme.New(true, false)}
	m.session = session.New(m, bench)
	m.setup = new(setupOf(bench))
	project := screen.Project{Host: m, Setup: m.setup}
	m.board = board.New(project)
	m.tabs = []tab{
		{"Graph", []screen.Screen{graph.New(m.session)}},
		{"Matrix", []screen.Screen{matrix.New(m.session, "")}},
		{"Runs", []screen.Screen{runs.New(m.session)}},
		{"Release", []screen.Screen{readiness.Tab(m.session)}},
		{"Reels", []screen.Screen{reels.New(m.session)}},
		{"QA", []screen.Screen{stories.New(project)}},
		{"Board", []screen.Screen{m.board}},
	}
	m.canvas = pane.NewCanvas(m.theme, 0, 0, time.Now())
	return m
}

func setupOf(bench *bench.Bench) screen.Setup {
	return screen.Setup{Config: bench.Config, DataDir: bench.Store.Dir(), Runtimes: bench.Runtimes}
}

func (m *root) Init() tea.Cmd {
	m.refresh()
	m.session.Watch()
	for _, tab := range m.tabs {
		if watcher, ok := tab.screens[0].(watcher); ok {
			watcher.Watch()
		}
	}
	return tea.RequestBackgroundColor
}

func (m *root) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.route(msg)
	if m.session.ApplyConfig() {
		*m.setup = setupOf(m.session.Bench)
		m.board.Configure(*m.setup)
	}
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
	case msg.String() == "ctrl+c" && m.quitDialog != nil && !m.quitDialog.Closed():
		m.quit() // a second Ctrl-C is a yes
	case msg.String() == "ctrl+c":
		m.askToQuit()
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
		m.canvas.Mouse(at.X, at.Y, -1)
	case at.Button == tea.MouseWheelDown:
		m.canvas.Mouse(at.X, at.Y, 1)
	case pressed && at.Button == tea.MouseLeft:
		m.message = ""
		m.canvas.Mouse(at.X, at.Y, 0)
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
	m.canvas.Hints = m.session.Hints()
	header, rest := m.canvas.Area.Top(m.headerHeight())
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
	view.WindowTitle = m.session.Run.Title()
	return view
}

// The root is the screen.Host of every screen.

func (m *root) Push(s screen.Screen) {
	m.tabs[m.current].screens = append(m.tabs[m.current].screens, s)
}

func (m *root) Ask(d dialog.Dialog) {
	m.dialogs = append(m.dialogs, d)
	m.Do(d.Update(dialog.Opened{}))
}

func (m *root) Say(message string) { m.message = message }

func (m *root) Do(command tea.Cmd) { m.commands = append(m.commands, command) }

func (m *root) Tasks() *task.Runner { return m.tasks }

func (m *root) Generation() int { return m.generation }

func (m *root) Reload() { m.generation++ }

func (m *root) Exec(dir string, args []string, then func(error)) {
	m.inExec.Store(true)
	m.Do(func() tea.Msg {
		command := exec.CommandContext(m.tasks.Context(), args[0], args[1:]...)
		command.Dir = dir
		// SIGHUP lets an editor save its buffer, and ends a shell that ignores SIGTERM.
		command.Cancel = func() error { return command.Process.Signal(syscall.SIGHUP) }
		command.WaitDelay = 2 * time.Second
		// Everything but the reviewer's key: the user may start an agent, or an agent's code, from there.
		command.Env = child.Variables("*")
		return tea.ExecProcess(command, func(err error) tea.Msg {
			return call(func() {
				m.inExec.Store(false)
				then(err)
			})
		})()
	})
}

func (m *root) Edit(dir, path string, then func()) {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")
	// The variable may hold arguments, so a shell reads it, as in git.
	m.Exec(dir, []string{"sh", "-c", "exec " + editor + ` "$1"`, "sh", path}, func(err error) {
		then()
		if err != nil {
			text := fmt.Sprintf("%s: %v\n\nSet EDITOR to your editor, and start the workbench again.", editor, err)
			m.Ask(&dialog.Notice{Title: "The editor failed", Text: text})
		}
	})
}
