//go:build unix

package proc_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/helix-bench/helix-bench/internal/system/proc"
)

func shell(script string) proc.Command { return proc.Command{Args: []string{"sh", "-c", script}} }

// running asks the system, without the means by which a family is followed.
func running(t *testing.T, pid string) bool {
	t.Helper()
	if runtime.GOOS == "linux" {
		stat, err := os.ReadFile("/proc/" + pid + "/stat")
		return err == nil && !bytes.Contains(stat, []byte(") Z "))
	}
	state, _ := exec.Command("ps", "-o", "stat=", "-p", pid).Output()
	return len(bytes.TrimSpace(state)) > 0 && !bytes.Contains(state, []byte("Z"))
}

func firstLine(t *testing.T, from io.Reader) string {
	t.Helper()
	line, err := bufio.NewReader(from).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(line)
}

func connect(ctx context.Context, t *testing.T, script string) *proc.Conn {
	t.Helper()
	conn, err := proc.Connect(ctx, shell(script))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Stop(); _ = conn.Close() })
	return conn
}

func TestRunPassesStreamsAndStatus(t *testing.T) {
	var stdout, stderr bytes.Buffer
	input := strings.Repeat("a line of input\n", 100_000)
	command := shell(`cat; echo "$WORD" >&2; exit 3`)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(input), &stdout, &stderr
	command.Env = []string{"WORD=oops", "PATH=" + os.Getenv("PATH")}
	exit, ok := errors.AsType[*proc.ExitError](proc.Run(t.Context(), command))
	if !ok || exit.Code != 3 || stdout.String() != input || stderr.String() != "oops\n" {
		t.Errorf("exit %v, %d bytes of stdout, stderr %q", exit, stdout.Len(), stderr.String())
	}
}

func TestInputMayGoUnread(t *testing.T) {
	command := shell("true")
	command.Stdin = strings.NewReader(strings.Repeat("x", 4<<20))
	if err := proc.Run(t.Context(), command); err != nil {
		t.Error(err)
	}
}

func TestProgramThatCannotStart(t *testing.T) {
	crlf := filepath.Join(t.TempDir(), "crlf.sh")
	if err := os.WriteFile(crlf, []byte("#!/bin/sh\r\necho\r\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	plain, garbage := filepath.Join(t.TempDir(), "plain"), filepath.Join(t.TempDir(), "garbage")
	if err := errors.Join(os.WriteFile(plain, nil, 0o644), os.WriteFile(garbage, []byte("\x00\x01"), 0o755)); err != nil {
		t.Fatal(err)
	}
	for program, want := range map[string]string{
		plain:                      "permission denied",
		garbage:                    "exec format error",
		"no-such-program-anywhere": "not found",
		"/no/such/program":         "no such file",
		crlf:                       "carriage return",
	} {
		err := proc.Run(t.Context(), proc.Command{Args: []string{program}, Stdout: io.Discard})
		if !proc.IsNotInstalled(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", program, err, want)
		}
	}
}

func TestOtherStartErrorsDoNotMeanNotInstalled(t *testing.T) {
	for name, command := range map[string]proc.Command{
		"missing folder": {Args: []string{"true"}, Dir: filepath.Join(t.TempDir(), "gone")},
		"long arguments": {Args: []string{"true", strings.Repeat("x", 8<<20)}},
	} {
		if err := proc.Run(t.Context(), command); err == nil || proc.IsNotInstalled(err) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestBufferKeepsWholeLines(t *testing.T) {
	for written, want := range map[string]string{"one\ntwo": "one\ntwo", "one\ntwo three": "one\n", "one two three": ""} {
		buffer := proc.Buffer{Limit: 9, Truncate: true}
		if _, err := buffer.Write([]byte(written)); err != nil || buffer.Lines() != want {
			t.Errorf("%q: got %q, %v", written, buffer.Lines(), err)
		}
	}
}

func TestNoDescendantSurvives(t *testing.T) {
	const sleeper = `sh -c 'echo $$; exec sleep 600'`
	escapes := map[string]string{
		"background":      sleeper + " &",
		"double fork":     "(" + sleeper + " &) &",
		"ignores SIGTERM": `sh -c 'trap "" TERM; echo $$; exec sleep 600' &`,
		"stopped":         `sh -c 'echo $$; kill -STOP $$' &`,
	}
	if runtime.GOOS == "linux" {
		escapes["daemon"] = "(setsid env -i /bin/sh -c 'echo $$; exec /bin/sleep 600 <&- >&- 2>&-' &) &"
	}
	for name, escape := range escapes {
		for _, ending := range []string{"exit", "cancel"} {
			t.Run(name+"/"+ending, func(t *testing.T) {
				t.Parallel()
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				conn := connect(ctx, t, escape+" read go")
				pid := firstLine(t, conn)
				if !running(t, pid) {
					t.Fatalf("%s never ran", pid)
				}
				var want error
				if ending == "exit" {
					fmt.Fprintln(conn)
				} else {
					cancel()
					want = context.Canceled
				}
				if err := conn.Wait(); !errors.Is(err, want) || running(t, pid) {
					t.Errorf("Wait gave %v; descendant alive: %v", err, running(t, pid))
				}
			})
		}
	}
}

func TestOtherProcessesAreLeftAlone(t *testing.T) {
	neighbour := connect(t.Context(), t, `(sh -c "echo $$ \$\$; exec sleep 600" &); read go`)
	leader, orphan, _ := strings.Cut(firstLine(t, neighbour), " ")
	for range 20 {
		if err := proc.Run(t.Context(), shell("sleep 600 &")); err != nil {
			t.Fatal(err)
		}
	}
	if !running(t, orphan) || !running(t, leader) {
		t.Error("ending one family ended another")
	}
}

func TestChildMayCleanUpButNotClaimSuccess(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	conn := connect(ctx, t, `trap 'echo bye; exit 0' TERM; echo ready; while :; do sleep 1 & wait; done`)
	firstLine(t, conn)
	cancel()
	if err := conn.Wait(); !errors.Is(err, context.Canceled) || firstLine(t, conn) != "bye" {
		t.Errorf("Wait gave %v", err)
	}
}

func TestGrandchildHoldingStdoutDoesNotHang(t *testing.T) {
	var stdout bytes.Buffer
	command := shell("sleep 600 & echo done")
	command.Stdout = &stdout
	if err := proc.Run(t.Context(), command); err != nil || stdout.String() != "done\n" {
		t.Errorf("got %q, %v", stdout.String(), err)
	}
}

type full struct{}

func (full) Write([]byte) (int, error) { return 0, fs.ErrClosed }

func TestWriterErrorEndsTheChild(t *testing.T) {
	if err := proc.Run(t.Context(), proc.Command{Args: []string{"yes"}, Stdout: full{}}); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("got %v", err)
	}
}

func TestConnConverses(t *testing.T) {
	conn := connect(t.Context(), t, `while read word; do echo "<$word>"; done`)
	for _, word := range []string{"one", "two"} {
		fmt.Fprintln(conn, word)
		if got := firstLine(t, conn); got != "<"+word+">" {
			t.Errorf("got %q", got)
		}
	}
}

func TestChildrenDieWithUs(t *testing.T) {
	if os.Getenv("PROC_TEST_PARENT") != "" {
		// The grandchild starts once Start has returned, and like many keeps no inherited descriptor.
		conn := connect(t.Context(), t, `read go; sh -c 'echo $$; exec sleep 600' 3<&-; true`)
		fmt.Fprintln(conn)
		_, _ = io.Copy(os.Stdout, conn)
		return
	}
	if runtime.GOOS != "linux" {
		t.Skip("only Linux ends the children of a killed process")
	}
	parent := exec.Command(os.Args[0], "-test.run=^TestChildrenDieWithUs$")
	parent.Env = append(os.Environ(), "PROC_TEST_PARENT=1")
	stdout, _ := parent.StdoutPipe()
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	grandchild := firstLine(t, stdout)
	_ = parent.Process.Kill()
	_ = parent.Wait()
	for deadline := time.Now().Add(30 * time.Second); running(t, grandchild); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s outlived its grandparent", grandchild)
		}
	}
}

func BenchmarkRun(b *testing.B) {
	for b.Loop() {
		command := shell("echo hello")
		command.Stdin, command.Stdout, command.Stderr = strings.NewReader("prompt"), io.Discard, io.Discard
		if err := proc.Run(b.Context(), command); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkRun45AtOnce(b *testing.B) {
	for b.Loop() {
		errs := make(chan error)
		for range 45 {
			go func() { errs <- proc.Run(b.Context(), shell("echo hello")) }()
		}
		for range 45 {
			if err := <-errs; err != nil {
				b.Error(err)
			}
		}
	}
}
