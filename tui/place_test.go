package tui

import (
	"context"
	"fmt"
	"image/color"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// programVariable hands the built program from buildAndRun to Command.
const programVariable = "HELIX_BENCH_TEST_PROGRAM"

// buildAndRun builds helix-bench once, and runs the tests.
func buildAndRun(m *testing.M) int {
	dir, err := os.MkdirTemp("", "helix-bench-tui-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(dir)
	program := filepath.Join(dir, "helix-bench")
	build := exec.Command("go", "build", "-buildvcs=false", "-o", program, "github.com/helix-bench/helix-bench/cmd/helix-bench")
	build.Env = append(os.Environ(), "CGO_ENABLED=0") // as it is released
	out, err := build.CombinedOutput()
	if err == nil {
		err = os.Setenv(programVariable, program)
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "cannot build helix-bench: %v\n%s", err, out)
		return 1
	}
	return m.Run()
}

// Place is a user's folder, with an empty home and no agent on the PATH.
type Place struct {
	Dir string
	// Env is the whole environment; a later entry wins.
	Env []string
	// Width and Height are the terminal's size at the start.
	Width, Height int
	Light         bool

	t testing.TB
}

// NewPlace makes a folder that holds the given files. One that begins with #! is executable.
func NewPlace(tb testing.TB, files map[string]string) *Place {
	tb.Helper()
	p := &Place{Dir: tb.TempDir(), Width: 160, Height: 45, t: tb}
	tools := tb.TempDir()
	for _, name := range []string{"git", "sh", "cat", "cp", "mkdir", "sleep", "seq", "sed", "rm"} {
		path, err := exec.LookPath(name)
		if err == nil {
			err = os.Symlink(path, filepath.Join(tools, name))
		}
		if err != nil {
			tb.Skipf("the workbench's tests need %s: %v", name, err)
		}
	}
	p.Env = []string{
		"PATH=" + tools, "HOME=" + tb.TempDir(), "TMPDIR=" + tb.TempDir(),
		"TERM=xterm-256color", "COLORTERM=truecolor", "LANG=C.UTF-8",
	}
	for name, content := range files {
		p.Write(name, content)
	}
	return p
}

// Write makes a file in the folder.
func (p *Place) Write(name, content string) {
	p.t.Helper()
	path := filepath.Join(p.Dir, name)
	mode := os.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
	}
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		err = os.WriteFile(path, []byte(content), mode)
	}
	if err != nil {
		p.t.Fatal(err)
	}
}

// Command prepares helix-bench to run in the folder. It is killed when the test ends.
func (p *Place) Command(args ...string) *exec.Cmd {
	// Not the test's own context, which ends before the program is asked to quit.
	ctx, cancel := context.WithCancel(context.Background())
	p.t.Cleanup(cancel)
	command := exec.CommandContext(ctx, os.Getenv(programVariable), args...)
	command.Dir, command.Env = p.Dir, p.Env
	return command
}

// Run runs a command of helix-bench to its end, and returns its output. An exit code of 2 fails the test.
func (p *Place) Run(args ...string) string {
	p.t.Helper()
	command := p.Command(args...)
	out, err := command.CombinedOutput()
	if command.ProcessState == nil || command.ProcessState.ExitCode() == 2 {
		p.t.Fatalf("helix-bench %v: %v\n%s", args, err, out)
	}
	return string(out)
}

// Open starts the workbench, and waits for its first frame.
func (p *Place) Open(args ...string) *User {
	p.t.Helper()
	return p.Start(p.Command(args...)).See("1 Graph").Settle()
}

// Start puts any program on a terminal.
func (p *Place) Start(command *exec.Cmd) *User {
	p.t.Helper()
	terminal, err := pty.StartWithSize(command, &pty.Winsize{Cols: uint16(p.Width), Rows: uint16(p.Height)})
	if err != nil {
		p.t.Skipf("no pseudo-terminal here: %v", err)
	}
	u := &User{t: p.t, command: command, terminal: terminal, screen: vt.NewEmulator(p.Width, p.Height), ended: make(chan struct{})}
	if p.Light {
		u.screen.SetBackgroundColor(color.White)
	}
	// The program waits for the terminal's answers to its questions.
	var answering sync.WaitGroup
	answering.Go(func() { _, _ = io.Copy(lossy{terminal}, u.screen) })
	go func() {
		_, _ = io.Copy(u, terminal)
		_ = command.Wait()
		close(u.ended)
	}()
	p.t.Cleanup(func() {
		u.stop()
		if pipe, ok := u.screen.InputPipe().(io.Closer); ok {
			_ = pipe.Close()
			answering.Wait()
		}
		_ = terminal.Close()
	})
	return u
}

// lossy drops what cannot be written, since the emulator blocks until its answers are read.
type lossy struct{ io.Writer }

func (l lossy) Write(data []byte) (int, error) {
	_, _ = l.Writer.Write(data)
	return len(data), nil
}
