package tui

import (
	"os"

	"golang.org/x/sys/unix"
)

// isRaw reports whether a terminal would not echo what is typed at a shell.
func isRaw(terminal *os.File) bool {
	settings, err := unix.IoctlGetTermios(int(terminal.Fd()), unix.TCGETS)
	return err != nil || settings.Lflag&(unix.ECHO|unix.ICANON) != unix.ECHO|unix.ICANON
}
