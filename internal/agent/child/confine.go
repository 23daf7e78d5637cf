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

// Bubblewrap is the name of the confinement that a Jail gives.
const Bubblewrap = "bubblewrap"

// Jail confines a program's writes with bubblewrap. The zero value is ready for use.
type Jail struct {
	once    sync.Once
	program string
	err     error
}

// Check says why bubblewrap cannot be used here. It is often installed where
// the system forbids it, so it is tried, once.
func (j *Jail) Check() error {
	j.once.Do(func() {
		if j.program, j.err = proc.Find("bwrap"); j.err != nil {
			j.err = errors.New("bwrap is not on the PATH; install bubblewrap, which needs Linux")
			return
		}
		ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
		defer cancel()
		trial := Program{Args: j.Wrap([]string{"/bin/sh", "-c", ":"}), Env: Environment()}
		if exit := NewSession(agent.Turn{Dir: "/"}).Run(ctx, trial); exit.Failure != nil {
			j.err = fmt.Errorf("bubblewrap does not work here: %s", exit.Failure.Detail)
		}
	})
	return j.err
}

// Wrap returns the arguments that run a program which can write to the given
// paths alone. Those that do not exist are left out. Check must have passed.
func (j *Jail) Wrap(args []string, writable ...string) []string {
	wrapped := []string{
		j.program, "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc",
		"--unshare-pid", "--die-with-parent", "--cap-drop", "CAP_SYS_ADMIN",
	}
	for _, path := range writable {
		wrapped = append(wrapped, "--bind-try", path, path)
	}
	return slices.Concat(wrapped, []string{"--"}, args)
}
