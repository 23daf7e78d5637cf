// Package video tells a whole screen recording from any other file, by the
// structure of its container. It decodes no picture, and reads only headers.
package video

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/helix-bench/helix-bench/internal/system/disk"
)

var (
	errNoVideo = errors.New("not a video: its content is none of MP4, QuickTime (.mov) and WebM")
	errCutOff  = errors.New("the video is cut off or damaged; stop the recorder, or let the copy finish, and give it again")
	errNoTrack = errors.New("not a video: it has no track of pictures")
	errNoFrame = errors.New("the video holds no pictures")
)

// File is an open video. Reading it gives the bytes that were examined, even if the file grows.
type File struct {
	*io.SectionReader
	io.Closer
	// Format is "mp4", "mov" or "webm".
	Format string
}

// Open refuses a file that is not a complete video, whatever its name says.
func Open(path string) (*File, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, disk.PathError(path, err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: not a video: it is not a regular file", path)
	case info.Size() == 0:
		return nil, fmt.Errorf("%s: not a video: the file is empty", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, disk.PathError(path, err)
	}
	content := io.NewSectionReader(file, 0, info.Size())
	format, err := examine(content)
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &File{SectionReader: content, Closer: file, Format: format}, nil
}

// contents is what a walk through a container has found.
type contents struct {
	// index is the part that says what the tracks are.
	index, track, frames bool
}

func examine(content *io.SectionReader) (format string, err error) {
	var found contents
	head := peek(content, 0, 12)
	switch {
	case len(head) < 12:
		return "", errNoVideo
	case binary.BigEndian.Uint32(head) == ebmlHeader:
		format, err = "webm", found.walkElements(content)
	case string(head[4:8]) == "ftyp" && string(head[8:]) != "qt  ":
		format, err = "mp4", found.walkBoxes(content, 0, content.Size(), "")
	case opensQuickTime(string(head[4:8])):
		format, err = "mov", found.walkBoxes(content, 0, content.Size(), "")
	default:
		return "", errNoVideo
	}
	switch {
	case err != nil:
		return "", err
	case !found.index:
		return "", errCutOff
	case !found.track:
		return "", errNoTrack
	case !found.frames:
		return "", errNoFrame
	}
	return format, nil
}

// peek returns up to n bytes.
func peek(content io.ReaderAt, at int64, n int) []byte {
	data := make([]byte, n)
	read, _ := content.ReadAt(data, at)
	return data[:read]
}
