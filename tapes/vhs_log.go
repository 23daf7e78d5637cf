package tapes

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/format/printable"
)

// vhsLog follows VHS, which prints each line of a tape as it comes to it.
type vhsLog struct {
	observe func(filmed int)
	errors  strings.Builder

	partial string
	filmed  int
	// command is the last one that was typed, and typing is true until it is entered.
	command string
	typing  bool
}

func (l *vhsLog) Write(data []byte) (int, error) {
	lines := strings.Split(l.partial+string(data), "\n")
	l.partial = lines[len(lines)-1]
	for _, line := range lines[:len(lines)-1] {
		l.read(ansi.Strip(line))
	}
	return len(data), nil
}

func (l *vhsLog) read(line string) {
	if hidden := hiddenLine.FindStringSubmatch(line); hidden != nil {
		l.command = hidden[2]
	}
	typed := typedLine.FindStringSubmatch(line)
	if typed != nil && !strings.HasPrefix(typed[1], `eval "$U`) {
		if !l.typing {
			l.command = ""
		}
		l.command += typed[1]
	}
	l.typing = typed != nil
	if strings.HasPrefix(line, "Screenshot ") && l.observe != nil {
		l.filmed++
		l.observe(l.filmed)
	}
}

// screen is what VHS quotes when a wait runs out.
func (l *vhsLog) screen() string {
	_, screen, _ := strings.Cut(ansi.Strip(l.errors.String()), "last value was: ")
	screen, _, _ = strings.Cut(screen, "recording failed")
	return strings.TrimSpace(padding.ReplaceAllString(screen, ""))
}

func (l *vhsLog) cause(exit error) error {
	screen := l.screen()
	code := failedExit.FindStringSubmatch(screen)
	switch {
	case code != nil:
		return fmt.Errorf("`%s` exited with %s", printable.Clip(l.command, 200), code[1])
	case screen != "":
		return fmt.Errorf("`%s` did not end as the tape expects", printable.Clip(l.command, 200))
	}
	return fmt.Errorf("vhs failed (%w): %s", exit, printable.Clip(ansi.Strip(l.errors.String()), 400))
}
