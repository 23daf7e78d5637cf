package tui

import (
	"cmp"
	"fmt"
	"os"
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
