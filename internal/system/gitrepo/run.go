package gitrepo

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/proc"
)

// maxOutput bounds what is read from one command, unless it says otherwise.
const maxOutput = 32 * disk.MiB

// invocation is how git is run.
type invocation struct {
	dir, input string
	env        []string
	limit      int
}

// ask runs a command whose failure only means that the answer is "none".
func (c Checkout) ask(ctx context.Context, args ...string) string {
	out, _ := c.run(ctx, "", args...)
	return strings.TrimSuffix(out, "\n")
}

func (c Checkout) run(ctx context.Context, input string, args ...string) (string, error) {
	return invocation{dir: string(c), input: input}.run(ctx, args...)
}

// run returns git's output byte for byte. It takes no optional lock, since an
// agent may be using the index at that moment. The caller's GIT_ variables,
// which a hook sets to point at another repository, are left out. So are ours,
// which include the reviewer's key, because an agent can write hooks and filters.
func (i invocation) run(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Stdin = i.dir, strings.NewReader(i.input)
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool {
		isSetting := strings.HasPrefix(v, "GIT_EXEC_PATH=") || strings.HasPrefix(v, "GIT_CONFIG_")
		return strings.HasPrefix(v, "HELIX_BENCH_") || strings.HasPrefix(v, "GIT_") && !isSetting
	})
	cmd.Env = slices.Concat(inherited, []string{"GIT_OPTIONAL_LOCKS=0", "GIT_NO_REPLACE_OBJECTS=1"}, i.env)
	stdout := proc.Buffer{Limit: cmp.Or(i.limit, maxOutput)}
	var stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", ErrMissing
	case stdout.Full():
		return "", &disk.TooLargeError{Path: "git's output", Limit: stdout.Limit}
	case err != nil && stderr.Len() > 0:
		return "", fmt.Errorf("git: %s", strings.Join(strings.Fields(stderr.String()), " "))
	case err != nil:
		return "", fmt.Errorf("git: %w", err)
	}
	return stdout.String(), nil
}
