package child

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/proc"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// Shell is a command line that may run what an agent wrote. It gets an
// environment without secrets and a temporary folder of its own, and is confined.
type Shell struct {
	Line, Dir string
	// Writable are the paths that it may write to beside Dir, and Env its further variables.
	Writable, Env []string
	Timeout       time.Duration
	// Output takes stdout and stderr, in their order.
	Output io.Writer
	// Image, unless nil, runs it in a container. Otherwise bubblewrap confines it where that works.
	Image *Image
}

// Run returns the exit code, which is -1 if the command did not end by itself. An error means that it has no result.
func (s Shell) Run(ctx context.Context, jail *Jail) (exit int, timedOut bool, err error) {
	temp, err := os.MkdirTemp("", "helix-bench-shell-")
	if err != nil {
		return -1, false, err
	}
	defer tree.Remove(temp)
	if temp, err = filepath.EvalSymlinks(temp); err != nil {
		return -1, false, err
	}
	run, err := s.runner(jail, append([]string{s.Dir, temp}, s.Writable...))
	if err != nil {
		return -1, false, err
	}
	env := append(Environment(), "PWD="+s.Dir, "TMPDIR="+temp, "XDG_CACHE_HOME="+temp)
	if s.Image != nil {
		env = append(env, "HOME="+temp)
	}
	limited, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	// Once the shell has started, nothing reaches stderr.
	stderr := proc.Buffer{Limit: window, Truncate: true}
	err = run(limited, proc.Command{
		Args: []string{"sh", "-c", "exec 2>&1\n" + s.Line}, Dir: s.Dir, Env: slices.Concat(env, s.Env), Stdout: s.Output, Stderr: &stderr,
	})
	status, failed := errors.AsType[*proc.ExitError](err)
	switch {
	case failed && s.Image != nil && status.Code == engineFailed && stderr.String() != "":
		return -1, false, fmt.Errorf("%s cannot run it: %s", s.Image.Engine, printable.Clip(stderr.String(), tailLength))
	case failed:
		return status.Code, false, nil
	case ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded):
		return -1, true, nil
	}
	return 0, false, err
}

// engineFailed is the exit code by which an engine says that it could not start a command.
const engineFailed = 125

func (s Shell) runner(jail *Jail, writable []string) (Runner, error) {
	if s.Image != nil {
		var mounts []Mount
		for _, path := range writable {
			mounts = append(mounts, Mount{Path: path})
		}
		return s.Image.Container(mounts...), nil
	}
	err := jail.Check()
	if proc.IsNotInstalled(err) {
		return proc.Run, nil
	}
	return Jailed(writable...), err
}
