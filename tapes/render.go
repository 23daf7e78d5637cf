package tapes

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/bench/doctor"
	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

// DefaultTimeout is the time allowed for one reel, beyond that of any live turns.
const DefaultTimeout = 10 * time.Minute

// RenderOptions say how tapes are filmed. A zero field takes its default.
type RenderOptions struct {
	Timeout time.Duration
	// Consent is the user's agreement that live tapes spend tokens.
	Consent bool
	// Program is the helix-bench that tapes call; by default, the one that is running.
	Program string
	// Observe is told how many beats have been filmed. Once all have, the video is being encoded.
	Observe func(filmed int)
}

// Reel is a rendered tape. Its files all decode.
type Reel struct {
	Video  string   `json:"video"`
	Bytes  int64    `json:"bytes"`
	Stills []string `json:"stills"`
}

// FilmError means that filming began and gave no reel.
type FilmError struct {
	Tape string
	Err  error
	// Screen is what the filmed terminal last showed, where VHS says.
	Screen string
}

func (e *FilmError) Error() string { return e.Tape + ": " + e.Err.Error() }
func (e *FilmError) Unwrap() error { return e.Err }

// Ready says what keeps the set from being filmed.
func (s *Set) Ready(consent bool) error {
	if _, err := s.environment(consent); err != nil {
		return err
	}
	return doctor.Filming()
}

// Render films one tape of the set, and leaves it in dir with its reel and
// stills. It films in a private folder, so a failure spoils no earlier reel,
// and no process that it started outlives it.
func (s *Set) Render(ctx context.Context, tape Tape, dir string, o RenderOptions) (Reel, error) {
	env, err := s.environment(o.Consent)
	if err = cmp.Or(err, doctor.Filming()); err != nil {
		return Reel{}, err
	}
	// A folder that cannot be written is better found before filming than after.
	if err := tape.Write(dir); err != nil {
		return Reel{}, err
	}
	site, err := newStudio(tape, o.Program)
	if err != nil {
		return Reel{}, err
	}
	defer tree.Remove(string(site))
	if o.Timeout == 0 {
		if o.Timeout = DefaultTimeout; s.Live != nil {
			o.Timeout += sweep.DefaultTimeout * time.Duration(len(tape.Scenarios))
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, o.Timeout, fmt.Errorf("not filmed within %s; allow more with --timeout", o.Timeout))
	defer cancel()
	log := &filmLog{observe: o.Observe}
	if err := site.film(ctx, tape, env, log); err != nil {
		return Reel{}, &FilmError{Tape: tape.File(), Err: err, Screen: log.screen()}
	}
	return site.deliver(tape, dir)
}

// environment is all of ours for a live turn, which needs its login, and else
// only what finds programs and fonts.
func (s *Set) environment(consent bool) ([]string, error) {
	if s.Live == nil {
		return slices.DeleteFunc(os.Environ(), func(setting string) bool {
			return !namedIn(setting, "HOME=", "USER=", "LANG=", "LC_", "XDG_", "FONTCONFIG_", "VHS_NO_SANDBOX=")
		}), nil
	}
	live, err := s.liveEnvironment(consent)
	return append(slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return namedIn(setting, "PS1=", "BASH_", "SHELLOPTS=", "GIT_DIR=", "GIT_WORK_TREE=", "GIT_INDEX_FILE=", consentVariable+"=")
	}), live...), err
}

func namedIn(setting string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(setting, prefix) })
}
