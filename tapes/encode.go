package tapes

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/helix-bench/helix-bench/internal/printable"
	"github.com/helix-bench/helix-bench/internal/proc"
)

// VHS keeps each frame as two pictures, numbered from 1.
const (
	textFrame   = "frame-text-%05d.png"
	cursorFrame = "frame-cursor-%05d.png"
)

// scene is a frame, with the number of frames for which the screen stays so.
type scene struct{ frame, length int }

// encode makes a video of the frames in a folder, with the size and background
// of a still. VHS would encode every frame, though most repeat the one before.
func encode(ctx context.Context, frames string, still image.Image, video string) error {
	scenes, err := distinct(frames)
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
	size := still.Bounds().Size()
	back, _ := color.NRGBAModel.Convert(still.At(0, 0)).(color.NRGBA)
	filter := fmt.Sprintf("[0][1]overlay=format=rgb,pad=%d:%d:(ow-iw)/2:(oh-ih)/2:0x%02x%02x%02x,", size.X, size.Y, back.R, back.G, back.B)
	if filepath.Ext(video) == "."+string(MP4) {
		return ffmpeg(ctx, frames, append(args, "-filter_complex", fmt.Sprint(filter, "fps=", framerate), "-pix_fmt", "yuv420p", "-movflags", "+faststart", video)...)
	}
	filter += "split[a][b];[a]palettegen=max_colors=96:stats_mode=diff[p];[b][p]paletteuse=dither=none:diff_mode=rectangle"
	return ffmpeg(ctx, frames, append(args, "-filter_complex", filter, video)...)
}

func distinct(frames string) (scenes []scene, _ error) {
	shown := ""
	for frame := 1; ; frame++ {
		text, textErr := os.ReadFile(filepath.Join(frames, fmt.Sprintf(textFrame, frame)))
		cursor, cursorErr := os.ReadFile(filepath.Join(frames, fmt.Sprintf(cursorFrame, frame)))
		switch err := errors.Join(textErr, cursorErr); {
		case errors.Is(err, fs.ErrNotExist) && frame == 1:
			return nil, errors.New("VHS left no frames; helix-bench is tested with VHS 0.10.0")
		case errors.Is(err, fs.ErrNotExist):
			return scenes, nil
		case err != nil:
			return nil, err
		}
		if picture := string(text) + string(cursor); picture != shown {
			scenes, shown = append(scenes, scene{frame: frame}), picture
		}
		scenes[len(scenes)-1].length++
	}
}

// playlist names the last picture twice, or ffmpeg would drop its duration.
func playlist(scenes []scene, layer string) string {
	var list strings.Builder
	for _, s := range scenes {
		fmt.Fprintf(&list, "file %s\nduration %.2f\n", fmt.Sprintf(layer, s.frame), float64(s.length)/framerate)
	}
	fmt.Fprintf(&list, "file "+layer+"\n", scenes[len(scenes)-1].frame)
	return list.String()
}

func ffmpeg(ctx context.Context, dir string, args ...string) error {
	var complaint strings.Builder
	err := proc.Run(ctx, proc.Command{Args: append([]string{"ffmpeg", "-nostdin", "-v", "error"}, args...), Dir: dir, Stderr: &complaint})
	if _, exited := errors.AsType[*proc.ExitError](err); exited {
		return fmt.Errorf("ffmpeg failed (%w): %s", err, printable.Clip(complaint.String(), 400))
	}
	return err
}
