package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/agent/child"
	"github.com/helix-bench/helix-bench/internal/agent/outcome"
	"github.com/helix-bench/helix-bench/internal/format/shellword"
)

// KeyCommand adapts a shell command of the user's that prints a credential. Confined, it may be missing, or
// unable to write its cache. So it is first run here, and the command returned falls back on what it printed.
func (s Setup) KeyCommand(name, command string) (string, error) {
	isFree := s.confinement == ""
	if command == "" || isFree {
		return command, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	turn := s.turn
	turn.Dir, turn.Cwd, turn.Transcript, turn.Emit = s.Home, "", nil, nil
	key, exit := child.NewSession(turn).Output(ctx, child.Program{Args: []string{"/bin/sh", "-c", command}, Env: os.Environ()})
	key = strings.TrimSpace(key)
	if exit.Failure != nil {
		return "", outcome.Fail(outcome.Auth, name+" failed: "+exit.Failure.Detail)
	}
	if key == "" {
		return "", outcome.Fail(outcome.Auth, name+" printed nothing. "+exit.Stderr)
	}
	var fields any
	if strings.HasPrefix(key, "{") && Decode([]byte(key), &fields) {
		s.learn(Entries(fields)...)
	} else {
		s.learn("KEY=" + key)
	}
	const withFallback = `key=$(/bin/sh -c %s 2>/dev/null) && [ -n "$key" ] && printf '%%s\n' "$key" || cat "$TMPDIR/%s"`
	return fmt.Sprintf(withFallback, shellword.POSIX(command), name), os.WriteFile(filepath.Join(s.Scratch, "tmp", name), []byte(key), 0o600)
}
