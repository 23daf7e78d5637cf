// Package video tells a whole screen recording from any other file, by the
// structure of its container. It decodes no picture, and reads only headers.
package video

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"os"
	"slices"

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

// walk notes what it finds in a container.
type walk struct {
	content *io.SectionReader
	// index is the part that says what the tracks are.
	index, track, frames bool
}

// peek returns up to n bytes.
func (w *walk) peek(at, n int64) []byte {
	data := make([]byte, n)
	read, _ := w.content.ReadAt(data, at)
	return data[:read]
}

func examine(content *io.SectionReader) (format string, err error) {
	w := walk{content: content}
	head := w.peek(0, 12)
	var whole bool
	switch {
	case len(head) < 12:
		return "", errNoVideo
	case binary.BigEndian.Uint32(head) == ebmlHeader:
		format, whole = "webm", w.elements()
	case string(head[4:8]) == "ftyp" && string(head[8:]) != "qt  ":
		format, whole = "mp4", w.boxes(0, content.Size(), "")
	// Older QuickTime files have no ftyp box.
	case slices.Contains([]string{"ftyp", "moov", "mdat", "wide", "free"}, string(head[4:8])):
		format, whole = "mov", w.boxes(0, content.Size(), "")
	default:
		return "", errNoVideo
	}
	switch {
	case !whole, !w.index:
		return "", errCutOff
	case !w.track:
		return "", errNoTrack
	case !w.frames:
		return "", errNoFrame
	}
	return format, nil
}

// boxes reads the boxes of MP4 and QuickTime, which must fill their parent exactly.
func (w *walk) boxes(at, end int64, parent string) (whole bool) {
	for end-at >= 8 {
		head := w.peek(at, 16)
		if len(head) < 8 {
			return false
		}
		size, body := int64(binary.BigEndian.Uint32(head)), at+8
		switch {
		case size == 0:
			size = end - at
		case size == 1 && len(head) == 16:
			size, body = int64(binary.BigEndian.Uint64(head[8:])), at+16
		}
		if size < body-at || size > end-at {
			return false
		}
		at += size
		path := parent + "/" + string(head[4:8])
		switch path {
		case "/moov", "/moov/trak", "/moov/trak/mdia":
			w.index = true
			if !w.boxes(body, at, path) {
				return false
			}
		case "/moov/trak/mdia/hdlr":
			w.track = w.track || string(w.peek(body+8, 4)) == "vide"
		case "/mdat":
			w.frames = w.frames || at > body
		}
	}
	// QuickTime may close an inner list of boxes with four zero bytes.
	return at == end || parent != ""
}

// The ids of the WebM elements that matter here.
const (
	ebmlHeader  = 0x1A45DFA3
	segment     = 0x18538067
	tracks      = 0x1654AE6B
	trackEntry  = 0xAE
	trackType   = 0x83
	cluster     = 0x1F43B675
	blockGroup  = 0xA0
	block       = 0xA1
	simpleBlock = 0xA3
)

const videoTrack = "\x01"

// elements reads WebM in the order of the file, stepping into those
// that hold others. A browser's recorder leaves the sizes of these unknown.
func (w *walk) elements() (whole bool) {
	for at := int64(0); at < w.content.Size(); {
		head := w.peek(at, 12)
		id, idLength := readNumber(head)
		size, sizeLength := readNumber(head[idLength:])
		if idLength == 0 || sizeLength == 0 {
			return false
		}
		// A size leaves out the bit that marks its length, and is all ones when it is unknown.
		mask := int64(1)<<(7*sizeLength) - 1
		size &= mask
		at += int64(idLength + sizeLength)
		isContainer := slices.Contains([]int64{segment, tracks, trackEntry, cluster, blockGroup}, id)
		if size > w.content.Size()-at && (size != mask || !isContainer) {
			return false
		}
		switch id {
		case tracks:
			w.index = true
		case trackType:
			w.track = w.track || size > 0 && string(w.peek(at+size-1, 1)) == videoTrack
		case block, simpleBlock:
			w.frames = true
		}
		if !isContainer {
			at += size
		}
	}
	return true
}

// readNumber reads a number whose leading zeros give its length. That length is 0 when there is no such number.
func readNumber(data []byte) (value int64, length int) {
	if len(data) == 0 {
		return 0, 0
	}
	length = bits.LeadingZeros8(data[0]) + 1
	if length > min(8, len(data)) {
		return 0, 0
	}
	for _, b := range data[:length] {
		value = value<<8 | int64(b)
	}
	return value, length
}
