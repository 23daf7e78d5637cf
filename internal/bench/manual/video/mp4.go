package video

import (
	"encoding/binary"
	"io"
	"slices"
)

// opensQuickTime allows for older files, which have no ftyp box.
func opensQuickTime(kind string) bool {
	return slices.Contains([]string{"ftyp", "moov", "mdat", "wide", "free"}, kind)
}

// walkBoxes reads the boxes of MP4 and QuickTime, which must fill their parent exactly.
func (c *contents) walkBoxes(content io.ReaderAt, at, end int64, parent string) error {
	for at < end {
		kind, body, next, whole := readBox(content, at, end)
		path := parent + "/" + kind
		switch {
		case !whole && parent != "" && end-at < 8:
			// QuickTime may close a list of boxes with four zero bytes.
			return nil
		case !whole:
			return errCutOff
		case path == "/moov", path == "/moov/trak", path == "/moov/trak/mdia":
			c.index = true
			if err := c.walkBoxes(content, body, next, path); err != nil {
				return err
			}
		case path == "/moov/trak/mdia/hdlr":
			c.track = c.track || string(peek(content, body+8, 4)) == "vide"
		case path == "/mdat":
			c.frames = c.frames || next > body
		}
		at = next
	}
	return nil
}

// readBox finds where a box's body begins and ends.
func readBox(content io.ReaderAt, at, end int64) (kind string, body, next int64, whole bool) {
	head := peek(content, at, int(min(16, end-at)))
	if len(head) < 8 {
		return "", 0, 0, false
	}
	size := int64(binary.BigEndian.Uint32(head))
	body = at + 8
	switch {
	case size == 0:
		size = end - at
	case size == 1 && len(head) == 16:
		size = int64(binary.BigEndian.Uint64(head[8:]))
		body = at + 16
	}
	return string(head[4:8]), body, at + size, size >= body-at && size <= end-at
}
