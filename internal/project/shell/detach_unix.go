//go:build unix

package shell

import (
	"os/exec"
	"syscall"
)

// detach keeps our terminal's Ctrl-C from what the command leaves running.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
