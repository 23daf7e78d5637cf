package tui

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// timeout is only reached by a test that fails.
const timeout = 30 * time.Second

// busy matches a header that ends in the mark of work under way.
var busy = regexp.MustCompile(`\A.*[∙⠀-⣿] *\n`)

// User is a person at the workbench. Each step returns the user, so that steps read as a sentence.
type User struct {
	t        testing.TB
	command  *exec.Cmd
	terminal *os.File
	ended    chan struct{}
	inputs   int

	mu     sync.Mutex
	screen *vt.Emulator
	output []byte
}

// Write takes the program's output.
func (u *User) Write(data []byte) (int, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.output = append(u.output, data...)
	return u.screen.Write(data)
}

// Screen is the text in view.
func (u *User) Screen() string {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.screen.String()
}

// Output is every byte that the program has sent to the terminal.
func (u *User) Output() string {
	u.mu.Lock()
	defer u.mu.Unlock()
	return string(u.output)
}

// Type sends text as it is.
func (u *User) Type(text string) *User {
	u.t.Helper()
	u.inputs++
	if _, err := u.terminal.WriteString(text); err != nil {
		u.t.Fatalf("cannot type %q: %v\n%s", text, err, u.Screen())
	}
	return u
}

// Inputs counts the keys, pastes and clicks so far.
func (u *User) Inputs() int { return u.inputs }

// Press sends keys by the names that the table of keys uses.
func (u *User) Press(keys ...string) *User {
	u.t.Helper()
	named := map[string]string{
		// A bare escape byte would run together with the next key.
		"enter": "\r", "esc": "\x1b[27u", "tab": "\t", "shift+tab": "\x1b[Z", "space": " ", "backspace": "\x7f",
		"up": "\x1b[A", "down": "\x1b[B", "right": "\x1b[C", "left": "\x1b[D", "pgup": "\x1b[5~", "pgdown": "\x1b[6~",
	}
	for _, key := range keys {
		if letter, ok := strings.CutPrefix(key, "ctrl+"); ok {
			key = string(letter[0] & 0x1f)
		} else if code, ok := named[key]; ok {
			key = code
		}
		u.Type(key)
	}
	return u
}

// Until waits for a condition on the screen, and fails the test with the screen if it never holds.
func (u *User) Until(what string, holds func(screen string) bool) *User {
	u.t.Helper()
	for deadline := time.Now().Add(timeout); !holds(u.Screen()); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			u.t.Fatalf("timed out waiting for %s; the screen shows:\n%s", what, u.Screen())
		}
	}
	return u
}

// See waits until all the texts are on the screen at once.
func (u *User) See(texts ...string) *User {
	u.t.Helper()
	return u.Until(fmt.Sprintf("%q", texts), func(screen string) bool {
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(screen, text) })
	})
}

// SeeMatch waits for a regular expression.
func (u *User) SeeMatch(pattern string) *User {
	u.t.Helper()
	return u.Until(pattern, regexp.MustCompile(pattern).MatchString)
}

// SeeNo waits until a text is not on the screen. To show that it never came, See something later first.
func (u *User) SeeNo(text string) *User {
	u.t.Helper()
	return u.Until(fmt.Sprintf("%q to go", text), func(screen string) bool { return !strings.Contains(screen, text) })
}

// Settle waits until the header shows no work under way. See a key's effect first.
func (u *User) Settle() *User {
	u.t.Helper()
	return u.Until("the work to end", func(screen string) bool { return !busy.MatchString(screen) })
}

// Click waits for a text, and clicks where it first stands.
func (u *User) Click(text string) *User {
	u.t.Helper()
	x, y := u.find(text)
	return u.Type(fmt.Sprintf("\x1b[<0;%d;%dM\x1b[<0;%[1]d;%[2]dm", x, y))
}

// Scroll turns the wheel down over a text.
func (u *User) Scroll(text string, steps int) *User {
	u.t.Helper()
	x, y := u.find(text)
	return u.Type(strings.Repeat(fmt.Sprintf("\x1b[<65;%d;%dM", x, y), steps))
}

func (u *User) find(text string) (x, y int) {
	u.t.Helper()
	u.Until(text, func(screen string) bool {
		before, _, found := strings.Cut(screen, text)
		x = ansi.StringWidth(before[strings.LastIndexByte(before, '\n')+1:]) + 1
		y = strings.Count(before, "\n") + 1
		return found
	})
	return x, y
}

// Resize changes the terminal's size.
func (u *User) Resize(width, height int) *User {
	u.t.Helper()
	u.mu.Lock()
	defer u.mu.Unlock()
	u.screen.Resize(width, height)
	if err := pty.Setsize(u.terminal, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}); err != nil {
		u.t.Fatal(err)
	}
	return u
}

// Signal sends the program a signal.
func (u *User) Signal(signal os.Signal) *User {
	u.t.Helper()
	if err := u.command.Process.Signal(signal); err != nil {
		u.t.Fatal(err)
	}
	return u
}

// Ends waits for the program to end with a code, and checks that it gave the terminal back as it found it.
func (u *User) Ends(code int) *User {
	u.t.Helper()
	select {
	case <-u.ended:
	case <-time.After(timeout):
		u.t.Fatalf("the program did not end; the screen shows:\n%s", u.Screen())
	}
	if got := u.command.ProcessState.ExitCode(); got != code {
		u.t.Errorf("the exit code is %d, want %d; the screen shows:\n%s", got, code, u.Screen())
	}
	output := u.Output()
	for _, mode := range []struct{ name, changed, restored string }{
		{"the alternate screen", ansi.SetModeAltScreenSaveCursor, ansi.ResetModeAltScreenSaveCursor},
		{"the mouse", ansi.SetModeMouseButtonEvent, ansi.ResetModeMouseButtonEvent},
		{"the cursor", ansi.HideCursor, ansi.ShowCursor},
	} {
		if strings.LastIndex(output, mode.changed) > strings.LastIndex(output, mode.restored) {
			u.t.Errorf("%s was not restored", mode.name)
		}
	}
	if isRaw(u.terminal) {
		u.t.Error("the terminal was left raw")
	}
	return u
}

// stop lets the program end what it started, and kills it only after the timeout.
func (u *User) stop() {
	_ = u.command.Process.Signal(syscall.SIGTERM)
	select {
	case <-u.ended:
	case <-time.After(timeout):
		_ = u.command.Process.Kill()
	}
}
