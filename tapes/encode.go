package tapes

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/helix-bench/helix-bench/internal/format/printable"
	"github.com/helix-bench/helix-bench/internal/system/proc"
	"github.com/helix-bench/helix-bench/tapes/present"
)

// VHS keeps each frame as two pictures, numbered from 1.
const (
	textFrame   = present.TextFrame
	cursorFrame = "frame-cursor-%05d.png"
)

// scene is a frame, and how long it is shown.
type scene struct {
	frame  int
	length time.Duration
}

// encode makes a video of the given size from the frames in a folder. VHS would encode
// every frame, though most repeat the one before.
func encode(ctx context.Context, frames string, scenes []scene, size image.Point, video string) error {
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
	ground := background(first)
	filter := fmt.Sprintf("[0][1]overlay=format=rgb,pad=%d:%d:(ow-iw)/2:(oh-ih)/2:0x%02x%02x%02x,", size.X, size.Y, ground.R, ground.G, ground.B)
	switch Format(strings.TrimPrefix(filepath.Ext(video), ".")) {
	case MP4:
		filter += fmt.Sprint("fps=", framerate)
		args = append(args, "-pix_fmt", "yuv420p", "-movflags", "+faststart")
	case WebM:
		filter += fmt.Sprint("fps=", framerate)
		args = append(args, strings.Fields("-c:v libvpx-vp9 -pix_fmt yuv420p -crf 30 -b:v 0 -deadline realtime -cpu-used 6 -tune-content screen")...)
	default:
		filter += "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none:diff_mode=rectangle"
	}
	return ffmpeg(ctx, frames, append(args, "-filter_complex", filter, video)...)
}

func background(frame image.Image) color.NRGBA {
	corner := frame.Bounds().Max
	ground, _ := color.NRGBAModel.Convert(frame.At(corner.X-1, corner.Y-1)).(color.NRGBA)
	return ground
}

// still is a frame as a PNG file, with the margins that it has in the video.
func still(frames string, frame int, size image.Point) (string, error) {
	picture, err := readPicture(filepath.Join(frames, fmt.Sprintf(textFrame, frame)))
	if err != nil {
		return "", fmt.Errorf("VHS left no good frame %d: %w", frame, err)
	}
	canvas := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(canvas, canvas.Rect, image.NewUniform(background(picture)), image.Point{}, draw.Src)
	margin := size.Sub(picture.Bounds().Size()).Div(2)
	draw.Draw(canvas, picture.Bounds().Add(margin), picture, image.Point{}, draw.Over)
	var file strings.Builder
	err = png.Encode(&file, canvas)
	return file.String(), err
}

// readScenes is for a tape that sets its own pace. It times each scene by when its frames were saved.
// A busy machine drops frames, and counting them would cut short the pauses for reading.
func readScenes(frames string) (scenes []scene, _ error) {
	// A longer time between two frames was hidden by the tape.
	const longestGap = 4 * time.Second
	var shown string
	var since, previous time.Time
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
		case saved.Sub(previous) > longestGap:
			since = since.Add(saved.Sub(previous))
		}
		previous = saved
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

// playlist names the last picture three times. ffmpeg drops the last duration, and repeats the one before it.
func playlist(scenes []scene, layer string) string {
	const instant = 40 * time.Millisecond
	last := scenes[len(scenes)-1].frame
	var list strings.Builder
	for _, s := range slices.Concat(scenes, []scene{{last, instant}, {last, instant}}) {
		fmt.Fprintf(&list, "file %s\nduration %.3f\n", fmt.Sprintf(layer, s.frame), s.length.Seconds())
	}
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
