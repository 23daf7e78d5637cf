package child

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent"
	"github.com/helix-bench/helix-bench/internal/system/proc"
)

// Bubblewrap is the name of the confinement that Confine gives.
const Bubblewrap = "bubblewrap"

// Jail remembers whether bubblewrap works here. The zero value is ready for use.
type Jail struct {
	mu    sync.Mutex
	known bool
	err   error
}

// Check says why bubblewrap cannot be used. Unless proc.IsNotInstalled accepts
// the error, it may clear, and is no reason to run a program unconfined.
func (j *Jail) Check() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if !j.known {
		j.err = tryBubblewrap()
		j.known = j.err == nil || proc.IsNotInstalled(j.err)
	}
	return j.err
}

// Require is Check for a runtime whose settings ask for confinement.
func (j *Jail) Require() error {
	if err := j.Check(); err != nil {
		return fmt.Errorf("confine is set, but %w", err)
	}
	return nil
}

// tryBubblewrap runs it, since it is often installed where the system forbids it.
func tryBubblewrap() error {
	if _, err := proc.Find("bwrap"); err != nil {
		return proc.NotInstalled(errors.New("bwrap is not on the PATH; install bubblewrap, which needs Linux"))
	}
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	program := Program{Args: Confine([]string{"/bin/sh", "-c", ":"}), Env: Environment()}
	exit := NewSession(agent.Turn{Dir: "/"}).Run(ctx, program)
	if exit.Failure == nil {
		return nil
	}
	err := errors.New("bubblewrap does not work here: " + exit.Failure.Detail)
	if exit.Unusable() {
		return proc.NotInstalled(err)
	}
	return err
}

// Confine returns the arguments that run a program which can write only to the
// given paths. Those that do not exist are left out. Jail.Check must have passed.
func Confine(args []string, writable ...string) []string {
	wrapper := []string{
		"bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc",
		"--unshare-pid", "--die-with-parent", "--cap-drop", "CAP_SYS_ADMIN",
	}
	for _, path := range writable {
		wrapper = append(wrapper, "--bind-try", path, path)
	}
	return slices.Concat(wrapper, []string{"--"}, args)
}
