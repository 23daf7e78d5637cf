package tapes

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/proc"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

const (
	frameFolder = "frames"
	// longestParent leaves room in a socket's path for the browser's, which lies in the studio.
	longestParent = 40
)

// studio is the private folder in which one tape is filmed. It is also the TMPDIR there.
type studio string

func (s studio) path(name string) string { return filepath.Join(string(s), filepath.FromSlash(name)) }

func newStudio(tape Tape, program string) (_ studio, err error) {
	if program == "" {
		if program, err = os.Executable(); err != nil {
			return "", err
		}
	}
	parent := os.TempDir()
	if len(parent) > longestParent || !filepath.IsAbs(parent) {
		parent = "/tmp"
	}
	dir, err := os.MkdirTemp(parent, "reel-")
	if err != nil {
		return "", err
	}
	// VHS leaves its frames, for encode to make the video of.
	text := strings.Replace(tape.Text, `Output "`+tape.Video+`"`, `Output "`+frameFolder+`/"`, 1)
	files := tape.Files().With(tree.Text(tape.File(), text), tree.File{Path: "bin/helix-bench", Kind: tree.Link, Data: program})
	if err = files.Write(dir); err != nil {
		tree.Remove(dir)
	}
	return studio(dir), err
}

func (s studio) film(ctx context.Context, tape Tape, env []string, log *filmLog) error {
	env = append(env, "PATH="+s.path("bin")+string(filepath.ListSeparator)+os.Getenv("PATH"), "TMPDIR="+string(s), "VHS_PUBLISH=false")
	if os.Geteuid() == 0 {
		// Chromium refuses to start as root with its sandbox. It opens only the filmed terminal.
		env = append(env, "VHS_NO_SANDBOX=1")
	}
	err := proc.Run(ctx, proc.Command{Args: []string{"vhs", tape.File()}, Dir: string(s), Env: env, Stdout: log, Stderr: &log.errors})
	if _, exited := errors.AsType[*proc.ExitError](err); exited {
		return log.cause(err)
	}
	if err != nil {
		return err
	}
	return s.develop(ctx, tape)
}

// develop makes the video, and checks it and the stills: VHS exits with 0 when its ffmpeg has failed.
func (s studio) develop(ctx context.Context, tape Tape) (err error) {
	var still image.Image
	for _, beat := range tape.Beats {
		if still, err = readPicture(s.path(beat.Still)); err != nil {
			return fmt.Errorf("VHS left no good %s, which suggests a fault in ffmpeg: %w", beat.Still, err)
		}
	}
	if err := encode(ctx, s.path(frameFolder), still.Bounds().Size(), s.path(tape.Video)); err != nil {
		return fmt.Errorf("cannot encode %s: %w", tape.Video, err)
	}
	if err := ffmpeg(ctx, "", "-xerror", "-i", s.path(tape.Video), "-f", "null", "-"); err != nil {
		return fmt.Errorf("%s does not decode: %w", tape.Video, err)
	}
	return nil
}

// deliver copies the video and the stills into dir.
func (s studio) deliver(tape Tape, dir string) (reel Reel, err error) {
	for _, beat := range tape.Beats {
		if _, err := s.copyOut(beat.Still, dir); err != nil {
			return Reel{}, err
		}
		reel.Stills = append(reel.Stills, filepath.Join(dir, filepath.FromSlash(beat.Still)))
	}
	reel.Video = filepath.Join(dir, tape.Video)
	reel.Bytes, err = s.copyOut(tape.Video, dir)
	return reel, err
}

func (s studio) copyOut(name, dir string) (size int64, err error) {
	data, err := os.ReadFile(s.path(name))
	if err != nil {
		return 0, err
	}
	return int64(len(data)), tree.New(tree.Text(name, string(data))).Write(dir)
}
