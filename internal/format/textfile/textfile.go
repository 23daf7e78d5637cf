// Package textfile turns the bytes that people and their editors save into
// one form of text: UTF-8 with "\n" line ends and no byte-order mark.
package textfile

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// Decode reads UTF-8, or UTF-16 with a byte-order mark. It makes each line end "\n"
// and composes accents. A byte of any other encoding becomes U+FFFD; see Undecodable.
func Decode(data string) string {
	// The decoders replace what they cannot read, and never fail.
	text, _, _ := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if strings.Contains(text, "\r") {
		text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text)
	}
	return norm.NFC.String(strings.ToValidUTF8(text, "\uFFFD"))
}

// OtherEncoding is the message for a file in which Undecodable finds a line.
const OtherEncoding = "the text is not UTF-8, so some of it cannot be read; save the file as UTF-8"

// Undecodable returns the first line that Decode cannot read, or 0 if there is none.
func Undecodable(data string) (line int) {
	if utf8.ValidString(data) && !strings.Contains(data, "\x00") {
		return 0
	}
	text := Decode(data)
	at := strings.IndexAny(text, "\x00\uFFFD")
	if at < 0 {
		return 0
	}
	return 1 + strings.Count(text[:at], "\n")
}

// Check returns an error that names the file and its first undecodable line, or nil if there is none.
func Check(name, data string) error {
	if line := Undecodable(data); line > 0 {
		return fmt.Errorf("%s:%d: %s", name, line, OtherEncoding)
	}
	return nil
}

// IsBinary reports whether data has a zero byte near its start, once it is decoded.
func IsBinary(data string) bool {
	return strings.Contains(Decode(data[:min(len(data), 8000)]), "\x00")
}
