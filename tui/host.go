package tui

import (
	"os/exec"
	"syscall"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/tui/internal/dialog"
	"github.com/helix-bench/helix-bench/tui/internal/screen"
	"github.com/helix-bench/helix-bench/tui/internal/task"
)

// The root is the screen.Host of every screen.

func (m *root) Push(s screen.Screen) {
	m.tabs[m.current].screens = append(m.tabs[m.current].screens, s)
}

func (m *root) Ask(d dialog.Dialog) {
	m.dialogs = append(m.dialogs, d)
	m.Do(d.Update(dialog.Opened{}))
}

func (m *root) Say(remark string) { m.remark = remark }

func (m *root) Do(command tea.Cmd) { m.commands = append(m.commands, command) }

func (m *root) Tasks() *task.Runner { return m.tasks }

func (m *root) Lend(dir string, args []string, then func(error)) {
	m.lent.Store(true)
	m.Do(func() tea.Msg {
		command := exec.CommandContext(m.tasks.Context(), args[0], args[1:]...)
		// A hangup lets an editor save what it holds, and ends a shell that ignores SIGTERM.
		command.Cancel = func() error { return command.Process.Signal(syscall.SIGHUP) }
		command.Dir, command.WaitDelay = dir, 2*time.Second
		// All but the reviewer's key: an agent, or code that one wrote, may be started from there.
		command.Env = child.Variables("*")
		return tea.ExecProcess(command, func(err error) tea.Msg {
			return call(func() {
				m.lent.Store(false)
				then(err)
			})
		})()
	})
}
