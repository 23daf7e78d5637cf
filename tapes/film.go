package tapes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/helix-bench/helix-bench/internal/format/lazy"
	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/proc"
	"github.com/helix-bench/helix-bench/internal/system/tree"
	"github.com/helix-bench/helix-bench/tapes/present"
)

// filming is one run of VHS, which keeps all that it makes in a private folder.
type filming struct {
	tape    Tape
	private string
	// errors is what VHS wrote to stderr.
	errors strings.Builder
}

const stagedTape = "filming.tape"

var outputLine = lazy.MustCompile(`(?m)^[ \t]*Output[ \t].*`)

func (f *filming) frames() string { return filepath.Join(f.private, "frames") }

func (f *filming) camera() *present.Camera { return &present.Camera{Dir: f.private} }

func (f *filming) stage(program string) (err error) {
	if program == "" {
		if program, err = os.Executable(); err != nil {
			return err
		}
	}
	// VHS writes only frames, from which encode makes the video.
	text := "Output " + strings.Join(literals(f.frames()+"/"), "") + "\n" + outputLine.ReplaceAllString(f.tape.Text, "")
	return f.tape.beside.With(tree.Text(stagedTape, text), tree.File{Path: "bin/helix-bench", Kind: tree.Link, Data: program}).Write(f.private)
}

// run runs VHS, and tells observe of each beat that is filmed.
func (f *filming) run(ctx context.Context, env []string, observe func(filmed int)) error {
	env = append(env, "PATH="+f.private+"/bin:"+os.Getenv("PATH"), "TMPDIR="+f.private, present.FolderVariable+"="+f.private, "VHS_PUBLISH=false")
	if os.Geteuid() == 0 {
		// Chromium refuses to start as root with its sandbox. It opens only the filmed terminal.
		env = append(env, "VHS_NO_SANDBOX=1")
	}
	command := proc.Command{Args: []string{"vhs", filepath.Join(f.private, stagedTape)}, Env: env, Stderr: &f.errors}
	command.Dir = cmp.Or(f.tape.Dir(), f.private)
	ended := make(chan error)
	go func() { ended <- proc.Run(ctx, command) }()
	var err error
	for told, running := 0, true; running; {
		select {
		case err = <-ended:
			running = false
		case <-time.After(200 * time.Millisecond):
		}
		for filmed := min(len(beatEnds(f.camera().Shots())), len(f.tape.Beats)); observe != nil && told < filmed; told++ {
			observe(told + 1)
		}
	}
	_, exited := errors.AsType[*proc.ExitError](err)
	switch {
	case !exited:
	case f.screen() != "":
		err = errors.New("the screen did not come to what the tape waits for")
	default:
		err = fmt.Errorf("vhs failed (%w): %s", err, printable.Clip(ansi.Strip(f.errors.String()), 400))
	}
	return cmp.Or(f.camera().Failure(), err)
}

func beatEnds(shots []present.Shot) []present.Shot {
	return slices.DeleteFunc(slices.Clone(shots), func(shot present.Shot) bool { return !shot.Still || shot.Beat == 0 })
}

var padding = lazy.MustCompile(`(?m) +$`)

// screen is what VHS quotes when a wait runs out.
func (f *filming) screen() string {
	_, screen, _ := strings.Cut(ansi.Strip(f.errors.String()), "last value was: ")
	screen, _, _ = strings.Cut(screen, "recording failed")
	return strings.TrimSpace(padding.ReplaceAllString(screen, ""))
}

// develop makes the reel's files from the frames, and checks them: VHS may exit with 0 after a failure.
// Their paths in the reel are relative.
func (f *filming) develop(ctx context.Context) (files tree.Tree, reel Reel, err error) {
	shots := f.camera().Shots()
	ends := beatEnds(shots)
	if len(ends) != len(f.tape.Beats) {
		return files, reel, fmt.Errorf("VHS filmed %d of %d beats; helix-bench is tested with VHS 0.10.0", len(ends), len(f.tape.Beats))
	}
	scenes, poster, err := f.scenes(shots)
	if err != nil {
		return files, reel, err
	}
	stem := strings.TrimSuffix(f.tape.Video, filepath.Ext(f.tape.Video))
	reel = Reel{Video: f.tape.Video, Poster: stem + ".png", Stills: []string{}}
	pictures := map[string]int{reel.Poster: poster}
	for i, beat := range f.tape.Beats {
		pictures[beat.Still] = ends[i].Frame
		reel.Stills = append(reel.Stills, beat.Still)
	}
	for name, frame := range pictures {
		picture, err := still(f.frames(), frame, f.tape.size)
		if err != nil {
			return files, reel, err
		}
		files = files.With(tree.Text(name, picture))
	}
	if len(shots) > 0 {
		reel.Captions = stem + ".vtt"
		files = files.With(tree.Text(reel.Captions, captions(shots)))
	}
	video, err := f.video(ctx, scenes)
	var length time.Duration
	for _, scene := range scenes {
		length += scene.length
	}
	reel.Bytes, reel.DurationMS = int64(len(video)), length.Milliseconds()
	return files.With(tree.Text(reel.Video, video)), reel, err
}

// scenes also chooses the poster's frame: the last shot that may be one or, where there are no shots, the longest scene.
func (f *filming) scenes(shots []present.Shot) (scenes []scene, poster int, err error) {
	for _, shot := range shots {
		scenes = append(scenes, scene{shot.Frame, shot.Hold})
		if shot.Poster {
			poster = shot.Frame
		}
	}
	if len(shots) > 0 {
		return scenes, poster, nil
	}
	if scenes, err = readScenes(f.frames()); err != nil {
		return nil, 0, err
	}
	return scenes, slices.MaxFunc(scenes, func(a, b scene) int { return cmp.Compare(a.length, b.length) }).frame, nil
}

func (f *filming) video(ctx context.Context, scenes []scene) (string, error) {
	path := filepath.Join(f.private, "reel"+filepath.Ext(f.tape.Video))
	if err := encode(ctx, f.frames(), scenes, f.tape.size, path); err != nil {
		return "", fmt.Errorf("cannot encode %s: %w", f.tape.Video, err)
	}
	if err := ffmpeg(ctx, "", "-xerror", "-i", path, "-f", "null", "-"); err != nil {
		return "", fmt.Errorf("%s does not decode: %w", f.tape.Video, err)
	}
	data, err := os.ReadFile(path)
	return stamped(string(data), stamp(f.tape.Text)), err
}
