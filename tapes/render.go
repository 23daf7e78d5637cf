package tapes

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/disk"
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
	Video      string   `json:"video"`
	Bytes      int64    `json:"bytes"`
	DurationMS int64    `json:"duration_ms"`
	Stills     []string `json:"stills"`
	// Poster is a picture that stands for the video.
	Poster string `json:"poster"`
	// Captions is a WebVTT file. A tape with no beats has none.
	Captions string `json:"captions,omitempty"`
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
	if s.Live != nil {
		if err := s.Live.Ready(consent); err != nil {
			return err
		}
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
	beats := ""
	if len(tape.Beats) > 0 {
		beats = ": " + figure.Count(len(tape.Beats), "beat")
	}
	fmt.Fprintf(w, "Filming %s%s\n", printable.Line(tape.File()), beats)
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
	env, err := s.environment(tape, o.Consent)
	if err != nil {
		return Reel{}, err
	}
	// A folder that cannot be written is better found before filming than after.
	if tape.path == "" {
		err = tape.Write(dir)
	} else {
		err = os.MkdirAll(dir, 0o755)
	}
	if err != nil {
		return Reel{}, err
	}
	private, err := os.MkdirTemp(shortTempDir(), "reel-")
	if err != nil {
		return Reel{}, err
	}
	defer tree.Remove(private)
	f := &filming{tape: tape, private: private}
	if err := f.stage(o.Program); err != nil {
		return Reel{}, err
	}
	if o.Timeout == 0 {
		o.Timeout = DefaultTimeout
		if s.Live != nil {
			o.Timeout += sweep.DefaultTimeout * time.Duration(len(tape.Scenarios))
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, o.Timeout, fmt.Errorf("not filmed within %s; allow more with --timeout", o.Timeout))
	defer cancel()
	if err := f.run(ctx, env, o.Observe); err != nil {
		return Reel{}, &FilmError{Tape: tape.File(), Err: err, Screen: f.screen()}
	}
	files, reel, err := f.develop(ctx)
	if err != nil {
		return Reel{}, &FilmError{Tape: tape.File(), Err: err}
	}
	for _, file := range files.Files() {
		if err := disk.Write(filepath.Join(dir, file.Path), file.Data, 0o644); err != nil {
			return Reel{}, err
		}
	}
	return reel.in(dir), nil
}

// in returns the reel with its paths in a folder.
func (r Reel) in(dir string) Reel {
	r.Video, r.Poster = filepath.Join(dir, r.Video), filepath.Join(dir, r.Poster)
	if r.Captions != "" {
		r.Captions = filepath.Join(dir, r.Captions)
	}
	for i, still := range r.Stills {
		r.Stills[i] = filepath.Join(dir, still)
	}
	return r
}

// environment is nearly all of ours for a live turn, which needs its login, and for a user's own tape.
// A replay gets only what finds programs and fonts.
func (s *Set) environment(tape Tape, consent bool) ([]string, error) {
	if s.Live == nil && tape.path == "" {
		return slices.DeleteFunc(os.Environ(), func(setting string) bool { return !keptForReplay.MatchString(setting) }), nil
	}
	env := slices.DeleteFunc(os.Environ(), droppedForLive.MatchString)
	if consent {
		env = append(env, consentVariable+"=1")
	}
	if s.Live == nil {
		return env, nil
	}
	paths, err := s.livePaths()
	return append(env, paths...), err
}

var (
	keptForReplay  = lazy.MustCompile(`^((HOME|USER|LANG|VHS_NO_SANDBOX)=|LC_|XDG_|FONTCONFIG_)`)
	droppedForLive = lazy.MustCompile(`^((PS1|SHELLOPTS|GIT_DIR|GIT_WORK_TREE|GIT_INDEX_FILE|` + consentVariable + `)=|BASH_)`)
)

// shortTempDir keeps the path of the browser's socket within the system's limit.
func shortTempDir() string {
	if dir := os.TempDir(); len(dir) <= 40 && filepath.IsAbs(dir) {
		return dir
	}
	return "/tmp"
}
