package textfile

import (
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// Edit changes a file's text, and keeps its encoding and byte-order mark. The
// text is given to change as UTF-8, with its line ends and accents as they are.
func Edit(data string, change func(text string) (string, error)) (string, error) {
	form := encodingOf(data)
	text, err := form.NewDecoder().String(data)
	if err == nil {
		text, err = change(text)
	}
	if err != nil {
		return "", err
	}
	return form.NewEncoder().String(text)
}

func encodingOf(data string) encoding.Encoding {
	switch {
	case strings.HasPrefix(data, "\xff\xfe"):
		return unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)
	case strings.HasPrefix(data, "\xfe\xff"):
		return unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM)
	case strings.HasPrefix(data, "\xef\xbb\xbf"):
		return unicode.UTF8BOM
	}
	return encoding.Nop
}
