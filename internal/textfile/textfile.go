// Package textfile turns the bytes that people and their editors save into
// one form of text: UTF-8 with "\n" line ends and no byte-order mark.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
)

// MiB is the unit in which size limits are given.
const MiB = 1 << 20

// Decode reads UTF-8, UTF-16 or Windows-1252 with any kind of line end, and
// composes accents. Line numbers stay as an editor shows them.
func Decode(data string) string {
	if enc := encodingOf(data); enc != nil {
		// These decoders replace what they cannot read; they do not fail.
		data, _ = enc.NewDecoder().String(data)
	}
	data = strings.TrimPrefix(data, "\ufeff")
	if strings.Contains(data, "\r") {
		data = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(data)
	}
	return norm.NFC.String(data)
}

// encodingOf returns nil for UTF-8.
func encodingOf(data string) encoding.Encoding {
	switch {
	case strings.HasPrefix(data, "\xff\xfe"), unmarkedUTF16(data, 1):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case strings.HasPrefix(data, "\xfe\xff"), unmarkedUTF16(data, 0):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case utf8.ValidString(data), hasMultibyteRune(data):
		return nil
	}
	return charmap.Windows1252
}

// unmarkedUTF16 reports whether the text opens with two ASCII characters
// whose zero bytes stand at the given offset.
func unmarkedUTF16(data string, zero int) bool {
	return len(data) >= 4 && len(data)%2 == 0 &&
		data[zero] == 0 && data[zero+2] == 0 && data[1-zero] != 0 && data[3-zero] != 0
}

// hasMultibyteRune tells UTF-8 with a damaged byte from a one-byte encoding.
func hasMultibyteRune(data string) bool {
	return strings.ContainsFunc(data, func(r rune) bool { return r >= utf8.RuneSelf && r != utf8.RuneError })
}

// IsBinary reports whether data is no text in any encoding that Decode reads.
func IsBinary(data string) bool {
	return strings.Contains(Decode(data[:min(len(data), 8000)]), "\x00")
}

// SameWords reports whether two texts differ in white space and encoding only.
func SameWords(a, b string) bool {
	if a == b {
		return true
	}
	if IsBinary(a) || IsBinary(b) {
		return false
	}
	return Squeeze(Decode(a)) == Squeeze(Decode(b))
}

// Squeeze puts text on one line, with single spaces between its words.
func Squeeze(text string) string {
	var out strings.Builder
	for word := range strings.FieldsSeq(text) {
		if out.Len() > 0 {
			out.WriteByte(' ')
		}
		out.WriteString(word)
	}
	return out.String()
}

// TooLargeError refuses a file that is past a size limit.
type TooLargeError struct {
	Path  string
	Limit int
}

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("%s: larger than the limit of %d MiB", e.Path, e.Limit/MiB)
}

// Read returns the undecoded content of a file of at most limit bytes.
func Read(path string, limit int) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", PathError(path, err)
	}
	defer file.Close()
	var data bytes.Buffer
	if _, err := data.ReadFrom(io.LimitReader(file, int64(limit)+1)); err != nil {
		return "", PathError(path, err)
	}
	if data.Len() > limit {
		return "", &TooLargeError{Path: path, Limit: limit}
	}
	return data.String(), nil
}

// PathError words a file system error as "path: cause", without the name of
// the system call.
func PathError(path string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
