package tapes

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/program"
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
	// Screen is what the filmed terminal last showed, if VHS reported it.
	Screen string
}

func (e *FilmError) Error() string { return e.Tape + ": " + e.Err.Error() }
func (e *FilmError) Unwrap() error { return e.Err }

// Ready returns why the set cannot be filmed, or nil. A missing browser is an error, or VHS would download one.
func (s *Set) Ready(consent bool) error {
	if _, err := s.environment(consent); err != nil {
		return err
	}
	var missing []string
	for _, p := range append([]program.Program{program.Git()}, program.ForReels()...) {
		if p.Path() == "" {
			missing = append(missing, p.Name+" ("+p.Install()+")")
		}
	}
	if len(missing) > 0 {
		return errors.New("filming needs " + strings.Join(missing, ", and "))
	}
	return nil
}

// Progress announces a tape, and returns an observer that writes a line for each beat that is filmed.
func Progress(w io.Writer, tape Tape) func(filmed int) {
	fmt.Fprintf(w, "Filming %s: %s\n", tape.File(), figure.Count(len(tape.Beats), "beat"))
	return func(filmed int) {
		fmt.Fprintf(w, "  %d/%d %s\n", filmed, len(tape.Beats), printable.Line(tape.Beats[filmed-1].Caption))
		if filmed == len(tape.Beats) {
			fmt.Fprintln(w, "  encoding")
		}
	}
}

// Render films one tape of the set, and leaves it in dir with its reel and
// stills. It films in a private folder, so a failure keeps any earlier reel,
// and no process that it started outlives it.
func (s *Set) Render(ctx context.Context, tape Tape, dir string, o RenderOptions) (Reel, error) {
	if err := s.Ready(o.Consent); err != nil {
		return Reel{}, err
	}
	env, err := s.environment(o.Consent)
	if err != nil {
		return Reel{}, err
	}
	// A folder that cannot be written is better found before filming than after.
	if err := tape.Write(dir); err != nil {
		return Reel{}, err
	}
	private, err := newRenderDir(tape, o.Program)
	if err != nil {
		return Reel{}, err
	}
	defer tree.Remove(string(private))
	if o.Timeout == 0 {
		o.Timeout = DefaultTimeout
		if s.Live != nil {
			o.Timeout += sweep.DefaultTimeout * time.Duration(len(tape.Scenarios))
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, o.Timeout, fmt.Errorf("not filmed within %s; allow more with --timeout", o.Timeout))
	defer cancel()
	log := &vhsLog{observe: o.Observe}
	if err := private.film(ctx, tape, env, log); err != nil {
		return Reel{}, &FilmError{Tape: tape.File(), Err: err, Screen: log.screen()}
	}
	return private.deliver(tape, dir)
}

// environment is nearly all of ours for a live turn, which needs its login.
// A replay gets only what finds programs and fonts.
func (s *Set) environment(consent bool) ([]string, error) {
	if s.Live == nil {
		return slices.DeleteFunc(os.Environ(), func(setting string) bool {
			return !hasAnyPrefix(setting, "HOME=", "USER=", "LANG=", "LC_", "XDG_", "FONTCONFIG_", "VHS_NO_SANDBOX=")
		}), nil
	}
	live, err := s.liveEnvironment(consent)
	return append(slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return hasAnyPrefix(setting, "PS1=", "BASH_", "SHELLOPTS=", "GIT_DIR=", "GIT_WORK_TREE=", "GIT_INDEX_FILE=", consentVariable+"=")
	}), live...), err
}

func hasAnyPrefix(setting string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(setting, prefix) })
}
