package tapes

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/bench/sweep"
	"github.com/helix-bench/helix-bench/internal/format/figure"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/proc"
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
	private, err := os.MkdirTemp(shortTempDir(), "reel-")
	if err != nil {
		return Reel{}, err
	}
	defer tree.Remove(private)
	if err := tape.stage(private, o.Program); err != nil {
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
	log := &vhsLog{observe: o.Observe}
	if err := tape.film(ctx, private, env, log); err != nil {
		return Reel{}, &FilmError{Tape: tape.File(), Err: err, Screen: log.screen()}
	}
	return tape.deliver(private, dir)
}

// environment is nearly all of ours for a live turn, which needs its login.
// A replay gets only what finds programs and fonts.
func (s *Set) environment(consent bool) ([]string, error) {
	if s.Live == nil {
		return slices.DeleteFunc(os.Environ(), func(setting string) bool { return !keptForReplay.MatchString(setting) }), nil
	}
	live, err := s.liveEnvironment(consent)
	return append(slices.DeleteFunc(os.Environ(), droppedForLive.MatchString), live...), err
}

var (
	keptForReplay  = regexp.MustCompile(`^((HOME|USER|LANG|VHS_NO_SANDBOX)=|LC_|XDG_|FONTCONFIG_)`)
	droppedForLive = regexp.MustCompile(`^((PS1|SHELLOPTS|GIT_DIR|GIT_WORK_TREE|GIT_INDEX_FILE|` + consentVariable + `)=|BASH_)`)
)

const frameFolder = "frames"

// shortTempDir keeps the path of the browser's socket within the system's limit.
func shortTempDir() string {
	if dir := os.TempDir(); len(dir) <= 40 && filepath.IsAbs(dir) {
		return dir
	}
	return "/tmp"
}

func (t Tape) stage(dir, program string) (err error) {
	if program == "" {
		if program, err = os.Executable(); err != nil {
			return err
		}
	}
	// VHS writes only frames, from which encode makes the video.
	t.Text = strings.Replace(t.Text, `Output "`+t.Video+`"`, `Output "`+frameFolder+`/"`, 1)
	return t.Files().With(tree.File{Path: "bin/helix-bench", Kind: tree.Link, Data: program}).Write(dir)
}

// film makes the video in dir, and checks it and the stills: VHS exits with 0 when its ffmpeg has failed.
func (t Tape) film(ctx context.Context, dir string, env []string, log *vhsLog) error {
	env = append(env, "PATH="+dir+"/bin:"+os.Getenv("PATH"), "TMPDIR="+dir, "VHS_PUBLISH=false")
	if os.Geteuid() == 0 {
		// Chromium refuses to start as root with its sandbox. It opens only the filmed terminal.
		env = append(env, "VHS_NO_SANDBOX=1")
	}
	err := proc.Run(ctx, proc.Command{Args: []string{"vhs", t.File()}, Dir: dir, Env: env, Stdout: log, Stderr: &log.errors})
	if _, exited := errors.AsType[*proc.ExitError](err); exited {
		return log.cause(err)
	}
	if err != nil {
		return err
	}
	var still image.Image
	for _, beat := range t.Beats {
		if still, err = readPicture(filepath.Join(dir, beat.Still)); err != nil {
			return fmt.Errorf("VHS left no good %s, which suggests a fault in ffmpeg: %w", beat.Still, err)
		}
	}
	video := filepath.Join(dir, t.Video)
	if err := encode(ctx, filepath.Join(dir, frameFolder), still.Bounds().Size(), video); err != nil {
		return fmt.Errorf("cannot encode %s: %w", t.Video, err)
	}
	if err := ffmpeg(ctx, "", "-xerror", "-i", video, "-f", "null", "-"); err != nil {
		return fmt.Errorf("%s does not decode: %w", t.Video, err)
	}
	return nil
}

func (t Tape) deliver(from, to string) (reel Reel, err error) {
	copyOut := func(name string) (size int64, _ error) {
		data, err := os.ReadFile(filepath.Join(from, name))
		if err != nil {
			return 0, err
		}
		return int64(len(data)), disk.Write(filepath.Join(to, name), string(data), 0o644)
	}
	for _, beat := range t.Beats {
		if _, err := copyOut(beat.Still); err != nil {
			return Reel{}, err
		}
		reel.Stills = append(reel.Stills, filepath.Join(to, beat.Still))
	}
	reel.Video = filepath.Join(to, t.Video)
	reel.Bytes, err = copyOut(t.Video)
	return reel, err
}

var (
	typedLine  = regexp.MustCompile(`^Type (?:1ms )?(.*)`)
	hiddenLine = regexp.MustCompile(`^Env (U\d+)=(.*)`)
	padding    = regexp.MustCompile(`(?m) +$`)
	failedExit = regexp.MustCompile(`exit (\d+) ✗\s*$`)
)
