package tapes

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"

	"github.com/helix-bench/helix-bench/internal/system/disk"
	"github.com/helix-bench/helix-bench/internal/system/proc"
	"github.com/helix-bench/helix-bench/internal/system/tree"
)

const (
	frameFolder = "frames"
	// maxParentLength keeps the path of the browser's socket, which lies in the render folder, within the system's limit.
	maxParentLength = 40
)

// renderDir is the private folder in which one tape is filmed. It is also the TMPDIR there.
type renderDir string

func (d renderDir) path(name string) string {
	return filepath.Join(string(d), filepath.FromSlash(name))
}

func newRenderDir(tape Tape, program string) (_ renderDir, err error) {
	if program == "" {
		if program, err = os.Executable(); err != nil {
			return "", err
		}
	}
	parent := os.TempDir()
	if len(parent) > maxParentLength || !filepath.IsAbs(parent) {
		parent = "/tmp"
	}
	dir, err := os.MkdirTemp(parent, "reel-")
	if err != nil {
		return "", err
	}
	// VHS writes only frames, from which encode makes the video.
	text := strings.Replace(tape.Text, `Output "`+tape.Video+`"`, `Output "`+frameFolder+`/"`, 1)
	files := tape.Files().With(tree.Text(tape.File(), text), tree.File{Path: "bin/helix-bench", Kind: tree.Link, Data: program})
	if err = files.Write(dir); err != nil {
		tree.Remove(dir)
	}
	return renderDir(dir), err
}

func (d renderDir) film(ctx context.Context, tape Tape, env []string, log *vhsLog) error {
	env = append(env, "PATH="+d.path("bin")+string(filepath.ListSeparator)+os.Getenv("PATH"), "TMPDIR="+string(d), "VHS_PUBLISH=false")
	if os.Geteuid() == 0 {
		// Chromium refuses to start as root with its sandbox. It opens only the filmed terminal.
		env = append(env, "VHS_NO_SANDBOX=1")
	}
	err := proc.Run(ctx, proc.Command{Args: []string{"vhs", tape.File()}, Dir: string(d), Env: env, Stdout: log, Stderr: &log.errors})
	if _, exited := errors.AsType[*proc.ExitError](err); exited {
		return log.cause(err)
	}
	if err != nil {
		return err
	}
	return d.encodeAndCheck(ctx, tape)
}

// encodeAndCheck makes the video, and checks it and the stills: VHS exits with 0 when its ffmpeg has failed.
func (d renderDir) encodeAndCheck(ctx context.Context, tape Tape) (err error) {
	var still image.Image
	for _, beat := range tape.Beats {
		if still, err = readPicture(d.path(beat.Still)); err != nil {
			return fmt.Errorf("VHS left no good %s, which suggests a fault in ffmpeg: %w", beat.Still, err)
		}
	}
	if err := encode(ctx, d.path(frameFolder), still.Bounds().Size(), d.path(tape.Video)); err != nil {
		return fmt.Errorf("cannot encode %s: %w", tape.Video, err)
	}
	if err := ffmpeg(ctx, "", "-xerror", "-i", d.path(tape.Video), "-f", "null", "-"); err != nil {
		return fmt.Errorf("%s does not decode: %w", tape.Video, err)
	}
	return nil
}

// deliver copies the video and the stills into dir.
func (d renderDir) deliver(tape Tape, dir string) (reel Reel, err error) {
	for _, beat := range tape.Beats {
		if _, err := d.copyOut(beat.Still, dir); err != nil {
			return Reel{}, err
		}
		reel.Stills = append(reel.Stills, filepath.Join(dir, filepath.FromSlash(beat.Still)))
	}
	reel.Video = filepath.Join(dir, tape.Video)
	reel.Bytes, err = d.copyOut(tape.Video, dir)
	return reel, err
}

func (d renderDir) copyOut(name, dir string) (size int64, err error) {
	data, err := os.ReadFile(d.path(name))
	if err != nil {
		return 0, err
	}
	return int64(len(data)), disk.Write(filepath.Join(dir, filepath.FromSlash(name)), string(data), 0o644)
}
