package video

import (
	"io"
	"math/bits"
	"slices"
)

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

const videoTrack = 1

// walkElements reads elements in the order of the file, stepping into those
// that hold others. A browser's recorder leaves the sizes of these unknown.
func (c *contents) walkElements(content *io.SectionReader) error {
	for at := int64(0); at < content.Size(); {
		head := peek(content, at, 12)
		id, idLength := readNumber(head)
		size, sizeLength := readNumber(head[idLength:])
		if idLength == 0 || sizeLength == 0 {
			return errCutOff
		}
		// A size leaves out the bit that marks its length, and is all ones when it is unknown.
		mask := int64(1)<<(7*sizeLength) - 1
		size &= mask
		at += int64(idLength + sizeLength)
		isContainer := slices.Contains([]int64{segment, tracks, trackEntry, cluster, blockGroup}, id)
		if size > content.Size()-at && (size != mask || !isContainer) {
			return errCutOff
		}
		switch id {
		case tracks:
			c.index = true
		case trackType:
			c.track = c.track || size > 0 && string(peek(content, at+size-1, 1)) == string(rune(videoTrack))
		case block, simpleBlock:
			c.frames = true
		}
		if !isContainer {
			at += size
		}
	}
	return nil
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
