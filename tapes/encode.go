package tapes

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/proc"
)

// VHS keeps each frame as two pictures, numbered from 1.
const (
	textFrame   = "frame-text-%05d.png"
	cursorFrame = "frame-cursor-%05d.png"
)

// scene is a frame, and how long it is shown.
type scene struct {
	frame  int
	length time.Duration
}

// encode makes a video of the given size from the frames in a folder. VHS would encode
// every frame, though most repeat the one before.
func encode(ctx context.Context, frames string, size image.Point, video string) error {
	scenes, err := readScenes(frames)
	if err != nil {
		return err
	}
	first, err := readPicture(filepath.Join(frames, fmt.Sprintf(textFrame, 1)))
	if err != nil {
		return err
	}
	var args []string
	for i, layer := range []string{textFrame, cursorFrame} {
		list := fmt.Sprintf("layer-%d.txt", i)
		if err := os.WriteFile(filepath.Join(frames, list), []byte(playlist(scenes, layer)), 0o644); err != nil {
			return err
		}
		args = append(args, "-f", "concat", "-i", list)
	}
	corner := first.Bounds().Max
	background, _ := color.NRGBAModel.Convert(first.At(corner.X-1, corner.Y-1)).(color.NRGBA)
	filter := fmt.Sprintf("[0][1]overlay=format=rgb,pad=%d:%d:(ow-iw)/2:(oh-ih)/2:0x%02x%02x%02x,",
		size.X, size.Y, background.R, background.G, background.B)
	if filepath.Ext(video) == "."+string(MP4) {
		filter += fmt.Sprint("fps=", framerate)
		args = append(args, "-pix_fmt", "yuv420p", "-movflags", "+faststart")
	} else {
		filter += "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none:diff_mode=rectangle"
	}
	return ffmpeg(ctx, frames, append(args, "-filter_complex", filter, video)...)
}

// readScenes times each scene by when its frames were saved. A busy machine drops
// frames, and counting them would cut short the pauses for reading.
func readScenes(frames string) (scenes []scene, _ error) {
	var shown string
	var since time.Time
	for frame := 1; ; frame++ {
		picture, saved, err := readFrame(frames, frame)
		switch {
		case errors.Is(err, fs.ErrNotExist) && frame == 1:
			return nil, errors.New("VHS left no frames; helix-bench is tested with VHS 0.10.0")
		case errors.Is(err, fs.ErrNotExist):
			return scenes, nil
		case err != nil:
			return nil, err
		case picture != shown:
			scenes = append(scenes, scene{frame: frame})
			shown, since = picture, saved
		}
		last := &scenes[len(scenes)-1]
		last.length = max(last.length, saved.Sub(since)) + time.Second/framerate
	}
}

func readFrame(frames string, frame int) (picture string, saved time.Time, _ error) {
	file := filepath.Join(frames, fmt.Sprintf(textFrame, frame))
	info, statErr := os.Stat(file)
	text, textErr := os.ReadFile(file)
	cursor, cursorErr := os.ReadFile(filepath.Join(frames, fmt.Sprintf(cursorFrame, frame)))
	if err := cmp.Or(statErr, textErr, cursorErr); err != nil {
		return "", saved, err
	}
	return string(text) + string(cursor), info.ModTime(), nil
}

func readPicture(file string) (image.Image, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	return png.Decode(bytes.NewReader(data))
}

// playlist names the last picture twice, or ffmpeg would drop its duration.
func playlist(scenes []scene, layer string) string {
	var list strings.Builder
	for _, s := range scenes {
		fmt.Fprintf(&list, "file %s\nduration %.2f\n", fmt.Sprintf(layer, s.frame), s.length.Seconds())
	}
	fmt.Fprintf(&list, "file "+layer+"\n", scenes[len(scenes)-1].frame)
	return list.String()
}

func ffmpeg(ctx context.Context, dir string, args ...string) error {
	var stderr strings.Builder
	err := proc.Run(ctx, proc.Command{Args: append([]string{"ffmpeg", "-nostdin", "-v", "error"}, args...), Dir: dir, Stderr: &stderr})
	if _, exited := errors.AsType[*proc.ExitError](err); exited {
		return fmt.Errorf("ffmpeg failed (%w): %s", err, printable.Clip(stderr.String(), 400))
	}
	return err
}
