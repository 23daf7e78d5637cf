package gitrepo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/helix-bench/helix-bench/internal/textfile"
)

// maxOutput bounds what is read from one command in a person's repository.
const maxOutput = 32 * textfile.MiB

// run feeds git its input and returns its output byte for byte. It takes no
// optional lock, since an agent may be using the index at that moment. Hooks
// and filters are programs that an agent can write, so they see none of our
// variables, of which one is the reviewer's key.
func (c Checkout) run(ctx context.Context, input string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Stdin = string(c), strings.NewReader(input)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "HELIX_BENCH_") || strings.HasPrefix(v, "GIT_") &&
			!strings.HasPrefix(v, "GIT_EXEC_PATH=") && !strings.HasPrefix(v, "GIT_CONFIG_")
	}), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_REPLACE_OBJECTS=1")
	var stdout boundedOutput
	var stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	switch err := cmd.Run(); {
	case errors.Is(err, exec.ErrNotFound):
		return "", ErrMissing
	case stdout.full:
		return "", &textfile.TooLargeError{Path: "git's output", Limit: maxOutput}
	case err != nil && stderr.Len() > 0:
		return "", fmt.Errorf("git: %s", textfile.Squeeze(stderr.String()))
	case err != nil:
		return "", fmt.Errorf("git: %w", err)
	}
	return stdout.text.String(), nil
}

type boundedOutput struct {
	text strings.Builder
	full bool
}

func (b *boundedOutput) Write(p []byte) (int, error) {
	if b.full = b.text.Len()+len(p) > maxOutput; b.full {
		return 0, bytes.ErrTooLarge
	}
	return b.text.Write(p)
}
