//go:build unix

package tui

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// stubborn starts a child that ignores SIGTERM, and tells its id.
const stubborn = `sh -c 'trap "" TERM; echo $$ > "$HERE/pid"; echo started; while :; do sleep 0.1; done' & wait`

func expectGone(t *testing.T, place *Place) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(place.Dir, "pid"))
	pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil || pid == 0 {
		t.Fatalf("the runtime told no process id: %v", err)
	}
	// An orphan that has ended may not have been reaped yet.
	if state, _ := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output(); syscall.Kill(pid, 0) == nil && !strings.Contains(string(state), "Z") {
		t.Errorf("process %d outlived the workbench", pid)
	}
}

func TestQuittingEndsTheRuntimeAndRestoresTheTerminal(t *testing.T) {
	t.Parallel()
	const question = "Quit while work is running?"
	for name, quit := range map[string]func(*User){
		"q": func(u *User) {
			u.Press("q").See(question).Press("n").SeeNo(question).Press("q").See(question).Press("y").See("Stopping.").Ends(0)
		},
		"ctrl+c":  func(u *User) { u.Press("ctrl+c").See(question).Press("ctrl+c").Ends(0) },
		"SIGTERM": func(u *User) { u.Signal(syscall.SIGTERM).Ends(130) },
		"SIGINT":  func(u *User) { u.Signal(syscall.SIGINT).Ends(130) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			place := agentPlace(t, stubborn)
			quit(chooseMine(place.Open()).Press("r").See("│ started"))
			expectGone(t, place)
			if report := place.Run("report", "latest", "--json"); !strings.Contains(report, "interrupted") {
				t.Errorf("the cell was not stored:\n%s", report)
			}
		})
	}
}

func TestCtrlCQuitsAtOnceWhenIdle(t *testing.T) {
	t.Parallel()
	NewPlace(t, nil).Open().Press("/").Type("abc").Press("ctrl+c").Ends(0)
}

func TestSignalsWhileAnEditorHasTheTerminal(t *testing.T) {
	t.Parallel()
	place := NewPlace(t, map[string]string{"editor": "#!/bin/sh\necho editing; exec sleep 60\n"})
	place.Env = append(place.Env, "EDITOR="+filepath.Join(place.Dir, "editor"))
	user := place.Open().Press("r").See("✓ pass").Settle().Press("e").See("editing").Press("ctrl+c").See("The editor failed").Settle()
	user.Press("esc", "e").See("editing").Signal(syscall.SIGTERM).Ends(130)
}

func TestAPanicEndsTheRuntimeAndRestoresTheTerminal(t *testing.T) {
	t.Parallel()
	for key, cause := range map[string]string{"!": "on the loop", "@": "in the background"} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			place := agentPlace(t, stubborn)
			self, err := os.Executable()
			if err != nil {
				t.Fatal(err)
			}
			command := exec.Command(self)
			command.Dir, command.Env = place.Dir, append(place.Env, faultyVariable+"=1") //nolint:gocritic // the place keeps its own
			user := chooseMine(place.Start(command).See("a faulty screen").Settle()).Press("w")
			user.Until("the runtime to start", func(string) bool {
				text, _ := os.ReadFile(filepath.Join(place.Dir, "pid"))
				return len(text) > 0
			})
			if output := user.Type(key).Ends(2).Output(); !strings.Contains(output, cause) {
				t.Errorf("the panic is not reported:\n%s", output)
			}
			expectGone(t, place)
		})
	}
}
