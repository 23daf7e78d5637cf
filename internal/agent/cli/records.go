package cli

import (
	"bufio"
	"io"
	"os"
)

// maxRecords bounds, in bytes, what is read of a program's own record at one time.
const maxRecords = 256 << 20

// ReadRecords passes on the whole JSON lines that a program has added to a file of its own
// since an offset, and returns the offset after them. A file that cannot be read has none.
func ReadRecords[Record any](path string, offset int64, use func(*Record)) int64 {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return offset
	}
	file, err := os.Open(path)
	if err != nil {
		return offset
	}
	defer file.Close()
	lines := bufio.NewReader(io.NewSectionReader(file, offset, maxRecords))
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return offset
		}
		offset += int64(len(line))
		record := new(Record)
		if !hasTooManyTokens(line) && Decode(line, record) {
			use(record)
		}
	}
}
